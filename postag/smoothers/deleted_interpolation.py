"""Interpolation with one weight for each length of context."""

import attrs
import numpy as np

from postag.arrays import Floats, Offsets
from postag.smoothers.base import Counts, Smoother
from postag.smoothers.maximum_likelihood import MaximumLikelihoodSmoother

ROWS_AT_A_TIME = 32  # An emission table can take hundreds of megabytes, so no copy of it is made.


@attrs.frozen
class DeletedInterpolationSmoother(Smoother):
    """A weighted mean of the trigram, bigram, unigram and uniform estimates, as in TnT.

    Each event is deleted in turn, and votes for the length of context that then predicts it best:
    the one with the highest (count - 1) / (total - 1). The weights are the shares of the votes
    (Brants 2000). The uniform estimate gets one vote more, so that nothing is impossible.
    """

    def smooth(self, counts: Counts) -> Floats:
        weights = self.weights(counts)
        table = np.full(counts.table.shape, weights[0] / counts.n_outcomes)
        for weight, (level, rows) in zip(weights[1:], _levels(counts), strict=True):
            for first in range(0, len(table), ROWS_AT_A_TIME):
                some = slice(first, first + ROWS_AT_A_TIME)
                frequencies = MaximumLikelihoodSmoother().smooth(Counts(level.table[rows[some]]))
                table[some] += weight * frequencies
        return table

    def weights(self, counts: Counts) -> Floats:
        """The weight of the uniform estimate, then of each context from the shortest up."""
        contexts, outcomes = np.nonzero(counts.table)
        predictions = [np.full(len(contexts), 1 / counts.n_outcomes)]
        for level, rows in _levels(counts):
            seen, totals = level.table[rows[contexts], outcomes], level.totals[rows[contexts], 0]
            predictions.append((seen - 1) / np.maximum(totals - 1, 1))
        winners = np.argmax(predictions, axis=0)
        votes = np.bincount(winners, counts.table[contexts, outcomes], len(predictions))
        votes[0] += 1
        return np.asarray(votes / votes.sum(), np.float64)


def _levels(counts: Counts) -> list[tuple[Counts, Offsets]]:
    """The counts from the shortest context up, each with its row for every row of `counts`."""
    levels = [(counts, np.arange(len(counts.table)))]
    while (level := levels[-1][0]).backoff is not None:
        levels.append((level.backoff, level.backoff_rows[levels[-1][1]].astype(np.int64)))
    return levels[::-1]
