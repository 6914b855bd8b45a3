"""Finding the words of a CoNLL-U file, and checking its lines on the way."""

from typing import NamedTuple

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Bytes, Offsets
from postag.formats.base import Chunk
from postag.formats.sources import count_lines
from postag.text.strings import Strings

N_FIELDS = 10
FORM, UPOS, XPOS, FEATS, MISC = 1, 3, 4, 5, 9

_SOUND, _FIELDS, _NO_FORM, _NO_ID, _OUT_OF_ORDER, _BAD_RANGE, _OPEN_RANGE = range(7)
_CAUSES = {
    _FIELDS: "a CoNLL-U line has 10 fields with tabs between them, and this one has {n_fields}",
    _NO_FORM: "the FORM field is empty",
    _NO_ID: "{id!r} is not an ID, such as 1, 1-2 or 1.1",
    _OUT_OF_ORDER: "the ID {id} is out of order: a sentence counts from 1, after a blank line",
    _BAD_RANGE: "the range {id} must start at the next word, rise, and overlap no other",
    _OPEN_RANGE: "the sentence ends before the last word of the range {id}",
}
_TAB, _LINE_END, _SPACE, _HASH, _DASH, _DOT, _ZERO = b"\t\n #-.0"


class WordLines(NamedTuple):
    """Field `f` of word `i` lies between the bytes `borders[i, f]` and `borders[i, f + 1]`."""

    data: Bytes
    borders: Offsets
    lines: Offsets
    sentence_starts: Offsets

    @classmethod
    def of(cls, chunk: Chunk) -> "WordLines":
        room = count_lines(chunk.data) + 2
        borders, lines = np.empty((room, N_FIELDS + 1), np.int64), np.empty(room, np.int64)
        starts = np.zeros(room, np.int64)
        fault, line, n_sentences = _scan(chunk.array, borders, lines, starts)
        if fault != _SOUND:
            fields = chunk.text.split("\n")[line].split("\t")
            cause = _CAUSES[fault].format(id=fields[0][:40], n_fields=len(fields))
            raise chunk.error(cause, chunk.line + line)
        n_words = starts[n_sentences]
        lines = lines[:n_words] + chunk.line
        return cls(chunk.array, borders[:n_words], lines, starts[: n_sentences + 1])

    def field(self, number: int) -> Strings:
        return Strings(self.data, self.borders[:, number] + 1, self.borders[:, number + 1].copy())


@kernel
def _scan(data: Bytes, borders: Offsets, lines: Offsets, starts: Offsets) -> tuple[int, int, int]:
    """Fill in the arrays. Return the fault and its line, and the number of sentences."""
    n_words = n_sentences = range_end = range_line = start = line = 0
    while True:
        end, n_fields = _split_line(data, start, borders, n_words)
        last_id = n_words - starts[n_sentences]
        if n_fields == 1 and _is_blank(data, start, end):
            if range_end > last_id:
                return _OPEN_RANGE, range_line, 0
            n_sentences += last_id > 0
            starts[n_sentences], range_end = n_words, 0
            if end == len(data):
                return _SOUND, 0, n_sentences
        elif data[start] != _HASH:
            if n_fields != N_FIELDS:
                return _FIELDS, line, 0
            id_end = borders[n_words, FORM]
            first, middle = _read_number(data, start, id_end)
            second, after = _read_number(data, min(middle + 1, id_end), id_end)
            if middle == start or after < id_end or middle + 1 == id_end:
                return _NO_ID, line, 0
            if middle == id_end:
                if first != last_id + 1:
                    return _OUT_OF_ORDER, line, 0
                if borders[n_words, FORM + 1] == id_end + 1:
                    return _NO_FORM, line, 0
                lines[n_words] = line
                n_words += 1
            elif data[middle] == _DASH:
                if first != last_id + 1 or second <= first or range_end > last_id:
                    return _BAD_RANGE, line, 0
                range_end, range_line = second, line
            elif data[middle] != _DOT:
                return _NO_ID, line, 0
        start, line = min(end + 1, len(data)), line + 1


@helper
def _split_line(data: Bytes, start: int, borders: Offsets, row: int) -> tuple[int, int]:
    """Fill in one row of `borders`. Return the end of the line, and its number of fields."""
    borders[row, 0] = start - 1
    position, n_fields = start, 1
    while position < len(data) and data[np.uint64(position)] != _LINE_END:
        borders[np.uint64(row), np.uint64(min(n_fields, N_FIELDS))] = position  # Spares a branch.
        n_fields += data[np.uint64(position)] == _TAB
        position += 1
    borders[row, N_FIELDS] = position
    return position, n_fields


@helper
def _is_blank(data: Bytes, start: int, end: int) -> bool:
    while start < end and data[start] == _SPACE:
        start += 1
    return start == end


@helper
def _read_number(data: Bytes, start: int, end: int) -> tuple[int, int]:
    """The number at `start`, and where its digits end."""
    number = 0
    while start < end and _ZERO <= data[start] <= _ZERO + 9 and number < 1 << 40:
        number = 10 * number + int(np.int64(data[start])) - _ZERO
        start += 1
    return number, start
