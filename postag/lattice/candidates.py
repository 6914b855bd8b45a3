"""The tags worth considering for each token, with their scores."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from postag._jit import (
    expect_short_loops,
    helper,
    kernel,
    lanes_at_least,
    lanes_of,
    lowest_bit,
    max_of_lanes,
)
from postag.arrays import (
    Floats,
    Ids,
    Offsets,
    Weights,
    best_in_rows,
    grouped,
    require,
    rows_of,
    take_rows,
    viewed,
)
from postag.lattice.allowed import FREE, Allowed

TAGS_A_MASK = 64  # So many tags are compared with a threshold at a time, and get one bit each.


class Pruning(NamedTuple):
    """Keep the tags `within` this many nats of a token's best, but `fewest` to `most` of them."""

    within: float
    fewest: int
    most: int


class Candidates(NamedTuple):
    """Token `i` has the tags `tags[starts[i]:starts[i + 1]]`, each with a log score."""

    starts: Offsets
    tags: Ids
    scores: Floats

    @classmethod
    def of_table(cls, table: ArrayLike, pruning: Pruning | None = None) -> Candidates:
        """From `table[token, tag]`. Without pruning, every tag is a candidate."""
        scores = np.asarray(table)
        require(scores.ndim == 2 and scores.shape[1], "scores need a row a token, a column a tag")
        n_tokens, n_tags = scores.shape
        if pruning is not None:
            require(0 < pruning.fewest <= pruning.most, "pruning must keep a tag")
            return prune(np.ascontiguousarray(scores, np.float32), pruning)
        tags = np.empty(scores.shape, np.int32)
        tags[:] = np.arange(n_tags, dtype=np.int32)
        starts = np.arange(0, (n_tokens + 1) * n_tags, n_tags)
        return cls(starts, tags.ravel(), scores.astype(np.float64, copy=False).ravel())

    @property
    def tokens(self) -> Offsets:
        """The token of each candidate."""
        return rows_of(self.starts)

    def frozen(self) -> Candidates:
        """Read-only, and with the types that kernels expect."""
        starts, tags, scores = self
        return Candidates(
            viewed(starts, np.int64), viewed(tags, np.int32), viewed(scores, np.float64)
        )

    def take(self, tokens: ArrayLike) -> Candidates:
        starts, chosen = take_rows(self.starts, tokens)
        return Candidates(starts, self.tags[chosen], self.scores[chosen])

    def best(self, values: Floats) -> Offsets:
        """For each token, its first candidate with the highest of `values`."""
        return best_in_rows(self.starts, values)

    def value_of(self, tags: Ids, values: Floats) -> Floats:
        """For each token, the one of `values` for its tag: 0 if that is no candidate."""
        tokens = self.tokens
        chosen = self.tags == tags[tokens]
        return np.bincount(tokens[chosen], values[chosen], len(tags)).astype(np.float64)

    def restrict(self, allowed: Allowed) -> Candidates:
        """Drop what is not allowed. A token left with nothing gets its allowed tags, all equal."""
        tokens, n_tokens = self.tokens, len(self.starts) - 1
        kept = allowed.rows[tokens] == FREE
        kept[~kept] = allowed.masks[allowed.rows[tokens[~kept]], self.tags[~kept]]
        emptied = np.flatnonzero(np.bincount(tokens[kept], minlength=n_tokens) == 0)
        places, added = np.nonzero(allowed.masks[allowed.rows[emptied]])
        starts, order = grouped(np.concatenate([tokens[kept], emptied[places]]), n_tokens)
        return Candidates(
            starts,
            np.concatenate([self.tags[kept], added.astype(np.int32)])[order],
            np.concatenate([self.scores[kept], np.zeros(len(added))])[order],
        )


@kernel
def prune(table: Weights, pruning: Pruning) -> Candidates:
    expect_short_loops()
    n_tokens, n_tags = table.shape
    starts, tags, scores = room_for(n_tokens * min(pruning.most, n_tags) + n_tags, n_tokens)
    for token in range(n_tokens):
        starts[token + 1] = choose(table[token], pruning, tags, scores, starts[token])
    return Candidates(starts, tags[: starts[-1]], scores[: starts[-1]])


@kernel
def room_for(n_candidates: int, n_tokens: int) -> Candidates:
    starts = np.empty(n_tokens + 1, np.int64)
    starts[0] = 0
    return Candidates(starts, np.empty(n_candidates, np.int32), np.empty(n_candidates))


@helper
def choose(row: Weights, pruning: Pruning, tags: Ids, scores: Floats, start: int) -> int:
    """Write one token's candidates from `start`, and return where they end.

    The arrays need room for every tag. A tag that scores minus infinity is no candidate, unless
    they all do.
    """
    threshold, end = _best(row) - pruning.within, start
    for first in range(0, len(row), TAGS_A_MASK):
        mask = _at_least(row, first, threshold)
        while mask:
            tag = first + lowest_bit(mask)
            tags[np.uint64(end)], scores[np.uint64(end)] = tag, row[np.uint64(tag)]
            mask, end = _without_lowest_bit(mask), end + 1
    if end - start > pruning.most:
        end = _keep_best(row, pruning.most, tags, scores, start, end)
    elif end - start < pruning.fewest:
        for tag in range(len(row)):
            tags[start + tag] = tag
        end = _keep_best(row, pruning.fewest, tags, scores, start, start + len(row))
    return end


@helper
def has_rival(row: Weights, within: float) -> bool:
    """Whether a second tag scores within so much of the best."""
    threshold, count = _best(row) - within, 0
    for first in range(0, len(row), TAGS_A_MASK):
        mask = _at_least(row, first, threshold)
        count += (mask != 0) + (_without_lowest_bit(mask) != 0)
    return count > 1


@helper
def _best(row: Weights) -> float:
    best: float = row[0]
    for first in range(0, len(row), lanes_of(row)):
        best = max(best, max_of_lanes(row, first))
    return best


@helper
def _at_least(row: Weights, first: int, threshold: float) -> np.uint64:
    """Bit `i` says whether the tag `first + i` scores `threshold` or more."""
    mask = np.uint64(0)
    for tag in range(first, min(first + TAGS_A_MASK, len(row)), lanes_of(row)):
        mask |= lanes_at_least(row, tag, threshold) << np.uint64(tag - first)
    return mask


@helper
def _without_lowest_bit(mask: np.uint64) -> np.uint64:
    return mask & (mask - np.uint64(1))


@helper
def _keep_best(row: Weights, wanted: int, tags: Ids, scores: Floats, start: int, last: int) -> int:
    """An insertion sort of `tags[start:last]` that keeps the `wanted` best."""
    end, threshold = start, -np.inf
    scores[start] = -np.inf  # The first tag stays if no other scores more than this.
    for index in range(start, last):
        tag = np.uint32(tags[np.uint64(index)])
        if row[tag] > threshold:
            end = min(end + 1, start + wanted)
            place, one = np.uint64(end - 1), np.uint64(1)
            while place > start and scores[place - one] < row[tag]:
                tags[place], scores[place] = tags[place - one], scores[place - one]
                place -= one
            tags[place], scores[place] = tag, row[tag]
            if end == start + wanted:
                threshold = scores[end - 1]
    return max(end, start + 1)
