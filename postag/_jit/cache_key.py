"""A digest of everything that a kernel's machine code depends on.

It is taken from the loaded bytecode and values. The dates, paths and comments of source files play
no part, and an edit changes the keys of only those kernels that can reach it.
"""

import hashlib
import sys
from collections.abc import Iterator
from enum import Enum
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast
from weakref import WeakKeyDictionary

import llvmlite
import numba
import numpy as np
from numba import extending

_LIBRARIES = (numba, llvmlite, np)
_VERSIONED_PACKAGES = {library.__name__ for library in _LIBRARIES} | sys.stdlib_module_names
_NUMBA_SETTINGS = (
    "BOUNDSCHECK",
    "DEBUG_NRT",
    "DEBUGINFO_DEFAULT",
    "EXTEND_VARIABLE_LIFETIMES",
    "LOOP_VECTORIZE",
    "OPT",
    "SLP_VECTORIZE",
    "USING_SVML",
)

_digests: WeakKeyDictionary[FunctionType, str] = WeakKeyDictionary()


def cache_key(dispatcher: object, argument_types: tuple[object, ...], processor: object) -> str:
    parts = [
        (sys.implementation.cache_tag, sys.hexversion, getattr(sys, "abiflags", "")),
        [library.__version__ for library in _LIBRARIES],
        [getattr(numba.config, name, None) for name in _NUMBA_SETTINGS],
        processor,
        *_describe(dispatcher, {}),
        *(part for argument in argument_types for part in _describe_type(argument)),
    ]
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _describe_type(numba_type: Any) -> Iterator[object]:
    """A type's name leaves out the fields of its NamedTuples, so they are added here."""
    yield str(numba_type)
    yield from _describe(getattr(numba_type, "instance_class", None), {})
    fields = getattr(numba_type, "field_dict", {}).values()
    for member in (*getattr(numba_type, "types", ()), *fields):
        yield from _describe_type(member)


def _describe(value: Any, seen: dict[object, int], names: tuple[str, ...] = ()) -> Iterator[object]:
    """Describe a value that compiled code refers to. `names` are the names that this code uses."""
    yield type(value).__name__
    if isinstance(value, np.ndarray | np.generic):
        yield str(value.dtype), value.shape, value.strides, hashlib.sha256(value.tobytes()).digest()
    elif value is None or isinstance(value, int | float | complex | str | bytes | np.dtype | Enum):
        yield repr(value)
    elif isinstance(value, tuple | frozenset):
        yield len(value), getattr(value, "_fields", None)
        for item in value if isinstance(value, tuple) else sorted(value, key=repr):
            yield from _describe(item, seen)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_exceptiontable, value.co_names, value.co_varnames
        yield from _describe(value.co_consts, seen)
    elif isinstance(value, ModuleType):
        yield value.__name__
        if not _is_versioned(value.__name__) and (value, names) not in seen:
            seen[value, names] = len(seen)
            yield from _describe_members(vars(value), seen, names)
    elif callable(value):
        module = getattr(value, "__module__", None) or ""
        yield module, getattr(value, "__qualname__", getattr(value, "__name__", None))
        if module and not _is_versioned(module):
            yield from _describe_callable(value, seen)


def _describe_callable(value: Any, seen: dict[object, int]) -> Iterator[object]:
    if isinstance(value, type):
        yield getattr(value, "_fields", None)
        yield from _describe(tuple(getattr(value, "_field_defaults", {}).values()), seen)
        yield from _describe(tuple(getattr(value, "__members__", {}).values()), seen)
    elif cast(Any, extending).is_jitted(value):
        yield sorted(value.targetoptions.items())
        yield from _describe_function(value.py_func, seen)
    elif value.__module__.startswith(__package__):
        # Intrinsics are plain functions that generate code. Compiled code can call no other kind.
        yield from _describe_function(getattr(value, "__wrapped__", value), seen)


def _describe_function(function: FunctionType, seen: dict[object, int]) -> Iterator[object]:
    """Many kernels call the same function, so its digest is kept."""
    if function not in _digests:
        _digests[function] = ""  # This stands for the function where it calls itself.
        names = tuple(dict.fromkeys(_names_in(function.__code__)))
        parts = [*_describe((function.__code__, function.__defaults__), {})]
        for cell in function.__closure__ or ():
            parts += _describe(cell.cell_contents, {}, names)
        parts += _describe_members(function.__globals__, {}, names)
        _digests[function] = hashlib.sha256(ascii(parts).encode()).hexdigest()
    yield _digests[function]


def _describe_members(
    members: dict[str, Any], seen: dict[object, int], names: tuple[str, ...]
) -> Iterator[object]:
    for name in names:
        if name in members:
            yield name
            yield from _describe(members[name], seen, names)


def _names_in(code: CodeType) -> Iterator[str]:
    """The globals and attributes that this code names, and the functions nested in it too."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _is_versioned(module: str) -> bool:
    """Whether a version number in the key already stands for this module's contents."""
    return module.partition(".")[0] in _VERSIONED_PACKAGES
