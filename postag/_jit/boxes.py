"""Passing a whole model to a kernel without converting it at every call."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, cast

import numba


class Box[Value](NamedTuple):
    """What a kernel receives from `bind`."""

    value: Value


def bind(function: Callable[..., Any], value: object, *examples: object) -> Callable[..., Any]:
    """A kernel with `Box(value)` as its first argument, for calls that take a microsecond.

    No types are checked: the other arguments must have the very types of `examples`.
    """
    with suppress(Exception):  # This takes parts of Numba that are experimental or private.
        from postag._jit.struct_refs import as_struct_ref

        box = as_struct_ref(value)
        box.kept_alive = value  # type: ignore[attr-defined]
        signature = tuple(map(cast(Any, numba).typeof, (box, *examples)))
        return partial(cast(Any, function).compile(signature), box)
    return partial(function, Box(value))
