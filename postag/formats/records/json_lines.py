"""Records as JSON Lines. From JSON to JSON a line stays as it is, and only gains members."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, Self

import attrs
lazy import pyarrow as pa

from postag.errors import InputError
from postag.formats.base import Write
from postag.formats.json_values import has_surrogate
from postag.formats.records.added import AddedFields
from postag.formats.records.base import Json, RecordFile, Records, RecordWriter, Value, to_json

_PUNCTUATION = re.compile(r"\s*[{,:]?\s*")  # What stands before a key or a value.
_decode = json.JSONDecoder().raw_decode


@attrs.define(eq=False, slots=False)
class JsonRecords(Records):
    """Record `i` is written as `lines[i]`, on the line `line_numbers[i]` of its file."""

    file: RecordFile
    lines: list[str]
    line_numbers: list[int]

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def objects(self) -> list[dict[str, Any]]:
        objects = []
        for index, line in enumerate(self.lines):
            try:
                record, end = _decode(line)
            except (ValueError, RecursionError) as error:
                cause = f"not JSON ({getattr(error, 'msg', error)})"
                raise self.error(f"{cause}; write one whole object a line", index) from None
            if end < len(line) or not isinstance(record, dict):
                raise self.error("this line is not one JSON object", index)
            objects.append(record)
        return objects

    @cached_property
    def names(self) -> Iterable[str]:
        return dict.fromkeys(chain.from_iterable(self.objects))

    def texts(self) -> list[Any]:
        name = self.file.text_field
        texts = [record.get(name) for record in self.objects]
        for index, text in enumerate(texts):
            if isinstance(text, str) or text is None:
                continue
            if not (isinstance(text, list) and all(isinstance(word, str) for word in text)):
                cause = f"{name!r} must be a string, a list of words or null"
                raise self.error(f"{cause}, not {to_json(text):.40}", index)
        return texts

    def values(self, name: str) -> list[Value]:
        values = [record.get(name) for record in self.objects]
        for index, value in enumerate(values):
            if isinstance(value, str):
                self.check_characters(value, name, index)
            elif value is not None:
                values[index] = self.spellings[index][name]
        return values

    def error(self, cause: str, index: int) -> InputError:
        return InputError(cause, self.file.name, self.line_numbers[index])

    def json_objects(self) -> list[str]:
        return self.lines

    def array(self, field: pa.Field) -> pa.Array:
        from postag.formats.records.json_types import array_of

        return array_of(self, field)

    def checked_names(self) -> Iterable[str]:
        """The `names`, which are refused if only JSON can hold one of them."""
        for name in filter(has_surrogate, self.names):
            index = next(index for index, record in enumerate(self.objects) if name in record)
            self.check_characters(name, name, index)
        return self.names

    def check_characters(self, text: str, name: str, index: int) -> None:
        """Refuse a string that only JSON can hold."""
        if has_surrogate(text):
            raise self.error(f"a \\u escape in {name!r} is half of a character; write jsonl", index)

    @cached_property
    def spellings(self) -> list[dict[str, Json]]:
        """Each value as its line has it, so that `4.50` and a long number keep every digit."""
        return [dict(_members_of(line)) for line in self.lines]


@attrs.define(eq=False, slots=False)
class JsonLinesFile(RecordFile):
    """An object a line. Blank lines are skipped."""

    needs_second_pass = True

    def batches(self) -> Iterator[JsonRecords]:
        names: dict[str, None] = {}
        is_empty, line = True, 1
        for block in self.whole_lines():
            lines = [text.strip(" \t") for text in block.decode().split("\n")[:-1]]
            numbers = [number for number, text in enumerate(lines, line) if text]
            line += len(lines)
            if numbers:
                is_empty, records = False, JsonRecords(self, list(filter(None, lines)), numbers)
                if self.text_field not in names:
                    names |= dict.fromkeys(records.names)
                yield records
        if not is_empty and self.text_field not in names:
            raise self.lacks_text_field(names)

    def names(self) -> list[str]:
        names = (records.checked_names() for records in self.batches())
        return list(dict.fromkeys(chain.from_iterable(names)))

    @classmethod
    def schemas(cls, files: Sequence[Self]) -> list[pa.Schema]:
        from postag.formats.records.json_types import schema_of

        place = files[0].name + " and the files after it" * (len(files) > 1)
        return [schema_of(chain.from_iterable(file.batches() for file in files), place)]

    @classmethod
    def writer(cls, files: Sequence[RecordFile], added: AddedFields) -> RecordWriter[bytes]:
        return _JsonLinesWriter()


class _JsonLinesWriter(RecordWriter[bytes]):
    def encode(self, records: Records, added: AddedFields) -> bytes:
        keys = [to_json(name).replace("%", "%%") for name in added.names]
        members = ", ".join(f"{key}: %s" for key in keys)
        lines = []
        arrays = zip(*added.as_json(), strict=True)
        for line, values in zip(records.json_objects(), arrays, strict=True):
            start = line[:-1].rstrip()
            lines.append(f"{start}{'' if start == '{' else ', '}{members % values}}}\n")
        return "".join(lines).encode(errors="backslashreplace")  # As JSON writes a lone surrogate.

    def write(self, pieces: Iterable[bytes], write: Write, workers: int) -> None:
        for piece in pieces:
            write(piece)


def _members_of(line: str) -> Iterator[tuple[str, Json]]:
    """The key of each member of an object, and the text of its value."""
    start = _skip(line, 0)
    while line[start] != "}":
        key, end = _decode(line, start)
        start = _skip(line, end)
        _, end = _decode(line, start)
        yield key, Json(line[start:end])
        start = _skip(line, end)


def _skip(line: str, place: int) -> int:
    found = _PUNCTUATION.match(line, place)
    return found.end() if found else place
