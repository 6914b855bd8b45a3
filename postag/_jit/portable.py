"""The instructions as ordinary loops, which are slower but which any Numba can compile."""

import numpy as np

from postag._jit.decorators import helper
from postag.arrays import Bytes, Keys, Weights

LANES = 8  # Of float32.
MOST_LANES = 32  # Of int16.


@helper
def lanes_of(array: Weights) -> int:
    return LANES


@helper
def add_lanes(target: Weights, to: int, source: Weights, start: int) -> None:
    for lane in range(LANES):
        target.flat[to + lane] += source.flat[start + lane]


@helper
def max_of_lanes(array: Weights, start: int) -> np.float32:
    best: np.float32 = array.flat[start]
    for place in range(start + 1, min(start + LANES, array.size)):
        best = max(best, array.flat[place])
    return best


@helper
def lanes_at_least(array: Weights, start: int, threshold: float) -> np.uint64:
    bits = np.uint64(0)
    for lane in range(min(LANES, array.size - start)):
        bits |= np.uint64(array.flat[start + lane] >= threshold) << np.uint64(lane)
    return bits


@helper
def keys_equal(keys: Keys, start: int, wanted: np.uint64, mask: np.uint64) -> np.uint64:
    bits = np.uint64(0)
    for lane in range(8):
        bits |= np.uint64(keys[np.int64(start) + lane] & mask == wanted) << np.uint64(lane)
    return bits


@helper
def lowest_bit(bits: np.uint64) -> int:
    place = 0
    while not bits >> np.uint64(place) & np.uint64(1):
        place += 1
    return place


@helper
def select[Value](condition: bool, if_true: Value, if_false: Value) -> Value:
    return if_true if condition else if_false


@helper
def expect_short_loops() -> None:
    pass


@helper
def prefetch(array: object, index: int) -> None:
    pass


@helper
def eight_bytes(data: Bytes, start: int) -> np.uint64:
    number = np.uint64(0)
    for place in range(8):
        number |= np.uint64(data[np.int64(start) + place]) << np.uint64(8 * place)
    return number
