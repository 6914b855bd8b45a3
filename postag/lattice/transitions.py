"""The score of a tag given the tags before it."""

import attrs
import numpy as np
from numpy.typing import ArrayLike

from postag.arrays import (
    Floats,
    Ids,
    frozen_floats,
    frozen_ids,
    read_only,
    require,
    require_indices,
)

LARGEST_SCORE = 1e30  # Sums of such scores cannot overflow.


@attrs.frozen(eq=False)
class Transitions:
    """`scores[state, tag]` is a log score, and `next_state[state, tag]` is where that step leads.

    With n tags, the index n is the sentence `boundary`: row n starts a sentence and column n ends
    it. States 0 to n - 1 remember the last tag. State n + 1 + i remembers the last two,
    `pairs[i]`. Any other pair falls to its last tag, so that a trigram model of 1,000 tags needs no
    cubic table.
    """

    scores: Floats = attrs.field(converter=frozen_floats)
    pairs: Ids = attrs.field(converter=frozen_ids, default=np.empty((0, 2), np.int32))
    next_state: Ids = attrs.field(init=False, repr=False)

    @next_state.default
    def _link_states(self) -> Ids:
        require(self.pairs.ndim == 2 and self.pairs.shape[1] == 2, "pairs must have two columns")
        square = self.scores.ndim == 2 and len(self.scores) - len(self.pairs) == self.n_tags + 1
        require(square, "transitions need a row and a column for each tag and for the boundary")
        require((self.scores < LARGEST_SCORE).all(), "a transition score is NaN or too large")
        require_indices("the first tag of a pair", self.pairs[:, 0], 0, self.n_tags + 1)
        require_indices("the second tag of a pair", self.pairs[:, 1], 0, self.n_tags)
        return read_only(link_states(self.n_tags, self.pairs))

    @classmethod
    def bigram(cls, scores: ArrayLike, start: ArrayLike = 0.0, end: ArrayLike = 0.0) -> Transitions:
        """From `scores[previous, tag]`, and the scores of each tag as the first and the last."""
        table = np.pad(np.asarray(scores, np.float64), (0, 1))
        table[-1, :-1], table[:-1, -1] = start, end
        return cls(table)

    @classmethod
    def flat(cls, n_tags: int) -> Transitions:
        """For a model that scores each token alone."""
        return cls(np.zeros((n_tags + 1, n_tags + 1)))

    @property
    def n_tags(self) -> int:
        return int(self.scores.shape[1]) - 1

    @property
    def boundary(self) -> int:
        """The state before the first tag, and the column of the step after the last."""
        return self.n_tags

    def history(self, state: int) -> tuple[int, ...]:
        """The one or two tags that a state remembers."""
        pair = state - self.n_tags - 1
        return (state,) if pair < 0 else tuple(self.pairs[pair].tolist())


def link_states(n_tags: int, pairs: Ids) -> Ids:
    """`next_state[state, tag]` for these remembered pairs."""
    tags = np.arange(n_tags + 1, dtype=np.int32)
    after_tag = np.tile(tags, (n_tags + 1, 1))
    after_tag[pairs[:, 0], pairs[:, 1]] = n_tags + 1 + np.arange(len(pairs))
    return after_tag.take(np.concatenate([tags, pairs[:, 1]]), axis=0)
