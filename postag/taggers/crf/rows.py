"""The CRF's weights, as kernels read and change them: one row of tag weights for each feature.

Most features meet few tags, and their rows are sparse: tag, weight, tag, weight. A row that fills
up becomes dense, one weight a tag, and is then added eight at a time. All rows lie in one pool.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from postag._jit import LANES, add_lanes, helper, kernel, prefetch
from postag.arrays import Ids, Offsets, Weights
from postag.errors import LimitError
from postag.taggers.crf.weights import FeatureWeights

HEADER = np.dtype([("start", np.uint32), ("size", np.uint16), ("room", np.uint16)])
DENSE = 0xFFFF  # In place of a row's size and room.
LARGEST_POOL = 1 << 32
SMALLEST_SPARE_POOL = 1 << 23


class Rows(NamedTuple):
    headers: NDArray[Any]
    pool: Weights
    used: Offsets  # One number: how much of the pool is taken.
    n_tags: int

    @classmethod
    def of(
        cls, weights: FeatureWeights, n_features: int = 0, scale: float = 1.0
    ) -> tuple["Rows", Offsets]:
        """These weights, then empty rows up to `n_features`. Also each filled row's address."""
        headers = np.zeros(max(n_features, len(weights.keys)), HEADER)
        # No row takes more than 8 numbers for each of its weights.
        rows = cls(headers, _pool(8 * len(weights.values)), np.zeros(1, np.int64), weights.n_tags)
        return rows, _fill(rows, weights.sizes, weights.tags, weights.values, scale)

    def with_room(self) -> "Rows":
        """These rows, in a pool that is less than half full."""
        used = int(self.used[0])
        if len(self.pool) >= max(2 * used + 1, SMALLEST_SPARE_POOL):
            return self
        pool = _pool(max(4 * used, SMALLEST_SPARE_POOL))
        pool[:used] = self.pool[:used]
        return self._replace(pool=pool)


def _pool(size: int) -> Weights:
    if size > LARGEST_POOL:
        raise LimitError("the model is past the limit of about 500 million weights")
    return np.zeros(size, np.float32)  # It takes no memory until it is written to.


@helper
def address_of(rows: Rows, feature: int | np.integer) -> int:
    """A row's start and size in one number, which fits in a key table."""
    return int(np.int64(rows.headers[feature]["start"])) << 16 | int(
        np.int64(rows.headers[feature]["size"])
    )


@helper
def expect_row(rows: Rows, address: int) -> None:
    prefetch(rows.pool, address >> 16)
    prefetch(rows.pool, (address >> 16) + min(2 * (address & DENSE), 16))


@helper
def add_row(rows: Rows, address: int, scores: Weights, offset: int) -> None:
    """Add a row's weights to `scores[offset:]`, which needs `LANES` to spare at its end."""
    start, size = address >> 16, address & DENSE
    if size == DENSE:
        for tag in range(0, rows.n_tags, LANES):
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
    width = (rows.n_tags + LANES - 1) // LANES * LANES
    dense = 8 * room >= width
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
def _fill(rows: Rows, sizes: Ids, tags: Ids, values: Weights, scale: float) -> Offsets:
    addresses, entry = np.empty(len(sizes), np.int64), 0
    for feature in range(len(sizes)):
        if sizes[feature]:
            _move(rows, feature, int(np.int64(sizes[feature])))
        header, size = rows.headers[feature], sizes[feature]
        start, is_dense = header["start"], header["size"] == DENSE
        for index in range(size):
            tag, weight = tags[np.uint64(entry)], scale * values[np.uint64(entry)]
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
