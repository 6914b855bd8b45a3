"""No smoothing."""

import attrs
import numpy as np

from postag.arrays import Floats
from postag.smoothers.base import Counts, Smoother, row_by_row


@attrs.frozen
class MaximumLikelihoodSmoother(Smoother):
    """Relative frequencies: what was never seen is impossible.

    P(outcome | context) = count / total, or uniform in a context that was never seen.
    """

    @row_by_row
    def smooth(self, counts: Counts) -> Floats:
        totals = counts.totals
        table = counts.table / np.where(totals > 0, totals, 1)
        table[totals[:, 0] == 0] = 1 / counts.n_outcomes
        return table
