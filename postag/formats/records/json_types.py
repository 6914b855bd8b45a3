"""Arrow types for the fields of JSON Lines, which change no value.

A field whose values have no such type in common, such as 1 and "a", holds the JSON of each.
"""

import json
import sys
import warnings
from collections.abc import Iterable
from typing import Any

import pyarrow as pa

from postag.formats.json_values import has_surrogate
from postag.formats.records.base import Json, to_json
from postag.formats.records.json_lines import JsonRecords

type Kind = str | list[Kind] | dict[str, Kind]
"""The name of a type of scalars, a list of one kind, or the kind of each member of an object."""

_NULL, _MIXED = "null", "mixed"
_SMALL_INTEGER = "small integer"  # A float holds such an integer exactly.
_DIGITS_OF_A_FLOAT = 17
_MOST_LEVELS = 32  # Deeper values stay JSON, because pyarrow cannot read 50 nested lists.
_AS_JSON = {b"postag": b"json"}
_TYPES = {
    _NULL: pa.null(),
    _SMALL_INTEGER: pa.int64(),
    "integer": pa.int64(),
    "float": pa.float64(),
    "bool": pa.bool_(),
    "string": pa.string(),
}


def schema_of(batches: Iterable[JsonRecords], place: str) -> pa.Schema:
    """A field for each key of the records. A warning names those that must stay JSON."""
    decode = json.JSONDecoder(parse_float=_float_or_spelling).decode
    kinds: dict[str, Kind] = {}
    for records in batches:
        records.checked_names()  # It also refuses any line that is no object.
        for line in records.lines:
            for name, value in decode(line).items():
                kinds[name] = _widened(kinds.get(name, _NULL), value)
    fields = []
    for name, kind in kinds.items():
        if (own := _type_of(kind)) is not None:
            fields.append(pa.field(name, own))
        else:
            note = f"no one type holds every value of {name!r}, so each is written as its JSON"
            warnings.warn(f"{place}: {note}", stacklevel=1)
            fields.append(pa.field(name, pa.string(), metadata=_AS_JSON))
    return pa.schema(fields)


def array_of(records: JsonRecords, field: pa.Field) -> pa.Array:
    values = [record.get(field.name) for record in records.objects]
    if field.metadata == _AS_JSON:
        pairs = zip(values, records.spellings, strict=True)
        values = [None if value is None else own[field.name] for value, own in pairs]
    try:
        return pa.array(values, field.type)
    except UnicodeError:
        for index, value in enumerate(values):
            records.check_characters(to_json(value), field.name, index)
        raise


def _float_or_spelling(text: str) -> float | Json:
    """A number with too many digits for a float, or beyond its range, stays as it is written."""
    number, digits = float(text), text.lower().partition("e")[0].replace(".", "").strip("-0")
    is_in_range = not digits or sys.float_info.min <= abs(number) <= sys.float_info.max
    return number if is_in_range and len(digits) <= _DIGITS_OF_A_FLOAT else Json(text)


def _widened(kind: Kind, value: Any, level: int = 0) -> Kind:
    """The kind that holds `value` and all that `kind` holds, inside `level` lists and objects."""
    if value is None or kind == _MIXED:
        return kind
    if isinstance(value, list):
        if level == _MOST_LEVELS or (kind != _NULL and not isinstance(kind, list)):
            return _MIXED
        inner = kind[0] if isinstance(kind, list) else _NULL
        for item in value:
            inner = _widened(inner, item, level + 1)
        return [inner]
    if isinstance(value, dict):
        if level == _MOST_LEVELS or (kind != _NULL and not isinstance(kind, dict)):
            return _MIXED
        members = kind if isinstance(kind, dict) else {}
        for name, member in value.items():
            members[name] = _widened(members.get(name, _NULL), member, level + 1)
        return members
    own = _kind_of_scalar(value)
    if kind in (_NULL, own) or (kind == _SMALL_INTEGER and own in ("integer", "float")):
        return own
    return kind if own == _SMALL_INTEGER and kind in ("integer", "float") else _MIXED


def _kind_of_scalar(value: object) -> str:
    if type(value) is int:
        fits = -(2**63) <= value < 2**63
        return _SMALL_INTEGER if abs(value) <= 2**53 else "integer" if fits else _MIXED
    return {str: "string", float: "float", bool: "bool"}.get(type(value), _MIXED)


def _type_of(kind: Kind) -> pa.DataType | None:
    """Parquet has no type for mixed values, nor for an object with no keys or a broken one."""
    if isinstance(kind, list):
        inner = _type_of(kind[0])
        return None if inner is None else pa.list_(inner)
    if isinstance(kind, dict):
        members = {name: _type_of(member) for name, member in kind.items()}
        is_typed = members and all(member is not None for member in members.values())
        return pa.struct(members) if is_typed and not any(map(has_surrogate, members)) else None
    return _TYPES.get(kind)
