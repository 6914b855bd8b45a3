"""Budgeted maximum coverage: the sentences whose features weigh the most for their words.

A feature of weight w that has been covered n times is worth w * REPEAT_WORTH**n once more. So a
sentence's gain can only fall as others are taken, and an old gain in a heap is an upper bound that
is brought up to date only when it comes to the top (lazy greedy search).
"""

import heapq
from typing import NamedTuple

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Floats, Ids, Mask, Offsets
from postag.selection.features import Features
from postag.selection.near_duplicates import Bigrams, is_near_duplicate, note_taken
from postag.selection.word_types import WordTypes

REPEAT_WORTH = 0.05  # On development data a second example of a feature teaches far less.

# Early picks are often made needless by later ones, so the search takes this many budgets of words
# and then drops the sentences that are missed least.
OVERSHOOT = 2

_WORTH = REPEAT_WORTH ** np.arange(16)  # The last one serves for all higher counts.


class _Search(NamedTuple):
    sentence_starts: Offsets
    features: Ids
    weights: Floats
    times_covered: Ids
    is_allowed: Mask
    """For each sentence, whether it may be taken."""

    is_taken: Mask


def best_coverage(
    types: WordTypes, features: Features, covered: Ids, n_excluded: int, budget: int
) -> Offsets:
    """The sentences to take, in rising order, with at most `budget` words together.

    The first `n_excluded` sentences are never taken, and none is nearly the same as one of those or
    as another that is taken. `covered` lists the features that are covered from the start.
    """
    starts, lengths = np.array(types.sentence_starts), types.lengths
    budget = min(budget, len(types.ids))
    times_covered = np.bincount(covered, minlength=len(features.weights)).astype(np.int32)
    is_excluded = np.arange(len(lengths)) < n_excluded
    is_allowed, is_taken = ~is_excluded & (lengths <= budget), np.zeros_like(is_excluded)
    search = _Search(starts, *features, times_covered, is_allowed, is_taken)
    bigram_ids = types.paired_with(types.before(types.ids))

    def fill_up_to(n_words: int) -> None:
        bigrams = Bigrams.of(bigram_ids, np.repeat(is_excluded | is_taken, lengths))
        _add(search, bigrams, n_words - int(lengths[is_taken].sum()))

    fill_up_to(OVERSHOOT * budget)
    _drop(search, int(lengths[is_taken].sum()) - budget)
    fill_up_to(budget)
    return np.flatnonzero(is_taken)


@kernel
def _add(search: _Search, bigrams: Bigrams, room: int) -> None:
    """Take the sentence with the highest gain a word, for as long as any fits in `room` words."""
    starts = search.sentence_starts
    heap = [
        (-_gain(search, sentence), sentence)
        for sentence in range(len(starts) - 1)
        if search.is_allowed[sentence]
        and not search.is_taken[sentence]
        and starts[sentence + 1] - starts[sentence] <= room
    ]
    heapq.heapify(heap)
    while heap and room:
        _, sentence = heapq.heappop(heap)
        first, last = starts[sentence], starts[sentence + 1]
        if last - first > room:
            continue
        entry = -_gain(search, sentence), sentence
        if heap and entry > heap[0]:
            heapq.heappush(heap, entry)
        elif not is_near_duplicate(bigrams, first, last):
            note_taken(bigrams, first, last)
            _cover(search, sentence, 1)
            search.is_taken[sentence] = True
            room -= last - first


@kernel
def _drop(search: _Search, excess: int) -> None:
    """Give up the sentence with the lowest loss a word, until `excess` words or more are gone."""
    starts = search.sentence_starts
    heap = [(0.0, sentence) for sentence in range(len(starts) - 1) if search.is_taken[sentence]]
    while excess > 0:
        _, sentence = heapq.heappop(heap)
        _cover(search, sentence, -1)
        entry = _gain(search, sentence), sentence
        if heap and entry > heap[0]:
            _cover(search, sentence, 1)
            heapq.heappush(heap, entry)
        else:
            search.is_taken[sentence] = False
            excess -= starts[sentence + 1] - starts[sentence]


@helper
def _gain(search: _Search, sentence: int) -> float:
    """What taking a sentence would add, for each of its words."""
    first, last = search.sentence_starts[sentence], search.sentence_starts[sentence + 1]
    gain = 0.0
    for token in range(first, last):
        for kind in range(search.features.shape[1]):
            feature = search.features[token, kind]
            times = min(search.times_covered[feature], len(_WORTH) - 1)
            gain += search.weights[feature] * _WORTH[times]
            search.times_covered[feature] += 1  # A repeat within the sentence counts as one too.
    _cover(search, sentence, -1)
    return float(gain / (last - first))


@helper
def _cover(search: _Search, sentence: int, change: int) -> None:
    for token in range(search.sentence_starts[sentence], search.sentence_starts[sentence + 1]):
        for kind in range(search.features.shape[1]):
            search.times_covered[search.features[token, kind]] += change
