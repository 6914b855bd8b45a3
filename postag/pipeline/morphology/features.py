"""The features of morphology: templates over the CRF's attributes and main tags, and infixes.

`TOP_TAG` and the ambiguity classes are those of joint tags here. Model files hold the keys of these
features, so one may be added but never changed.
"""

from typing import NamedTuple

import numpy as np

from postag._jit import kernel
from postag.arrays import Ids, Keys, Mask, Offsets
from postag.taggers.crf import attributes as a
from postag.taggers.crf.templates import OUTSIDE, TemplateTable
from postag.taggers.crf.word_features import NO_FEATURE
from postag.text.characters import previous_character
from postag.text.folding import fold
from postag.text.keys import extend, key_of
from postag.text.strings import Strings

MAIN = a.N_ATTRIBUTES  # The word's main tag, after the attributes that the CRF has.

# Runs of characters inside a word find the suffixes that others follow, as in Turkish.
INFIX_LENGTH, N_INFIXES = 3, 8


_SUFFIXES = (a.SUFFIX_1, a.SUFFIX_2, a.SUFFIX_3, a.SUFFIX_4)
_ALONE = (MAIN, a.STEM_CLASS, a.PREFIX_2, a.PREFIX_4, *_SUFFIXES, a.SUFFIX_5)
_WITH_MAIN = (a.LOWERED, a.SHAPE, a.TOP_TAG, a.LOWERED_CLASS, *_SUFFIXES)

OWN = TemplateTable.of(
    [
        *([(attribute, 0)] for attribute in _ALONE),
        *([(MAIN, 0), (attribute, 0)] for attribute in _WITH_MAIN),
    ]
)
N_OWN = len(OWN.seeds) + N_INFIXES

CONTEXT = TemplateTable.of(
    [
        *([(MAIN, 0), (a.LOWERED, offset)] for offset in (-2, -1, 1)),
        *([(MAIN, 0), (a.TOP_TAG, offset)] for offset in (-2, -1)),
        [(MAIN, 0), (a.SUFFIX_2, 1)],
        [(a.SUFFIX_2, 0), (MAIN, 1)],
        [(MAIN, -2), (MAIN, -1), (MAIN, 0)],
        [(MAIN, 0), (MAIN, 1), (MAIN, 2)],
    ]
)


class Tokens(NamedTuple):
    """Token `i` is the word `types[i]`, which has a row of `attributes`."""

    sentence_starts: Offsets
    types: Ids
    attributes: Keys

    @classmethod
    def of(cls, sentence_starts: Offsets, types: Ids, attributes: Keys, mains: Ids) -> Tokens:
        """`attributes` are those of the CRF, and `mains` the main tags of the same words."""
        # Main tags are doubled, so that none equals `OUTSIDE`.
        with_main = np.column_stack([attributes, mains.astype(np.uint64) << np.uint64(1)])
        return cls(np.array(sentence_starts), types, with_main)

    @property
    def is_seen(self) -> Mask:
        """For each word, whether training saw it in any case."""
        return np.not_equal(self.attributes[:, a.LOWERED_CLASS], a.UNSEEN)

    def own_keys(self, tokens: Offsets, words: Strings) -> Keys:
        """`N_OWN` keys for each of these tokens, which are `words`. Its context changes none."""
        return np.hstack([_template_keys(OWN, self, tokens), _infix_keys(fold(words))])

    def context_keys(self, tokens: Offsets) -> Keys:
        """The keys of the features of these tokens' neighbours."""
        return _template_keys(CONTEXT, self, tokens)


@kernel
def _template_keys(templates: TemplateTable, text: Tokens, tokens: Offsets) -> Keys:
    """A row of keys for each of `tokens`, which must rise."""
    sentence_starts, types, attributes = text
    keys, sentence = np.empty((len(tokens), len(templates.seeds)), np.uint64), 0
    for row, token in enumerate(tokens):
        while sentence_starts[sentence + 1] <= token:
            sentence += 1
        first, last = sentence_starts[sentence], sentence_starts[sentence + 1]
        for template, key in enumerate(templates.seeds):
            for part in range(templates.starts[template], templates.starts[template + 1]):
                attribute, place = templates.attributes[part], token + templates.offsets[part]
                inside = first <= place < last
                key = extend(key, attributes[types[place], attribute] if inside else OUTSIDE)
            keys[row, template] = key
    return keys


@kernel
def _infix_keys(words: Strings) -> Keys:
    """The infixes that end 1, 2, ... characters before a word does, padded with `NO_FEATURE`."""
    keys = np.full((len(words.starts), N_INFIXES), NO_FEATURE)
    bounds = np.empty(1 + N_INFIXES + INFIX_LENGTH, np.int64)  # Of characters, from the end.
    for word, start in enumerate(words.starts):
        bounds[0] = words.ends[word]
        for index in range(1, len(bounds)):
            if bounds[index - 1] == start:
                break
            bounds[index] = previous_character(words.data, start, bounds[index - 1])
            if index > INFIX_LENGTH:
                infix = key_of(words.data, bounds[index], bounds[index - INFIX_LENGTH])
                keys[word, index - INFIX_LENGTH - 1] = infix
    return keys
