"""Output put together from spans of the input, with no Python object for a token."""

from collections.abc import Sequence

import numpy as np

from postag._jit import eight_bytes, helper, kernel
from postag.arrays import Bytes, Ids, Offsets, starts_of
from postag.text.batch import Batch
from postag.text.strings import Strings, encode

_STEP = np.uint64(8)  # Bytes copied at once. Most words take one step, so the loop is predictable.


def interleave(pieces: Strings, endings: Sequence[str], choices: Ids) -> bytes:
    """`pieces[i] + endings[choices[i]]` for each `i`, joined."""
    encoded = [encode(ending) for ending in endings]
    offsets = starts_of(list(map(len, encoded)))
    size = int((pieces.ends - pieces.starts).sum() + np.diff(offsets).take(choices).sum())
    slack = np.zeros(_STEP, np.uint8)
    source = np.concatenate([np.frombuffer(b"".join(encoded), np.uint8), pieces.data, slack])
    target = np.empty(size + len(slack), np.uint8)
    _interleave(source, pieces.starts, pieces.ends, offsets, choices, target)
    return target[:size].tobytes()


def join_lines(batch: Batch, endings: Sequence[str], choices: Ids) -> bytes:
    """One sentence a line, with a space between words and `endings[choices[i]]` after word `i`."""
    words, bounds = batch.written, batch.sentence_starts
    empty = bounds[1:] == bounds[:-1]
    table = ["\n", *(ending + gap for ending in endings for gap in " \n")]
    choices = 2 * choices + 1
    choices[bounds[1:][~empty] - 1] += 1
    if empty.any():
        places = bounds[1:][empty]
        starts, ends = np.insert(words.starts, places, 0), np.insert(words.ends, places, 0)
        words, choices = Strings(words.data, starts, ends), np.insert(choices, places, 0)
    return interleave(words, table, choices)


def replace(fields: Sequence[tuple[Strings, Sequence[str], Ids]]) -> bytes:
    """The text that some fields lie in, with `names[choices[i]]` in the place of `spans[i]`.

    Each field is `(spans, names, choices)`, and they follow one another for each `i`.
    """
    data, (spans, names, choices) = fields[0][0].data, zip(*fields, strict=True)
    table, chosen = merged(names, choices)
    starts = np.append(0, np.column_stack([span.ends for span in spans]))
    ends = np.append(np.column_stack([span.starts for span in spans]), len(data))
    return interleave(
        Strings(data, starts, ends), [*table, ""], np.append(chosen, np.int32(len(table)))
    )


def merged(names: Sequence[Sequence[str]], choices: Sequence[Ids]) -> tuple[list[str], Ids]:
    """Several tables as one, and choices that take from each of them in turn."""
    shifts = starts_of(list(map(len, names)))[:-1]
    chosen = (np.column_stack(choices) + shifts).astype(np.int32).ravel()
    return [name for table in names for name in table], chosen


@kernel
def _interleave(
    source: Bytes, starts: Offsets, ends: Offsets, offsets: Offsets, choices: Ids, target: Bytes
) -> None:
    """`source` has the endings at `offsets`, and then the text that `starts` and `ends` are in."""
    shift, size = offsets[len(offsets) - 1], 0
    for index in range(len(starts)):
        size = _copy(source, shift + starts[index], shift + ends[index], target, size)
        choice = np.uint64(choices[index])
        size = _copy(source, offsets[choice], offsets[choice + np.uint64(1)], target, size)


@helper
def _copy(source: Bytes, start: int, end: int, target: Bytes, size: int) -> int:
    """Append a span to `target`. What is written past its end, the next span overwrites."""
    done = np.uint64(0)
    while True:
        step, place = eight_bytes(source, start + np.int64(done)), np.uint64(size) + done
        for byte in range(8):  # The compiler makes one store of these.
            target[place + np.uint64(byte)] = step >> np.uint64(8 * byte)
        done += _STEP
        if done >= np.uint64(end - start):
            return size + end - start
