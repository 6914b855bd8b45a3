"""`postag.annotate` on columns and streams, and `Corpus.to_arrow`."""

import pickle
import sys
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import postag
from postag.errors import InputError, InputTypeError, MissingExtraError, OptionError
from postag.pipeline import text_groups

DATA = Path(__file__).parents[2] / "data"

pieces = st.sampled_from(["don't", " ", "\n", "\r", ". ", "Cafe\u0301", "猫", "😀", "\0", "It"])
raw_texts = st.lists(st.none() | st.lists(pieces, max_size=8).map("".join), max_size=8)
word_lists = st.lists(st.none() | st.lists(pieces | st.just(""), max_size=4), max_size=8)


@pytest.fixture(scope="module")
def pa():
    return pytest.importorskip("pyarrow")


@pytest.fixture(scope="module")
def model(sample):
    return postag.train("hmm", sample)


@pytest.fixture
def small_groups(monkeypatch):
    monkeypatch.setattr(text_groups, "GROUP_SIZE", 12)
    monkeypatch.setattr(text_groups, "TEXTS_AT_ONCE", 5)


def rows_of(documents):
    return [
        {"document": d, "sentence": s, "text": w.text, "start": w.start, "end": w.end, **w.layers}
        for d, sentences in enumerate(documents)
        for s, words in enumerate(sentences)
        for w in words
    ]


def columns_of(pa, values, kinds):
    """The same values in each layout that Arrow has."""
    for kind in kinds:
        array = pa.array(values, kind)
        yield array
        yield pa.array([*values, None, *values], kind)[len(values) + 1 :]
        yield pa.chunked_array([array[:1], array[:0], array[1:]])


@given(raw_texts)
def test_offsets_count_the_characters_of_each_text(model, small_groups, texts):
    corpus = postag.annotate(texts, model)
    expected = [[list(sentence) for sentence in postag.tag(text or "", model)] for text in texts]
    found = [
        [[(w.text, w.layers["upos"], w.start, w.end) for w in words] for words in sentences]
        for sentences in corpus.documents()
    ]
    assert found == expected
    for row in rows_of(corpus.documents()):
        assert texts[row["document"]][row["start"] : row["end"]] == row["text"]


def test_tokens_survive_joining_and_pickling(model, small_groups):
    corpus = pickle.loads(pickle.dumps(postag.annotate(["I don't know.", "We cannot"], model)))
    tokens = ["I", "don't", "don't", "know", ".", "We", "cannot", "cannot"]
    assert corpus.surface.tokens.tolist() == tokens
    assert corpus[1:].surface.tokens.tolist() == tokens[5:]


@given(raw_texts)
def test_a_column_of_texts_gives_what_a_list_gives(pa, model, small_groups, texts):
    expected = postag.annotate(texts, model).documents()
    kinds = [
        pa.string(),
        pa.large_string(),
        pa.string_view(),
        pa.dictionary(pa.int8(), pa.string()),
    ]
    for column in columns_of(pa, texts, kinds):
        corpus = postag.annotate(column, model)
        assert corpus.documents() == expected
    table = corpus.to_arrow()
    table.validate(full=True)
    assert table.to_pylist() == rows_of(expected)


@given(word_lists)
def test_a_column_of_word_lists_gives_what_a_list_gives(pa, model, small_groups, sentences):
    expected = postag.annotate(sentences, model).documents()
    kinds = [pa.list_(pa.string()), pa.large_list(pa.string_view()), pa.list_view(pa.string())]
    for column in columns_of(pa, sentences, kinds):
        corpus = postag.annotate(column, model, workers=2)
        assert corpus.documents() == expected
        assert corpus.to_arrow().to_pylist() == rows_of(expected)


def test_what_stands_under_a_null_is_not_read(pa, model):
    mask = pa.array([False, True, False])
    lists = pa.ListArray.from_arrays([0, 1, 2, 3], ["a", "b", "c"], mask=mask)
    buffers = [pa.py_buffer(b"\5"), *pa.array(["a", "b", "c"]).buffers()[1:]]
    pairs = pa.array([["a"], None, ["c"]], pa.list_(pa.string(), 1))
    for column in (lists, pa.Array.from_buffers(pa.string(), 3, buffers), pairs):
        table = postag.annotate(column, model).to_arrow()
        assert (table["document"].to_pylist(), table["text"].to_pylist()) == ([0, 2], ["a", "c"])


@pytest.mark.parametrize("kind", [object, "str", "string[python]", "string[pyarrow]", "category"])
def test_pandas_columns(pa, model, kind):
    texts = ["It runs. Né là", None, "", "Go"]
    column = pytest.importorskip("pandas").Series(texts, [9, 4, 7, 1], kind)
    for form in (column, column.array, column.to_numpy()):
        assert postag.annotate(form, model).documents() == postag.annotate(texts, model).documents()


def test_a_pandas_column_without_values(model):
    column = pytest.importorskip("pandas").Series([np.nan, np.nan])
    assert postag.annotate(column, model).documents() == [[], []]


def test_polars_columns(pa, model):
    polars = pytest.importorskip("polars")
    texts, words = ["It runs. Né là, and then on", None, "", "Go"], [["It", "runs"], None, []]
    for values, kind in [(texts, None), (texts, polars.Categorical), (words, None)]:
        corpus = postag.annotate(polars.Series(values, dtype=kind), model)
        expected = rows_of(postag.annotate(values, model).documents())
        assert polars.DataFrame(corpus.to_arrow()).to_dicts() == expected


def test_the_keys_of_a_mapping_are_not_taken_for_texts(model):
    for annotate in (postag.annotate, postag.annotate_stream):
        with pytest.raises(InputTypeError, match="not dict"):
            annotate({"r1": "It works."}, model)


def test_a_column_that_holds_no_texts(pa, model):
    with pytest.raises(InputTypeError, match="this column holds int64"):
        postag.annotate(pa.array([1]), model)
    with pytest.raises(InputTypeError, match="one column, not Table"):
        postag.annotate(pa.table({"text": ["a"]}), model)
    with pytest.raises(InputError, match="text 3 has a null among its words"):
        postag.annotate(pa.array([["a"], [], [None]]), model)
    broken = pa.array([b"a", b"b", b"\xc3", b"\xa9"]).view(pa.string())
    with pytest.raises(InputError, match="text 3 is not UTF-8"):
        postag.annotate(broken, model)
    with pytest.raises(InputError, match="text 2 is not UTF-8"):
        postag.annotate(pa.ListArray.from_arrays([0, 2, 4], broken), model)


@pytest.mark.parametrize("name", ["french.conllu", "tagged.txt"])
def test_a_corpus_from_a_file_is_a_table_too(pa, name):
    corpus = postag.read_corpus(DATA / name)
    for part in (corpus, corpus[::-3], corpus[:0]):
        assert part.to_arrow().to_pylist() == rows_of(part.documents())


def test_a_layer_keeps_clear_of_the_other_columns(pa, toy):
    table = postag.Corpus.of(toy[:1]).with_layer("text", ["x", None, "z"]).to_arrow()
    assert table.column_names[2:] == ["text", "start", "end", "tag", "other text"]
    assert table["other text"].to_pylist() == ["x", None, "z"]


def test_half_a_character_is_replaced_in_a_table(pa, model):
    table = postag.annotate("한 \ud83d b", model).to_arrow()
    assert (table["text"].to_pylist(), table["end"].to_pylist()) == (
        ["한", "\ufffd", "b"],
        [1, 3, 5],
    )


def test_a_table_needs_the_extra(toy, monkeypatch):
    monkeypatch.delitem(sys.modules, "postag.text.arrow", raising=False)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(MissingExtraError, match=r"\[arrow\]"):
        postag.Corpus.of(toy).to_arrow()


@pytest.mark.parametrize("workers", [1, 2])
def test_a_stream_numbers_its_documents_throughout(pa, model, workers):
    texts = ["It runs. It stops.", None, ["We", "go"], "", "Go"]
    for source in (texts, iter(texts)):
        parts = postag.annotate_stream(source, model, workers=workers, batch_size=2)
        table = pa.concat_tables(part.to_arrow() for part in parts)
        assert table.to_pylist() == postag.annotate(texts, model).to_arrow().to_pylist()


def test_a_stream_reads_no_text_before_it_is_needed(model):
    numbers = count()
    parts = postag.annotate_stream(map(str, numbers), model, batch_size=3)
    assert next(parts).words() == [["0"], ["1"], ["2"]]
    assert next(numbers) == 3
    with pytest.raises(OptionError, match="batch_size"):
        postag.annotate_stream([], model, batch_size=0)


def test_a_source_may_fill_the_same_list_again(model):
    def sentences(words):
        for word in "ab":
            words[:] = [word]
            yield words

    assert postag.annotate(sentences([]), model).words() == [["a"], ["b"]]
