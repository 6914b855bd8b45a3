"""Sentences as the windows of word pieces that an encoder reads."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from postag.arrays import Offsets, starts_of


class Window(NamedTuple):
    """Some pieces. Token `first_token + i` is scored at the piece `places[i]`, its first."""

    pieces: list[int]
    places: list[int]
    first_token: int


def windows_of(
    pieces: Sequence[Sequence[int]], sentence_starts: Offsets, width: int
) -> Iterator[Window]:
    """Cover each token once, with windows of at most `width` pieces. No word may be over half that.

    A sentence that does not fit is scored in parts, each with context on both sides.
    """
    offsets = starts_of([len(word) for word in pieces])

    def last_within(token: int, room: int) -> int:
        return int(np.searchsorted(offsets, offsets[token] + room, side="right")) - 1

    for first, last in pairwise(sentence_starts.tolist()):
        fits, start = offsets[last] - offsets[first] <= width, first
        while start < last:
            end = last if fits else min(last_within(start, width // 2), last)
            left = max(int(np.searchsorted(offsets, offsets[start] - width // 4)), first)
            right = min(last_within(left, width), last)
            places = (offsets[start:end] - offsets[left]).tolist()
            yield Window(list(chain.from_iterable(pieces[left:right])), places, start)
            start = end


def grouped(windows: Sequence[Window], size: int) -> list[list[Window]]:
    """Groups of windows of like length, so that padding wastes little: about `size` pieces each."""
    groups: list[list[Window]] = []
    for window in sorted(windows, key=lambda window: len(window.pieces)):
        if not groups or (len(groups[-1]) + 1) * len(window.pieces) > size:
            groups.append([])
        groups[-1].append(window)
    return groups
