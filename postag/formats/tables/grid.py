"""The rows and cells of a table, as spans of its text."""

from typing import NamedTuple

import numpy as np

from postag._jit import kernel
from postag.arrays import Bytes, Offsets, take_rows
from postag.formats.chunk import Chunk
from postag.formats.joining import only
from postag.formats.positions import positions_of
from postag.formats.tables.headers import Row
from postag.text.strings import Strings

_QUOTE, _LINE_END = b'"\n'
_SOUND, _UNCLOSED, _TEXT_AFTER_QUOTE = range(3)
_CAUSES = {_UNCLOSED: "unexpected end of data", _TEXT_AFTER_QUOTE: "'{}' expected after '\"'"}


class Grid(NamedTuple):
    """Row `i` is `texts[i]`, on line `lines[i]`, and has `widths[i]` cells from `firsts[i]` on."""

    texts: Strings
    lines: Offsets
    cells: Strings
    firsts: Offsets
    widths: Offsets

    @classmethod
    def of(cls, chunk: Chunk, delimiter: str, has_quotes: bool = False) -> Grid:
        """With `has_quotes`, a cell in quotes may hold anything, as in CSV. It keeps its quotes."""
        chunk = chunk.ended()
        data = chunk.array
        is_mark = (data == ord(delimiter)) | (data == _LINE_END)
        marks = positions_of(is_mark | (data == _QUOTE) if has_quotes else is_mark)
        borders, firsts, lines = (np.empty(len(marks) + 1, np.int64) for _ in range(3))
        fault, n_rows = _split(data, marks, borders, firsts, lines)
        if fault != _SOUND:
            cause = f'not CSV ({_CAUSES[fault].format(delimiter)}); write the word " as """"'
            raise chunk.error(cause, chunk.line + lines[n_rows])
        firsts = firsts[: n_rows + 1]
        texts, cells = _between(data, borders[firsts]), _between(data, borders[: firsts[-1] + 1])
        return cls(texts, lines[:n_rows] + chunk.line, cells, firsts[:-1], np.diff(firsts))

    def take(self, rows: Offsets) -> Grid:
        texts, lines = self.texts.take(rows), self.lines[rows]
        return Grid(texts, lines, self.cells, self.firsts[rows], self.widths[rows])

    def column(self, number: int) -> Strings:
        """Each row's cell in this column, which is empty in a row that is too short."""
        is_present = self.widths > number
        if not is_present.any():
            return only(self.texts, is_present)
        return only(self.cells.take((self.firsts + number) * is_present), is_present)

    def rows(self) -> list[Row]:
        """The rows as Python objects, for the few that need a closer look."""
        bounds = np.column_stack([self.firsts, self.firsts + self.widths]).ravel()
        starts, places = take_rows(bounds, np.arange(0, len(bounds), 2))
        cells = self.cells.take(places).tolist()
        rows = map(
            cells.__getitem__, map(slice, starts[:-1].tolist(), starts[1:].tolist(), strict=True)
        )
        return list(map(Row, self.lines.tolist(), rows, self.texts.tolist(), strict=True))


def end_of_whole_rows(text: bytes, delimiter: str) -> int:
    """The byte at which the row starts whose quoted cell is still open, or else the text's end."""
    data, end = np.frombuffer(text, np.uint8), len(text)
    quotes = positions_of(data == _QUOTE)
    while (opening := _open_quote(data, quotes[: quotes.searchsorted(end)], ord(delimiter))) >= 0:
        end = text.rfind(b"\n", 0, opening) + 1
    return end


def _between(data: Bytes, borders: Offsets) -> Strings:
    return Strings(data, borders[:-1] + 1, borders[1:])


@kernel
def _open_quote(data: Bytes, quotes: Offsets, delimiter: int) -> int:
    """The place of the quote that no other closes, or -1.

    Only a quote at the start of a cell opens it, so the one in `5" nail` is an ordinary character.
    """
    opening = closing = -1
    for position in quotes:
        if opening >= 0:
            opening, closing = -1, position
        elif position == closing + 1 or data[position - 1] in (delimiter, _LINE_END):
            opening = position
    return opening


@kernel
def _split(
    data: Bytes, marks: Offsets, borders: Offsets, firsts: Offsets, lines: Offsets
) -> tuple[int, int]:
    """Fill in the byte before each cell, and each row's first cell and line.

    `marks` has the places of delimiters, line ends and any quotes that count, and the last is a
    line end. Return the fault, and the number of rows before it.
    """
    borders[0] = -1
    firsts[0] = lines[0] = n_cells = n_rows = line = 0
    is_quoted = is_open = False
    for index in range(len(marks)):
        position = marks[index]
        byte = data[np.uint64(position)]
        line += byte == _LINE_END
        if byte == _QUOTE:
            # A doubled quote closes the cell and opens it again.
            is_quoted |= position == borders[n_cells] + 1
            is_open = is_quoted and not is_open
            if is_quoted and not is_open and marks[index + 1] > position + 1:
                return _TEXT_AFTER_QUOTE, n_rows
        elif not is_open:
            n_cells, is_quoted = n_cells + 1, False
            borders[np.uint64(n_cells)] = position
            firsts[np.uint64(n_rows + 1)], lines[np.uint64(n_rows + 1)] = n_cells, line
            n_rows += byte == _LINE_END
    return _UNCLOSED if is_open else _SOUND, n_rows
