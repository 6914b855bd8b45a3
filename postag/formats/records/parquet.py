"""Records as Parquet. From Parquet to Parquet, no value becomes a Python object."""

import base64
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, Self

import attrs
import pyarrow as pa
import pyarrow.parquet as pq

from postag.errors import InputError, OutputError
from postag.formats.base import Write
from postag.formats.records.added import AddedFields
from postag.formats.records.base import (
    Json,
    RecordFile,
    Records,
    RecordWriter,
    Value,
    json_of,
    to_json,
)
from postag.formats.sources import COMPRESSIONS, read_bytes
from postag.text.arrow import holds_strings, holds_word_lists
from postag.threads import arrivals

BATCH_BYTES = 1 << 18
# The rows of a batch are limited too, as repeated values are far smaller in a file than in memory.
MOST_ROWS = 4096
ROW_GROUP_BYTES = 1 << 25  # This is the size in memory, about ten times that in the file.
_READ_BYTES = 1 << 20  # Without a buffer, pyarrow reads a whole row group at once.
_UNLIKE = "the files have other types for one field; write each to its own file with -o FOLDER/"


@attrs.define(eq=False)
class ParquetRecords(Records):
    """`n_before` rows of the file come before `batch`."""

    file: RecordFile
    batch: pa.RecordBatch
    n_before: int

    def __len__(self) -> int:
        return len(self.batch)

    @property
    def names(self) -> list[str]:
        return list(self.batch.schema.names)

    def texts(self) -> pa.Array:
        return self.batch.column(self.file.text_field)

    def values(self, name: str) -> list[Value]:
        if name not in self.names:
            return [None] * len(self)
        column = self.batch.column(name)
        # Python's own types have no nanoseconds, but Arrow would write a duration with no unit.
        if pa.types.is_temporal(column.type) and not pa.types.is_duration(column.type):
            column = column.cast(pa.string())
        try:
            return list(map(_value_of, column.to_pylist()))
        except ValueError as error:
            raise self.error(f"cannot read {name!r} from here on: {error}", 0) from None

    def error(self, cause: str, index: int) -> InputError:
        return InputError(f"row {self.n_before + index + 1}: {cause}", self.file.name)

    def array(self, field: pa.Field) -> pa.Array:
        if field.name not in self.names:
            return pa.nulls(len(self), field.type)
        column = self.batch.column(field.name)
        return column if column.type == field.type else column.cast(field.type)


@attrs.define(eq=False, slots=False)
class ParquetFile(RecordFile):
    def batches(self) -> Iterator[Records]:
        self.schema()  # It refuses a file without texts.
        n_before = 0
        with self._opened() as file:
            for group in range(file.num_row_groups):
                sizes = file.metadata.row_group(group)
                rows = BATCH_BYTES * sizes.num_rows // max(sizes.total_byte_size, 1)
                size = min(max(rows, 1), MOST_ROWS)
                for batch in file.iter_batches(size, [group], use_threads=False):
                    if len(batch):
                        yield ParquetRecords(self, batch, n_before)
                    n_before += len(batch)

    def names(self) -> list[str]:
        return list(self.schema().names)

    @classmethod
    def schemas(cls, files: Sequence[Self]) -> list[pa.Schema]:
        return [file.schema() for file in files]

    def schema(self) -> pa.Schema:
        with self._opened() as file:
            schema = file.schema_arrow
        if len(set(schema.names)) < len(schema.names):
            raise InputError("two fields have the same name", self.name)
        if self.text_field not in schema.names:
            raise self.lacks_text_field(schema.names)
        kind = schema.field(self.text_field).type
        if not (holds_strings(kind) or holds_word_lists(kind)):
            cause = f"{self.text_field!r} must hold strings or lists of words, not {kind}"
            raise InputError(cause, self.name)
        return schema

    @classmethod
    def writer(cls, files: Sequence[RecordFile], added: AddedFields) -> RecordWriter[pa.Table]:
        return _ParquetWriter(files, added)

    @cached_property
    def _source(self) -> str | pa.Buffer:
        """Parquet is read from its end, so a pipe or a compressed file is first read whole."""
        path = Path(self.path)
        is_plain = path.is_file() and path.suffix.lower() not in COMPRESSIONS
        return self.path if is_plain else pa.py_buffer(read_bytes(self.path))

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        try:
            source = self._source
            with (
                pa.OSFile(source) if isinstance(source, str) else pa.BufferReader(source) as raw,
                pq.ParquetFile(raw, buffer_size=_READ_BYTES, pre_buffer=False) as file,
            ):
                yield file
        except (OSError, pa.ArrowException) as error:
            cause = " ".join(str(error).split())
            raise InputError(f"cannot read this as Parquet: {cause}", self.name) from None


class _ParquetWriter(RecordWriter[pa.Table]):
    def __init__(self, files: Sequence[RecordFile], added: AddedFields) -> None:
        runs = (list(run) for _, run in groupby(files, type))
        self._kept = _common_schema([schema for run in runs for schema in run[0].schemas(run)])
        new = [
            pa.field(n, array.type) for n, array in zip(added.names, added.as_arrow(), strict=True)
        ]
        self._schema = pa.schema([*self._kept, *new], self._kept.metadata)

    def encode(self, records: Records, added: AddedFields) -> pa.Table:
        try:
            kept = [records.array(field) for field in self._kept]
        except (pa.ArrowInvalid, pa.ArrowTypeError, pa.ArrowNotImplementedError) as error:
            raise records.error(f"from here on, {_UNLIKE} ({error})", 0) from None
        return pa.Table.from_arrays([*kept, *added.as_arrow()], schema=self._schema)

    def write(self, pieces: Iterable[pa.Table], write: Write, workers: int) -> None:
        groups: Iterable[pa.Table] = _row_groups(pieces)
        if workers > 1:  # Another thread gathers the next group, or the workers would have to wait.
            groups = (group for arrived in arrivals(groups, 1) for group in arrived)
        sink = io.BufferedWriter(_Sink(write), _READ_BYTES)
        # The new lists get no statistics, which take time and by which no reader can skip rows.
        with sink, pq.ParquetWriter(sink, self._schema, write_statistics=self._kept.names) as file:
            for group in groups:
                file.write_table(group, row_group_size=len(group))


class _Sink(io.RawIOBase):
    """A function that writes, as the file that pyarrow asks for."""

    def __init__(self, write: Write) -> None:
        self._write = write

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._write(bytes(data))
        return len(data)


def _common_schema(schemas: list[pa.Schema]) -> pa.Schema:
    if all(schema == schemas[0] for schema in schemas):
        return schemas[0]
    try:
        common = pa.unify_schemas(schemas, promote_options="permissive")
    except pa.ArrowException as error:
        raise OutputError(f"{_UNLIKE} ({error})") from None
    return pa.schema([field.with_nullable(True) for field in common])


def _row_groups(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    waiting, size = [], 0
    for table in tables:
        waiting.append(table)
        size += table.get_total_buffer_size()
        if size >= ROW_GROUP_BYTES:
            yield pa.concat_tables(waiting)
            waiting, size = [], 0
    if waiting:
        yield pa.concat_tables(waiting)


def _value_of(value: Any) -> Value:
    """JSON has no bytes, dates or infinities, so these become strings."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool):
        return Json(to_json(value))
    if isinstance(value, int | Decimal) or (isinstance(value, float) and math.isfinite(value)):
        return Json(value)
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, list | tuple):
        return Json(f"[{', '.join(map(_json_of, value))}]")
    if isinstance(value, dict):
        members = (f"{to_json(key)}: {_json_of(member)}" for key, member in value.items())
        return Json("{" + ", ".join(members) + "}")
    return to_json(value) if isinstance(value, float) else str(value)


def _json_of(value: Any) -> str:
    return json_of(_value_of(value))
