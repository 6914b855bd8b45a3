"""The kernels that guess a word's tags from its spelling.

A *clue* is something that words share: a shape with a suffix, a shape with a prefix, or a form in
lower case. Each clue has the tag counts of the training words that show it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from postag._jit import helper, kernel, prefetch
from postag.arrays import Bytes, Floats, Ids, Keys, Offsets, Weights
from postag.lattice.candidates import Candidates, Pruning, choose, room_for
from postag.text.characters import (
    DASH,
    DIGIT,
    LOWER,
    MARK,
    UNCASED,
    UPPER,
    kind_of,
    lower_case,
    previous_character,
    read_character,
)
from postag.text.folding import find_words
from postag.text.keys import ABSENT, EMPTY_KEY, KeyTable, extend, find_all
from postag.text.strings import Strings

LONGEST_SUFFIX, LONGEST_PREFIX = 6, 3
# Where a word's clues lie: the shape alone, the suffixes, the prefixes, then the lower-case form.
PREFIXES, LOWER_CASE = 1 + LONGEST_SUFFIX, 1 + LONGEST_SUFFIX + LONGEST_PREFIX
N_CLUES = LOWER_CASE + 1
NO_CLUE = np.uint64(0)

# Chosen on the development data of Brown, the Penn Treebank and seven UD treebanks.
RARE = 30  # Words seen at most this often are the ones that unseen words resemble.
AFFIX_STRENGTH = 2.5  # An estimate weighs as much as this many words with the next longer affix,
UNSEEN_CASE_STRENGTH = 1.0  # and this many of the word's forms in another case.
RARE_CASE_STRENGTH = 16.0  # A rare word is among those forms itself, so they count for less.
SMALLEST_SHARE = 1 / 100  # A tag that is less likely than this, beside the best, is no candidate.
MOST_CANDIDATES = 24
USUAL_CANDIDATES = 4
UNSEEN_COUNT = 1e-3  # Of any one unseen word. It moves a sentence's likelihood, never its tags.


SPAN = np.dtype([("start", np.uint32), ("end", np.uint32), ("total", np.float32)])
ENTRY = np.dtype([("tag", np.uint32), ("count", np.float32)])


class Clues(NamedTuple):
    """The tag counts of clue `c` are `entries[start:end]`, as `spans[c]` gives those."""

    characters: Ids
    table: KeyTable
    spans: NDArray[Any]
    entries: NDArray[Any]
    prior: Weights  # P(tag | a rare word)
    tag_totals: Floats


class Guesser(NamedTuple):
    """The candidates of each known word, and the clues for the others."""

    vocabulary: KeyTable
    folds: bool
    known: Candidates
    clues: Clues


@kernel
def clues_of(characters: Ids, words: Strings) -> Keys:
    keys = np.empty((len(words.starts), N_CLUES), np.uint64)
    for word in range(len(keys)):
        _spell(characters, words.data, words.starts[word], words.ends[word], keys[word])
    return keys


@kernel
def known_candidates(
    clues: Clues, keys: Keys, seen: tuple[Offsets, Ids, Floats], totals: Floats
) -> Candidates:
    """Each training word's candidates, from its counts. A rare word's guess is one count more."""
    seen_starts, seen_tags, seen_counts = seen
    n_words, n_tags = len(keys), len(clues.prior)
    room = n_words * min(n_tags, MOST_CANDIDATES) + len(seen_tags) + n_tags
    starts, tags, scores = room_for(room, n_words)
    rows, numbers = np.empty((3, n_tags), np.float32), _numbers_of(clues, keys)
    for word in range(n_words):
        first, last = seen_starts[word], seen_starts[word + 1]
        rows[0, :] = 0
        if totals[word] <= RARE:
            _guess(clues, numbers[word], rows, RARE_CASE_STRENGTH)
        for entry in range(first, last):
            rows[0, seen_tags[entry]] += seen_counts[entry]
        most = max(MOST_CANDIDATES, last - first)
        starts[word + 1] = _emit(clues, rows[0], totals[word], most, tags, scores, starts[word])
    return Candidates(starts, tags[: starts[-1]], scores[: starts[-1]])


@kernel
def candidates_of_words(guesser: Guesser, words: Strings) -> Candidates:
    """The candidates of each word: looked up if it is known, and guessed if it is not."""
    ids, unseen = find_words(guesser.vocabulary, guesser.folds, words)
    known, clues = guesser.known, guesser.clues
    if len(unseen.starts):
        numbers = _numbers_of(clues, clues_of(clues.characters, unseen))
    else:  # A short sentence often has no unseen word, and is tagged sooner without those calls.
        numbers = ids[:0].reshape((0, N_CLUES))
    n_words, n_tags = len(ids), len(clues.prior)
    room = n_tags + USUAL_CANDIDATES
    for found in ids:
        first, last = known.starts[max(found, 0)], known.starts[found + 1]
        room += last - first + (found == ABSENT) * min(n_tags, MOST_CANDIDATES)
        prefetch(known.tags, first)
        prefetch(known.scores, first)
    starts, tags, scores = room_for(room, n_words)
    rows = np.empty((3, n_tags), np.float32)
    end = n_guessed = 0
    for word in range(n_words):
        if ids[word] == ABSENT:
            _expect_clues(clues, numbers, n_guessed)
            _guess(clues, numbers[n_guessed], rows, UNSEEN_CASE_STRENGTH)
            n_guessed += 1
            end = _emit(clues, rows[0], UNSEEN_COUNT, MOST_CANDIDATES, tags, scores, end)
        else:
            end = _copy(known, np.uint32(ids[word]), tags, scores, end)
        starts[word + 1] = end
    return Candidates(starts, tags[:end], scores[:end])


@kernel
def _numbers_of(clues: Clues, keys: Keys) -> Ids:
    """The number of each word's clues, with `ABSENT` for one that training did not show."""
    return find_all(clues.table, keys.reshape(keys.size)).reshape(keys.shape)


@helper
def _expect_clues(clues: Clues, numbers: Ids, word: int) -> None:
    """Start to fetch from memory the counts that the next words will need."""
    for index in range(N_CLUES):
        prefetch(clues.spans, numbers[min(word + 2, len(numbers) - 1), index])
        clue = numbers[min(word + 1, len(numbers) - 1), index]
        prefetch(clues.entries, clues.spans[max(clue, 0)]["start"])


@helper
def _copy(known: Candidates, word: np.uint32, tags: Ids, scores: Floats, start: int) -> int:
    """Write a known word's candidates from `start`, and return where they end."""
    first, last = known.starts[word], known.starts[word + np.uint32(1)]
    # A few too many are copied and later overwritten, which is faster than a branch.
    for done in range(0, last - first, USUAL_CANDIDATES):
        for index in range(USUAL_CANDIDATES):
            source = np.uint64(min(first + done + index, last - 1))
            tags[np.uint64(start + done + index)] = known.tags[source]
            scores[np.uint64(start + done + index)] = known.scores[source]
    return start + int(last - first)


@helper
def _spell(characters: Ids, data: Bytes, start: int, end: int, keys: Keys) -> None:
    """Fill in the keys of a word's clues."""
    lowered, kinds, capital, position = EMPTY_KEY, 0, False, start
    while position < end:
        point, following = read_character(data, position, end)
        kinds |= 1 << kind_of(characters, point)
        capital |= position == start and kinds == 1 << UPPER
        lowered, position = extend(lowered, lower_case(characters, point)), following
    letters = (kinds & (1 << UPPER | 1 << LOWER | 1 << UNCASED | 1 << MARK)) != 0
    shape = (kinds & (1 << DIGIT | 1 << DASH | 1 << LOWER)) << 2 | capital << 1 | letters
    keys[:] = NO_CLUE
    keys[LOWER_CASE] = lowered
    keys[0] = key = extend(~EMPTY_KEY, shape)
    for length in range(LONGEST_SUFFIX):
        if position > start:
            position = previous_character(data, start, position)
            point, _ = read_character(data, position, end)
            keys[1 + length] = key = extend(key, lower_case(characters, point))
    key, position = ~keys[0], start
    for length in range(LONGEST_PREFIX):
        if position < end:
            point, position = read_character(data, position, end)
            keys[PREFIXES + length] = key = extend(key, lower_case(characters, point))


@helper
def _guess(clues: Clues, numbers: Ids, rows: Weights, other_case: float) -> None:
    """Leave P(tag | the word's clues) in `rows[0]`. The other rows are used up.

    The suffixes give one estimate and the prefixes another, each refining that of the shape. The
    two are multiplied, the prefixes at half weight, and the word's other-case forms refine that.
    """
    guess, by_prefix, by_shape = rows[0], rows[1], rows[2]
    for tag in range(len(guess)):
        by_shape[tag] = clues.prior[tag]
    _refine(clues, numbers[:1], AFFIX_STRENGTH, by_shape)
    for tag in range(len(guess)):
        guess[tag] = by_prefix[tag] = by_shape[tag]
    _refine(clues, numbers[1:PREFIXES], AFFIX_STRENGTH, guess)
    _refine(clues, numbers[PREFIXES:LOWER_CASE], AFFIX_STRENGTH, by_prefix)
    total = np.float32(0)
    for tag in range(len(guess)):
        guess[tag] *= np.sqrt(by_prefix[tag] / by_shape[tag])
    for tag in range(len(guess)):
        total += guess[tag]
    for tag in range(len(guess)):
        guess[tag] *= np.float32(1) / total
    _refine(clues, numbers[LOWER_CASE:], other_case, guess)


@helper
def _refine(clues: Clues, numbers: Ids, strength: float, estimate: Weights) -> None:
    """For each clue in turn, until one is unknown:

    estimate = (counts + strength * estimate) / (total + strength)
    """
    growth = 1.0  # The sum of `estimate`, which is divided out only at the end.
    for index in range(len(numbers)):
        if numbers[index] == ABSENT:
            break
        span, weight = clues.spans[np.uint32(numbers[index])], np.float32(growth / strength)
        for entry in range(span["start"], span["end"]):
            estimate[clues.entries[entry]["tag"]] += weight * clues.entries[entry]["count"]
        growth += weight * span["total"]
    for tag in range(len(estimate)):
        estimate[tag] *= np.float32(1 / growth)


@helper
def _emit(
    clues: Clues, shares: Weights, count: float, most: int, tags: Ids, scores: Floats, start: int
) -> int:
    """Write the candidates of a word seen `count` times, whose tags have these shares.

    P(word | tag) = P(tag | word) * count(word) / count(tag)
    """
    best, total = np.float32(0), np.float32(1e-30)  # Smoothing may leave a word with nothing.
    for tag in range(len(shares)):
        best, total = max(best, shares[tag]), total + shares[tag]
    end = choose(shares, Pruning(float(best) * (1 - SMALLEST_SHARE), 1, most), tags, scores, start)
    for entry in range(start, end):
        scores[entry] = np.log(scores[entry] * count / (total * clues.tag_totals[tags[entry]]))
    return end
