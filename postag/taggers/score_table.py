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

FOR_TAGGING = Pruning(within=4.0, fewest=1, most=16)
FOR_QUERIES = Pruning(within=7.0, fewest=5, most=32)
"""Wider, so that probabilities are near those of the whole table and any word has a 5-best."""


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

    def lattice(self, batch: Batch) -> Lattice:
        candidates = Candidates.of_table(self.scores(batch), FOR_TAGGING)
        return Lattice(batch.sentence_starts, candidates, self.transitions)

    def query_lattice(self, batch: Batch, allowed: Allowed | None = None) -> Lattice:
        candidates = Candidates.of_table(self.scores(batch, allowed), FOR_QUERIES)
        return Lattice(batch.sentence_starts, candidates, self.transitions)


def forbid(scores: Weights, allowed: Allowed | None) -> Weights:
    """Give the tags that are not allowed a score of minus infinity, in place."""
    if allowed is not None:
        tokens = np.flatnonzero(allowed.rows != FREE)
        scores[tokens] = np.where(allowed.masks[allowed.rows[tokens]], scores[tokens], -np.inf)
    return scores
