"""Copying spans of a buffer into a new one, end to end."""

import numpy as np

from postag._jit import eight_bytes, helper, kernel
from postag.arrays import Bytes, Offsets, read_only

_STEP = 8  # Bytes copied at once. Most words take one step, so the loop is predictable.


def pack(data: Bytes, starts: Offsets, ends: Offsets, separator: bytes) -> tuple[Bytes, Offsets]:
    """Copy each span, followed by a `separator` of up to eight bytes.

    Return the new buffer, and where each span starts in it and then its length.
    """
    size = _total_length(starts, ends) + len(starts) * len(separator)
    target, offsets = np.empty(size + _STEP, np.uint8), np.empty(len(starts) + 1, np.int64)
    mark = int.from_bytes(separator, "little", signed=True)
    _copy_spans(data, starts, ends, mark, len(separator), target, offsets)
    return read_only(target[:size]), offsets


@kernel
def _total_length(starts: Offsets, ends: Offsets) -> int:
    total = 0
    for index in range(len(starts)):
        total += ends[index] - starts[index]
    return total


@kernel
def _copy_spans(
    data: Bytes,
    starts: Offsets,
    ends: Offsets,
    mark: int,
    gap: int,
    target: Bytes,
    offsets: Offsets,
) -> None:
    """What a step writes past the end of a span, the next step overwrites."""
    size = 0
    for index in range(len(starts)):
        start, length = starts[index], ends[index] - starts[index]
        offsets[index] = size
        if start + length + _STEP <= len(data):
            _store(target, size, eight_bytes(data, start))
            for done in range(_STEP, length, _STEP):
                _store(target, size + done, eight_bytes(data, start + done))
        else:  # A whole step would read past the end of the buffer.
            for done in range(length):
                target[size + done] = data[start + done]
        _store(target, size + length, np.uint64(mark))
        size += length + gap
    offsets[len(starts)] = size


@helper
def _store(target: Bytes, place: int, value: np.uint64) -> None:
    for byte in range(_STEP):  # The compiler makes one store of these.
        target[np.uint64(place) + np.uint64(byte)] = value >> np.uint64(8 * byte)
