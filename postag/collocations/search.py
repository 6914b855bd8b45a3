"""The best pairs of words, found without ever holding a table of pairs."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from postag._jit import kernel
from postag.arrays import Floats, Ids, Mask, Offsets, starts_of
from postag.collocations.scores import association

SPARE_ROOM = 1 << 14  # Pairs collected between two sorts: few, so that the bar rises early.


class Ranking(NamedTuple):
    """Scored pairs. A word is given by its place in the order that breaks ties."""

    scores: Floats
    firsts: Offsets
    seconds: Offsets


class Index(NamedTuple):
    """Sentences of words that are numbered from the rarest up, and the way back to them."""

    sentence_starts: Offsets
    words: Ids  # Rising within a sentence.
    word_starts: Offsets
    sentences: Ids  # Those of word `w` start at `word_starts[w]`.
    places: Offsets
    sides: Mask


def best_pairs(
    sentence_starts: Offsets,
    words: Ids,
    counts: Offsets,
    ordered: Offsets,
    sides: Mask,
    measure: int,
    n: int,
) -> Iterator[tuple[float, int, int]]:
    """The `n` best pairs among the words `ordered`, each with its earlier word first.

    If `sides` sets any of them apart, a pair has one word from each side.
    """
    places = np.argsort(counts[ordered], kind="stable")
    chosen = ordered[places]
    numbers = np.full(len(counts), -1, np.int32)
    numbers[chosen] = np.arange(len(chosen))
    word_starts = starts_of(counts[chosen])
    starts, renumbered, sentences = _invert(sentence_starts, words, numbers, word_starts)
    index = Index(starts, renumbered, word_starts, sentences, places, sides[chosen])

    best = Ranking(np.empty(0), np.empty(0, np.int64), np.empty(0, np.int64))
    bar, word, across = (-np.inf, 0, 0), 0, bool(sides.any())
    while n and word < len(chosen):
        room = len(chosen) + max(SPARE_ROOM, len(best.scores))
        found = Ranking(np.empty(room), np.empty(room, np.int64), np.empty(room, np.int64))
        word, size = _collect(index, across, measure, word, bar, found)
        pairs = zip(best, found, strict=True)
        merged = Ranking._make(np.concatenate([old, new[:size]]) for old, new in pairs)
        order = np.lexsort((merged.seconds, merged.firsts, -merged.scores))[:n]
        best = Ranking._make(column[order] for column in merged)
        if len(order) == n:
            bar = float(best.scores[-1]), -int(best.firsts[-1]), -int(best.seconds[-1])
    firsts, seconds = ordered[best.firsts].tolist(), ordered[best.seconds].tolist()
    return zip(best.scores.tolist(), firsts, seconds, strict=True)


@kernel
def _invert(
    sentence_starts: Offsets, words: Ids, numbers: Ids, word_starts: Offsets
) -> tuple[Offsets, Ids, Ids]:
    """Two counting sorts: list each word's sentences, then each sentence's words in order."""
    sentences = np.empty(word_starts[-1], np.int32)
    starts, ends = np.zeros(len(sentence_starts), np.int64), word_starts.copy()
    for sentence in range(len(starts) - 1):
        starts[sentence + 1] = starts[sentence]
        for token in range(sentence_starts[sentence], sentence_starts[sentence + 1]):
            word = numbers[words[token]]
            if word >= 0:
                sentences[ends[word]] = sentence
                ends[word] += 1
                starts[sentence + 1] += 1
    renumbered, ends = np.empty(len(sentences), np.int32), starts.copy()
    for word in range(len(word_starts) - 1):
        for sentence in sentences[word_starts[word] : word_starts[word + 1]]:
            renumbered[ends[sentence]] = word
            ends[sentence] += 1
    return starts, renumbered, sentences


@kernel
def _collect(
    index: Index, across: bool, measure: int, word: int, bar: tuple[float, int, int], found: Ranking
) -> tuple[int, int]:
    """Pair each word, from `word` on, with the more frequent ones, until `found` may overflow.

    Keep the pairs whose `(score, -first, -second)` is above `bar`. Return the next word to do
    and the number of pairs kept.
    """
    sentence_starts, words, word_starts, sentences, places, sides = index
    total, size = float(len(sentence_starts) - 1), 0
    shared, partners = np.zeros(len(places), np.int32), np.empty(len(places), np.int32)
    while word < len(places) and size + len(places) <= len(found.scores):
        count = float(word_starts[word + 1] - word_starts[word])
        n_partners = 0
        # Only an equally frequent partner can reach this ceiling, and that one comes second.
        if (association(measure, count, count, count, total), -places[word], 0) > bar:
            for sentence in sentences[word_starts[word] : word_starts[word + 1]]:
                token = sentence_starts[sentence + 1] - 1
                while words[token] != word:
                    partners[n_partners] = words[token]
                    n_partners += shared[words[token]] == 0
                    shared[words[token]] += 1
                    token -= 1
        scored, score = (0.0, 0.0), 0.0
        for partner in partners[:n_partners]:
            counts = float(shared[partner]), float(word_starts[partner + 1] - word_starts[partner])
            shared[partner] = 0
            if counts != scored:
                scored, score = counts, association(measure, counts[0], count, counts[1], total)
            first, second = min(places[word], places[partner]), max(places[word], places[partner])
            if (score, -first, -second) > bar and (sides[word] != sides[partner]) == across:
                found.scores[size], found.firsts[size], found.seconds[size] = score, first, second
                size += 1
        word += 1
    return word, size
