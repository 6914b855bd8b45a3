"""Excel workbooks, through openpyxl. Between the file and the table's code, a sheet is CSV."""

import csv
import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any, Self

import attrs

from postag.errors import InputError, MissingExtraError, OutputError
from postag.files import FilePath
from postag.formats.base import Write
from postag.formats.builtin.delimited import CsvFormat
from postag.formats.chunk import Chunk
from postag.formats.sources import extension_of, read_bytes, shown
from postag.formats.tables.base import TableFormat
from postag.text.strings import decode

try:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, MergedCell
except ImportError as error:
    raise MissingExtraError.of("xlsx") from error

MOST_ROWS, LONGEST_CELL = 1_048_576, 32_767  # Excel's limits.


@attrs.frozen(kw_only=True)
class XlsxFormat(CsvFormat):
    """The first sheet of a workbook, a word a row. Tagging keeps its styles and other sheets."""

    is_text = False

    has_bom: bool | None = False

    @classmethod
    def blocks(cls, path: FilePath, encoding: str | None, size: int) -> Iterator[bytes]:
        book, rows = _opened(path)
        if others := [sheet.title for sheet in book.worksheets[1:] if sheet.max_row > 1]:
            note = f"only the first sheet is read, and not {', '.join(map(repr, others))}"
            warnings.warn(f"{shown(path)}: {note}", stacklevel=1)
        yield Chunk.of(decode(cls().lines_of(rows).data)).data

    def fitted(self, head: Chunk) -> Self:
        return TableFormat.fitted(self, head)

    def cell_for(self, value: str) -> str:
        return value

    def value_of(self, cell: str) -> str:
        return cell

    @contextmanager
    def sink(self, write: Write, inputs: Sequence[str]) -> Iterator[Write]:
        """A workbook that is written from another starts as its copy, in which few cells change."""
        text, file = io.BytesIO(), io.BytesIO()
        yield text.write
        rows = list(csv.reader(io.StringIO(text.getvalue().decode())))
        if len(rows) > MOST_ROWS or any(len(c) > LONGEST_CELL for cells in rows for c in cells):
            limits = f"{MOST_ROWS:,} rows, and a cell {LONGEST_CELL:,} characters"
            raise OutputError(f"a sheet holds at most {limits}; write csv")
        if control := ILLEGAL_CHARACTERS_RE.search(text.getvalue().decode()):
            raise OutputError(f"a sheet cannot hold the character {control[0]!r}; write csv")
        is_copy = list(map(extension_of, inputs)) == ["xlsx"]
        book, old_rows = _opened(inputs[0]) if is_copy else (openpyxl.Workbook(), [])
        for row, (cells, old_cells) in enumerate(zip_longest(rows, old_rows, fillvalue=()), 1):
            for column, (value, old) in enumerate(zip_longest(cells, old_cells, fillvalue=""), 1):
                if value != old:
                    cell = _own_cell(book.worksheets[0], row, column)
                    cell.value, cell.number_format = value or None, "@"
                    cell.data_type = "s"  # A word such as =1+1 is no formula.
        book.save(file)
        write(file.getvalue())


def _opened(path: FilePath) -> tuple[Any, list[list[str]]]:
    """The workbook with its formulas, and the text that its first sheet shows."""
    data = read_bytes(path)
    try:
        book, results = (
            openpyxl.load_workbook(io.BytesIO(data), data_only=on) for on in (False, True)
        )
        pairs = zip(results.worksheets[0].values, book.worksheets[0].values, strict=True)
        return book, [list(map(_shown, *pair, strict=False)) for pair in pairs]
    except Exception as error:  # A damaged file can make any part of the library fail.
        raise InputError(f"this is no .xlsx workbook: {error}", shown(path)) from error


def _own_cell(sheet: Any, row: int, column: int) -> Any:
    """A cell that can take a value, which one that is merged into another cannot."""
    if isinstance(cell := sheet.cell(row, column), MergedCell):
        sheet.unmerge_cells(
            next(str(cells) for cells in sheet.merged_cells if cell.coordinate in cells)
        )
    return sheet.cell(row, column)


def _shown(result: object, typed: object) -> str:
    value = typed if result is None else result
    return "" if value is None else str(value).upper() if isinstance(value, bool) else str(value)
