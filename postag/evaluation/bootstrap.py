"""Whether a difference in accuracy is more than the luck of the test set."""

from typing import NamedTuple

import numpy as np

from postag.errors import InputError
from postag.evaluation.evaluation import Evaluation
from postag.evaluation.scoring import same_words

CONFIDENCE = 0.95
RESAMPLES = 2000  # The ends of an interval then wobble by under 2% of its width.


class Difference(NamedTuple):
    """One accuracy minus another, with its 95% interval. All three are fractions."""

    estimate: float
    low: float
    high: float

    @property
    def significant(self) -> bool:
        """Whether the interval leaves out zero."""
        return self.low > 0 or self.high < 0


def paired_bootstrap(first: Evaluation, second: Evaluation, seed: int = 0) -> Difference:
    """`first.accuracy - second.accuracy`, on test sets drawn with replacement from the real one.

    Whole sentences are drawn, because the mistakes within one are not independent.
    """
    (ours, totals), (theirs, other_totals) = first.by_sentence(), second.by_sentence()
    if not (same_words(first.gold, second.gold) and np.array_equal(totals, other_totals)):
        raise InputError("a paired bootstrap needs two evaluations on the same gold sentences")
    # Sentences with the same gain and length are interchangeable, so only the number of each kind
    # is drawn. That is the same distribution, at a cost that does not grow with the test set.
    (gains, lengths), counts = np.unique([ours - theirs, totals], axis=1, return_counts=True)
    draws = np.random.default_rng(seed).multinomial(len(totals), counts / len(totals), RESAMPLES)
    tail = (1 - CONFIDENCE) / 2
    low, high = np.quantile(draws @ gains / (draws @ lengths), [tail, 1 - tail]).tolist()
    return Difference(float(counts @ gains / totals.sum()), low, high)
