"""The CRF's weights, as kernels read and change them: one row of tag weights for each feature.

Most features meet few tags, and their rows are sparse: tag, weight, tag, weight. A row that fills
up becomes dense, one weight a tag, and is then added many at a time. All rows lie in one pool.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from postag._jit import MOST_LANES, add_lanes, helper, kernel, lanes_of, prefetch
from postag.arrays import Ids, Offsets, Weights, aligned_zeros
from postag.errors import LimitError
from postag.taggers.crf.weights import FeatureWeights

HEADER = np.dtype([("start", np.uint32), ("size", np.uint16), ("room", np.uint16)])
SIZE_BITS = 8
DENSE = (1 << SIZE_BITS) - 1  # In place of a row's size and room.
DENSE_BYTES = 32  # A row is dense if that takes no more bytes than this for each of its weights.
LARGEST_POOL = 1 << 32
SMALLEST_SPARE_POOL = 1 << 23


class Rows(NamedTuple):
    headers: NDArray[Any]
    pool: NDArray[Any]  # Of float32, or of int16 for rounded weights that are only read.
    used: Offsets  # One number: how much of the pool is taken.
    n_tags: int

    @classmethod
    def of(cls, weights: FeatureWeights, n_features: int = 0) -> Rows:
        """These weights, then empty rows up to `n_features`."""
        return cls.of_values(weights, weights.values, n_features)[0]

    @classmethod
    def of_values(
        cls, weights: FeatureWeights, values: NDArray[Any], n_features: int = 0
    ) -> tuple[Rows, Offsets]:
        """The same with other `values`, of float32 or int16. Also each filled row's address."""
        headers = np.zeros(max(n_features, len(weights.keys)), HEADER)
        # No row takes more than so many numbers for each of its weights, or else than its lanes.
        most = max(DENSE_BYTES // values.itemsize, (weights.n_tags + MOST_LANES) // DENSE + 1)
        pool = _pool(most * len(values) + MOST_LANES * len(weights.keys), values.dtype)
        rows = cls(headers, pool, np.zeros(1, np.int64), weights.n_tags)
        return rows, _fill(rows, weights.sizes, weights.tags, values)

    def with_room(self) -> Rows:
        """These rows, in a pool that is less than half full."""
        used = int(self.used[0])
        if len(self.pool) >= max(2 * used + 1, SMALLEST_SPARE_POOL):
            return self
        pool = _pool(max(4 * used, SMALLEST_SPARE_POOL), self.pool.dtype)
        pool[:used] = self.pool[:used]
        return self._replace(pool=pool)


def _pool(size: int, dtype: np.dtype[Any]) -> NDArray[Any]:
    if size > LARGEST_POOL:
        raise LimitError("the model is past the limit of about 500 million weights")
    return aligned_zeros(size, dtype.type)  # It takes no memory until it is written to.


@helper
def padded(n_tags: int, array: NDArray[Any]) -> int:
    """The number of tags, rounded up to whole lanes of this array."""
    lanes: int = lanes_of(array)
    return (n_tags + lanes - 1) // lanes * lanes


@helper
def address_of(rows: Rows, feature: int | np.integer) -> int:
    """A row's start and size in one number."""
    header = rows.headers[feature]
    return int(np.int64(header["start"])) << SIZE_BITS | int(np.int64(header["size"]))


@helper
def expect_row(rows: Rows, address: int) -> None:
    """Start to fetch a row from memory: its first number, and the last of the first 24."""
    prefetch(rows.pool, address >> SIZE_BITS)
    prefetch(rows.pool, (address >> SIZE_BITS) + min(2 * (address & DENSE), 23))


@helper
def add_row(rows: Rows, address: int, scores: Weights, offset: int) -> None:
    """Add a row's weights to `scores[offset:]`, which needs lanes to spare at its end."""
    start, size = address >> SIZE_BITS, address & DENSE
    if size == DENSE:
        for tag in range(0, rows.n_tags, lanes_of(scores)):
            add_lanes(scores, offset + tag, rows.pool, start + tag)
    else:
        for place in range(start, start + 2 * size, 2):
            tag = int(rows.pool[np.uint64(place)])
            scores[np.uint64(offset + tag)] += rows.pool[np.uint64(place + 1)]


@helper
def add_weight(rows: Rows, feature: int, tag: int, change: float) -> None:
    header, pool = rows.headers[feature], rows.pool
    if header["size"] != DENSE:
        for place in range(header["start"], header["start"] + 2 * header["size"], 2):
            if pool[place] == tag:
                pool[place + 1] += change
                return
        if header["size"] == header["room"] and not _move(rows, feature, 2 * header["size"] + 2):
            return  # One sentence has taken half of the pool. This weight waits for the next pass.
    if header["size"] == DENSE:
        pool[header["start"] + tag] += change
    else:
        place = header["start"] + 2 * header["size"]
        pool[place], pool[place + 1] = tag, change
        header["size"] += 1


@helper
def is_half_full(rows: Rows) -> bool:
    return bool(2 * rows.used[0] > len(rows.pool))


@helper
def _move(rows: Rows, feature: int, room: int) -> bool:
    """Give a sparse row a new place, with room for that many weights. False if there is none."""
    header, pool = rows.headers[feature], rows.pool
    width = padded(rows.n_tags, pool)
    dense = width == lanes_of(pool) or width * pool.itemsize <= DENSE_BYTES * room or room >= DENSE
    start, end = rows.used[0], rows.used[0] + (width if dense else 2 * room)
    if end > len(pool):
        return False
    for entry in range(header["size"]):
        tag, weight = pool[header["start"] + 2 * entry], pool[header["start"] + 2 * entry + 1]
        if dense:
            pool[start + int(tag)] = weight
        else:
            pool[start + 2 * entry], pool[start + 2 * entry + 1] = tag, weight
    header["start"], header["room"], rows.used[0] = start, room, end
    if dense:
        header["size"] = header["room"] = DENSE
    return True


@kernel
def _fill(rows: Rows, sizes: Ids, tags: Ids, values: NDArray[Any]) -> Offsets:
    addresses, entry = np.empty(len(sizes), np.int64), 0
    for feature in range(len(sizes)):
        if sizes[feature]:
            _move(rows, feature, int(np.int64(sizes[feature])))
        header, size = rows.headers[feature], sizes[feature]
        start, is_dense = header["start"], header["size"] == DENSE
        for index in range(size):
            tag, weight = tags[np.uint64(entry)], values[np.uint64(entry)]
            if is_dense:
                rows.pool[np.uint64(start + tag)] = weight
            else:
                place = np.uint64(start + 2 * index)
                rows.pool[place], rows.pool[place + np.uint64(1)] = tag, weight
            entry += 1
        header["size"] = DENSE if is_dense else size
        addresses[feature] = address_of(rows, feature)
    return addresses


@kernel
def nonzero_weights(rows: Rows) -> tuple[Ids, Ids, Weights]:
    """The `sizes`, `tags` and `values` of `FeatureWeights`."""
    sizes = np.zeros(len(rows.headers), np.int32)
    tags, values = np.empty(rows.used[0], np.int32), np.empty(rows.used[0], np.float32)
    entry = 0
    for feature, header in enumerate(rows.headers):
        dense = header["size"] == DENSE
        for index in range(rows.n_tags if dense else header["size"]):
            place = header["start"] + (index if dense else 2 * index + 1)
            if rows.pool[place] != 0:
                tags[entry] = index if dense else int(rows.pool[place - 1])
                values[entry] = rows.pool[place]
                sizes[feature] += 1
                entry += 1
    return sizes, tags[:entry], values[:entry]
