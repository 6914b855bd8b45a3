"""What the classifier of sentence ends sees. Model files hold weights for these: never change them.

It sees chunks, which are the runs between white space: those of the open sentence, and those that
follow on the same line. So its answer is the same wherever a pipe pauses.
"""

from typing import NamedTuple

import numpy as np

from postag._jit import helper
from postag.arrays import Bytes, Keys, Weights
from postag.text.keys import EMPTY_KEY, KeyTable, extend
from postag.tokenizers.rules.lexicon import OPENER, folded_key, word_listed
from postag.tokenizers.rules.sketch import (
    DIGIT,
    LETTER,
    SPACE,
    UPPER,
    WHITE,
    is_a,
    members_of,
    skip,
)

N_FEATURES = 23
N_WEIGHTS = 1 << 16  # Features are hashed to this many places.

# Under 0, since new text has less of the evidence that training had. Chosen on development data.
THRESHOLD = -1.25

_LONGEST_CHUNK = 200  # The rest of a longer one is not read.
_LONGEST_SHAPE = 5  # Runs of one kind of character. The last run is always added.
_NOTHING = np.uint64(0)
_AT = ord("@")

# What a shape has for each byte of a sketch.
_KINDS = np.arange(256)
_KINDS[members_of(LETTER)] = ord("a")
_KINDS[members_of(UPPER)] = ord("A")
_KINDS[members_of(DIGIT)] = ord("0")

# The class of each length of a sentence, in bytes. Longer ones are in the last class.
_LENGTHS = np.searchsorted([4, 8, 16, 32, 64], np.arange(66))


class Chunk(NamedTuple):
    """The keys of a chunk, its shape, its leading letters and its last four bytes, in any case."""

    form: np.uint64
    shape: np.uint64
    letters: np.uint64
    suffix: np.uint64
    end: int


@helper
def fill_features(
    sketch: Bytes, lexicon: KeyTable, sentence: int, start: int, verdict: int, places: Keys
) -> None:
    """The place of each feature's weight, for a sentence start after white space at `start`.

    The open sentence starts at `sentence`, and the rules gave `verdict`.
    """
    last_start = _chunk_start(sketch, sentence, start - 1)
    last, word = _read(sketch, last_start), _read(sketch, start)
    earlier = second = third = Chunk(_NOTHING, _NOTHING, _NOTHING, _NOTHING, word.end)
    if last_start > sentence:
        earlier = _read(sketch, _chunk_start(sketch, sentence, last_start - 1))
    if sketch[word.end] == SPACE:
        second = _read(sketch, word.end + 1)
        if sketch[second.end] == SPACE:
            third = _read(sketch, second.end + 1)
    length = np.uint64(_LENGTHS[min(start - sentence, len(_LENGTHS) - 1)])
    opener = np.uint64(word_listed(lexicon, OPENER, sketch, start))
    left = extend(np.uint64(verdict), _KINDS[sketch[start - 2]])
    right = extend(opener, _KINDS[sketch[start]])
    edges, shapes = extend(left, right), extend(extend(EMPTY_KEY, last.shape), word.shape)

    features = (
        (edges, _NOTHING),
        (edges, length),
        (last.form, _NOTHING),
        (last.shape, right),
        (last.suffix, right),
        (last.letters, right),
        (word.letters, right),
        (word.shape, left),
        (shapes, _NOTHING),
        (word.form, edges),
        (last.form, word.form),
        (last.form, word.shape),
        (shapes, earlier.shape),
        (shapes, second.shape),
        (earlier.form, last.form),
        (earlier.form, edges),
        (extend(right, earlier.shape), last.shape),
        (word.form, second.form),
        (word.shape, second.shape),
        (extend(edges, second.shape), third.shape),
        (extend(edges, length), np.uint64(_KINDS[sketch[sentence]])),
        (right, second.letters),
    )
    places[0] = verdict  # So training knows where to put its trust in the rules.
    for index in range(1, N_FEATURES):
        one, other = features[index - 1]
        places[index] = extend(extend(extend(EMPTY_KEY, index), one), other) % np.uint64(N_WEIGHTS)


@helper
def says_opens(weights: Weights, places: Keys) -> bool:
    score = 0.0
    for index in range(N_FEATURES):
        score += weights[places[index]]
    return score > THRESHOLD


@helper
def _chunk_start(sketch: Bytes, sentence: int, end: int) -> int:
    start = end - 1
    while (start > max(sentence, end - _LONGEST_CHUNK)) & (not is_a(sketch[start - 1], WHITE)):
        start -= 1
    return start


@helper
def _read(sketch: Bytes, start: int) -> Chunk:
    shape, kind, runs, end = EMPTY_KEY, 0, 0, start
    while (end - start < _LONGEST_CHUNK) & (not is_a(sketch[end], WHITE)):
        before, kind = kind, _KINDS[sketch[end]]
        if kind == _AT:  # All e-mail addresses have one shape.
            shape, runs = np.uint64(_AT), _LONGEST_SHAPE
        elif (kind != before) & (runs < _LONGEST_SHAPE):
            shape, runs = extend(shape, kind), runs + 1
        end += 1
    shape = extend(shape, kind)
    if is_a(sketch[start], DIGIT):  # A number is known by its shape and its length.
        return Chunk(extend(shape, end - start), shape, _NOTHING, shape, end)
    letters = folded_key(sketch, start, skip(sketch, start, LETTER))
    suffix = folded_key(sketch, max(start, end - 4), end)
    return Chunk(folded_key(sketch, start, end), shape, letters, suffix, end)
