"""What the dictionary says about a word that it lacks."""

from typing import NamedTuple

import numpy as np

from postag.pipeline.lemmatizers.casing import lowered, recased
from postag.pipeline.lemmatizers.dictionary import LemmaDictionary
from postag.pipeline.word_types import extend_all, number_types
from postag.text.keys import KeyTable, keys_of, number_keys, table_of
from postag.text.strings import Strings


class KnownLemmas(NamedTuple):
    lemmas: Strings
    by_stem: KeyTable  # For a lemma or a word in lower case, the id of its commonest lemma.
    n_words: KeyTable  # For a lemma, alone or with a main tag, how many different words had it.

    @classmethod
    def of(cls, dictionary: LemmaDictionary) -> KnownLemmas:
        lemmas, words = dictionary.lemmas.strings, dictionary.words.strings
        lemma_ids, mains = dictionary.lemma_ids, dictionary.tags[:, 0]
        order = np.argsort(-dictionary.counts, kind="stable")  # A table keeps a key's first number.
        stems = (
            keys_of(recased(lemmas, lowered))[lemma_ids[order]],
            keys_of(recased(words, lowered))[dictionary.word_ids[order]],
        )
        by_stem = table_of(np.concatenate(stems), np.tile(lemma_ids[order], 2).astype(np.int64))

        _, entries = number_types(dictionary.entry_words, [mains, lemma_ids])
        keys = keys_of(lemmas)[lemma_ids[entries]]
        numbers, distinct = number_keys(np.concatenate([keys, extend_all(keys, mains[entries])]))
        return cls(lemmas, by_stem, table_of(distinct, np.bincount(numbers)))
