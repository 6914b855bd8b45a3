"""Additive smoothing."""

import math

import attrs

from postag.arrays import Floats
from postag.errors import OptionError
from postag.smoothers.base import Counts, Smoother, row_by_row


@attrs.frozen
class LaplaceSmoother(Smoother):
    """Pretends to have seen every outcome `alpha` more times.

    P(outcome | context) = (count + alpha) / (total + alpha * outcomes)
    """

    alpha: float = 1.0

    def __attrs_post_init__(self) -> None:
        if not 0 < self.alpha < math.inf:
            raise OptionError(f"alpha must be above 0, not {self.alpha}; mle is the smoother for 0")

    @row_by_row
    def smooth(self, counts: Counts) -> Floats:
        return (counts.table + self.alpha) / (counts.totals + self.alpha * counts.n_outcomes)
