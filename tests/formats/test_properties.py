"""What holds for every format."""

import csv
import io
import re
import warnings

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from postag import train
from postag.errors import OutputError, PluginError, PostagError
from postag.formats import Format, Reader, convert, formats, read_corpus, reading, write_corpus
from postag.formats.joining import join_words
from postag.taggers.streaming import Tagging
from postag.text.corpus import Corpus
from postag.text.strings import Strings

TAGGED = ["word/TAG", "word=TAG", "word_TAG", "conllu", "conllup", "conllx", "conll2009"]
TAGGED += ["conll", "tsv", "csv", "vertical", "jsonl", "trees"]
SAMPLE = [[("The", "D"), ("café", "N"), (",", ","), ('"', "P")], [("a(s)", "N"), ("1/2", "CD")]]

awkward = st.sampled_from(["word", "tag", "-DOCSTART-", "# a", '"a"', '"a""b"', "'=", "\ufeffa"])
plain = st.text("ab1é語\"'#,;()\\=@\xa0\u2028", min_size=1, max_size=4)
anything = awkward | plain | st.text("a_/| \t\n\r\0", max_size=3)


def corpora(words, tags):
    return st.lists(st.lists(st.tuples(words, tags), min_size=1, max_size=3), max_size=3)


@pytest.mark.parametrize("format", TAGGED)
@given(corpora(plain, st.sampled_from(["N", "PRP$", "-LRB-", ",", '"', "("])))
def test_ordinary_text_round_trips(tmp_path, format, sentences):
    write_corpus(sentences, tmp_path / "a", format)
    assert list(read_corpus(tmp_path / "a", format)) == sentences


def cannot_hold(format, word, tag):
    """Whether a format's reader would not give this word back with this tag."""
    if format == "jsonl":
        return False
    spaces, breaks = " \t\n\r", "\t\n\r"
    in_words, in_tags = {
        "word/TAG": (spaces, spaces + "/"),
        "word=TAG": (spaces, spaces + "="),
        "word_TAG": (spaces, spaces + "_"),
        **dict.fromkeys(["conllu", "conllup", "conllx", "conll2009"], (breaks, spaces)),
        **dict.fromkeys(["tsv", "vertical"], (breaks, breaks)),
        "csv": ("\n\r", "\n\r"),
    }.get(format, (spaces, spaces))
    if not word or set(word) & set(in_words) or set(tag or "") & set(in_tags):
        return True
    looks_like_no_tag = tag is not None and tag.strip(" ") in ("", "_")
    if looks_like_no_tag or (format, tag) == ("word_TAG", None):
        return True
    if format not in ("conll", "tsv", "csv", "vertical"):
        return False
    row = io.StringIO()
    if format == "csv":
        csv.writer(row).writerow([word, tag or "_"])
    else:
        row.write((" " if format == "conll" else "\t").join([word, tag or "_"]))
    is_comment = re.match(r"# [^\s=]+ ?=", row.getvalue()) is not None
    is_header = format in ("tsv", "csv") and (word, tag) == ("word", "tag")
    is_opener = word == "-DOCSTART-" and format != "csv"  # There it gets an apostrophe.
    return is_comment or is_header or is_opener or word != word.strip(" ")


@pytest.mark.parametrize("format", [*TAGGED, "tokens"])
@given(corpora(anything, anything | st.none()))
def test_a_writer_refuses_only_what_would_not_round_trip(tmp_path, format, sentences):
    if format == "tokens":
        sentences = [[(word, None) for word, _ in sentence] for sentence in sentences]
    tags = {tag for pairs in sentences for _, tag in pairs}
    # Alone, `_` is CoNLL-U's value for no features. Spaces on every row are taken for padding.
    assume(not (format.startswith("conll") and tags - {None} == {"_"}))
    assume(not (format == "vertical" and tags and all(t and t != t.strip(" ") for t in tags)))
    write_corpus([[("old", None if format == "tokens" else "X")]], tmp_path / "a", format)
    expected = list(read_corpus(tmp_path / "a", format))
    if any(cannot_hold(format, *pair) for pairs in sentences for pair in pairs):
        with pytest.raises(OutputError, match="cannot hold"):
            write_corpus(sentences, tmp_path / "a", format)
    else:
        write_corpus(sentences, tmp_path / "a", format)
        expected = sentences
    assert list(read_corpus(tmp_path / "a", format)) == expected


@pytest.mark.parametrize("format", TAGGED)
@given(size=st.integers(1, 60))
def test_chunks_change_neither_the_sentences_nor_their_lines(tmp_path, monkeypatch, format, size):
    monkeypatch.setattr(reading, "HEAD_SIZE", 40)
    monkeypatch.setattr(formats[format], "chunk_size", 0)
    write_corpus(SAMPLE * 3, tmp_path / "a", format)
    parts = [piece.read() for piece in Reader(format=format).pieces(tmp_path / "a", size)]
    assert [sentence for part in parts for sentence in part] == SAMPLE * 3
    lines = [line for part in parts for line in part.origin.lines.tolist()]
    assert lines == read_corpus(tmp_path / "a", format).origin.lines.tolist()


def test_a_table_with_sentence_ids_is_cut_between_sentences(saved, monkeypatch):
    monkeypatch.setattr(formats["csv"], "chunk_size", 0)
    rows = "".join(f"{number // 3},a,N\n" for number in range(30_000))
    pieces = list(Reader().pieces(saved(f"sentence,word,tag\n{rows}"), 10_000))
    assert len(pieces) > 5
    assert [len(sentence) for piece in pieces for sentence in piece.read()] == [3] * 10_000


def test_a_quote_inside_a_cell_does_not_move_the_cuts(saved, monkeypatch):
    monkeypatch.setattr(formats["csv"], "chunk_size", 0)
    rows = 'nail,N,5"\n\n' + 'a,N,"one\n\n""two"""\nb,V,\n\n' * 6000
    pieces = list(Reader().pieces(saved(f"word,tag,note\n{rows}", "a.csv"), 5000))
    assert len(pieces) > 5
    assert [len(sentence) for piece in pieces for sentence in piece.read()] == [1] + [2] * 6000


rows = st.tuples(
    plain.map("wo{}".format),
    st.sampled_from(["NOUN", "X"]),
    st.sampled_from(["B-PER", "O"]),
    st.sampled_from(["-5", "007", "1.50"]),
)


@pytest.mark.parametrize("format", [*TAGGED, "xlsx", "tokens"])
@settings(max_examples=15)
@given(st.lists(st.lists(rows, min_size=1, max_size=3), min_size=1, max_size=3), st.booleans())
def test_tagging_keeps_each_word_and_every_other_value(tmp_path, format, sentences, has_own_tags):
    if format == "xlsx":
        pytest.importorskip("openpyxl")
    words, tags, entities, numbers = zip(*(row for rows in sentences for row in rows), strict=True)
    corpus = Corpus.of([[(w, t if has_own_tags else e) for w, t, e, _ in s] for s in sentences])
    if format not in ("conllx", "conll2009"):
        corpus = corpus.with_layer("entity", entities).with_layer("count", numbers)
    corpus = corpus.with_layer("lemma", [word + "e" for word in words])
    source, target = tmp_path / f"a.{format.replace('/', '')}", tmp_path / "b"
    write_corpus(corpus, source, format)
    to = "word/TAG" if format == "tokens" else format
    tagging, reader = Tagging(train("most-frequent", [[("a", "VERB")]])), Reader(format=format)
    old = read_corpus(source, format)
    if format == "conll2009" or not has_own_tags:
        reader = Reader(format=format, column={"conll2009": "ppos", "conllx": "cpos"}.get(format))
    tagging.files(source, target, reader=reader, to=to)
    new = read_corpus(target, to)
    assert new.words() == corpus.words()
    kept = [new.layer(name).tolist() for name in new.layers]
    assert ["VERB"] * len(words) in kept
    lost = [name for name in old.layers if old.layer(name).values]
    lost = [old.layer(name).tolist() for name in lost if old.layer(name).tolist() not in kept]
    is_named = "layers" not in formats[format].holds
    assert lost in ([], [list(tags if has_own_tags else entities)] * (has_own_tags or is_named))
    if format == "conllu":
        assert re.findall("Count=(.*)", target.read_text("utf-8")) == list(numbers)


edits = st.tuples(
    st.integers(0, 200), st.integers(0, 9), st.binary(max_size=2) | anything.map(str.encode)
)


@pytest.mark.parametrize("format", TAGGED)
@given(st.lists(edits, min_size=1, max_size=4), st.booleans(), st.sampled_from(["same", "jsonl"]))
def test_a_damaged_file_gives_a_corpus_or_a_postag_error(tmp_path, format, edits, named, to):
    write_corpus(SAMPLE, tmp_path / "a", format)
    data = (tmp_path / "a").read_bytes()
    for place, removed, added in edits:
        place %= len(data) + 1
        data = data[:place] + added + data[place + removed :]
    (tmp_path / "a").write_bytes(data)
    reader = Reader(format=format if named else None)
    try:
        convert(tmp_path / "a", tmp_path / "b", format if to == "same" else to, reader)
    except PostagError as error:
        caught = error
    else:
        caught = None
    assert not isinstance(caught, PluginError)  # That would be a reader's own fault in disguise.


@given(st.lists(st.tuples(st.lists(st.tuples(st.text(max_size=20), st.text())), st.text())))
def test_joining_columns_is_joining_strings(sentences):
    words, tags = ([pair[side] for pairs, _ in sentences for pair in pairs] for side in (0, 1))
    bounds = np.cumsum([0, *(len(pairs) for pairs, _ in sentences)])
    columns = [(Strings.of(words), ""), (Strings.of(tags), ", ")]
    expected = "".join(", ".join(map("".join, pairs)) + end for pairs, end in sentences)
    assert join_words(columns, bounds, Strings.of([e for _, e in sentences])) == expected.encode()


def test_a_plugin_is_plain_python(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "_classes", dict(formats._classes))

    @formats.register("pipes")
    class Pipes(Format):
        def read(self, chunk):
            return [[tuple(item.split("|")) for item in line.split()] for _, line in chunk.lines()]

        def write(self, corpus):
            return "".join(" ".join(map("|".join, sentence)) + "\n" for sentence in corpus)

    convert(saved("the/D dog/N\n"), tmp_path / "a.pipes")
    assert (tmp_path / "a.pipes").read_text() == "the|D dog|N\n"
    assert list(read_corpus(tmp_path / "a.pipes")) == [[("the", "D"), ("dog", "N")]]
    with pytest.raises(PluginError, match=r"the format pipes failed on .*b.pipes"):
        read_corpus(saved("the dog\n", "b.pipes"))


@pytest.mark.parametrize(
    ("name", "folder"),
    [
        ("brown", "brown"),
        ("treebank", "treebank/combined"),
        ("conll2000", "conll2000"),
        ("masc_tagged", "masc_tagged"),
    ],
)
def test_the_readers_agree_with_nltk(shared, monkeypatch, name, folder):
    nltk = pytest.importorskip("nltk")
    monkeypatch.setattr(nltk.data, "path", [str(shared / "nltk_data")])
    theirs, root = getattr(nltk.corpus, name), shared / "nltk_data" / "corpora"
    for file in sorted(theirs.fileids())[::4]:
        path = root / folder / file
        if "\u2028" in path.read_text("utf-8"):  # NLTK splits a word there.
            continue
        with warnings.catch_warnings(action="ignore"):
            ours = [[(w, t and t.upper()) for w, t in sentence] for sentence in read_corpus(path)]
        assert ours == [list(s) for s in theirs.tagged_sents(file) if s], file
