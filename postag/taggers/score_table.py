"""Taggers that score every tag of every token, and keep the likely ones."""

from abc import abstractmethod

import attrs
import numpy as np

from postag.arrays import Weights
from postag.lattice import Allowed, Candidates, Lattice, Transitions
from postag.lattice.allowed import FREE
from postag.lattice.candidates import Pruning
from postag.taggers.base import LatticeTagger
from postag.text.batch import Batch


@attrs.frozen(eq=False)
class ScoreTableTagger(LatticeTagger):
    """A subclass gives a table of scores and the transitions, and the lattice is pruned from them.

    Fixed tags and lexicons apply before the pruning, so they may name any tag.
    """

    @abstractmethod
    def scores(self, batch: Batch, allowed: Allowed | None = None) -> Weights:
        """`scores[token, tag]`, in nats, after `forbid` has been applied."""

    @property
    @abstractmethod
    def transitions(self) -> Transitions: ...

    @property
    def pruning(self) -> Pruning:
        """Which tags of a token to keep for tagging."""
        return Pruning(within=6.0, fewest=1, most=16)

    def lattice(self, batch: Batch) -> Lattice:
        candidates = Candidates.of_table(self.scores(batch), self.pruning)
        return Lattice(batch.sentence_starts, candidates, self.transitions)

    def query_lattice(self, batch: Batch, allowed: Allowed | None = None) -> Lattice:
        # Wider, so that probabilities are near those of the whole table and any word has a 5-best.
        pruning = Pruning(2 * self.pruning.within, fewest=5, most=2 * self.pruning.most)
        candidates = Candidates.of_table(self.scores(batch, allowed), pruning)
        return Lattice(batch.sentence_starts, candidates, self.transitions)


def forbid(scores: Weights, allowed: Allowed | None) -> Weights:
    """Give the tags that are not allowed a score of minus infinity, in place."""
    if allowed is not None:
        tokens = np.flatnonzero(allowed.rows != FREE)
        scores[tokens] = np.where(allowed.masks[allowed.rows[tokens]], scores[tokens], -np.inf)
    return scores
