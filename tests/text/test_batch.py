"""Packed strings and what is built on them, against plain Python."""

import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from postag import Batch, Corpus
from postag.text.keys import keys_of, number_keys
from postag.text.layer import Layer
from postag.text.strings import Strings
from postag.text.vocabulary import Vocabulary, number_strings

words = st.text("ab\0e\u0301é\u1100\u1161😀\ud800", max_size=12)
sentences = st.lists(st.lists(words, max_size=20), max_size=5)


@given(sentences, st.integers(1, 9))
def test_a_batch_holds_its_sentences(listed, size):
    batch = Batch.of(listed)
    normalized = [[unicodedata.normalize("NFC", word) for word in s] for s in listed]
    assert batch.sentences() == normalized
    assert batch.split(batch.written.tolist()) == listed
    assert Batch.concatenate(list(batch.chunks(size))).sentences() == normalized


@given(st.lists(words), st.lists(words))
def test_a_vocabulary_is_a_dict(known, asked):
    expected = {word: number for number, word in enumerate(dict.fromkeys(known))}
    ids, distinct = number_strings(Strings.of(known))
    vocabulary = Vocabulary.of(distinct)
    assert vocabulary.words() == list(expected)
    assert ids.tolist() == [expected[word] for word in known]
    assert vocabulary.find(Strings.of(asked)).tolist() == [expected.get(w, -1) for w in asked]


@given(words)
def test_a_key_does_not_depend_on_what_follows_the_word(word):
    assert keys_of(Strings.of([word]))[0] == keys_of(Strings.of([word, "more text"]))[0]


def test_numbering_survives_the_growth_of_its_table():
    keys = keys_of(Strings.of([str(number // 2) for number in range(100_000)]))
    numbers, distinct = number_keys(keys)
    assert np.array_equal(numbers, np.arange(100_000) // 2)
    assert np.array_equal(distinct, keys[::2])


@given(st.lists(st.lists(st.tuples(words, st.sampled_from(["A", "B", None])), max_size=4)))
def test_a_corpus_is_a_list(listed):
    corpus = Corpus.of(iter(listed))
    assert list(corpus) == [corpus[index] for index in range(len(corpus))] == listed
    assert list(corpus[1::2] + corpus[::2]) == listed[1::2] + listed[::2]


@pytest.mark.parametrize("tags", [[0, -2], [0, 1], [0]])
def test_a_corpus_checks_its_tags(tags):
    with pytest.raises(ValueError, match="tag"):
        Corpus(Batch.of([["a", "b"]]), {"tag": Layer(np.array(tags, np.int32), ("X",))})
