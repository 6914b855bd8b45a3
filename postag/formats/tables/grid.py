"""The rows and cells of a table, as spans of its text."""

from typing import NamedTuple

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Bytes, Offsets, take_rows
from postag.formats.chunk import Chunk
from postag.formats.joining import only
from postag.formats.sources import count_lines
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
    def of(cls, chunk: Chunk, delimiter: str, has_quotes: bool = False) -> "Grid":
        """With `has_quotes`, a cell in quotes may hold anything, as in CSV. It keeps its quotes."""
        chunk = chunk.ended()
        data, n_lines = chunk.array, count_lines(chunk.data)
        borders = np.empty(n_lines + np.count_nonzero(data == ord(delimiter)) + 1, np.int64)
        firsts, lines = np.empty((2, n_lines + 1), np.int64)
        fault, n_rows = _split(data, ord(delimiter), has_quotes, borders, firsts, lines)
        if fault != _SOUND:
            cause = f'not CSV ({_CAUSES[fault].format(delimiter)}); write the word " as """"'
            raise chunk.error(cause, chunk.line + lines[n_rows])
        firsts = firsts[: n_rows + 1]
        texts, cells = _between(data, borders[firsts]), _between(data, borders[: firsts[-1] + 1])
        return cls(texts, lines[:n_rows] + chunk.line, cells, firsts[:-1], np.diff(firsts))

    def take(self, rows: Offsets) -> "Grid":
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
        rows = map(cells.__getitem__, map(slice, starts[:-1].tolist(), starts[1:].tolist()))
        return list(map(Row, self.lines.tolist(), rows, self.texts.tolist()))


def _between(data: Bytes, borders: Offsets) -> Strings:
    return Strings(data, borders[:-1] + 1, borders[1:])


@kernel
def _split(
    data: Bytes, delimiter: int, has_quotes: bool, borders: Offsets, firsts: Offsets, lines: Offsets
) -> tuple[int, int]:
    """Fill in the byte before each cell, and each row's first cell and line.

    Return the fault, and the number of rows before it. `data` must end with a line end.
    """
    borders[0] = -1
    firsts[0] = lines[0] = n_cells = n_rows = line = position = 0
    while position < len(data):
        byte = data[np.uint64(position)]
        if byte == _QUOTE and has_quotes and position == borders[n_cells] + 1:
            position, line = _after_quotes(data, position, line)
            if position == len(data):
                return _UNCLOSED, n_rows
            byte = data[position]
            if byte != delimiter and byte != _LINE_END:
                return _TEXT_AFTER_QUOTE, n_rows
        borders[np.uint64(n_cells + 1)] = position  # Storing at every byte spares a branch.
        n_cells += (byte == delimiter) | (byte == _LINE_END)
        if byte == _LINE_END:
            n_rows, line = n_rows + 1, line + 1
            firsts[n_rows], lines[n_rows] = n_cells, line
        position += 1
    return _SOUND, n_rows


@helper
def _after_quotes(data: Bytes, position: int, line: int) -> tuple[int, int]:
    """Where the quoted cell at `position` ends, and on which line. A quote in it is doubled."""
    is_open = False
    while position < len(data) and (is_open or data[position] == _QUOTE):
        is_open ^= data[position] == _QUOTE
        line += data[position] == _LINE_END
        position += 1
    return position, line
