"""How often each tag followed each pair of tags, and the transitions estimated from that."""

from collections.abc import Callable, Sequence

import attrs
import numpy as np

from postag.arrays import (
    Floats,
    Ids,
    frozen_floats,
    frozen_ids,
    require,
    require_counts,
    require_indices,
)
from postag.frozen import PickledByArguments
from postag.lattice import Transitions
from postag.smoothers.base import Counts
from postag.taggers.word_counts import add_up
from postag.text.corpus import UNTAGGED, Corpus

type Smooth = Callable[[Counts], Floats]

BOUNDARY = -1  # As an index, the last row or column: where `Transitions` keeps the boundary.
UNKNOWN = -2  # A tag of the context that was not annotated.
MOST_TRIGRAM_CELLS = 1 << 24  # Beyond 200 MB of transitions, the rarest pairs are not remembered.


@attrs.frozen(eq=False, repr=False)
class TagCounts(PickledByArguments):
    """The three tags `trigrams[i]` were seen in a row `counts[i]` times."""

    trigrams: Ids = attrs.field(converter=frozen_ids)
    counts: Floats = attrs.field(converter=frozen_floats)

    def __attrs_post_init__(self) -> None:
        require(self.trigrams.shape == (*self.counts.shape[:1], 3), "one count a trigram")
        require(self.counts.ndim == 1 and self.counts.size, "an HMM needs tag counts")
        require_counts("tag counts", self.counts)

    @classmethod
    def of(cls, corpus: Corpus) -> TagCounts:
        tags = np.where(corpus.tags == UNTAGGED, UNKNOWN, corpus.tags)
        starts = np.unique(corpus.batch.sentence_starts)
        row = np.insert(np.insert(tags, starts, BOUNDARY), 0, UNKNOWN)
        first = np.where(row[1:-1] < 0, UNKNOWN, row[:-2])  # A boundary ends all memory.
        seen = row[2:] != UNKNOWN
        return cls.of_columns([first[seen], row[1:-1][seen], row[2:][seen]])

    @classmethod
    def of_columns(cls, columns: Sequence[Ids], counts: Floats | None = None) -> TagCounts:
        merged, totals = add_up([column - UNKNOWN for column in columns], counts)
        return cls(np.stack(merged, axis=1) + UNKNOWN, totals)

    @classmethod
    def of_steps(cls, steps: Floats, transitions: Transitions) -> TagCounts:
        """From the counts `steps[state, tag]`."""
        n = transitions.n_tags
        histories = np.stack([np.full(n + 1, UNKNOWN), np.arange(n + 1)], axis=1)
        states, tags = np.nonzero(steps)
        trigrams = np.column_stack([np.concatenate([histories, transitions.pairs])[states], tags])
        return cls(np.where(trigrams == n, BOUNDARY, trigrams), steps[states, tags])

    def __add__(self, other: TagCounts) -> TagCounts:
        trigrams = np.concatenate([self.trigrams, other.trigrams])
        return TagCounts.of_columns(list(trigrams.T), np.concatenate([self.counts, other.counts]))

    def renumbered(self, old: Sequence[str], new: Sequence[str]) -> TagCounts:
        index = {tag: position for position, tag in enumerate(new)}
        ids = np.array([*(index[tag] for tag in old), UNKNOWN, BOUNDARY])
        return TagCounts(ids[self.trigrams], self.counts)

    @property
    def has_ends(self) -> bool:
        """A model written by hand may say nothing about where sentences end."""
        return BOUNDARY in self.trigrams[:, 2]

    def transitions(self, n_tags: int, order: int, smooth: Smooth) -> Transitions:
        """log P(tag | the one or two tags before it). The end of a sentence is one more outcome."""
        require_indices("counted contexts", self.trigrams, UNKNOWN, n_tags)
        require_indices("counted tags", self.trigrams[:, 2], BOUNDARY, n_tags)
        first, second, tag = np.where(self.trigrams == BOUNDARY, n_tags, self.trigrams).T
        width = n_tags + self.has_ends

        def table(rows: Ids, height: int) -> Floats:
            kept = rows >= 0
            cells = np.bincount(rows[kept] * width + tag[kept], self.counts[kept], height * width)
            return cells.astype(np.float64, copy=False).reshape(height, width)

        bigrams = Counts(table(second, n_tags + 1), Counts(table(np.zeros_like(tag), 1)))
        pairs, pair_of_trigram = self._pairs(first, second, n_tags, order)
        scores = np.ones((n_tags + 1 + len(pairs), n_tags + 1))
        scores[: n_tags + 1, :width] = smooth(bigrams)
        if len(pairs):
            trigrams = Counts(table(pair_of_trigram, len(pairs)), bigrams, pairs[:, 1])
            scores[n_tags + 1 :, :width] = smooth(trigrams)
        with np.errstate(divide="ignore"):
            return Transitions(np.log(scores, out=scores), pairs)

    def _pairs(self, first: Ids, second: Ids, n_tags: int, order: int) -> tuple[Ids, Ids]:
        """The pairs of tags to remember, and each trigram's place among them, or -1."""
        usable = np.flatnonzero((first >= 0) & (second >= 0) & (second < n_tags) & (order == 2))
        codes, pair = np.unique(first[usable] * n_tags + second[usable], return_inverse=True)
        totals = np.bincount(pair, self.counts[usable])
        kept = np.argsort(-totals, kind="stable")[: MOST_TRIGRAM_CELLS // n_tags]
        rank, places = np.full(len(codes), -1, np.int32), np.full(len(first), -1, np.int32)
        rank[kept] = np.arange(len(kept))
        places[usable] = rank[pair]
        return np.stack(np.divmod(codes[kept], n_tags), axis=1).astype(np.int32), places
