"""The only importer of Numba.

A `kernel` is called from Python. It may allocate, holds no GIL, and is cached on disk. A `helper`
is called from compiled code alone. It is inlined and may not allocate or return an array, which
spares it all reference counting. Neither checks bounds: validate what comes from outside first.
"""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, TypeVar, cast

import numba
from numba.core import caching, event, types
from numba.core.runtime.nrt import rtsys
from numba.experimental import structref

from postag._jit import instructions
from postag._jit.instructions import LANES, add_lanes, eight_bytes, max_of_lanes, prefetch
from postag.errors import PostagError

__all__ = [
    "LANES",
    "Box",
    "add_lanes",
    "bind",
    "eight_bytes",
    "helper",
    "kernel",
    "max_of_lanes",
    "on_first_compilation",
    "prefetch",
]

Function = TypeVar("Function", bound=Callable[..., Any])
Value = TypeVar("Value")

if cast(Any, numba.config).DISABLE_JIT:
    raise PostagError("postag cannot run uncompiled; unset NUMBA_DISABLE_JIT")

_njit = cast(Any, numba).njit
_files_behind: dict[str, set[str]] = {}


class _QuickCache(caching.FunctionCache):
    """Numba's own cache first loads the whole compiler, and SciPy: a third of a short run."""

    def load_overload(self: Any, sig: Any, target_context: Any) -> Any:
        cast(Any, rtsys).initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def kernel(function: Function) -> Function:
    # Numba notices an edit to the kernel's own file only. Its cache files are named after the
    # function, so a name that depends on the callees' files makes it notice those too.
    sources = b"".join(Path(file).read_bytes() for file in sorted(_callee_files(function)))
    function.__qualname__ += f"_{zlib.crc32(sources):x}"
    compiled = _njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    with suppress(RuntimeError):  # No folder is writable: compile on every run.
        compiled._cache = cast(Any, _QuickCache)(function)
    return cast(Function, _without_literals(compiled))


def helper(function: Function) -> Function:
    _callee_files(function)
    compile_helper = _njit(
        _nrt=False,
        forceinline=True,
        error_model="numpy",
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
    )
    return cast(Function, _without_literals(compile_helper(function)))


class Box(structref.StructRefProxy, Generic[Value]):
    """A value already in compiled form, which a kernel receives as one pointer."""

    value: Value


@cast(Any, structref).register
class _BoxType(types.StructRef):
    pass


cast(Any, structref).define_proxy(Box, _BoxType, ["value"])


def bind(function: Callable[..., Any], value: object, *examples: object) -> Callable[..., Any]:
    """A kernel with `Box(value)` as its first argument, for calls that take a microsecond.

    No types are checked: the other arguments must have the very types of `examples`.
    """
    box = _box(value)
    signature = tuple(map(cast(Any, numba).typeof, (box, *examples)))
    return partial(cast(Any, function).compile(signature), box)


def on_first_compilation(announce: Callable[[], None]) -> None:
    """Call `announce` once, when a kernel is first found missing from the cache."""
    pending = [announce]

    class Listener(event.Listener):
        def on_start(self, event: object) -> None:
            while pending:
                pending.pop()()

        def on_end(self, event: object) -> None:
            pass

    cast(Any, event).register("numba:compile", Listener())


def _without_literals(compiled: Any) -> Any:
    """Numba would compile a function again for each constant that it is called with."""
    template_for, plain = compiled.get_call_template, cast(Any, types).unliteral
    compiled.get_call_template = lambda args, kws: template_for(tuple(map(plain, args)), kws)
    return compiled


def _callee_files(function: Callable[..., Any]) -> set[str]:
    """The other source files whose compiled functions this function's module can reach."""
    own_file = function.__code__.co_filename
    files = _files_behind.setdefault(own_file, {instructions.__file__})
    for value in cast(FunctionType, function).__globals__.values():
        if isinstance(value, numba.core.dispatcher.Dispatcher):
            file = value.py_func.__code__.co_filename
            files |= {file, *_files_behind.get(file, ())} - {own_file}
    return files


@kernel
def _box(value: Value) -> Box[Value]:
    return Box(value)  # type: ignore[no-untyped-call]
