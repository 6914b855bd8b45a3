"""Four processor instructions that Numba has no name for. Only compiled code can call them.

They come from `intrinsics` if those work with the installed Numba, and else from `portable`.
"""

from collections.abc import Callable
from contextlib import suppress
from types import ModuleType
from typing import Any

import numpy as np

from postag._jit import portable
from postag._jit.decorators import kernel
from postag._jit.versions import IS_TESTED
from postag.arrays import Bytes, Weights

LANES = portable.LANES


def are_sound(instructions: ModuleType) -> bool:
    """Compile and try each instruction of this module."""

    @kernel
    def try_instructions(numbers: Weights, data: Bytes) -> tuple[float, int]:
        instructions.prefetch(numbers, 0)
        instructions.add_lanes(numbers, 0, numbers, LANES)
        return instructions.max_of_lanes(numbers, 0), instructions.eight_bytes(data, 1)

    found = try_instructions(np.arange(2 * LANES, dtype=np.float32), np.arange(9, dtype=np.uint8))
    return found == (3 * LANES - 2, 0x0807060504030201)


def _implementation() -> ModuleType:
    with suppress(Exception):
        from postag._jit import intrinsics

        if IS_TESTED or are_sound(intrinsics):
            return intrinsics
    return portable


_chosen = _implementation()
add_lanes: Callable[..., Any] = _chosen.add_lanes
eight_bytes: Callable[..., Any] = _chosen.eight_bytes
max_of_lanes: Callable[..., Any] = _chosen.max_of_lanes
prefetch: Callable[..., Any] = _chosen.prefetch
