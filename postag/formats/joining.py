"""Output put together from columns of strings, with no Python object for a token."""

from collections.abc import Iterator, Sequence

import numpy as np

from postag._jit import eight_bytes, helper, kernel
from postag.arrays import Bytes, Mask, Offsets, read_only, starts_of
from postag.text.layer import NO_VALUE, Cells, Column
from postag.text.strings import Strings

_STEP = np.uint64(8)  # Bytes copied at once. Most words take one step, so the loop is predictable.


def join_words(
    columns: Sequence[tuple[Strings, str]], sentence_starts: Offsets, after: Strings | str
) -> bytes:
    """For each word, its string in each column, and then that column's separator of 0 or 1 byte.

    `after` has the text that ends each sentence, in the place of its last word's last separator.
    """
    return join_sentences(columns, sentence_starts, after).data.tobytes()


def join_sentences(
    columns: Sequence[tuple[Strings, str]], sentence_starts: Offsets, after: Strings | str
) -> Strings:
    """`join_words`, with a string for each sentence."""
    columns = list(_merged(columns))
    if isinstance(after, str):
        after = where(np.ones(len(sentence_starts) - 1, np.bool_), after)
    buffers = {id(strings.data): strings.data for strings, _ in [*columns, (after, "")]}
    shifts = dict(zip(buffers, starts_of(list(map(len, buffers.values()))), strict=False))
    source = np.concatenate([*buffers.values(), np.zeros(_STEP, np.uint8)])
    starts = np.stack([strings.starts for strings, _ in columns])
    ends = np.stack([strings.ends for strings, _ in columns])
    layout = np.array([(shifts[id(s.data)], len(mark), ord(mark or "\0")) for s, mark in columns])
    shift = shifts[id(after.data)]
    tails = np.stack([after.starts + shift, after.ends + shift])
    data, cuts = _join(source, starts, ends, layout, np.array(sentence_starts), tails)
    return Strings(read_only(data), cuts[:-1], cuts[1:])


def where(chosen: Mask, text: str, otherwise: str = "") -> Strings:
    """A column with `text` in the `chosen` places."""
    return Strings.of([otherwise, text]).take(chosen)


def only(strings: Strings, chosen: Mask) -> Strings:
    """The strings in the `chosen` places, and empty ones in the others."""
    return strings._replace(ends=np.where(chosen, strings.ends, strings.starts))


def spelled(column: Column) -> Strings:
    """Each word's value: as its file had it, or with `NO_VALUE` for none."""
    if isinstance(column, Cells):
        return column.strings
    return Strings.of([*column.values, NO_VALUE]).take(column.ids)


def _merged(columns: Sequence[tuple[Strings, str]]) -> Iterator[tuple[Strings, str]]:
    """The same columns, with those that a reader found side by side in one text as one."""
    (left, mark), *others = columns
    for right, following in others:
        gap = left.data[left.ends[0] : right.starts[0]] if left.size else left.data
        is_beside = left.data is right.data and gap[:2].tobytes() == mark.encode()
        if is_beside and (right.starts - left.ends == len(mark)).all():
            right = Strings(left.data, left.starts, right.ends)
        else:
            yield left, mark
        left, mark = right, following
    yield left, mark


@kernel
def _join(
    source: Bytes, starts: Offsets, ends: Offsets, layout: Offsets, bounds: Offsets, tails: Offsets
) -> tuple[Bytes, Offsets]:
    """A row of `layout` is a column's shift in `source`, and its separator's size and byte."""
    room = 16 + starts.size
    for column in range(np.uint64(len(layout))):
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
                target[np.uint64(size)] = layout[column, 2]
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
        step, place = eight_bytes(source, start + np.int64(done)), np.uint64(size) + done
        for byte in range(8):  # The compiler makes one store of these.
            target[place + np.uint64(byte)] = step >> np.uint64(8 * byte)
        done += _STEP
        if done >= np.uint64(length):
            return size + length
