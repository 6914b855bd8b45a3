"""The CRF's features. A template joins up to three attributes of the words around a token."""

import zlib

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Keys, Offsets
from postag.taggers.crf import attributes as a
from postag.text.keys import extend

REACH = 2  # How far a template looks to each side.
OUTSIDE = np.uint64(1)  # Every attribute of a place beyond the sentence.

OWN = (
    *(a.WORD, a.LOWERED, a.SHAPE, a.LENGTH, a.CLASS, a.LOWERED_CLASS, a.TOP_TAG, a.STEM_CLASS),
    *(a.SUFFIX_1, a.SUFFIX_2, a.SUFFIX_3, a.SUFFIX_4, a.SUFFIX_5),
    *(a.PREFIX_1, a.PREFIX_2, a.PREFIX_3, a.PREFIX_4, a.PREFIX_5),
)
NEXT_DOOR = (a.WORD, a.LOWERED, a.SHAPE, a.CLASS, a.TOP_TAG, a.SUFFIX_1, a.SUFFIX_2, a.SUFFIX_3)
TWO_AWAY = (a.LOWERED, a.SHAPE, a.CLASS, a.TOP_TAG)

ONE_WORD = [
    *([(attribute, 0)] for attribute in OWN),
    *([(attribute, offset)] for attribute in NEXT_DOOR for offset in (-1, 1)),
    *([(attribute, offset)] for attribute in TWO_AWAY for offset in (-2, 2)),
    [(a.SHAPE, 0), (a.LOWERED_CLASS, 0)],
    [(a.SHAPE, 0), (a.SUFFIX_2, 0)],
    [(a.CLASS, 0), (a.SUFFIX_1, 0)],
    [(a.CLASS, 0), (a.SUFFIX_2, 0)],
]
"""Features that depend on one word. For a common word they are summed ahead of time."""

SEVERAL_WORDS = [
    [(a.LOWERED, -1), (a.LOWERED, 0)],
    [(a.LOWERED, 0), (a.LOWERED, 1)],
    [(a.LOWERED, 1), (a.LOWERED, 2)],
    [(a.LOWERED, 0), (a.TOP_TAG, 1)],
    [(a.TOP_TAG, -1), (a.LOWERED, 0)],
    [(a.SHAPE, -1), (a.SHAPE, 0), (a.SHAPE, 1)],
]
"""Features that are looked up for each token, and so cost the most time."""

FOR_MUCH_TEXT = [
    [(a.LOWERED, -2), (a.LOWERED, -1)],
    [(a.LOWERED, -1), (a.LOWERED, 1)],
    [(a.TOP_TAG, -2), (a.TOP_TAG, -1), (a.CLASS, 0)],
    [(a.TOP_TAG, -1), (a.CLASS, 0), (a.TOP_TAG, 1)],
    [(a.CLASS, 0), (a.TOP_TAG, 1), (a.TOP_TAG, 2)],
    [(a.LOWERED, 0), (a.TOP_TAG, 1), (a.TOP_TAG, 2)],
    [(a.TOP_TAG, -1), (a.LOWERED, 0), (a.TOP_TAG, 1)],
    [(a.LOWERED, -1), (a.CLASS, 0)],
    [(a.CLASS, 0), (a.LOWERED, 1)],
    [(a.LOWERED, -2), (a.LOWERED, 0)],
    [(a.SHAPE, -1), (a.SHAPE, 0), (a.CLASS, 0)],
    [(a.LOWERED, 0), (a.TOP_TAG, 2), (a.TOP_TAG, 3)],
    [(a.TOP_TAG, -3), (a.TOP_TAG, -2), (a.CLASS, 0)],
]
"""More of those, which pay only with the millions of words of a distillation."""

# A model says how many of these it has, so a new template goes at the end.
TEMPLATES = ONE_WORD + SEVERAL_WORDS + FOR_MUCH_TEXT
N_ONE_WORD, N_USUAL, N_TEMPLATES = len(ONE_WORD), len(ONE_WORD + SEVERAL_WORDS), len(TEMPLATES)
N_CONTEXT_ATTRIBUTES = 1 + max(part[0] for template in TEMPLATES[N_ONE_WORD:] for part in template)

# The same as arrays, which the compiler folds into the kernels.
_SIZES = np.array([len(template) for template in TEMPLATES])
_PARTS = np.array([template + [(0, 0)] * (3 - len(template)) for template in TEMPLATES])
_SEEDS = np.array([zlib.crc32(repr(template).encode()) << 32 for template in TEMPLATES], np.uint64)


@helper
def feature_key(template: int, attributes: Keys, token: int, first: int, last: int) -> np.uint64:
    """The key of a template at a token, in the sentence from `first` up to `last`."""
    key: np.uint64 = _SEEDS[template]
    for part in range(3):
        if part < _SIZES[template]:
            place = token + _PARTS[template, part, 1]
            nearest = np.uint64(min(max(place, first), last - 1))
            value = attributes[nearest, _PARTS[template, part, 0]]
            key = extend(key, value if first <= place < last else OUTSIDE)
    return key


@helper
def one_word_key(template: int, attributes: Keys) -> tuple[np.uint64, int]:
    """The key of a template of one word, and the offset of that word from its token."""
    key: np.uint64 = _SEEDS[template]
    for part in range(_SIZES[template]):
        key = extend(key, attributes[np.uint64(_PARTS[template, part, 0])])
    return key, _PARTS[template, 0, 1]


@kernel
def feature_keys(template: int, attributes: Keys, sentence_starts: Offsets) -> Keys:
    """The key of one template at every token."""
    keys = np.empty(len(attributes), np.uint64)
    for sentence in range(len(sentence_starts) - 1):
        first, last = sentence_starts[sentence], sentence_starts[sentence + 1]
        for token in range(first, last):
            keys[token] = feature_key(template, attributes, token, first, last)
    return keys
