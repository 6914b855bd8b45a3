"""Finding the words of CoNLL-U and its relatives, and checking their lines on the way."""

from typing import NamedTuple

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Bytes, Offsets
from postag.formats.chunk import Chunk
from postag.formats.positions import positions_of
from postag.text.strings import Strings

_SOUND, _FIELDS, _NO_FORM, _NO_ID, _OUT_OF_ORDER, _BAD_RANGE, _OPEN_RANGE = range(7)
_CAUSES = {
    _FIELDS: "a line has {wanted} fields with tabs between them, and this one has {found}",
    _NO_FORM: "the FORM field is empty",
    _NO_ID: "{id!r} is not an ID, such as 1, 1-2 or 1.1",
    _OUT_OF_ORDER: "the ID {id} is out of order: a sentence counts from 1, after a blank line",
    _BAD_RANGE: "the range {id} must start at the next word, rise, and overlap no other",
    _OPEN_RANGE: "the sentence ends before the last word of the range {id}",
}
_TAB, _LINE_END, _SPACE, _HASH, _DASH, _DOT, _ZERO = b"\t\n #-.0"


class Shape(NamedTuple):
    """How many fields a line has, and which are ID (or -1) and FORM."""

    n_fields: int
    id: int
    form: int
    is_open: bool
    """Whether the last field takes any further ones, with their tabs."""


class WordLines(NamedTuple):
    """Field `f` of word `i` lies between the bytes `borders[f, i]` and `borders[f + 1, i]`."""

    data: Bytes
    borders: Offsets
    lines: Offsets
    sentence_starts: Offsets
    sentence_ends: Offsets
    """The byte after the blank line that ends each sentence."""

    @classmethod
    def of(cls, chunk: Chunk, shape: Shape) -> WordLines:
        data = chunk.ended().array
        is_line_end = data == _LINE_END
        marks = positions_of(is_line_end | (data == _TAB))
        arrays = np.empty((shape.n_fields + 4, np.count_nonzero(is_line_end) + 2), np.int64)
        borders, (lines, starts, ends) = arrays[:-3], arrays[-3:]
        fault, line, n_sentences = _scan(cls(data, borders, lines, starts, ends), marks, shape)
        if fault != _SOUND:
            fields = chunk.text.split("\n")[line].split("\t")
            id = "".join(fields[shape.id :][:1])[:40]
            cause = _CAUSES[fault].format(id=id, wanted=shape.n_fields, found=len(fields))
            raise chunk.error(cause, chunk.line + line)
        n_words, sentences = starts[n_sentences], (starts[: n_sentences + 1], ends[:n_sentences])
        return cls(data, borders[:, :n_words], lines[:n_words] + chunk.line, *sentences)

    def fields(self, first: int, last: int) -> Strings:
        """The text of each word from the start of one field to the end of another."""
        return Strings(self.data, self.borders[first] + 1, self.borders[last + 1])


@kernel
def _scan(found: WordLines, marks: Offsets, shape: Shape) -> tuple[int, int, int]:
    """Fill in the arrays from `marks`, the places of tabs and line ends.

    Return the fault and its line, and the number of sentences.
    """
    data, borders, lines, starts, ends = found
    tabs = np.empty(shape.n_fields + 1, np.int64)
    starts[0] = n_words = n_sentences = range_end = range_line = start = line = done = 0
    while True:
        end, n_fields = _split_line(data, start, marks, done, tabs)
        last_id = n_words - starts[n_sentences]
        if _is_blank(data, start, end):
            if range_end > last_id:
                return _OPEN_RANGE, range_line, 0
            ends[n_sentences] = min(end + 1, len(data))
            n_sentences += last_id > 0
            starts[n_sentences], range_end = n_words, 0
            if end == len(data):
                return _SOUND, 0, n_sentences
        elif data[start] != _HASH or (shape.form == 0 and n_fields == shape.n_fields > 1):
            if n_fields < shape.n_fields or (n_fields > shape.n_fields and not shape.is_open):
                return _FIELDS, line, 0
            mark, first, second = 0, last_id + 1, 0
            if shape.id >= 0:
                mark, first, second = _read_id(data, tabs[shape.id] + 1, tabs[shape.id + 1])
            if mark == 0:
                if first != last_id + 1:
                    return _OUT_OF_ORDER, line, 0
                if tabs[shape.form + 1] == tabs[shape.form] + 1:
                    return _NO_FORM, line, 0
                for field in range(len(tabs)):
                    borders[np.uint64(field), np.uint64(n_words)] = tabs[field]
                lines[n_words] = line
                n_words += 1
            elif mark == _DASH:
                if first != last_id + 1 or second <= first or range_end > last_id:
                    return _BAD_RANGE, line, 0
                range_end, range_line = second, line
            elif mark != _DOT:
                return _NO_ID, line, 0
        start, line, done = end + 1, line + 1, done + n_fields


@helper
def _split_line(
    data: Bytes, start: int, marks: Offsets, done: int, tabs: Offsets
) -> tuple[int, int]:
    """Fill in the borders of the fields. Return the end of the line, and its number of fields."""
    tabs[0] = start - 1
    end, n_fields, last = len(data), 0, len(tabs) - 1
    for mark in range(np.uint64(done), np.uint64(len(marks))):
        end, n_fields = marks[mark], n_fields + 1
        tabs[np.uint64(min(n_fields, last))] = end
        if data[np.uint64(end)] == _LINE_END:
            break
    return end, n_fields


@helper
def _is_blank(data: Bytes, start: int, end: int) -> bool:
    while start < end and data[start] == _SPACE:
        start += 1
    return start == end


@helper
def _read_id(data: Bytes, start: int, end: int) -> tuple[int, int, int]:
    """The mark between an ID's numbers, 0 for a single number or -1 for no ID; and the numbers."""
    first, middle = _read_number(data, start, end)
    second, after = _read_number(data, min(middle + 1, end), end)
    if middle == start or after < end or middle + 1 == end:
        return -1, 0, 0
    return 0 if middle == end else int(np.int64(data[middle])) or -1, first, second


@helper
def _read_number(data: Bytes, start: int, end: int) -> tuple[int, int]:
    """The number at `start`, and where its digits end."""
    number = 0
    while start < end and _ZERO <= data[start] <= _ZERO + 9 and number < 1 << 40:
        number = 10 * number + int(np.int64(data[start])) - _ZERO
        start += 1
    return number, start
