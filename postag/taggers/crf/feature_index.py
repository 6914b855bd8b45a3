"""The hash table from a feature's key to the address of its weights.

It is half the size of a `KeyTable`, since a slot holds an address and only the high bits of a key.
Those are about 32 bits, so about one look-up in a billion finds a feature that is not its own.
"""

from typing import NamedTuple

import numpy as np

from postag._jit import helper, kernel, keys_equal, lowest_bit, prefetch, select
from postag.arrays import Keys, Offsets, aligned_zeros, read_only
from postag.text.keys import ABSENT, ODD_MULTIPLIER

SLOTS = 8  # In a bucket, which fills one cache line.
USUAL_LOAD = 3.5  # Keys in a bucket. Then one bucket in forty is full, and sends keys to the next.
AHEAD = 32  # Keys whose buckets are fetched from memory together.

_HALF, _LOW_HALF = np.uint64(32), np.uint64(0xFFFFFFFF)
_LAST_SLOT = np.uint64(1 << SLOTS - 1)
_IN_USE = np.uint64(1 << 63)


class FeatureIndex(NamedTuple):
    """A slot is zero, or has an address in the bits of `address_mask` and a fingerprint above."""

    slots: Keys
    address_mask: np.uint64

    @classmethod
    def of(cls, keys: Keys, addresses: Offsets) -> FeatureIndex:
        n_buckets = int(len(keys) / USUAL_LOAD) + 1
        mask = np.uint64((1 << int(addresses.max(initial=0)).bit_length()) - 1)
        index = cls(aligned_zeros(n_buckets * SLOTS, np.uint64), mask)
        _insert(index, keys, addresses)
        return cls(read_only(index.slots), mask)


@helper
def address_for(index: FeatureIndex, key: np.uint64) -> int:
    """The address of the feature with this key, or `ABSENT`."""
    first, fingerprint = _bucket_of(index, key), _fingerprint(index, key)
    while True:
        matches = keys_equal(index.slots, first, fingerprint, ~index.address_mask)
        slot = first + np.uint64(lowest_bit(matches | _LAST_SLOT))
        # Without a match this is the bucket's last slot, and if that is free the key is not there.
        if (matches != 0) | (index.slots[slot] == 0):
            address = np.int64(index.slots[slot] & index.address_mask)
            return int(select(matches != 0, address, ABSENT))
        first = (first + np.uint64(SLOTS)) % np.uint64(len(index.slots))


@helper
def expect_key(index: FeatureIndex, key: np.uint64) -> None:
    """Say that `key` will soon be looked up, so that its bucket is on its way from memory."""
    prefetch(index.slots, _bucket_of(index, key))


@helper
def _scrambled(key: np.uint64) -> np.uint64:
    """A key may be a small number, whose high bits would tell nothing."""
    return key * ODD_MULTIPLIER


@helper
def _bucket_of(index: FeatureIndex, key: np.uint64) -> np.uint64:
    """The first slot of the key's bucket."""
    n_buckets = np.uint64(len(index.slots)) // np.uint64(SLOTS)
    return ((_scrambled(key) & _LOW_HALF) * n_buckets >> _HALF) * np.uint64(SLOTS)


@helper
def _fingerprint(index: FeatureIndex, key: np.uint64) -> np.uint64:
    return (_scrambled(key) | _IN_USE) & ~index.address_mask


@kernel
def _insert(index: FeatureIndex, keys: Keys, addresses: Offsets) -> None:
    for feature, key in enumerate(keys):
        expect_key(index, keys[min(feature + AHEAD, len(keys) - 1)])
        slot = _bucket_of(index, key)
        while index.slots[slot]:
            slot = np.uint64(0) if slot == len(index.slots) - 1 else slot + np.uint64(1)
        index.slots[slot] = _fingerprint(index, key) | np.uint64(addresses[feature])
