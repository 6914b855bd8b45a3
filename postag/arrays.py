"""The array types of the whole package, and the checks that make arrays safe for kernels."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Bytes = NDArray[np.uint8]
type Ids = NDArray[np.int32]
type Offsets = NDArray[np.int64]
type Keys = NDArray[np.uint64]
type Floats = NDArray[np.float64]
type Weights = NDArray[np.float32]
type Mask = NDArray[np.bool_]


CACHE_LINE = 64  # Bytes that the processor fetches from memory together.


def read_only[Scalar: np.generic](array: NDArray[Scalar]) -> NDArray[Scalar]:
    """Freeze an array that nobody else holds, and return it."""
    array.flags.writeable = False
    return array


def aligned_zeros[Scalar: np.generic](size: int, dtype: type[Scalar]) -> NDArray[Scalar]:
    """Zeros that start at the start of a cache line."""
    zeros = np.zeros(size + CACHE_LINE, dtype)
    skipped = -zeros.ctypes.data % CACHE_LINE // zeros.itemsize
    return zeros[skipped : skipped + size]


def viewed[Scalar: np.generic](
    values: ArrayLike, dtype: type[Scalar], copy: bool = False
) -> NDArray[Scalar]:
    """A read-only, contiguous array of this type. It refuses to make integers of fractions."""
    array = np.asarray(values)
    casting: Any = "same_kind" if array.size else "unsafe"
    is_frozen = array.flags.owndata and not array.flags.writeable
    copy = copy and not is_frozen
    return read_only(array.astype(dtype, order="C", casting=casting, copy=copy).view())


# Converters for attrs fields. They copy, so that the caller cannot change a model afterwards.
def frozen_bytes(values: ArrayLike) -> Bytes:
    return viewed(values, np.uint8, copy=True)


def frozen_ids(values: ArrayLike) -> Ids:
    return viewed(values, np.int32, copy=True)


def frozen_offsets(values: ArrayLike) -> Offsets:
    return viewed(values, np.int64, copy=True)


def frozen_keys(values: ArrayLike) -> Keys:
    return viewed(values, np.uint64, copy=True)


def frozen_floats(values: ArrayLike) -> Floats:
    return viewed(values, np.float64, copy=True)


def frozen_weights(values: ArrayLike) -> Weights:
    return viewed(values, np.float32, copy=True)


def starts_of(lengths: ArrayLike) -> Offsets:
    """Where each row of a ragged array starts, then where the last one ends."""
    sizes = np.asarray(lengths, np.int64)
    starts = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(out=starts[1:])
    return starts


def rows_of(starts: Offsets) -> Offsets:
    """The row of every item of a ragged array."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


def take_rows(starts: Offsets, rows: ArrayLike) -> tuple[Offsets, Offsets]:
    """Choose rows of a ragged array: their new starts, and the old index of each item."""
    chosen = np.asarray(rows, np.int64)
    lengths = starts[chosen + 1] - starts[chosen]
    taken = starts_of(lengths)
    return taken, np.arange(taken[-1]) + np.repeat(starts[chosen] - taken[:-1], lengths)


def grouped(rows: NDArray[np.integer[Any]], n_rows: int = 0) -> tuple[Offsets, Offsets]:
    """Make a ragged array of items that each name their row: its starts, and the items' order."""
    return starts_of(np.bincount(rows, minlength=n_rows)), np.argsort(rows, kind="stable")


def best_in_rows(starts: Offsets, values: Floats) -> Offsets:
    """The index of the first highest value in each row of a ragged array. None may be empty."""
    if not len(values):
        return np.empty(0, np.int64)
    highest = np.repeat(np.maximum.reduceat(values, starts[:-1]), np.diff(starts))
    places = np.where(values == highest, np.arange(len(values)), len(values))
    return np.minimum.reduceat(places, starts[:-1])


def require(condition: object, problem: str) -> None:
    """Raise `ValueError`, for the caller to blame on a model file or a plug-in."""
    if not condition:
        raise ValueError(problem)


def require_indices(name: str, indices: NDArray[np.integer[Any]], low: int, high: int) -> None:
    inside = indices.size == 0 or (indices.min() >= low and indices.max() < high)
    require(inside, f"{name} must lie between {low} and {high - 1}")


def require_starts(name: str, starts: Offsets, total: int, shortest: int = 0) -> None:
    require(starts.ndim == 1 and starts.size > 0, f"{name} must be a list of offsets")
    require_indices(name, starts, 0, total + 1)
    rising = starts[0] == 0 and starts[-1] == total and (np.diff(starts) >= shortest).all()
    require(rising, f"{name} must rise from 0 to {total} in steps of {shortest} or more")


def require_counts(name: str, counts: Floats) -> None:
    require(((counts > 1e-100) & (counts < 1e18)).all(), f"{name} must be above 0, below 1e18")
