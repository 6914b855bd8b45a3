"""All that an HMM takes from a corpus."""

import attrs
import numpy as np

from postag.taggers.hmm.tag_counts import BOUNDARY, TagCounts
from postag.taggers.word_counts import WordCounts
from postag.text.corpus import Corpus


@attrs.frozen(eq=False, repr=False)
class HMMCounts:
    """The counts of the parts of a corpus add up to the counts of the whole."""

    words: WordCounts = attrs.field(validator=attrs.validators.instance_of(WordCounts))
    tags: TagCounts = attrs.field(validator=attrs.validators.instance_of(TagCounts))

    @classmethod
    def of(cls, corpus: Corpus) -> HMMCounts:
        return cls(WordCounts.of(corpus), TagCounts.of(corpus))

    def __add__(self, other: HMMCounts) -> HMMCounts:
        words = self.words + other.words
        return HMMCounts(words, self.tags + other.tags.renumbered(other.words.tagset, words.tagset))

    def __repr__(self) -> str:
        return f"HMMCounts({self.words.total:.0f} tokens, {len(self.words.vocabulary)} words)"

    def normalized(self) -> HMMCounts:
        """A bigram model's counts as P(word | tag) and P(tag | previous tag)."""
        words, tags = self.words, self.tags
        previous = tags.trigrams[:, 1] - BOUNDARY
        return HMMCounts(
            attrs.evolve(words, counts=words.counts / words.tag_totals[words.tags]),
            attrs.evolve(tags, counts=tags.counts / np.bincount(previous, tags.counts)[previous]),
        )
