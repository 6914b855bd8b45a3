"""Finding delimiters without a loop over every byte.

NumPy compares many bytes in one instruction and packs the answers into bits. A reader's kernel then
takes one step for each delimiter.
"""

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Bytes, Keys, Mask, Offsets

# The masks of every other bit, pair of bits and half byte, and of the lowest bit of each byte.
_BITS, _PAIRS, _HALF_BYTES, _ONES = (
    np.uint64(0x0101010101010101 * n) for n in (0x55, 0x33, 0x0F, 1)
)


def is_white_space(data: Bytes) -> Mask:
    """Whether each byte is a space, or one of the five controls from tab to carriage return."""
    is_space: Mask = (data == ord(" ")) | (data - np.uint8(ord("\t")) < 5)
    return is_space


def positions_of(is_marked: Mask) -> Offsets:
    """`np.flatnonzero`, several times faster."""
    bits = np.zeros(-(-len(is_marked) // 64), np.uint64)
    packed = np.packbits(is_marked, bitorder="little")
    bits.view(np.uint8)[: len(packed)] = packed
    positions = np.empty(np.bitwise_count(bits).sum(), np.int64)
    _list_bits(bits, positions)
    return positions


@helper
def lowest_bit(bits: np.uint64) -> int:
    """The place of the lowest bit that is set, as the number of bits below it: 64 if none is.

    This is the textbook way to count bits, of which the compiler makes one instruction.
    """
    below = ~bits & (bits - np.uint64(1))
    pairs = below - (below >> np.uint64(1) & _BITS)
    half_bytes = (pairs & _PAIRS) + (pairs >> np.uint64(2) & _PAIRS)
    counts = (half_bytes + (half_bytes >> np.uint64(4))) & _HALF_BYTES
    return int(np.int64(counts * _ONES >> np.uint64(56)))


@kernel
def _list_bits(blocks: Keys, positions: Offsets) -> None:
    found = np.uint64(0)
    for block in range(len(blocks)):
        bits = blocks[block]
        while bits:
            positions[found] = 64 * block + lowest_bit(bits)
            found += np.uint64(1)
            bits &= bits - np.uint64(1)
