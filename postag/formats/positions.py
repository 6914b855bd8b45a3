"""Finding delimiters without a loop over every byte.

NumPy compares many bytes in one instruction and packs the answers into bits. A reader's kernel then
takes one step for each delimiter.
"""

import numpy as np

from postag._jit import kernel, lowest_bit
from postag.arrays import Bytes, Keys, Mask, Offsets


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


@kernel
def _list_bits(blocks: Keys, positions: Offsets) -> None:
    found = np.uint64(0)
    for block in range(len(blocks)):
        bits = blocks[block]
        while bits:
            positions[found] = 64 * block + lowest_bit(bits)
            found += np.uint64(1)
            bits &= bits - np.uint64(1)
