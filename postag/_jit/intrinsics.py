"""The instructions as LLVM code, written with Numba's and llvmlite's low-level interfaces."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import extending, types

from postag._jit.portable import LANES

_intrinsic: Callable[[Any], Callable[..., Any]] = cast(Any, extending).intrinsic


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
def max_of_lanes(_: Any, array: Any, start: Any) -> Any:
    """`array[start : start + LANES].max()` in a few instructions, for float32 without NaN."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes, word = ir.VectorType(ir.FloatType(), LANES), ir.IntType(32)
        address = _address(context, builder, signature.args[0], values[0], values[1], lanes)
        best = builder.load(address, align=4)
        for distance in (4, 2, 1):
            partners = ir.VectorType(word, LANES)([lane ^ distance for lane in range(LANES)])
            other = builder.shuffle_vector(best, best, partners)
            best = builder.select(builder.fcmp_ordered(">", other, best), other, best)
        return builder.extract_element(best, word(0))

    return types.float32(array, types.int64), generate


@_intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to bring `array.flat[index]` from memory, and go on. Any index is safe."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature.args[0], values[0], values[1], ir.IntType(8))
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        name = "llvm.prefetch.p0"
        hint = builder.module.globals.get(name) or ir.Function(builder.module, kind, name)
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
