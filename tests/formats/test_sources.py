import bz2
import gzip
import io
import lzma
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from postag.errors import InputError, InputTypeError, OptionError
from postag.formats import read_batches, read_corpus, write_corpus
from postag.formats.sources import expand, read_blocks, read_text

TEXT = "the/D café/N\nruns/V\n"
SENTENCES = [[("the", "D"), ("café", "N")], [("runs", "V")]]


@pytest.mark.parametrize(
    ("name", "data", "encoding"),
    [
        ("bom", TEXT.encode("utf-8-sig"), None),
        ("bom-and-name", TEXT.encode("utf-8-sig"), "utf-8"),
        ("windows", TEXT.replace("\n", "\r\n").encode(), None),
        ("mac", TEXT.replace("\n", "\r").encode(), None),
        ("unended", TEXT.strip().encode(), None),
        ("western", TEXT.encode("cp1252"), "cp1252"),
        ("wide", TEXT.encode("utf-16"), "utf-16"),
        ("a.gz", gzip.compress(TEXT.encode()), None),
        ("a.bz2", bz2.compress(TEXT.encode()), None),
        ("a.XZ", lzma.compress(TEXT.encode()), None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, name, data, encoding):
    (tmp_path / name).write_bytes(data)
    assert list(read_corpus(tmp_path / name, encoding=encoding)) == SENTENCES


@given(st.text("a\r\né語😀"), st.integers(1, 9))
def test_blocks_may_end_anywhere(tmp_path, text, size):
    (tmp_path / "a").write_bytes(text.encode("utf-8-sig"))
    expected = text.replace("\r\n", "\n").replace("\r", "\n")
    assert b"".join(read_blocks(tmp_path / "a", size=size)) == expected.encode()


@pytest.mark.parametrize(
    ("data", "line"),
    [(b"a/D\ncaf\xe9/N\n", 2), (TEXT.encode("utf-16"), 1), ("a/D".encode("utf-16-le"), 1)],
)
def test_undecodable_bytes_name_the_file_the_line_and_the_option(tmp_path, data, line):
    (tmp_path / "old.txt").write_bytes(data)
    with pytest.raises(InputError, match=rf"old.txt:{line}: this is not UTF-8.*--encoding"):
        read_text(tmp_path / "old.txt")


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_an_unknown_encoding_is_refused(tmp_path, encoding):
    with pytest.raises(OptionError, match="no encoding"):
        read_text(tmp_path / "a", encoding)


@pytest.mark.parametrize("name", ["a.gz", "a.bz2", "a.xz"])
def test_compressed_output_reads_back_unless_it_is_damaged(tmp_path, name):
    path = tmp_path / name
    write_corpus(SENTENCES, path)
    assert list(read_corpus(path)) == SENTENCES
    for damaged in (path.read_bytes()[:-9], b"plain text, in spite of its name"):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match=f"{name}: cannot read"):
            read_corpus(path)


def test_folders_lists_and_standard_input(tmp_path, monkeypatch):
    (tmp_path / "part").mkdir()
    files = {"b.txt": "b/B", "part/c.csv": "word,tag\nc,C", "README": "Hi", ".hidden": "\0"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\na=A\n")))
    corpus = read_corpus(["-", tmp_path])
    assert list(corpus) == [[("a", "A")], [("b", "B")], [("c", "C")]]
    assert corpus.place_of(0) == ("standard input", 2)
    assert corpus.place_of(2) == (str(tmp_path / "part" / "c.csv"), 2)


def test_what_cannot_be_read_is_named(tmp_path):
    with pytest.raises(InputError, match="absent: cannot read: No such file"):
        expand([tmp_path / "absent"])
    with pytest.raises(InputError, match="no files"):
        expand(tmp_path)
    with pytest.raises(InputTypeError, match="pass a path"):
        read_corpus(SENTENCES)
    with pytest.raises(InputTypeError, match="not an open file"):
        read_corpus(io.StringIO(TEXT))


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"PK\x03\x04\xff", "a ZIP archive"),
        (b"%PDF-1.7\n", "a PDF"),
        (b"PAR1\x15\x04", "a Parquet"),
        (b'<?xml version="1.0"?>\n<text><w pos="N">dog</w> runs</text>\n', "XML"),
        (b'<text>\n<w pos="N">dog</w>\n<w pos="V">runs</w>\n</text>\n', "XML"),
        (b"<!DOCTYPE html>\n<html>\n<p>The dog runs.</p>\n</html>\n", "XML or HTML"),
    ],
)
def test_a_file_that_is_no_text_is_called_what_it_is(tmp_path, data, kind):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(InputError, match=f"this is {kind}"):
        list(read_batches(tmp_path / "a.txt"))


def test_a_folder_names_what_it_skips(tmp_path):
    for name, text in {"a1": "a/D", "cats.txt": "a1 news", "README": "Hi", ".x": ""}.items():
        (tmp_path / name).write_text(text)
    with pytest.warns(UserWarning, match=r"skipped.*\.x, .*README, .*cats.txt"):
        assert expand(tmp_path) == [str(tmp_path / "a1")]
