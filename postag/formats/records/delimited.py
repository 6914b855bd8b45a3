"""Records as CSV or TSV with a header. Within one format a row stays as it is, and gains cells."""

import codecs
import csv
import io
import re
import warnings
from abc import abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, count, filterfalse, islice, tee
from typing import ClassVar, NamedTuple, Self

import attrs
lazy import pyarrow as pa

from postag.errors import InputError
from postag.formats.base import Write
from postag.formats.builtin.delimited import CsvFormat
from postag.formats.records.added import AddedFields
from postag.formats.records.base import Json, RecordFile, Records, RecordWriter, Value
from postag.formats.tables.headers import MOST_TITLE_ROWS
from postag.text.tagsets import is_number

ROWS_AT_ONCE = 2000
LONGEST_CELL = 2**31 - 1
# An unclosed quote is no error in TSV, so the search for its partner needs a limit.
MOST_LINES_IN_A_CELL = 100_000

_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*+)"(?=[\t\r\n])')
_NO_SINGLE_QUOTE = re.compile(r'(?:[^"]|"")*+')
_SPREADSHEET = CsvFormat()
_LINE_ENDS = "\r\n"


class Row(NamedTuple):
    """`text` is the row as it is written from the line `line` on, without its last line end."""

    line: int
    cells: list[str]
    text: str


class Header(NamedTuple):
    """The row that names the fields, and the lines above it, such as a title."""

    row: Row
    delimiter: str
    above: list[str]


class Lines:
    """The lines of a file, which can be looked at before they are taken."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self.waiting: deque[str] = deque()
        self.has_bom = False

    def ahead(self) -> Iterator[str]:
        """The lines that have not been taken, each with its own end, which a cell may hold."""
        index = 0
        while index < len(self.waiting) or self.read():
            yield self.waiting[index]
            index += 1

    def take(self, size: int) -> list[str]:
        return [self.waiting.popleft() for _ in range(size)]

    def read(self) -> bool:
        """Add the next block's lines to those `waiting`. Return whether there was one."""
        for block in self._blocks:
            if block is not codecs.BOM_UTF8:
                self.waiting += _lines_of(block.decode())
                return True
            self.has_bom = True
        return False


@attrs.define(eq=False, slots=False)
class DelimitedRecords(Records):
    file: DelimitedFile
    rows: list[Row]

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def names(self) -> list[str]:
        return self.file.names()

    def texts(self) -> list[Value]:
        return self.values(self.names[self.file.text_column])

    def values(self, name: str) -> list[Value]:
        value_of = self.file.value_of
        return [cell and value_of(cell) for cell in self.cells(name)]

    def cells(self, name: str) -> list[str | None]:
        """One column out of its quotes, but still with any apostrophe that guards a formula."""
        if name not in self.names:
            return [None] * len(self)
        place = self.names.index(name)
        return [cells[place] if place < len(cells) else None for _, cells, _ in self.rows]

    def error(self, cause: str, index: int) -> InputError:
        return InputError(cause, self.file.name, self.rows[index].line)

    def array(self, field: pa.Field) -> pa.Array:
        return pa.array(self.values(field.name), pa.string()).cast(field.type)


@attrs.define(eq=False, slots=False)
class DelimitedFile(RecordFile):
    """Every value is a string. The header is the first row that names the text field."""

    delimiters: ClassVar[str]

    @classmethod
    @abstractmethod
    def spelled(cls, cell: str, delimiter: str) -> str:
        """A cell as it is written, in quotes if it needs them."""

    @abstractmethod
    def _split(
        self, lines: Iterator[str], delimiter: str, header: Row | None
    ) -> tuple[list[str], int]:
        """The cells of the row that `lines` start with, and how many lines it has."""

    @classmethod
    def value_of(cls, cell: str) -> str:
        return cell

    @classmethod
    def cell_for(cls, value: str) -> str:
        return value

    @classmethod
    def writer(cls, files: Sequence[RecordFile], added: AddedFields) -> RecordWriter[bytes]:
        return _DelimitedWriter(cls, files, added.names)

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.whole_lines(keeps_line_ends=True))

    @cached_property
    def header(self) -> Header | None:
        """`None` for a file with nothing in it."""
        top = list(islice(self.lines.ahead(), MOST_TITLE_ROWS))
        if not "".join(top).strip():
            return None
        bare = [line.rstrip(_LINE_ENDS) for line in top]
        seen: list[list[str]] = [[]]
        headers = []
        for skipped in range(len(top)):
            for delimiter in self.delimiters:
                with suppress(csv.Error):
                    cells, size = self._split(iter(top[skipped:]), delimiter, None)
                    seen.append(cells)
                    above = (line.split(delimiter) for line in bare[:skipped])
                    is_widest = all(_n_filled(title) < _n_filled(cells) for title in above)
                    if is_widest and self._place_in(cells) is not None:
                        row = Row(skipped + 1, cells, _text_of(top[skipped : skipped + size]))
                        headers.append(Header(row, delimiter, bare[:skipped]))
            if headers:
                return max(headers, key=lambda header: len(header.row.cells))
        widest = max(seen, key=_n_filled)
        raise self.lacks_text_field(widest)

    @property
    def title(self) -> str:
        above = self.header.above if self.header else []
        return " ".join(line for line in above if not line.startswith("sep=")).strip(',;\t "')

    @property
    def text_column(self) -> int:
        return self._place_in(self.header.row.cells if self.header else []) or 0

    def names(self) -> list[str]:
        return self._names

    @cached_property
    def _names(self) -> list[str]:
        """The header's cells. One that repeats gets the first number that makes it a new name."""
        titles = list(map(self.value_of, self.header.row.cells if self.header else ()))
        taken, names = set(titles), dict[str, None]()
        for title in titles:
            name = title
            if title in names:
                numbered = (f"{title} {number}".strip() for number in count(2))
                name = next(filterfalse(taken.__contains__, numbered))
                taken.add(name)
            names[name] = None
        return list(names)

    @classmethod
    def schemas(cls, files: Sequence[Self]) -> list[pa.Schema]:
        return [pa.schema([(name, pa.string()) for name in file.names()]) for file in files]

    def batches(self) -> Iterator[Records]:
        if self.header is None:
            return
        header, delimiter, _ = self.header
        line, width = header.line + len(_lines_of(header.text + "\n")), len(header.cells)
        self.lines.take(line - 1)
        rows: list[Row] = []
        waiting = self.lines.waiting
        while waiting or self.lines.read():
            if '"' in waiting[0]:
                try:
                    cells, size = self._split(self.lines.ahead(), delimiter, header)
                except csv.Error as error:
                    cause = f'not CSV ({error}); write " inside a quoted cell as ""'
                    raise InputError(cause, self.name, line) from None
                text = _text_of(self.lines.take(size))
            else:
                text = waiting.popleft().rstrip(_LINE_ENDS)
                cells, size = text.split(delimiter), 1
            if any(cells[width:]):
                cause = f"the header has {width} columns, but this row has {len(cells)}"
                raise InputError(f"{cause}; quote a cell that holds {delimiter!r}", self.name, line)
            if text.strip(" ") or width == 1:  # With one column, an empty line is an empty text.
                rows.append(Row(line, cells, text))
            line += size
            if rows and (len(rows) >= ROWS_AT_ONCE or not waiting):
                yield DelimitedRecords(self, rows)
                rows = []

    def _place_in(self, cells: list[str]) -> int | None:
        """Where the text field is in a header. Failing its exact name, case and spaces may vary."""
        if self.text_field in cells:
            return cells.index(self.text_field)
        wanted, plain = self.text_field.strip().casefold(), [c.strip().casefold() for c in cells]
        return plain.index(wanted) if wanted in plain else None


class CsvFile(DelimitedFile):
    delimiters = ",;\t"

    @classmethod
    def spelled(cls, cell: str, delimiter: str) -> str:
        needs_quotes = delimiter in cell or '"' in cell or "\n" in cell or "\r" in cell
        return _quoted(cell) if needs_quotes else cell

    @classmethod
    def value_of(cls, cell: str) -> str:
        return _SPREADSHEET.value_of(cell)

    @classmethod
    def cell_for(cls, value: str) -> str:
        return value if is_number(value) else _SPREADSHEET.cell_for(value)

    def _split(
        self, lines: Iterator[str], delimiter: str, header: Row | None
    ) -> tuple[list[str], int]:
        csv.field_size_limit(LONGEST_CELL)
        reader = csv.reader(lines, delimiter=delimiter, strict=True)
        return next(reader), reader.line_num


class TsvFile(DelimitedFile):
    """Some programs quote a cell as in CSV, and for others a quote is an ordinary character.

    So a cell counts as quoted only if it needed quotes, or if the header is in quotes too.
    """

    delimiters = "\t"

    @classmethod
    def spelled(cls, cell: str, delimiter: str) -> str:
        needs_quotes = cell.startswith('"') or "\t" in cell or "\n" in cell or "\r" in cell
        return _quoted(cell) if needs_quotes else cell

    def _split(
        self, lines: Iterator[str], delimiter: str, header: Row | None
    ) -> tuple[list[str], int]:
        quotes_all = header is None or header.text.startswith('"')
        text, cells, start = next(lines), list[str](), 0
        while start == 0 or text[start - 1] == "\t":
            lines, ahead = tee(lines)
            longer = _with_rest_of_cell(text, start, ahead)
            quoted = _QUOTED_CELL.match(longer, start)
            if quoted and (quotes_all or self._needed_quotes(quoted[1], longer, header)):
                cells.append(quoted[1].replace('""', '"'))
                text, start, lines = longer, quoted.end() + 1, ahead
            else:
                cells.append(text[start:].partition("\t")[0].rstrip(_LINE_ENDS))
                start += len(cells[-1]) + 1
        return cells, len(_lines_of(text))

    def _needed_quotes(self, inside: str, text: str, header: Row | None) -> bool:
        """Whether the quotes around `inside` are no characters of the `text` that holds them."""
        if '""' in inside:
            return True
        tabs = {line.count("\t") for line in _lines_of(text)}
        has_line_end = "\n" in inside or "\r" in inside
        if header and len(header.cells) > 1 and tabs == {len(header.cells) - 1}:
            if has_line_end:
                note = "quotes around whole rows are read as text; if they make one cell of them"
                warnings.warn(f"{self.name}: {note}, use --format csv", stacklevel=1)
            return False
        return "\t" in inside or has_line_end


class _DelimitedWriter(RecordWriter[bytes]):
    def __init__(
        self, kind: type[DelimitedFile], files: Sequence[RecordFile], added: list[str]
    ) -> None:
        self._kind, self._added = kind, added
        self._names = list(dict.fromkeys(chain.from_iterable(file.names() for file in files)))
        first = files[0] if isinstance(files[0], kind) else None
        self._header = first.header if first else None
        self._delimiter = self._header.delimiter if self._header else kind.delimiters[0]
        # Without a BOM, Excel misreads all of a CSV file but ASCII.
        self._has_bom = first.lines.has_bom if first else kind is CsvFile

    def encode(self, records: Records, added: AddedFields) -> bytes:
        delimiter, spelled = self._delimiter, self._kind.spelled
        if isinstance(records, DelimitedRecords) and self._keeps_rows_of(records.file):
            width = len(self._names)
            columns = [[_fitted(row, width, delimiter) for row in records.rows]]
        else:
            columns = [self._column(records, name) for name in self._names]
        columns += [[spelled(cell, delimiter) for cell in cells] for cells in added.as_json()]
        rows = (delimiter.join(cells) + "\n" for cells in zip(*columns, strict=True))
        return "".join(rows).encode(errors="backslashreplace")

    def write(self, pieces: Iterable[bytes], write: Write, workers: int) -> None:
        titles = list(map(self._cell, self._names))
        if self._header and len(self._header.row.cells) == len(titles):
            titles = ["\n".join([*self._header.above, self._header.row.text])]
        header = self._delimiter.join([*titles, *map(self._cell, self._added)]) + "\n"
        for piece in chain([codecs.BOM_UTF8 * self._has_bom, header.encode()], pieces):
            write(piece)

    def _keeps_rows_of(self, file: DelimitedFile) -> bool:
        """Whether a file's rows mean the same below the output's header as below their own."""
        if not (isinstance(file, self._kind) and file.header and self._header):
            return False
        return file.names() == self._names and file.header.row.text == self._header.row.text

    def _column(self, records: Records, name: str) -> list[str]:
        """A cell from CSV stays as it is, so that it neither gains nor loses an apostrophe."""
        if isinstance(records, DelimitedRecords) and isinstance(records.file, CsvFile):
            return [self._kind.spelled(cell or "", self._delimiter) for cell in records.cells(name)]
        return list(map(self._cell, records.values(name)))

    def _cell(self, value: Value) -> str:
        cell = value if isinstance(value, Json) else self._kind.cell_for(value or "")
        return self._kind.spelled(cell, self._delimiter)


def _with_rest_of_cell(text: str, start: int, lines: Iterator[str]) -> str:
    """If a quote at `start` stays open, add the lines up to the one with the next single quote."""
    parts = [text]
    if text.startswith('"', start) and _NO_SINGLE_QUOTE.fullmatch(text, start + 1):
        for line in islice(lines, MOST_LINES_IN_A_CELL):
            parts.append(line)
            if not _NO_SINGLE_QUOTE.fullmatch(line):
                break
    return "".join(parts)


def _lines_of(text: str) -> list[str]:
    """The lines with their ends. `str.splitlines` would also cut at U+2028 and the like."""
    return io.StringIO(text, newline="").readlines()


def _text_of(lines: list[str]) -> str:
    return "".join(lines).rstrip(_LINE_ENDS)


def _n_filled(cells: list[str]) -> int:
    return sum(bool(cell.strip(' "')) for cell in cells)


def _fitted(row: Row, width: int, delimiter: str) -> str:
    """The text of a row, with empty cells added or removed at its end until it has `width`."""
    if len(row.cells) <= width:
        return row.text + delimiter * (width - len(row.cells))
    return row.text.rsplit(delimiter, len(row.cells) - width)[0]


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'
