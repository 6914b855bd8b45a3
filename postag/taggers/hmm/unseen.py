"""Emissions, and the interface of a model for words that training did not show."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

import attrs
import numpy as np
from numpy.typing import ArrayLike

from postag.arrays import Floats
from postag.errors import LimitError, PluginError
from postag.lattice import Candidates
from postag.registry import Registry
from postag.smoothers.base import Counts
from postag.taggers.hmm.tag_counts import Smooth
from postag.taggers.word_counts import WordCounts
from postag.text.batch import Batch
from postag.text.folding import find_words

type Emissions = Callable[[Batch], Candidates]
"""For each token, log P(word | tag) for the tags that may have given it."""

CELLS_A_BLOCK = 1 << 22
MOST_CELLS = 1 << 29  # 4 GB.


@attrs.frozen
class KnownWords:
    """The training words, and the HMM's way to smooth their counts."""

    counts: WordCounts
    smooth: Smooth
    row_by_row: bool = False  # Whether `smooth` gives the same estimate from a few tags at a time.

    def blocks(self, unknown: ArrayLike = 0.0) -> Iterator[tuple[int, Counts, Floats]]:
        """P(word | tag) for a few tags at a time: the first of them, the counts and the estimate.

        The last column is the unknown word, which had each tag `unknown` times.
        """
        seen = self.counts
        n_tags = len(seen.tagset)
        height = max(CELLS_A_BLOCK // (len(seen.vocabulary) + 1), 1)
        if not self.row_by_row:
            self._check_size("the default emission smoother")
        smoothed_together = height if self.row_by_row else n_tags
        for first, counts in self._tables(unknown, smoothed_together):
            estimate = self.smooth(counts)
            for row in range(0, len(estimate), height):
                rows = slice(row, row + height)
                yield first + row, Counts(counts.table[rows]), estimate[rows]

    def emissions(
        self, unknown: ArrayLike = 0.0, guess: Callable[[str], ArrayLike] | None = None
    ) -> Emissions:
        """The textbook table, in which every tag is a candidate for every word.

        An unseen word gets `guess(word)`, which is P(word | tag) for each tag. Without a guess it
        is the unknown word, which is taken to have had each tag `unknown` times.
        """
        vocabulary, n_tags = self.counts.vocabulary, len(self.counts.tagset)
        self._check_size("the suffix model for unseen words")
        table = np.empty((len(vocabulary) + 1, n_tags))
        for first, _, block in self.blocks(unknown):
            table[:, first : first + len(block)] = _log(block.T)

        def look_up(batch: Batch) -> Candidates:
            ids, unseen = find_words(vocabulary.table, vocabulary.folds, batch.strings)
            scores = table[ids]  # An unseen word has the id -1, and so gets the last row.
            if guess is not None:
                for token, word in zip(np.flatnonzero(ids < 0), unseen.tolist(), strict=True):
                    scores[token] = _log(_checked(guess, word, n_tags))
            return Candidates.of_table(scores)

        return look_up

    def _tables(self, unknown: ArrayLike, height: int) -> Iterator[tuple[int, Counts]]:
        """The counts of words for each `height` tags, after the first of those tags."""
        seen, words = self.counts, self.counts.words
        n_tags, n_columns = len(seen.tagset), len(seen.vocabulary) + 1
        unknown_counts = np.broadcast_to(np.asarray(unknown, np.float64), n_tags)
        any_tag = Counts([np.append(seen.word_totals, unknown_counts.sum())])
        for first in range(0, n_tags, height):
            table = np.zeros((min(height, n_tags - first), n_columns))
            inside = (seen.tags >= first) & (seen.tags < first + height)
            table[seen.tags[inside] - first, words[inside]] = seen.counts[inside]
            table[:, -1] = unknown_counts[first : first + height]
            yield first, Counts(table, any_tag)

    def _check_size(self, alternative: str) -> None:
        n_words, n_tags = len(self.counts.vocabulary), len(self.counts.tagset)
        if n_words * n_tags > MOST_CELLS:
            raise LimitError(
                f"a table of {n_words:,} words by {n_tags:,} tags is past the limit of "
                f"{MOST_CELLS:,} cells; {alternative} needs no such table"
            )


class UnseenWordModel(ABC):
    """Decides what an HMM makes of a word that it has not seen."""

    __slots__ = ()

    @abstractmethod
    def learn(self, known: KnownWords) -> Emissions:
        """The emissions of all words. The short way is `known.emissions(guess=...)`."""


@attrs.frozen
class SharedUnknownModel(UnseenWordModel):
    """All unseen words are one word, which has only the probability that smoothing gives it."""

    def learn(self, known: KnownWords) -> Emissions:
        return known.emissions()


@attrs.frozen
class SeenOnceModel(UnseenWordModel):
    """The unknown word takes each tag as often as the words seen once did."""

    def learn(self, known: KnownWords) -> Emissions:
        seen = known.counts
        once = seen.word_totals[seen.words] < 1.5  # Expected counts are not whole numbers.
        return known.emissions(np.bincount(seen.tags[once], seen.counts[once], len(seen.tagset)))


def _checked(guess: Callable[[str], ArrayLike], word: str, n_tags: int) -> Floats:
    probabilities = np.asarray(guess(word), np.float64)
    if probabilities.shape != (n_tags,) or not (probabilities >= 0).all():
        name = getattr(guess, "__qualname__", repr(guess))
        raise PluginError(f"{name} must return {n_tags} probabilities, one for each tag")
    return probabilities


def _log(probabilities: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(probabilities)


unseen_word_models: Registry[UnseenWordModel] = Registry(
    "unseen_word_models",
    UnseenWordModel,
    {
        "shared": "postag.taggers.hmm.unseen:SharedUnknownModel",
        "seen-once": "postag.taggers.hmm.unseen:SeenOnceModel",
        "suffix": "postag.taggers.hmm.suffixes:SuffixModel",
    },
)


def as_unseen_word_model(given: UnseenWordModel | str) -> UnseenWordModel:
    return unseen_word_models.instance(given)
