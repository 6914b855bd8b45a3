"""The baseline."""

from typing import Self

import attrs
import numpy as np

from postag.arrays import Ids, best_in_rows, read_only, require
from postag.taggers.base import Tagger
from postag.taggers.training_data import training_corpus
from postag.taggers.word_counts import WordCounts
from postag.text.batch import Batch
from postag.text.corpus import TaggedSentences


@attrs.frozen(eq=False)
class MostFrequentTagger(Tagger):
    """Gives each word the tag that it had most often, and an unseen word the commonest tag.

    Of tags that tie, the one seen first wins.
    """

    word_counts: WordCounts = attrs.field(validator=attrs.validators.instance_of(WordCounts))
    _tag_of_word: Ids = attrs.field(init=False, repr=False)

    @_tag_of_word.default
    def _choose_tags(self) -> Ids:
        seen = self.word_counts
        require(seen.total > 0, "a tagger needs counts")
        best = best_in_rows(seen.starts, seen.counts)
        # An unseen word has the id -1, and so gets the last entry.
        return read_only(np.append(seen.tags[best], np.int32(seen.tag_totals.argmax())))

    @classmethod
    def train(cls, corpus: TaggedSentences) -> Self:
        return cls(WordCounts.of(training_corpus(corpus)).folded())

    def continued(self, corpus: TaggedSentences) -> Self:
        counts = self.word_counts + WordCounts.of(training_corpus(corpus))
        return attrs.evolve(self, word_counts=counts)

    @property
    def tagset(self) -> tuple[str, ...]:
        return self.word_counts.tagset

    def predict(self, batch: Batch) -> Ids:
        return self._tag_of_word[self.word_counts.vocabulary.find(batch.strings)]
