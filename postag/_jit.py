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
from llvmlite import ir
from numba.core import cgutils, event, types
from numba.experimental import structref

Function = TypeVar("Function", bound=Callable[..., Any])
Value = TypeVar("Value")

_njit = cast(Any, numba).njit
_intrinsic: Callable[[Any], Callable[..., Any]] = cast(Any, numba.extending).intrinsic
_files_behind: dict[str, set[str]] = {}


def kernel(function: Function) -> Function:
    # Numba notices an edit to the kernel's own file only. Its cache files are named after the
    # function, so a name that depends on the callees' files makes it notice those too.
    sources = b"".join(Path(file).read_bytes() for file in sorted(_callee_files(function)))
    function.__qualname__ += f"_{zlib.crc32(sources):x}"
    compiled = _njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    with suppress(RuntimeError):  # No folder is writable: compile on every run.
        compiled.enable_caching()
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    _callee_files(function)
    compile_helper = _njit(
        _nrt=False,
        forceinline=True,
        error_model="numpy",
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
    )
    return cast(Function, compile_helper(function))


LANES = 8


@_intrinsic
def add_lanes(_: Any, target: Any, to: Any, source: Any, start: Any) -> Any:
    """`target[to : to + LANES] += source[start : start + LANES]` as one instruction, for float32.

    The compiler vectorises only loops that are much longer than a tagset.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        lanes = ir.VectorType(ir.FloatType(), LANES)
        into = _address(context, builder, signature.args[0], values[0], values[1], lanes)
        added = _address(context, builder, signature.args[2], values[2], values[3], lanes)
        total = builder.fadd(builder.load(into, align=4), builder.load(added, align=4))
        builder.store(total, into, align=4)

    return types.void(target, types.int64, source, types.int64), generate


@_intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to bring `array.flat[index]` from memory, and go on. Any index is safe."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature.args[0], values[0], values[1], ir.IntType(8))
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        hint = cast(Any, cgutils).get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, word(0), word(3), word(1)])  # To read, to keep, as data.

    return types.void(array, types.int64), generate


@_intrinsic
def eight_bytes(_: Any, data: Any, start: Any) -> Any:
    """`data[start : start + 8]` as one little-endian number."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(
            context, builder, signature.args[0], values[0], values[1], ir.IntType(64)
        )
        return builder.load(address, align=1)

    return types.uint64(data, types.int64), generate


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any, item: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), item.as_pointer())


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


def _callee_files(function: Callable[..., Any]) -> set[str]:
    """The other source files whose compiled functions this function's module can reach."""
    own_file = function.__code__.co_filename
    files = _files_behind.setdefault(own_file, set())
    for value in cast(FunctionType, function).__globals__.values():
        if isinstance(value, numba.core.dispatcher.Dispatcher):
            file = value.py_func.__code__.co_filename
            files |= {file, *_files_behind.get(file, ())} - {own_file}
    return files


@kernel
def _box(value: Value) -> Box[Value]:
    return Box(value)  # type: ignore[no-untyped-call]
