"""Interpolation by the variety of each context."""

import math

import attrs
import numpy as np

from postag.arrays import Floats
from postag.errors import OptionError
from postag.smoothers.base import Counts, Smoother, row_by_row


@attrs.frozen
class WittenBellSmoother(Smoother):
    """Trusts a context less the more kinds of outcome it has had (Witten and Bell 1991).

    P(outcome | context) = (count + novelty * P(outcome | shorter context)) / (total + novelty)

    Novelty is `strength` times the number of different outcomes seen in the context. Below the
    shortest context lies the uniform distribution.
    """

    strength: float = 1.0

    def __attrs_post_init__(self) -> None:
        if not 0 < self.strength < math.inf:
            raise OptionError(f"strength must be above 0, not {self.strength}")

    @row_by_row
    def smooth(self, counts: Counts) -> Floats:
        if counts.backoff is None:
            table = np.full(counts.table.shape, 1 / counts.n_outcomes)
        else:
            table = self.smooth(counts.backoff)[counts.backoff_rows]
        # An outcome with an expected count below 1 is only that much of a kind.
        kinds = np.minimum(counts.table, 1).sum(axis=1, keepdims=True)
        novelty = self.strength * np.maximum(kinds, 1)
        table *= novelty
        table += counts.table
        table /= counts.totals + novelty
        return table
