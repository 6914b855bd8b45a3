"""The features of morphology: templates over the CRF's attributes and a few more."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from postag._jit import kernel
from postag.arrays import Ids, Keys, Offsets
from postag.taggers.crf import attributes as a
from postag.taggers.crf.templates import OUTSIDE
from postag.text.characters import previous_character
from postag.text.keys import extend, key_of
from postag.text.strings import Strings

MAIN = a.N_ATTRIBUTES  # The word's main tag.
N_INFIXES = 8
INFIXES = range(MAIN + 1, MAIN + 1 + N_INFIXES)  # Three characters, 1, 2, ... before the end.
INFIX_LENGTH = 3
N_ATTRIBUTES = INFIXES.stop

SUFFIXES = (a.SUFFIX_1, a.SUFFIX_2, a.SUFFIX_3, a.SUFFIX_4, a.SUFFIX_5)


class Templates(NamedTuple):
    """Template `t` joins the attributes and offsets `parts[starts[t]:starts[t + 1]]`."""

    seeds: Keys
    starts: Offsets
    parts: Offsets

    @classmethod
    def of(cls, templates: Sequence[Sequence[tuple[int, int]]]) -> "Templates":
        seeds = [zlib.crc32(repr(template).encode()) << 32 for template in templates]
        parts = [part for template in templates for part in template]
        starts = np.cumsum([0, *map(len, templates)])
        return cls(np.array(seeds, np.uint64), starts, np.array(parts))


OWN = Templates.of(
    [
        [(MAIN, 0)],
        *([(attribute, 0)] for attribute in (a.LOWERED, a.STEM_CLASS, *SUFFIXES, *INFIXES)),
        *(
            [(attribute, 0)]
            for attribute in (a.PREFIX_1, a.PREFIX_2, a.PREFIX_3, a.PREFIX_4, a.PREFIX_5)
        ),
        *([(MAIN, 0), (attribute, 0)] for attribute in (a.WORD, a.LOWERED, a.SHAPE, *SUFFIXES)),
        *([(MAIN, 0), (attribute, 0)] for attribute in (a.TOP_TAG, a.LOWERED_CLASS)),
    ]
)
"""Features of a word and its main tag, which are added up once for all its tokens in a batch."""

CONTEXT = Templates.of(
    [
        *([(MAIN, 0), (a.LOWERED, offset)] for offset in (-2, -1, 1, 2)),
        *([(MAIN, 0), (a.TOP_TAG, offset)] for offset in (-2, -1, 1, 2)),
        *([(MAIN, 0), (a.SUFFIX_2, offset)] for offset in (-1, 1)),
        *([(MAIN, 0), (MAIN, offset)] for offset in (-1, 1)),
        *([(a.LOWERED, 0), (MAIN, offset)] for offset in (-1, 1)),
        *([(a.LOWERED, 0), (a.LOWERED, offset)] for offset in (-1, 1)),
        [(MAIN, -2), (MAIN, -1), (MAIN, 0)],
        [(MAIN, 0), (MAIN, 1), (MAIN, 2)],
    ]
)
"""Features of a token's neighbours, which are read only if its own leave a doubt."""


@kernel
def with_main_tags(attributes: Keys, words: Strings, mains: Ids) -> Keys:
    """The CRF's attributes of these words, followed by those that morphology adds."""
    data, starts, ends = words
    extended = np.empty((len(attributes), N_ATTRIBUTES), np.uint64)
    bounds = np.empty(N_INFIXES + INFIX_LENGTH + 1, np.int64)
    for word in range(len(attributes)):
        for attribute in range(MAIN):
            extended[word, attribute] = attributes[word, attribute]
        extended[word, MAIN] = extend(OUTSIDE, mains[word])
        position = ends[word]
        for index in range(len(bounds)):
            bounds[index] = position
            position = max(previous_character(data, starts[word], position), starts[word])
        for index in range(N_INFIXES):
            start, end = bounds[index + 1 + INFIX_LENGTH], bounds[index + 1]
            extended[word, MAIN + 1 + index] = key_of(data, start, end)
    return extended


@kernel
def feature_keys(
    templates: Templates, attributes: Keys, words: Ids, sentence_starts: Offsets, tokens: Offsets
) -> Keys:
    """A row of keys for each of `tokens`, which must rise. Token `i` is `attributes[words[i]]`."""
    keys, sentence = np.empty((len(tokens), len(templates.seeds)), np.uint64), 0
    for row, token in enumerate(tokens):
        while sentence_starts[sentence + 1] <= token:
            sentence += 1
        first, last = sentence_starts[sentence], sentence_starts[sentence + 1]
        for template, key in enumerate(templates.seeds):
            for part in range(templates.starts[template], templates.starts[template + 1]):
                attribute, place = templates.parts[part, 0], token + templates.parts[part, 1]
                inside = first <= place < last
                key = extend(key, attributes[words[place], attribute] if inside else OUTSIDE)
            keys[row, template] = key
    return keys
