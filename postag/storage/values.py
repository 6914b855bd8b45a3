"""Frozen attrs objects as JSON, with their arrays set aside. Classes go by registry name only."""

import io
import json
import math
from collections.abc import Callable, Mapping
from functools import cached_property
from types import UnionType
from typing import Any, Union, get_args, get_origin

import attrs
import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from postag.arrays import read_only, require
from postag.errors import ModelFileError, OptionError
from postag.frozen import arguments_of
from postag.registry import Registry

_COLLECTIONS = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
_ARRAY_KINDS = "biufU"  # Booleans, numbers and text: nothing that needs pickle.
_NARROW_TYPES = {"i": ("<i1", "<i2", "<i4"), "f": ("<f2", "<f4")}


class Describer:
    def __init__(self) -> None:
        self.members: dict[str, bytes] = {}

    def describe(self, value: object, field: str = "") -> object:
        """`field` is the path to this value in the model, such as "HMMTagger.smoother"."""
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return {"float": repr(value)}
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, bytes):
            return {"bytes": self._set_aside(value, "bin")}
        if isinstance(value, np.ndarray) and value.dtype.kind in _ARRAY_KINDS:
            buffer = io.BytesIO()
            npy.write_array(
                buffer, _narrowed(np.asarray(value, order="C")), (1, 0), allow_pickle=False
            )
            return {"array": self._set_aside(buffer.getvalue(), "npy"), "type": value.dtype.str}
        if type(value) in _COLLECTIONS.values():
            items = [self.describe(item, field) for item in value]  # type: ignore[attr-defined]
            ordered = sorted(items, key=json.dumps) if isinstance(value, set | frozenset) else items
            return {type(value).__name__: ordered}
        if type(value) is dict:
            return {"dict": [[self.describe(x, field) for x in pair] for pair in value.items()]}
        return self._describe_object(value, field)

    def _describe_object(self, value: object, field: str) -> object:
        cls = type(value)
        refusal = f"cannot save a {cls.__name__}" + (f" in {field}" if field else "")
        registries = [r for r in Registry.by_kind.values() if isinstance(value, r.base)]
        arguments = _arguments(value, len(registries) > 1, refusal)
        for registry in registries:
            if (name := registry.name_of(cls)) is not None:
                owner = field or cls.__name__
                fields = {k: self.describe(item, f"{owner}.{k}") for k, item in arguments.items()}
                return {"kind": registry.kind, "name": name, "fields": fields}
        raise ModelFileError(
            f"{refusal} until it has a name: "
            f'put @postag.registries.{registries[-1].kind}.register("...") above the class'
        )

    def _set_aside(self, content: bytes, extension: str) -> str:
        name = f"{len(self.members)}.{extension}"
        self.members[name] = content
        return name


class Builder:
    def __init__(self, read_member: Callable[[str], bytes]) -> None:
        self._read_member = read_member

    def build(self, description: object) -> Any:
        match description:
            case None | bool() | int() | float() | str():
                return description
            case {"float": str(text)}:
                return float(text)
            case {"bytes": str(name)}:
                return self._read_member(name)
            case {"array": str(name), "type": str(dtype)}:
                return _array_in(self._read_member(name), np.dtype(dtype))
            case {"dict": list(pairs)}:
                return {self.build(key): self.build(value) for key, value in pairs}
            case {"kind": str(kind), "name": str(name), "fields": dict(fields)}:
                return self._build_object(kind, name, fields)
            case dict() if len(description) == 1 and description.keys() <= _COLLECTIONS.keys():
                [(collection, items)] = description.items()
                return _COLLECTIONS[collection](map(self.build, items))
        raise ValueError(f"cannot make sense of {description!r:.60}")

    def _build_object(self, kind: str, name: str, fields: Mapping[str, object]) -> object:
        try:
            cls = Registry.of_kind(kind)[name]
        except OptionError as error:
            raise ModelFileError(f"needs a plug-in; install or import it first: {error}") from error
        model = cls(**{key: self.build(value) for key, value in fields.items()})
        for field in attrs.fields(cls) if attrs.has(cls) else ():
            fits = not field.init or _fits(getattr(model, field.name), field.type)
            require(fits, f"the {field.alias} of {name!r} has the wrong type")
        return model


def _arguments(value: object, is_plugin: bool, refusal: str) -> dict[str, Any]:
    """What builds the object again, if that is all of its state."""
    cls = type(value)
    fields = {field.name for field in attrs.fields(cls)} if attrs.has(cls) else set()
    own_init = next(base for base in cls.__mro__ if "__init__" in vars(base))
    is_declared = own_init is object or "__attrs_attrs__" in vars(own_init)
    cached = {name for name in dir(cls) if isinstance(getattr(cls, name, None), cached_property)}
    undeclared = [name for name in getattr(value, "__dict__", {}) if name not in fields | cached]
    if undeclared and (is_plugin or attrs.has(cls)):
        refusal += f", whose attribute {undeclared[0]!r} is not a field"
    elif is_declared:
        if attrs.has(cls):
            return arguments_of(value)
        if is_plugin:
            return {}
    raise ModelFileError(
        f"{refusal}: a model is made of classes under @attrs.frozen, whose "
        "fields hold numbers, strings, bytes, arrays, and plain tuples, lists, sets and dicts"
    )


def _narrowed(array: NDArray[Any]) -> NDArray[Any]:
    """The same numbers in fewer bytes, which makes a file smaller and quicker to unpack."""
    for dtype in _NARROW_TYPES.get(array.dtype.kind, ()):
        with np.errstate(over="ignore", invalid="ignore"):
            narrow = array.astype(dtype)
        if narrow.itemsize < array.itemsize and np.array_equal(narrow, array):
            return narrow
    return array


def _array_in(content: bytes, wanted: np.dtype[Any]) -> NDArray[Any]:
    """It starts as a view of the bytes, so that a false header cannot claim memory."""
    file = io.BytesIO(content)
    require(npy.read_magic(file) == (1, 0), "an array has an unknown version")
    shape, by_column, dtype = npy.read_array_header_1_0(file)
    require(dtype.kind in _ARRAY_KINDS and not by_column, "an array has an unknown type")
    require(
        wanted == dtype or wanted.kind == dtype.kind in _NARROW_TYPES, "an array's types differ"
    )
    array = np.frombuffer(content, dtype, offset=file.tell()).reshape(shape)
    return read_only(array.astype(wanted, copy=False))


def _fits(value: object, annotation: Any) -> bool:
    """Whether a field that must hold a plug-in, or None, does. A class checks the rest itself."""
    choices = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else [annotation]
    checkable = (type(None), *(r.base for r in Registry.by_kind.values() if r.base is not object))
    return isinstance(value, tuple(choices)) if all(c in checkable for c in choices) else True
