"""How often each word had each tag."""

from collections.abc import Sequence

import attrs
import numpy as np
from numpy.typing import ArrayLike

from postag.arrays import (
    Floats,
    Ids,
    Offsets,
    frozen_floats,
    frozen_ids,
    frozen_offsets,
    grouped,
    require,
    require_counts,
    require_indices,
    require_starts,
    rows_of,
    take_rows,
)
from postag.frozen import PickledByArguments
from postag.taggers.training_data import MOST_TAGS
from postag.text.corpus import UNTAGGED, Corpus
from postag.text.folding import fold
from postag.text.keys import ODD_MULTIPLIER, number_keys
from postag.text.layer import renumber
from postag.text.strings import Strings, nfc
from postag.text.vocabulary import Vocabulary, number_strings


def _tagset(tags: Sequence[str]) -> tuple[str, ...]:
    return tuple(tags)


@attrs.frozen(eq=False, repr=False)
class WordCounts(PickledByArguments):
    """Word `w` had the tags `tags[starts[w]:starts[w + 1]]`, each `counts[...]` times.

    Words, tags and each word's tags are in the order of first sight. So adding the counts of a
    corpus's parts, in order, gives exactly the counts of the whole.
    """

    vocabulary: Vocabulary = attrs.field(validator=attrs.validators.instance_of(Vocabulary))
    tagset: tuple[str, ...] = attrs.field(converter=_tagset)
    starts: Offsets = attrs.field(converter=frozen_offsets)
    tags: Ids = attrs.field(converter=frozen_ids)
    counts: Floats = attrs.field(converter=frozen_floats)

    def __attrs_post_init__(self) -> None:
        require(all(isinstance(tag, str) for tag in self.tagset), "tags must be strings")
        require(len(set(self.tagset)) == len(self.tagset), "a tag is listed twice")
        require(len(self.tagset) <= MOST_TAGS, f"the limit is {MOST_TAGS:,} tags")
        require(self.tags.ndim == 1 and self.tags.shape == self.counts.shape, "one count a tag")
        require_starts("the starts of word counts", self.starts, len(self.tags), shortest=1)
        require(len(self.starts) == len(self.vocabulary) + 1, "each word needs its counts")
        require_indices("the tags of word counts", self.tags, 0, len(self.tagset))
        require_counts("word counts", self.counts)

    @classmethod
    def of(cls, corpus: Corpus) -> WordCounts:
        """Count the tagged words of a corpus."""
        return cls.of_pairs(corpus.batch.strings, corpus.tags, corpus.tagset)

    @classmethod
    def empty(cls, tagset: Sequence[str]) -> WordCounts:
        return cls.of_pairs(Strings.of([]), np.empty(0, np.int32), tagset)

    @classmethod
    def of_pairs(
        cls, words: Strings, tags: Ids, tagset: Sequence[str], counts: Floats | None = None
    ) -> WordCounts:
        """Count `words[i]` with `tags[i]` once, or `counts[i]` times."""
        if UNTAGGED in tags:
            tagged = np.flatnonzero(tags != UNTAGGED)
            words, tags = words.take(tagged), tags[tagged]
            counts = None if counts is None else counts[tagged]
        word_ids, distinct = number_strings(words)
        (word_ids, tags), totals = add_up((word_ids, tags), counts)
        starts, order = grouped(word_ids)
        return cls(Vocabulary.of(distinct), tagset, starts, tags[order], totals[order])

    @classmethod
    def merge(cls, parts: Sequence[WordCounts]) -> WordCounts:
        tagset = tuple(dict.fromkeys(tag for part in parts for tag in part.tagset))
        words = Strings.concatenate([part.vocabulary.strings.take(part.words) for part in parts])
        tags = np.concatenate([renumber(part.tags, part.tagset, tagset) for part in parts])
        merged = cls.of_pairs(words, tags, tagset, np.concatenate([part.counts for part in parts]))
        return merged.folded() if any(part.vocabulary.folds for part in parts) else merged

    def folded(self) -> WordCounts:
        """The counts in which `n’t` and `n't` are one word, as are all that fold alike.

        Whatever is added to them later is folded too.
        """
        words = fold(self.vocabulary.strings).take(self.words)
        counts = WordCounts.of_pairs(words, self.tags, self.tagset, self.counts)
        return attrs.evolve(counts, vocabulary=attrs.evolve(counts.vocabulary, folds=True))

    def __add__(self, other: WordCounts) -> WordCounts:
        return WordCounts.merge([self, other])

    def __repr__(self) -> str:
        return f"WordCounts({self.total:.0f} tokens, {len(self.vocabulary)} words)"

    @property
    def words(self) -> Offsets:
        """The word of each count."""
        return rows_of(self.starts)

    @property
    def total(self) -> float:
        return float(self.counts.sum())

    @property
    def word_totals(self) -> Floats:
        return np.bincount(self.words, self.counts, len(self.vocabulary)).astype(np.float64)

    @property
    def tag_totals(self) -> Floats:
        return np.bincount(self.tags, self.counts, len(self.tagset)).astype(np.float64)

    def of_word(self, word: str) -> dict[str, float]:
        """How often a word had each tag: nothing for an unseen word."""
        found = self.vocabulary.find(Strings.of([nfc(word)]))[0]
        entries = range(*self.starts[found : found + 2]) if found >= 0 else ()
        return {self.tagset[self.tags[entry]]: float(self.counts[entry]) for entry in entries}

    def n_tags_of(self, words: Strings) -> Offsets:
        """How many different tags each word had: 0 for an unseen word."""
        return np.append(np.diff(self.starts), 0)[self.vocabulary.find(words)]

    def take(self, words: ArrayLike) -> WordCounts:
        starts, entries = take_rows(self.starts, words)
        vocabulary = Vocabulary.of(self.vocabulary.strings.take(words), self.vocabulary.folds)
        return WordCounts(vocabulary, self.tagset, starts, self.tags[entries], self.counts[entries])


def add_up(columns: Sequence[Ids], counts: Floats | None) -> tuple[list[Ids], Floats]:
    """Merge the equal rows of a few columns of ids, in the order of first sight, and count them."""
    codes = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        codes *= np.uint64(column.max(initial=0)) + np.uint64(1)
        codes += column.astype(np.uint64)
    # An odd multiplier and a swap of bytes spread the codes over the table, and merge none.
    numbers, distinct = number_keys((codes * ODD_MULTIPLIER).byteswap())
    places = np.empty(len(distinct), np.int64)
    places[numbers] = np.arange(len(numbers))
    totals = np.bincount(numbers, counts, len(distinct)).astype(np.float64)
    return [column[places] for column in columns], totals
