"""The instructions as ordinary loops, which are slower but which any Numba can compile."""

import numpy as np

from postag._jit.decorators import helper
from postag.arrays import Bytes, Weights

LANES = 8


@helper
def add_lanes(target: Weights, to: int, source: Weights, start: int) -> None:
    for lane in range(LANES):
        target.flat[to + lane] += source.flat[start + lane]


@helper
def max_of_lanes(array: Weights, start: int) -> np.float32:
    best: np.float32 = array.flat[start]
    for lane in range(1, LANES):
        best = max(best, array.flat[start + lane])
    return best


@helper
def prefetch(array: object, index: int) -> None:
    pass


@helper
def eight_bytes(data: Bytes, start: int) -> np.uint64:
    number = np.uint64(0)
    for place in range(8):
        number |= np.uint64(data[np.int64(start) + place]) << np.uint64(8 * place)
    return number
