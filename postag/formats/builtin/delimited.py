"""One word a row: CoNLL-2000's columns, TSV and CSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Self

import attrs

from postag.formats.base import WHITE_SPACE, items_of
from postag.formats.chunk import Chunk
from postag.formats.tables.base import TableFormat
from postag.formats.tables.headers import MOST_TITLE_ROWS, Row, is_header

_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_FORMULA = re.compile(r"'*[-=+@\t\r]")


@attrs.frozen(kw_only=True)
class ConllFormat(TableFormat):
    """A word a line, with spaces between its columns and the tag second, as in CoNLL-2000."""

    has_header = False
    forbidden = WHITE_SPACE

    has_tabs: bool = False

    def fitted(self, head: Chunk) -> Self:
        rows = [text.strip() for _, text in head.lines() if text.strip() and text[0] not in "#<-"]
        has_tabs = bool(rows) and len({row.count("\t") for row in rows}) == 1 and "\t" in rows[0]
        return TableFormat.fitted(attrs.evolve(self, has_tabs=has_tabs), head)

    def rows(self, chunk: Chunk) -> Iterator[Row]:
        for line, text in chunk.lines():
            is_tabbed = self.has_tabs and "\t" in text
            yield Row(line, text.strip().split("\t") if is_tabbed else items_of(text), text)

    def join(self, cells: Sequence[str]) -> str:
        return ("\t" if self.has_tabs else " ").join(cells)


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

    def rows(self, chunk: Chunk) -> Iterator[Row]:
        for line, text in chunk.lines():
            cells = text.split("\t")
            if '"' in text:
                cells = [c[1:-1].replace('""', '"') if self._in_quotes(c) else c for c in cells]
            yield Row(line, cells, text)

    def join(self, cells: Sequence[str]) -> str:
        quote = bool if self.is_quoted else self._in_quotes
        return "\t".join([_quoted(cell) if quote(cell) else cell for cell in cells])

    def _in_quotes(self, cell: str) -> bool:
        # A spreadsheet that quotes nothing else still writes the word " as """".
        return (self.is_quoted or '""' in cell[1:-1]) and bool(_QUOTED.fullmatch(cell))


@attrs.frozen(kw_only=True)
class CsvFormat(TableFormat):
    """A word a row, with commas or semicolons between its columns."""

    forbidden = "\r"

    delimiter: str = ","
    has_bom: bool | None = None  # Without a BOM, Excel misreads all but ASCII.

    def fitted(self, head: Chunk) -> Self:
        return TableFormat.fitted(attrs.evolve(self, delimiter=delimiter_of(head)), head)

    def rows(self, chunk: Chunk) -> Iterator[Row]:
        reader = csv.reader(io.StringIO(chunk.text), delimiter=self.delimiter, strict=True)
        line = chunk.line
        try:
            for cells in reader:
                yield Row(line, cells, self.join(cells))
                line = chunk.line + reader.line_num
        except csv.Error as error:
            raise chunk.error(f'not CSV ({error}); write the word " as """"', line) from None

    def join(self, cells: Sequence[str]) -> str:
        special = {self.delimiter, '"', "\n"}
        return self.delimiter.join([c if special.isdisjoint(c) else _quoted(c) for c in cells])

    def whole_rows(self, chunk: Chunk) -> Chunk:
        data = chunk.data
        while data.count(b'"') % 2:
            data = data[: data.rfind(b"\n", 0, data.rfind(b'"')) + 1]
        return chunk._replace(data=data)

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


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'
