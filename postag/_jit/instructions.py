"""Processor instructions that Numba has no name for. Only compiled code can call them.

They come from `intrinsics` if those work with the installed Numba, and else from `portable`.
"""

from collections.abc import Callable
from contextlib import suppress
from types import ModuleType
from typing import Any, cast

import numpy as np

from postag._jit import portable
from postag._jit.decorators import kernel
from postag._jit.versions import IS_TESTED
from postag.arrays import Bytes, Weights

LANES, MOST_LANES = portable.LANES, portable.MOST_LANES


def are_sound(instructions: ModuleType) -> bool:
    """Compile and try each instruction of this module."""

    @kernel
    def try_instructions(numbers: Weights, data: Bytes) -> tuple[float, int, int]:
        instructions.expect_short_loops()
        instructions.prefetch(numbers, 0)
        instructions.add_lanes(numbers, 0, numbers, instructions.lanes_of(numbers))
        highest = instructions.max_of_lanes(numbers[:3], 0) - numbers[0]
        first = instructions.lowest_bit(instructions.lanes_at_least(numbers, 0, numbers[5]))
        is_third = (
            instructions.keys_equal(np.arange(8).astype(np.uint64), 0, np.uint64(2), np.uint64(7))
            == 4
        )
        return highest, instructions.select(is_third, first, -1), instructions.eight_bytes(data, 1)

    data, expected = np.arange(9, dtype=np.uint8), (4, 5, 0x0807060504030201)
    samples = (np.arange(2 * MOST_LANES).astype(kind) for kind in (np.float32, np.int16))
    return all(try_instructions(cast(Weights, numbers), data) == expected for numbers in samples)


def _implementation() -> ModuleType:
    with suppress(Exception):
        from postag._jit import intrinsics

        if IS_TESTED or are_sound(intrinsics):
            return intrinsics
    return portable


_chosen = _implementation()
add_lanes: Callable[..., Any] = _chosen.add_lanes
eight_bytes: Callable[..., Any] = _chosen.eight_bytes
expect_short_loops: Callable[..., Any] = _chosen.expect_short_loops
keys_equal: Callable[..., Any] = _chosen.keys_equal
lanes_at_least: Callable[..., Any] = _chosen.lanes_at_least
lanes_of: Callable[..., Any] = _chosen.lanes_of
lowest_bit: Callable[..., Any] = _chosen.lowest_bit
max_of_lanes: Callable[..., Any] = _chosen.max_of_lanes
prefetch: Callable[..., Any] = _chosen.prefetch
select: Callable[..., Any] = _chosen.select
