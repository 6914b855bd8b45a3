"""Python's rules for strings, applied to whole columns of a file.

Few strings need escaping or unquoting, and those few repeat. So a kernel finds the strings that
have a telling character, and Python looks once at each distinct one.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from postag._jit import eight_bytes, kernel
from postag.arrays import Mask, Offsets, read_only
from postag.text.layer import Layer
from postag.text.strings import Strings, encode
from postag.text.vocabulary import number_strings


def has_any(strings: Strings, marks: str) -> Mask:
    """Whether each string has one of these characters, or beyond ASCII, a byte of one."""
    is_wanted = _byte_set(marks)
    # A column of tags shares a few bytes, so one look at those can settle every string.
    if len(strings.data) < strings.size and not is_wanted[strings.data].any():
        return np.zeros(strings.size, np.bool_)
    return _has_byte(strings, is_wanted)


def has_only(strings: Strings, marks: str) -> Mask:
    """Whether each string is empty or consists of these characters, or of their bytes."""
    return ~_has_byte(strings, read_only(~_byte_set(marks)))


def starts_with(strings: Strings, marks: str) -> Mask:
    """Whether each string starts with one of these ASCII characters."""
    return _has_first_byte(strings, _byte_set(marks))


def stripped(strings: Strings, marks: str) -> Strings:
    """The strings without these ASCII characters at either end."""
    return Strings(strings.data, *_strip(strings, _byte_set(marks)))


def as_layer(strings: Strings) -> Layer:
    """The strings exactly as they are, with each distinct one as a value."""
    ids, distinct = number_strings(strings)
    return Layer(ids, tuple(distinct.tolist()))


def matching(strings: Strings, candidates: Mask, test: Callable[[str], object]) -> Mask:
    """Whether each string is among the `candidates` and passes the test."""
    places, matches = np.flatnonzero(candidates), np.zeros(strings.size, np.bool_)
    if not len(places):
        return matches
    layer = as_layer(strings.take(places))
    matches[places] = np.array([bool(test(value)) for value in layer.values], np.bool_)[layer.ids]
    return matches


def rewritten(strings: Strings, candidates: Mask, change: Callable[[str], str]) -> Strings:
    """The strings with `change` applied to the `candidates`."""
    places = np.flatnonzero(candidates)
    if not len(places):
        return strings
    layer = as_layer(strings.take(places))
    changed = tuple(map(change, layer.values))
    if changed == layer.values:
        return strings
    return replaced(strings, places, Strings.of(changed).take(layer.ids))


def replaced(strings: Strings, places: Offsets, others: Strings) -> Strings:
    """The strings with `others` at these places."""
    starts, ends, shift = strings.starts.copy(), strings.ends.copy(), len(strings.data)
    starts[places], ends[places] = others.starts + shift, others.ends + shift
    return Strings(read_only(np.concatenate([strings.data, others.data])), starts, ends)


@cache
def _byte_set(marks: str) -> Mask:
    members = np.zeros(256, np.bool_)
    members[list(encode(marks))] = True
    return read_only(members)


@kernel
def _has_byte(strings: Strings, is_wanted: Mask) -> Mask:
    data, starts, ends = strings
    found = np.zeros(len(starts), np.bool_)
    for index in range(len(starts)):
        start, length = starts[index], ends[index] - starts[index]
        # Looking at 8 bytes, however short the word, is faster than a loop of unknown length.
        if length <= 8 and start + 8 <= len(data):
            bytes, hits = eight_bytes(data, start), 0
            for place in range(8):
                hits |= int(is_wanted[bytes >> np.uint64(8 * place) & np.uint64(0xFF)]) << place
            found[index] = hits & ((1 << length) - 1) != 0
            continue
        for position in range(np.uint64(start), np.uint64(start + length)):
            if is_wanted[data[position]]:
                found[index] = True
                break
    return found


@kernel
def _has_first_byte(strings: Strings, is_wanted: Mask) -> Mask:
    data, starts, ends = strings
    found = np.empty(len(starts), np.bool_)
    for index in range(len(starts)):
        found[index] = starts[index] < ends[index] and is_wanted[data[np.uint64(starts[index])]]
    return found


@kernel
def _strip(strings: Strings, is_dropped: Mask) -> tuple[Offsets, Offsets]:
    data, starts, ends = strings.data, strings.starts.copy(), strings.ends.copy()
    for index in range(len(starts)):
        while starts[index] < ends[index] and is_dropped[data[np.uint64(starts[index])]]:
            starts[index] += 1
        while starts[index] < ends[index] and is_dropped[data[np.uint64(ends[index] - 1)]]:
            ends[index] -= 1
    return starts, ends
