"""The lemmas that training saw for each word with its tags."""

from collections.abc import Sequence

import attrs
import numpy as np

from postag.arrays import (
    Floats,
    Ids,
    Keys,
    Offsets,
    best_in_rows,
    frozen_floats,
    frozen_ids,
    frozen_keys,
    grouped,
    require,
    require_counts,
    require_indices,
)
from postag.frozen import PickledByArguments
from postag.pipeline.word_types import extend_all, number_types
from postag.taggers.word_counts import add_up
from postag.text.corpus import LEMMA, UNTAGGED, Corpus
from postag.text.folding import fold
from postag.text.keys import ABSENT, KeyTable, find_all, keys_of, number_keys, table_of
from postag.text.strings import Strings
from postag.text.vocabulary import Vocabulary, number_strings

NO_TAG = np.uint64(0)
"""In place of the key of a tag, if the word has none or the corpus lacks that layer."""


@attrs.frozen(eq=False, repr=False)
class LemmaDictionary(PickledByArguments):
    """Entry `e` says that the word `word_ids[e]` had the lemma `lemma_ids[e]`, `counts[e]` times.

    `tags[e]` has the keys of its tags in `layers`, of which the first is the main one.
    """

    layers: tuple[str, ...]
    words: Vocabulary = attrs.field(validator=attrs.validators.instance_of(Vocabulary))
    lemmas: Vocabulary = attrs.field(validator=attrs.validators.instance_of(Vocabulary))
    word_ids: Ids = attrs.field(converter=frozen_ids)
    lemma_ids: Ids = attrs.field(converter=frozen_ids)
    tags: Keys = attrs.field(converter=frozen_keys)
    counts: Floats = attrs.field(converter=frozen_floats)
    _table: KeyTable = attrs.field(init=False)

    @_table.default
    def _index_commonest_lemmas(self) -> KeyTable:
        require(self.layers and all(isinstance(n, str) for n in self.layers), "it needs layers")
        shapes = {self.word_ids.shape, self.lemma_ids.shape, self.counts.shape}
        require(shapes == {self.tags.shape[:1]}, "an entry needs a word, a lemma and a count")
        require(self.tags.shape[1:] == (len(self.layers),), "an entry needs a tag in each layer")
        require_indices("the words of entries", self.word_ids, 0, len(self.words))
        require_indices("the lemmas of entries", self.lemma_ids, 0, len(self.lemmas))
        require_counts("the counts of entries", self.counts)
        levels = _keys_by_level(self.entry_words, self.tags)
        numbers, keys = number_keys(np.concatenate(levels))
        lemmas, counts = np.tile(self.lemma_ids, len(levels)), np.tile(self.counts, len(levels))
        (numbers, lemmas), counts = add_up((numbers, lemmas), counts)
        starts, order = grouped(numbers)
        return table_of(keys, lemmas[order[best_in_rows(starts, counts[order])]].astype(np.int64))

    @classmethod
    def of(
        cls, corpus: Corpus, layers: Sequence[str], old: LemmaDictionary | None = None
    ) -> LemmaDictionary:
        """Count the words of a corpus that have a lemma, on top of an `old` dictionary's counts."""
        layer = corpus.layer(LEMMA)
        tokens = np.flatnonzero(layer.ids != UNTAGGED)
        words = corpus.batch.strings.take(tokens)
        lemmas = Strings.of(layer.values).take(layer.ids[tokens])
        tags, counts = tag_keys(corpus, layers, tokens), np.ones(len(tokens))
        if old is not None:  # The new entries come first, and so win a tie.
            words = Strings.concatenate([words, old.entry_words])
            lemmas = Strings.concatenate([lemmas, old.entry_lemmas])
            tags, counts = np.vstack([tags, old.tags]), np.concatenate([counts, old.counts])
        (word_ids, distinct), (lemma_ids, distinct_lemmas) = map(number_strings, (words, lemmas))
        entries, firsts = number_types(words, [lemma_ids, *tags.T])
        return cls(
            tuple(layers),
            Vocabulary.of(distinct),
            Vocabulary.of(distinct_lemmas),
            word_ids[firsts],
            lemma_ids[firsts],
            tags[firsts],
            np.bincount(entries, counts),
        )

    def __repr__(self) -> str:
        return f"LemmaDictionary({len(self.words)} words, {len(self.lemmas)} lemmas)"

    @property
    def entry_words(self) -> Strings:
        return self.words.strings.take(self.word_ids)

    @property
    def entry_lemmas(self) -> Strings:
        return self.lemmas.strings.take(self.lemma_ids)

    def find(self, words: Strings, tags: Keys) -> Ids:
        """Each word's commonest lemma with as many of its tags as were seen with it, or `ABSENT`.

        The main tag at least must match.
        """
        found = np.full(words.size, ABSENT, np.int32)
        for keys in reversed(_keys_by_level(words, tags)):
            missing = np.flatnonzero(found == ABSENT)
            found[missing] = find_all(self._table, keys[missing])
        return found


def tag_layers(corpus: Corpus, layers: Sequence[str]) -> list[str | None]:
    """The corpus's name for each of these layers, or `None`. Its main layer can be the first."""
    main, *others = (name if name in corpus.layers else None for name in layers)
    return [main or corpus.main, *others]


def tag_keys(corpus: Corpus, layers: Sequence[str], tokens: Offsets) -> Keys:
    """For each of these tokens, the key of its tag in each layer."""
    keys = np.full((len(tokens), len(layers)), NO_TAG)
    for column, name in enumerate(tag_layers(corpus, layers)):
        if name is not None:
            layer = corpus.layer(name)
            keys[:, column] = np.append(keys_of(Strings.of(layer.values)), NO_TAG)[
                layer.ids[tokens]
            ]
    return keys


def _keys_by_level(words: Strings, tags: Keys) -> list[Keys]:
    """The keys of the folded words with their first tag, with their first two, and so on."""
    levels = [keys_of(fold(words))]
    for column in tags.T:
        levels.append(extend_all(levels[-1], column.copy()))
    return levels[1:]
