"""Output put together from columns of strings, with no Python object for a token."""

from collections.abc import Iterator, Sequence

import numpy as np

from postag._jit import eight_bytes, helper, kernel
from postag.arrays import Bytes, Mask, Offsets, read_only, starts_of
from postag.text.layer import NO_VALUE, Cells, Column
from postag.text.strings import Strings

LONGEST_SEPARATOR = 8
_STEP = np.uint64(8)  # Bytes copied at once. Most words take one step, so the loop is predictable.


def join_words(
    columns: Sequence[tuple[Strings, str]], sentence_starts: Offsets, after: Strings | str
) -> bytes:
    """For each word, its string in each column, and then that column's short ASCII separator.

    `after` has the text that ends each sentence, in the place of its last word's last separator.
    """
    return join_sentences(columns, sentence_starts, after).data.tobytes()


def join_sentences(
    columns: Sequence[tuple[Strings, str]], sentence_starts: Offsets, after: Strings | str
) -> Strings:
    """`join_words`, with a string for each sentence."""
    columns = list(_merged(columns))
    if isinstance(after, str):
        after = repeated(after, len(sentence_starts) - 1)
    buffers = {id(strings.data): strings.data for strings, _ in [*columns, (after, "")]}
    shifts = dict(zip(buffers, starts_of(list(map(len, buffers.values()))), strict=False))
    source = np.concatenate([*buffers.values(), np.zeros(_STEP, np.uint8)])
    starts = np.stack([strings.starts for strings, _ in columns])
    ends = np.stack([strings.ends for strings, _ in columns])
    layout = np.array([(shifts[id(s.data)], len(mark), _as_number(mark)) for s, mark in columns])
    shift = shifts[id(after.data)]
    tails = np.stack([after.starts + shift, after.ends + shift])
    data, cuts = _join(source, starts, ends, layout, np.array(sentence_starts), tails)
    return Strings(read_only(data), cuts[:-1], cuts[1:])


def join_each(columns: Sequence[tuple[Strings, str]]) -> Strings:
    """For each word, its string in each column, with that column's separator after it."""
    return join_sentences(columns, np.arange(columns[0][0].size + 1), columns[-1][1])


def repeated(text: str, size: int) -> Strings:
    """A column with `text` in every place."""
    return Strings.of([text]).take(np.zeros(size, np.int64))


def where(chosen: Mask, text: str, otherwise: str = "") -> Strings:
    """A column with `text` in the `chosen` places."""
    return Strings.of([otherwise, text]).take(chosen)


def without_empty(sentence_starts: Offsets) -> Offsets:
    """The starts of the sentences that have words, and then the number of words."""
    return sentence_starts[np.diff(sentence_starts, prepend=-1) > 0]


def only(strings: Strings, chosen: Mask) -> Strings:
    """The strings in the `chosen` places, and empty ones in the others."""
    return strings._replace(ends=np.where(chosen, strings.ends, strings.starts))


def spelled(column: Column) -> Strings:
    """Each word's value: as its file had it, or with `NO_VALUE` for none."""
    if isinstance(column, Cells):
        return column.strings
    return Strings.of([*column.values, NO_VALUE]).take(column.ids)


def _as_number(mark: str) -> int:
    return int.from_bytes(mark.encode("ascii"), "little")


def _merged(columns: Sequence[tuple[Strings, str]]) -> Iterator[tuple[Strings, str]]:
    """The same columns, with those that a reader found side by side in one text as one."""
    (left, mark), *others = columns
    for right, following in others:
        if (
            left.data is right.data
            and len(mark) < 2
            and _are_beside(left, right, len(mark), _as_number(mark))
        ):
            right = Strings(left.data, left.starts, right.ends)
        else:
            yield left, mark
        left, mark = right, following
    yield left, mark


@kernel
def _are_beside(left: Strings, right: Strings, gap: int, mark: int) -> bool:
    """Whether each string on the right follows that on the left, after a `gap` of 0 or 1 `mark`."""
    for index in range(len(left.ends)):
        end = left.ends[index]
        if end + gap != right.starts[index] or (gap and left.data[np.uint64(end)] != mark):
            return False
    return True


@kernel
def _join(
    source: Bytes, starts: Offsets, ends: Offsets, layout: Offsets, bounds: Offsets, tails: Offsets
) -> tuple[Bytes, Offsets]:
    """A row of `layout` is a column's shift in `source`, and its separator's size and bytes."""
    room = 16
    for column in range(np.uint64(len(layout))):
        room += starts.shape[1] * layout[column, 1]
        for word in range(np.uint64(starts.shape[1])):
            room += ends[column, word] - starts[column, word]
    for sentence in range(tails.shape[1]):
        room += tails[1, sentence] - tails[0, sentence]
    target, cuts, size = np.empty(room, np.uint8), np.zeros(len(bounds), np.int64), 0
    for sentence in range(tails.shape[1]):
        for word in range(np.uint64(bounds[sentence]), np.uint64(bounds[sentence + 1])):
            for column in range(np.uint64(len(layout))):
                start, end = starts[column, word], ends[column, word]
                size = _copy(source, start + layout[column, 0], end - start, target, size)
                _store(np.uint64(layout[column, 2]), target, np.uint64(size))
                size += layout[column, 1]
        size -= layout[len(layout) - 1, 1] * (bounds[sentence + 1] > bounds[sentence])
        start, end = tails[0, sentence], tails[1, sentence]
        size = _copy(source, start, end - start, target, size)
        cuts[sentence + 1] = size
    return target[:size], cuts


@helper
def _copy(source: Bytes, start: int, length: int, target: Bytes, size: int) -> int:
    """Append a span to `target`. What is written past its end, the next span overwrites."""
    done = np.uint64(0)
    while True:
        _store(eight_bytes(source, start + np.int64(done)), target, np.uint64(size) + done)
        done += _STEP
        if done >= np.uint64(length):
            return size + length


@helper
def _store(bytes: np.uint64, target: Bytes, place: np.uint64) -> None:
    for byte in range(8):  # The compiler makes one store of these.
        target[place + np.uint64(byte)] = bytes >> np.uint64(8 * byte)
