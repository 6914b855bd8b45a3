"""Adding the weights of many features to scores, given the features' keys.

The tables are far larger than the processor's cache. So features wait in a queue while their
memory is fetched, and are then looked up together.
"""

from typing import NamedTuple

import numpy as np

from postag._jit import LANES, expect_short_loops, helper, kernel
from postag.arrays import Keys, Offsets, Weights
from postag.taggers.crf.feature_index import FeatureIndex, address_for, expect_key
from postag.taggers.crf.rows import Rows, add_row, expect_row
from postag.taggers.crf.weights import FeatureWeights
from postag.text.keys import ABSENT

QUEUE_SIZE = 256


class Features(NamedTuple):
    """The address of each feature key's row. The rows count in units of `unit`."""

    addresses: FeatureIndex
    rows: Rows
    unit: float

    @classmethod
    def of(cls, weights: FeatureWeights, scale: float = 1.0) -> Features:
        """The weights times `scale`. Rounded ones take half of the memory, and so of the time."""
        step = weights.step
        steps = weights.values / np.float32(step)
        whole_steps = steps.astype(np.int16)
        is_rounded = np.array_equal(steps, whole_steps) and weights.n_tags < 1 << 15
        rows, addresses = Rows.of_values(weights, whole_steps if is_rounded else steps)
        return cls(FeatureIndex.of(weights.keys, addresses), rows, scale * step)


class Queue(NamedTuple):
    """The weights of the feature `keys[i]` are to be added to the scores from `targets[i]` on."""

    keys: Keys
    targets: Offsets
    addresses: Offsets


@kernel
def new_queue(most_at_once: int) -> Queue:
    """A queue that has room for so many more features whenever it is under `QUEUE_SIZE`."""
    room = QUEUE_SIZE + most_at_once
    return Queue(np.empty(room, np.uint64), np.empty(room, np.int64), np.empty(room, np.int64))


@helper
def enqueue(features: Features, queue: Queue, size: int, key: np.uint64, target: int) -> int:
    """Add a feature to a queue of this size, unless `target` is negative. Return the new size."""
    expect_key(features.addresses, key)
    queue.keys[np.uint64(size)], queue.targets[np.uint64(size)] = key, target
    return size + (target >= 0)


@kernel
def drain(features: Features, queue: Queue, size: int, scores: Weights) -> int:
    """Add the weights of the queued features to `scores`, and return 0, the queue's new size."""
    expect_short_loops()
    rows, n_found = features.rows, np.uint64(0)
    for index in range(np.uint64(0), np.uint64(size)):
        address = address_for(features.addresses, queue.keys[index])
        expect_row(rows, address)
        queue.addresses[n_found], queue.targets[n_found] = address, queue.targets[index]
        n_found += np.uint64(address != ABSENT)
    for index in range(n_found):
        add_row(rows, queue.addresses[index], scores, queue.targets[index])
    return 0


@kernel
def score_keys(features: Features, keys: Keys) -> Weights:
    """`scores[i, tag]`: the weights of the features `keys[i]`, summed."""
    n_tags = features.rows.n_tags
    scores = np.zeros(len(keys) * n_tags + LANES, np.float32)
    queue, size = new_queue(keys.shape[1]), 0
    for item in range(len(keys)):
        for feature in range(keys.shape[1]):
            size = enqueue(features, queue, size, keys[item, feature], item * n_tags)
        if size >= QUEUE_SIZE:
            size = drain(features, queue, size, scores)
    drain(features, queue, size, scores)
    for index in range(len(scores)):
        scores[index] *= features.unit
    return scores[:-LANES].reshape((len(keys), n_tags))
