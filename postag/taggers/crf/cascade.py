"""Scoring a token in stages, which stops once its best tag is too far ahead to be overtaken.

The features of one word come first, and settle most tokens. Those of several words cost a look-up
each, and follow a few at a time. Tags, probabilities and n-best lists all come from these scores.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from postag.arrays import Floats, Offsets
from postag.taggers.crf.attributes import LOWERED
from postag.taggers.crf.templates import Template

TEMPLATES_A_STAGE = 3

# With n templates left, a tag must lead by the first of these, for what transitions may change,
# plus the second times the square root of n. On ten development sets that costs 0.01 points.
LEAST_LEAD, LEAD_A_ROOT = 2.2, 0.8

# A model that was trained without the cascade has one stage, with a lead that is hardly ever lost.
SAFE_LEAD = 6.0


class Stages(NamedTuple):
    """Stage `s` adds the templates from `starts[s]` up to `starts[s + 1]`.

    It does so for the tokens whose best tag has not been ahead by `leads[s]` at any stage so far.
    """

    starts: Offsets
    leads: Floats

    @classmethod
    def of(cls, n_templates: int, cascade: bool, step: float) -> Stages:
        """The stages for so many templates, with leads counted in weights of `step`."""
        if not cascade:
            return cls.single(n_templates, SAFE_LEAD / step)
        starts = np.arange(0, n_templates, TEMPLATES_A_STAGE)
        leads = LEAST_LEAD + LEAD_A_ROOT * np.sqrt(n_templates - starts)
        return cls(np.append(starts, n_templates), leads / step)

    @classmethod
    def single(cls, n_templates: int, lead: float) -> Stages:
        return cls(np.array([0, n_templates]), np.array([lead]))


def general_first(templates: Iterable[Template]) -> list[Template]:
    """Templates that name fewer words have weights for more tokens, and so settle more."""
    return sorted(templates, key=lambda parts: sum(attribute == LOWERED for attribute, _ in parts))
