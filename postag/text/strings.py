"""Many strings as spans of one UTF-8 buffer, so that kernels can read them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from postag._jit import eight_bytes, kernel
from postag.arrays import Bytes, Offsets, read_only, starts_of
from postag.text.packing import pack

SEPARATOR = "\0"
FIRST_COMBINING_BYTE = 0xCC  # Text below U+0300 is in NFC whatever it holds.
_DENSE_BYTES = 16  # Running text has fewer bytes than this for each word, and a treebank has more.

# Python sorts a run of combining marks in quadratic time, which is harmless up to this length.
_LONG_RUN = 128
# No mark is a word character. Only two word characters decompose to marks, both halfwidth katakana.
_LONG_RUN_OF_MARKS = re.compile(rf"[\W\uff9e\uff9f]{{{_LONG_RUN},}}")


class Strings(NamedTuple):
    """String `i` is `data[starts[i]:ends[i]]`. The spans may leave gaps, as in a file.

    Keep `data` read-only and the offsets writable, or every kernel is compiled a second time.
    """

    data: Bytes
    starts: Offsets
    ends: Offsets

    @classmethod
    def of(cls, strings: Sequence[str]) -> Strings:
        return cls.of_joined(SEPARATOR.join(strings), len(strings), strings)

    @classmethod
    def of_joined(cls, joined: str, size: int, strings: Iterable[str]) -> Strings:
        """Split `joined` at `SEPARATOR`. `strings` is read only if one of them holds that too."""
        data = np.frombuffer(encode(joined), np.uint8)
        starts, ends = np.empty(size, np.int64), np.empty(size, np.int64)
        if size and not split_spans(data, starts, ends):
            offsets = starts_of([len(encode(string)) + 1 for string in strings])
            starts, ends = offsets[:-1], offsets[1:] - 1
        return cls(data, starts, ends)

    @classmethod
    def concatenate(cls, parts: Sequence[Strings]) -> Strings:
        if len(parts) < 2:
            return parts[0] if parts else cls.of([])
        # A buffer is copied whole, which is faster, unless most of it may be other text.
        parts = [p if len(p.data) <= _DENSE_BYTES * p.size else p.packed() for p in parts]
        starts, ends = np.empty((2, sum(part.size for part in parts)), np.int64)
        first = shift = 0
        for part in parts:
            np.add(part.starts, shift, out=starts[first : first + part.size])
            np.add(part.ends, shift, out=ends[first : first + part.size])
            first, shift = first + part.size, shift + len(part.data)
        return cls(read_only(np.concatenate([part.data for part in parts])), starts, ends)

    @property
    def size(self) -> int:
        return len(self.starts)

    def at(self, index: int) -> str:
        return decode(self.data[self.starts[index] : self.ends[index]])

    def take(self, indices: ArrayLike | slice) -> Strings:
        if isinstance(indices, slice):
            return Strings(self.data, self.starts[indices], self.ends[indices])
        chosen = np.asarray(indices, np.int64)
        return Strings(self.data, self.starts.take(chosen), self.ends.take(chosen))

    def packed(self) -> Strings:
        """A copy in a buffer of its own, with `SEPARATOR` after each string."""
        data, offsets = pack(*self, SEPARATOR.encode())
        return Strings(data, offsets[:-1], offsets[1:] - 1)

    def tolist(self) -> list[str]:
        strings = decode(self.packed().data).split(SEPARATOR)[:-1]
        return strings if len(strings) == self.size else list(map(self.at, range(self.size)))

    def normalized(self) -> Strings:
        """These strings in NFC: the same object if they already are."""
        doubtful = np.empty(self.size, np.int64)
        doubtful = doubtful[: _find_doubtful(self, doubtful)]
        if not len(doubtful):
            return self
        if unicodedata.is_normalized("NFC", decode(self.take(doubtful).packed().data)):
            return self
        return Strings.of([nfc(string) for string in self.tolist()])

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled, tuple(self)


def _unpickled(data: Bytes, starts: Offsets, ends: Offsets) -> Strings:
    """Pickle does not keep which arrays are read-only, and kernels are compiled for that."""
    starts, ends = (np.require(offsets, requirements=["C", "W"]) for offsets in (starts, ends))
    return Strings(read_only(data.view()), starts, ends)


def nfc(text: str) -> str:
    return normalize("NFC", text)


def normalize(form: Literal["NFC", "NFD", "NFKC", "NFKD"], text: str) -> str:
    """`unicodedata.normalize` in linear time, however many combining marks a letter has."""
    if len(text) >= _LONG_RUN and not text.isascii():
        if unicodedata.is_normalized(form, text):  # It stops at the first marks out of order.
            return text
        decompose = partial(unicodedata.normalize, "NFKD" if "K" in form else "NFD")
        text = _LONG_RUN_OF_MARKS.sub(lambda run: _in_canonical_order(map(decompose, run[0])), text)
    return unicodedata.normalize(form, text)


def _in_canonical_order(decomposed: Iterable[str]) -> str:
    """Sort each run of combining marks by combining class, keeping the order within a class."""
    class_of = unicodedata.combining
    runs = groupby("".join(decomposed), lambda character: class_of(character) > 0)
    return "".join("".join(sorted(run, key=class_of)) for _, run in runs)


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def decode(data: Bytes) -> str:
    return str(data.data, "utf-8", "surrogatepass")


@kernel
def split_spans(data: Bytes, starts: Offsets, ends: Offsets) -> bool:
    """Fill in the spans between separators. False if there are more than expected."""
    found = 0
    for position in range(len(data)):
        if found == len(ends):
            return False
        ends[found] = position  # Written at every byte, which is faster than a branch.
        found += data[position] == 0
    if found != len(ends) - 1:
        return False
    ends[found] = len(data)
    starts[0] = 0
    for index in range(found):
        starts[index + 1] = ends[index] + 1
    return True


@kernel
def _find_doubtful(strings: Strings, doubtful: Offsets) -> int:
    """List the strings that have a character from U+0300 up, and count them."""
    data, starts, ends = strings
    found = 0
    for index in range(len(starts)):
        start, end = starts[index], ends[index]
        # Most words are short and in ASCII, which their first and last 8 bytes show at once.
        if (end - start <= 16) & (end >= 8) & (start + 8 <= len(data)):
            bits = eight_bytes(data, start) | eight_bytes(data, end - 8)
            if not bits & np.uint64(0x8080808080808080):
                continue
        for position in range(start, end):
            if data[position] >= FIRST_COMBINING_BYTE:
                doubtful[found] = index
                found += 1
                break
    return found
