"""The kernels that scan files, beside the standard library and other slow, obvious code."""

import csv
import io
import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from postag.errors import InputError
from postag.formats import Chunk, convert, distinct
from postag.formats.brackets import Items, end_of_trees
from postag.formats.builtin.delimited import CsvFormat
from postag.formats.builtin.json_records import Records
from postag.formats.builtin.tokens import split_lines
from postag.formats.joining import join_each
from postag.formats.positions import positions_of
from postag.text.strings import Strings


@given(st.lists(st.booleans(), max_size=200))
def test_positions_are_those_of_numpy(marks):
    assert positions_of(np.array(marks, bool)).tolist() == np.flatnonzero(marks).tolist()


@given(st.text("aé \t\n\v\f\x08\x0e\xa0"))
def test_lines_are_split_at_ascii_white_space(text):
    items, starts = split_lines(Chunk.of(text))
    lines = [re.findall(r"\S+", line, re.ASCII) for _, line in Chunk.of(text).lines()]
    assert items.tolist() == [item for line in lines for item in line]
    assert np.diff(starts).tolist() == list(map(len, lines))


@given(st.lists(st.text("ab -é\0", max_size=12)), st.sampled_from(["", "-", " b"]))
def test_a_column_is_searched_as_its_strings_are(texts, marks):
    column = Strings.of(texts)
    assert distinct.has_any(column, marks).tolist() == [bool({*t} & {*marks}) for t in texts]
    assert distinct.has_only(column, marks).tolist() == [{*t} <= {*marks} for t in texts]
    assert distinct.starts_with(column, marks).tolist() == [t[:1] in {*marks} for t in texts]
    assert distinct.stripped(column, marks).tolist() == [t.strip(marks) for t in texts]
    changed = distinct.rewritten(column, distinct.has_any(column, "é"), str.upper)
    assert changed.tolist() == [t.upper() if "é" in t else t for t in texts]


def test_columns_that_lay_side_by_side_still_get_their_separator():
    cells = Strings.of(["a b", "c\td"])
    left, right = cells._replace(ends=cells.starts + 1), cells._replace(starts=cells.ends - 1)
    assert join_each([(left, " "), (right, "")]).tolist() == ["a b", "c d"]


@given(st.text('a,""\n', max_size=20).map("{}\n".format))
def test_csv_is_read_as_the_csv_module_reads_it(text):
    reader, rows, line = csv.reader(io.StringIO(text), strict=True), [], 1
    try:
        for cells in reader:
            rows.append((line, cells or [""]))
            line = reader.line_num + 1
    except csv.Error as error:
        rows = re.escape(f"text:{line}: not CSV ({error})")
    if isinstance(rows, str):
        with pytest.raises(InputError, match=rows):
            CsvFormat().rows(Chunk.of(text))
    else:
        assert [(row.line, row.cells) for row in CsvFormat().rows(Chunk.of(text))] == rows


values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=6,
)
damage = st.tuples(st.integers(0, 99), st.integers(0, 1), st.text('{}[]",:\\ \t0-eun', max_size=1))


@given(st.dictionaries(st.text(max_size=2), values), st.booleans(), st.lists(damage, max_size=2))
def test_json_is_read_as_the_json_module_reads_it(record, is_ascii, edits):
    line = json.dumps(record, ensure_ascii=is_ascii)
    for place, removed, added in edits:
        place = 1 + place % len(line)
        line = line[:place] + added + line[place + removed :]
    try:
        expected = json.dumps(json.loads(line))
    except ValueError:
        expected = None
    records, found = Records.of(Strings.of(["{}", line])), None
    if len(records.roots) == 3:
        texts = {key: records.nodes.texts.at(m.values[0]) for key, m in records.members.items()}
        found = json.dumps({key: json.loads(text) for key, text in texts.items()})
    assert found == expected


def test_json_may_have_a_space_before_its_last_brace(saved, tmp_path):
    line = '{ "words": ["a"], "tags": ["D"] }\n'
    convert(saved(line, "a.jsonl"), tmp_path / "b.jsonl")
    assert (tmp_path / "b.jsonl").read_text() == line


@given(st.lists(st.sampled_from(["(S a)", "(S\n\\( b\\\\)", "( (S a\\)b (N 1\\/2)))", "\n", " "])))
def test_trees_are_split_into_items_and_cut_between_trees(parts):
    text = "".join(parts)
    items = re.findall(r"[()]|(?:[^\s()\\]|\\[\\()]?)+", text)
    assert Items.of(text.encode()).texts.tolist() == items
    whole = max((number + 1 for number, part in enumerate(parts) if part == "\n"), default=0)
    assert end_of_trees(f"{text}(S\n".encode()) == len("".join(parts[:whole]))
