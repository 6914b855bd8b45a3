"""Whether a sentence is nearly the same as a passage that has been taken already."""

from typing import NamedTuple

import numpy as np

from postag._jit import helper
from postag.arrays import Ids, Mask, Offsets

SHARED_BIGRAMS = 0.7  # A sentence of seven words that differs in one has just over this share.
MOST_PROBES = 32  # Bigrams that are followed up, so that a long sentence takes linear time.
NOWHERE = -1


class Bigrams(NamedTuple):
    """Token `i` ends the bigram `ids[i]`, which was first taken at the token `places[ids[i]]`."""

    ids: Ids
    places: Offsets
    is_taken: Mask
    """For each token."""

    is_marked: Mask
    """For each bigram. It is false between comparisons."""

    @classmethod
    def of(cls, ids: Ids, is_taken: Mask) -> Bigrams:
        places, tokens = np.full(ids.max() + 1, NOWHERE, np.int64), np.flatnonzero(is_taken)
        taken, firsts = np.unique(ids[tokens], return_index=True)
        places[taken] = tokens[firsts]
        return cls(ids, places, is_taken, np.zeros(len(places), np.bool_))


@helper
def note_taken(bigrams: Bigrams, first: int, last: int) -> None:
    for token in range(first, last):
        bigrams.is_taken[token] = True
        if bigrams.places[bigrams.ids[token]] == NOWHERE:
            bigrams.places[bigrams.ids[token]] = token


@helper
def is_near_duplicate(bigrams: Bigrams, first: int, last: int) -> bool:
    """Compare the tokens from `first` up to `last` with each passage where their bigrams lead.

    A passage may cross the end of a sentence, which an annotator may have moved.
    """
    length = last - first
    slack = length // 4  # For words that one of the two has and the other lacks.
    for token in range(first, last, length // MOST_PROBES + 1):
        place = bigrams.places[bigrams.ids[token]]
        if place == NOWHERE:
            continue
        start = max(place - (token - first) - slack, 0)
        end = min(place + (last - token) + slack, len(bigrams.ids))
        _mark(bigrams, start, end, True)
        shared = 0
        for own in range(first, last):
            shared += bigrams.is_marked[bigrams.ids[own]]
        _mark(bigrams, start, end, False)
        if shared >= SHARED_BIGRAMS * length:
            return True
    return False


@helper
def _mark(bigrams: Bigrams, start: int, end: int, value: bool) -> None:
    for token in range(start, end):
        if bigrams.is_taken[token]:
            bigrams.is_marked[bigrams.ids[token]] = value
