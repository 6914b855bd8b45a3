"""The instructions as LLVM code, written with Numba's and llvmlite's low-level interfaces."""

import math
from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils as _cgutils

from postag._jit.portable import LANES, MOST_LANES

cgutils: Any = _cgutils
_intrinsic: Callable[[Any], Callable[..., Any]] = cast(Any, extending).intrinsic

_FLOATS, _INTEGERS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(16), MOST_LANES)
_LOWEST_INT16 = -(1 << 15)
_ROUND_UP = types.int16(types.float64)


@_intrinsic
def lanes_of(_: Any, array: Any) -> Any:
    """How many numbers of a float32 or int16 array the instructions below take at a time."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return ir.IntType(64)(_vector_of(array).count)

    return types.int64(array), generate


@_intrinsic
def add_lanes(_: Any, target: Any, to: Any, source: Any, start: Any) -> Any:
    """`target[to : to + n] += source[start : start + n]`, where `n` is `lanes_of(target)`.

    The compiler itself vectorises only loops that are much longer than a tagset.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = _vector_of(target)
        stored = ir.VectorType(_vector_of(source).element, vector.count)
        into = _address(context, builder, target, values[0], values[1], vector)
        row = _address(context, builder, source, values[2], values[3], stored)
        added = builder.load(row, align=2)
        if stored != vector:
            added = builder.sitofp(added, vector)
        add = builder.fadd if vector == _FLOATS else builder.add
        builder.store(add(builder.load(into, align=2), added), into, align=2)

    return types.void(target, types.int64, source, types.int64), generate


@_intrinsic
def max_of_lanes(_: Any, array: Any, start: Any) -> Any:
    """`array[start : start + lanes_of(array)].max()`, for numbers without NaN."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        is_float, word = _vector_of(array) == _FLOATS, ir.IntType(32)
        lowest = -math.inf if is_float else _LOWEST_INT16
        best = _load_lanes(context, builder, array, values[0], values[1], lowest)
        compare, n_lanes = (
            builder.fcmp_ordered if is_float else builder.icmp_signed,
            best.type.count,
        )
        for distance in [n_lanes >> step for step in range(1, n_lanes.bit_length())]:
            partners = ir.VectorType(word, n_lanes)([lane ^ distance for lane in range(n_lanes)])
            other = builder.shuffle_vector(best, best, partners)
            best = builder.select(compare(">", other, best), other, best)
        return builder.extract_element(best, word(0))

    return array.dtype(array, types.int64), generate


@_intrinsic
def lanes_at_least(_: Any, array: Any, start: Any, threshold: Any) -> Any:
    """`array[start : start + lanes_of(array)] >= threshold`, as the low bits of a number."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _vector_of(array)
        if vector == _FLOATS:
            numbers = _load_lanes(context, builder, array, values[0], values[1], math.nan)
            doubles = builder.fpext(numbers, ir.VectorType(ir.DoubleType(), vector.count))
            answers = builder.fcmp_ordered(">=", doubles, _repeated(builder, values[2], vector))
        else:
            numbers = _load_lanes(context, builder, array, values[0], values[1], _LOWEST_INT16)
            least = context.compile_internal(builder, _round_up, _ROUND_UP, values[2:])
            answers = builder.icmp_signed(">=", numbers, _repeated(builder, least, vector))
        return builder.zext(builder.bitcast(answers, ir.IntType(vector.count)), ir.IntType(64))

    return types.uint64(array, types.int64, types.float64), generate


@_intrinsic
def keys_equal(_: Any, keys: Any, start: Any, wanted: Any, mask: Any) -> Any:
    """`keys[start : start + 8] & mask == wanted` for uint64, as the low bits of a number."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = ir.VectorType(ir.IntType(64), 8)
        found = builder.load(
            _address(context, builder, keys, values[0], values[1], vector), align=8
        )
        masked = builder.and_(found, _repeated(builder, values[3], vector))
        answers = builder.icmp_unsigned("==", masked, _repeated(builder, values[2], vector))
        return builder.zext(builder.bitcast(answers, ir.IntType(8)), ir.IntType(64))

    return types.uint64(keys, types.int64, types.uint64, types.uint64), generate


@_intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set. One must be."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(1))

    return types.int64(types.uint64), generate


@_intrinsic
def select(_: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """`if_true if condition else if_false` with no branch, for a condition that is erratic."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        chosen = builder.select(*values)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return if_true(types.boolean, if_true, if_true), generate


@_intrinsic
def expect_short_loops(_: Any) -> Any:
    """Tell the compiler not to unroll this kernel's loops, which run only a few times each."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.function.attributes.add("optsize")

    return types.void(), generate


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


def _vector_of(array: Any) -> Any:
    return {types.float32: _FLOATS, types.int16: _INTEGERS}[array.dtype]


def _round_up(threshold: float) -> int:
    return math.ceil(max(threshold, _LOWEST_INT16 + 1))


def _load_lanes(context: Any, builder: Any, kind: Any, array: Any, start: Any, filler: Any) -> Any:
    """The lanes from `array[start]`, with `filler` in those that lie past the array's end.

    Few processors can mask a load of int16, so such an array needs memory to spare after its end.
    """
    vector, short = _vector_of(kind), ir.IntType(16)
    address = _address(context, builder, kind, array, start, vector)
    left = builder.sub(context.make_array(kind)(context, builder, array).nitems, start)
    is_whole = builder.icmp_signed(">=", left, left.type(vector.count))
    n_inside = builder.select(is_whole, short(vector.count), builder.trunc(left, short))
    places = ir.VectorType(short, vector.count)(list(range(vector.count)))
    is_inside = builder.icmp_signed("<", places, _repeated(builder, n_inside, vector))
    fillers = vector([filler] * vector.count)
    if vector == _INTEGERS:
        return builder.select(is_inside, builder.load(address, align=2), fillers)
    loaded = cgutils.alloca_once(builder, vector)
    with builder.if_else(is_whole) as (whole, partial):
        with whole:
            builder.store(builder.load(address, align=4), loaded)
        with partial:
            arguments = [address, ir.IntType(32)(4), is_inside, fillers]
            signature = ir.FunctionType(vector, [argument.type for argument in arguments])
            name = f"llvm.masked.load.v{vector.count}f32.p0"
            load = cgutils.get_or_insert_function(builder.module, signature, name)
            builder.store(builder.call(load, arguments), loaded)
    return builder.load(loaded)


def _repeated(builder: Any, value: Any, vector: Any) -> Any:
    """`value` in as many lanes as `vector` has."""
    word, blank = ir.IntType(32), ir.VectorType(value.type, vector.count)(None)
    first = builder.insert_element(blank, value, word(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(word, vector.count)(None))
