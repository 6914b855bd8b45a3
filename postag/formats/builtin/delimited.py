"""One word a row: CoNLL-2000's columns, TSV and CSV."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Self

import attrs
import numpy as np

from postag.formats.base import WHITE_SPACE
from postag.formats.builtin.tokens import split_lines
from postag.formats.chunk import Chunk
from postag.formats.distinct import has_any, matching, rewritten, starts_with, stripped
from postag.formats.joining import join_each
from postag.formats.tables.base import TableFormat
from postag.formats.tables.grid import Grid, end_of_whole_rows
from postag.formats.tables.headers import MOST_TITLE_ROWS, is_header
from postag.text.strings import Strings

_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_FORMULA = re.compile(r"'*[-=+@\t\r]")


@attrs.frozen(kw_only=True)
class ConllFormat(TableFormat):
    """A word a line, with spaces between its columns and the tag second, as in CoNLL-2000."""

    has_header = False
    forbidden = WHITE_SPACE

    delimiter: str = " "

    def fitted(self, head: Chunk) -> Self:
        rows = [text.strip() for _, text in head.lines() if text.strip() and text[0] not in "#<-"]
        has_tabs = bool(rows) and len({row.count("\t") for row in rows}) == 1 and "\t" in rows[0]
        return TableFormat.fitted(attrs.evolve(self, delimiter="\t" if has_tabs else " "), head)

    def grid(self, chunk: Chunk) -> Grid:
        """Any white space separates cells, except on a line with tabs in a file with tabs."""
        items, bounds = split_lines(chunk)
        texts = chunk.line_texts()
        grid = Grid(texts, np.arange(texts.size) + chunk.line, items, bounds[:-1], np.diff(bounds))
        if self.delimiter != "\t":
            return grid
        has_tab = has_any(texts, "\t")
        bare = join_each([(stripped(texts, WHITE_SPACE), "\n")]).data.tobytes()
        tabbed = Grid.of(Chunk(bare), "\t")
        return grid._replace(
            cells=Strings.concatenate([items, tabbed.cells]),
            firsts=np.where(has_tab, items.size + tabbed.firsts, grid.firsts),
            widths=np.where(has_tab, tabbed.widths, grid.widths),
        )


@attrs.frozen(kw_only=True)
class TsvFormat(TableFormat):
    """A word a line, with tabs between its columns."""

    forbidden = "\t\n\r"

    is_quoted: bool = False
    """Whether every cell is in quotes. In other files a quote is an ordinary character."""

    def fitted(self, head: Chunk) -> Self:
        lines = head.text.split("\n")
        cells = [cell for text in lines if "\t" in text for cell in text.split("\t")]
        cells = [cell for cell in cells or lines if cell and not cell.isdecimal()]
        is_quoted = bool(cells) and all(map(_QUOTED.fullmatch, cells))
        return TableFormat.fitted(attrs.evolve(self, is_quoted=is_quoted), head)

    def grid(self, chunk: Chunk) -> Grid:
        grid = super().grid(chunk)
        return grid._replace(cells=_without_quotes(grid.cells, self._in_quotes))

    def quoted(self, cells: Strings) -> Strings:
        if self.is_quoted:
            return rewritten(cells, cells.ends > cells.starts, _quoted)
        return rewritten(cells, matching(cells, starts_with(cells, '"'), self._in_quotes), _quoted)

    def _in_quotes(self, cell: str) -> bool:
        # A spreadsheet that quotes nothing else still writes the word " as """".
        return (self.is_quoted or '""' in cell[1:-1]) and bool(_QUOTED.fullmatch(cell))


@attrs.frozen(kw_only=True)
class CsvFormat(TableFormat):
    """A word a row, with commas or semicolons between its columns."""

    forbidden = "\r"
    formula_marks = "'-=+@\t\r"

    delimiter: str = ","
    has_bom: bool | None = None  # Without a BOM, Excel misreads all but ASCII.

    def fitted(self, head: Chunk) -> Self:
        return TableFormat.fitted(attrs.evolve(self, delimiter=delimiter_of(head)), head)

    def grid(self, chunk: Chunk) -> Grid:
        grid = Grid.of(chunk, self.delimiter, has_quotes=True)
        return grid._replace(cells=_without_quotes(grid.cells, bool))

    def quoted(self, cells: Strings) -> Strings:
        return rewritten(cells, has_any(cells, f'{self.delimiter}"\n'), _quoted)

    def whole_rows(self, chunk: Chunk) -> Chunk:
        return chunk._replace(data=chunk.data[: end_of_whole_rows(chunk.data, self.delimiter)])

    def cell_for(self, value: str) -> str:
        """A spreadsheet shows what follows an apostrophe, and does not run it as a formula."""
        return f"'{value}" if _FORMULA.match(value) else value

    def value_of(self, cell: str) -> str:
        return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def delimiter_of(head: Chunk) -> str:
    """The delimiter that gives a CSV file a header, or else the most rows of one length."""
    lines = [_QUOTED.sub(_without_marks, text) for text in head.text.split("\n")]

    def fit(delimiter: str) -> tuple[bool, int]:
        rows = [text.split(delimiter) for text in lines]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return any(map(is_header, rows[:MOST_TITLE_ROWS])), max(widths.values(), default=0)

    return max(",;\t", key=fit)


def _without_marks(quoted: re.Match[str]) -> str:
    return re.sub(r"\W", "", quoted[0])


def _without_quotes(cells: Strings, is_in_quotes: Callable[[str], bool]) -> Strings:
    def content(cell: str) -> str:
        return cell[1:-1].replace('""', '"') if is_in_quotes(cell) else cell

    return rewritten(cells, starts_with(cells, '"'), content)


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'
