"""The interfaces of a file of records, of a batch of its records, and of a writer."""

import codecs
import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, Self

import attrs
lazy import pyarrow as pa

from postag.errors import InputError
from postag.formats.base import Write
from postag.formats.records.added import AddedFields
from postag.formats.sources import read_blocks

to_json = json.JSONEncoder(ensure_ascii=False).encode


class Json(str):
    """The JSON for a value that is neither a string nor null, spelled as its file had it."""

    __slots__ = ()


Value = str | Json | None


def json_of(value: Value) -> str:
    return value if isinstance(value, Json) else to_json(value)


class Records(ABC):
    """Some records that follow each other in one file."""

    file: RecordFile

    @abstractmethod
    def __len__(self) -> int: ...

    @property
    @abstractmethod
    def names(self) -> Iterable[str]:
        """The fields that any of these records has."""

    @abstractmethod
    def texts(self) -> Any:
        """The values of the text field: a list, or an Arrow column."""

    @abstractmethod
    def values(self, name: str) -> list[Value]:
        """One field in a form that any format can write. It is `None` where a record lacks it."""

    @abstractmethod
    def error(self, cause: str, index: int) -> InputError:
        """An error that names the place of one record in its file."""

    def json_objects(self) -> list[str]:
        """Each record as one line of JSON."""
        names = list(self.names)
        keys = [f"{to_json(name)}: " for name in names]
        columns = [
            [key + json_of(value) for value in values]
            for key, values in zip(keys, map(self.values, names), strict=True)
        ]
        return ["{" + ", ".join(members) + "}" for members in zip(*columns, strict=True)]

    @abstractmethod
    def array(self, field: pa.Field) -> pa.Array:
        """One of the fields in the file's schema, or in a wider one, as an Arrow array."""


@attrs.define(eq=False, slots=False)
class RecordFile(ABC):
    """A file whose records have a text in `text_field`. Messages call it `name`."""

    needs_second_pass: ClassVar[bool] = False
    """Whether `names` and `schemas` read the whole file, which a pipe allows only once."""

    path: str
    name: str
    text_field: str
    encoding: str | None = None

    @abstractmethod
    def batches(self) -> Iterator[Records]:
        """All the records, some hundreds of kilobytes at a time. No batch is empty."""

    @abstractmethod
    def names(self) -> list[str]:
        """The fields of all the records."""

    @classmethod
    @abstractmethod
    def schemas(cls, files: Sequence[Self]) -> list[pa.Schema]:
        """The fields of these files, with types that hold all their values.

        A format whose values are typed as they are read gives one schema for all the files.
        """

    @classmethod
    @abstractmethod
    def writer(cls, files: Sequence[RecordFile], added: AddedFields) -> RecordWriter[Any]:
        """What writes this format, for records from `files`, and with fields like `added`."""

    @property
    def title(self) -> str:
        """The text above a table's header, for which other formats have no place."""
        return ""

    def whole_lines(self, keeps_line_ends: bool = False) -> Iterator[bytes]:
        """The blocks of `read_blocks`, each cut after a line end. A BOM is a block of its own."""
        waiting: list[bytes] = []
        for block in read_blocks(
            self.path, self.encoding, shows_bom=True, keeps_line_ends=keeps_line_ends
        ):
            if block is codecs.BOM_UTF8:
                yield block
            elif end := max(block.rfind(b"\n"), block.rfind(b"\r")) + 1:
                yield b"".join([*waiting, block[:end]])
                waiting = [block[end:]]
            else:
                waiting.append(block)
        if any(waiting):
            yield b"".join([*waiting, b"\n"])

    def lacks_text_field(self, names: Iterable[str]) -> InputError:
        choices = ", ".join(map(repr, list(names)[:20]))
        cause = f"there is no field {self.text_field!r}"
        return InputError(f"{cause}; choose from {choices}" if choices else cause, self.name)


class RecordWriter[Piece](ABC):
    """Any thread may `encode` a batch. One thread then writes the pieces in order."""

    @abstractmethod
    def encode(self, records: Records, added: AddedFields) -> Piece: ...

    @abstractmethod
    def write(self, pieces: Iterable[Piece], write: Write, workers: int) -> None: ...
