"""64-bit keys for strings and features, and the hash table that numbers them.

Equal keys are taken for equal strings: among ten million strings, the odds that any two share a
key are 1 in 370,000. Model files hold keys, so the functions that make them may never change.
"""

import numpy as np

from postag._jit import eight_bytes, helper, kernel, prefetch, select
from postag.arrays import Bytes, Ids, Keys, Offsets, aligned_zeros, read_only
from postag.text.strings import Strings

type KeyTable = Keys
"""Open addressing. A row is a key and its number plus one, or two zeros.

A key goes to the first free row of its bucket, or of the next bucket that has one.
"""

BUCKET = 4  # So many rows fill one cache line, and are compared with no branch between them.

EMPTY_KEY = np.uint64(0xCBF29CE484222325)
ABSENT = -1

ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio.
_AHEAD = 32  # Look-ups that wait for memory together.
_HALF = np.uint64(32)


@helper
def extend(key: np.uint64, value: int | np.integer) -> np.uint64:
    """The key of a sequence with one more number at its end."""
    product = (key ^ np.uint64(value)) * ODD_MULTIPLIER
    return product ^ (product >> _HALF)


@helper
def key_of(data: Bytes, start: int, end: int) -> np.uint64:
    """Eight bytes at a time, so that most words take one step and no branch."""
    key = extend(EMPTY_KEY, end - start)
    while end - start > 8:
        key, start = extend(key, eight_bytes(data, start)), start + 8
    rest = np.uint64(0)
    if start + 8 <= len(data):
        unused = np.uint64(4 * (8 - (end - start)))  # In two halves: a shift by 64 is undefined.
        rest = eight_bytes(data, start) & (~rest >> unused >> unused)
    else:
        for position in range(start, end):
            rest |= np.uint64(data[position]) << np.uint64(8 * (position - start))
    return extend(extend(key, rest), 0)


@helper
def _bucket_of(table: KeyTable, key: np.uint64) -> np.uint64:
    """The first row of the key's bucket."""
    return key & np.uint64(len(table) - BUCKET)


@helper
def _row_for(table: KeyTable, key: np.uint64) -> np.uint64:
    """The row that holds `key`, or the empty row where it belongs."""
    mask = np.uint64(len(table) - 1)
    row = _bucket_of(table, key)
    while min(table[row, 0] ^ key, table[row, 1]) != 0:  # One test, for a hit and a miss alike.
        row = (row + np.uint64(1)) & mask
    return row


@helper
def find(table: KeyTable, key: np.uint64) -> int:
    """The number of `key`, or `ABSENT`."""
    first = _bucket_of(table, key)
    while True:
        found, none = np.uint64(0), np.uint64(0)
        for index in range(BUCKET):
            cell = np.uint64(2) * first + np.uint64(2 * index)
            number = table.flat[cell + np.uint64(1)]
            found = select((table.flat[cell] == key), number, found)
        has_free_row = number == none
        if found | np.uint64(has_free_row):
            return int(np.int64(found)) - 1
        first = _bucket_of(table, first + np.uint64(BUCKET))


@helper
def expect(table: KeyTable, key: np.uint64) -> None:
    """Say that `key` will soon be looked up, so that its bucket is on its way from memory."""
    prefetch(table, 2 * np.int64(_bucket_of(table, key)))


@kernel
def keys_of(strings: Strings) -> Keys:
    data, starts, ends = strings
    keys = np.empty(len(starts), np.uint64)
    for index in range(len(keys)):
        keys[index] = key_of(data, starts[index], ends[index])
    return keys


@kernel
def find_all(table: KeyTable, keys: Keys) -> Ids:
    numbers = np.empty(len(keys), np.int32)
    for index in range(len(keys)):
        expect(table, keys[min(index + _AHEAD, len(keys) - 1)])
        numbers[index] = find(table, keys[index])
    return numbers


@kernel
def find_strings(table: KeyTable, strings: Strings) -> Ids:
    data, starts, ends = strings
    keys, numbers = np.empty(_AHEAD, np.uint64), np.empty(len(starts), np.int32)
    for first in range(0, len(starts), _AHEAD):
        block = range(np.uint64(first), np.uint64(min(first + _AHEAD, len(starts))))
        for index in block:
            keys[index % np.uint64(_AHEAD)] = key = key_of(data, starts[index], ends[index])
            expect(table, key)
        for index in block:
            numbers[index] = find(table, keys[index % np.uint64(_AHEAD)])
    return numbers


def table_of(keys: Keys, numbers: Offsets | None = None) -> KeyTable:
    """The table in which `keys[i]` has the number `i`, or `numbers[i]`."""
    table = _empty_table(len(keys))
    _insert(table, read_only(keys.view()), np.arange(len(keys)) if numbers is None else numbers)
    return read_only(table)


def number_keys(keys: Keys, n_expected: int = 4096) -> tuple[Ids, Keys]:
    """Number keys in the order of first sight. Return each one's number, and the distinct keys.

    It starts with room for `n_expected` distinct keys, and makes more as needed.
    """
    numbers, distinct = np.empty(len(keys), np.int32), np.empty(0, np.uint64)
    done = 0
    while done < len(keys):
        known = len(distinct)
        distinct = np.concatenate([distinct, np.empty(max(3 * known, n_expected), np.uint64)])
        table = _empty_table(len(distinct))
        _insert(table, read_only(distinct[:known]), np.arange(known))
        done, known = _number(table, keys, done, numbers, distinct, known)
        distinct = distinct[:known]
    return numbers, distinct


def _empty_table(capacity: int) -> KeyTable:
    n_rows = max(1 << (2 * capacity).bit_length(), BUCKET)  # At most half full.
    return aligned_zeros(2 * n_rows, np.uint64).reshape(n_rows, 2)


@kernel
def _insert(table: KeyTable, keys: Keys, numbers: Offsets) -> None:
    for index in range(len(keys)):
        expect(table, keys[min(index + _AHEAD, len(keys) - 1)])
        row = _row_for(table, keys[index])
        if table[row, 1] == 0:
            table[row, 0], table[row, 1] = keys[index], numbers[index] + 1


@kernel
def _number(
    table: KeyTable, keys: Keys, done: int, numbers: Ids, distinct: Keys, known: int
) -> tuple[int, int]:
    """Go on numbering until `distinct` is full. Return the counts of keys done and known."""
    while done < len(keys) and known < len(distinct):
        expect(table, keys[min(done + _AHEAD, len(keys) - 1)])
        row = _row_for(table, keys[done])
        if table[row, 1] == 0:
            distinct[known] = keys[done]
            known += 1
            table[row, 0], table[row, 1] = keys[done], known
        numbers[done] = np.int64(table[row, 1]) - 1
        done += 1
    return done, known
