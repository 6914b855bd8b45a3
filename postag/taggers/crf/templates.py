"""The CRF's features. A template joins up to three attributes of the words around a token."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from postag._jit import kernel
from postag.arrays import Keys, Offsets, starts_of
from postag.taggers.crf import attributes as a
from postag.text.keys import extend

type Template = list[tuple[int, int]]
"""Each part is an attribute, and the offset from the token to the word that has it."""

REACH = 2  # How far a template of one word looks to each side.
FARTHEST = 3  # How far any template does.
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
N_USUAL, N_TEMPLATES = len(ONE_WORD + SEVERAL_WORDS), len(TEMPLATES)


class TemplateTable(NamedTuple):
    """Templates as kernels read them. Template `t` has the parts `starts[t]` to `starts[t + 1]`.

    The key of a feature is its template's seed, extended by the value of each part.
    """

    seeds: Keys
    starts: Offsets
    attributes: Offsets
    offsets: Offsets

    @classmethod
    def of(cls, templates: Sequence[Template]) -> TemplateTable:
        seeds = [zlib.crc32(repr(template).encode()) << 32 for template in templates]
        return cls(
            np.array(seeds, np.uint64),
            starts_of([len(template) for template in templates]),
            np.array([attribute for template in templates for attribute, _ in template], np.int64),
            np.array([offset for template in templates for _, offset in template], np.int64),
        )


def is_of_one_word(template: Template) -> bool:
    return len({offset for _, offset in template}) == 1


def feature_keys(template: Template, attributes: Keys, sentence_starts: Offsets) -> Keys:
    """The key of one template at every token."""
    return _feature_keys(TemplateTable.of([template]), attributes, sentence_starts)


@kernel
def _feature_keys(template: TemplateTable, attributes: Keys, sentence_starts: Offsets) -> Keys:
    keys = np.full(len(attributes), template.seeds[0], np.uint64)
    for sentence in range(len(sentence_starts) - 1):
        first, last = sentence_starts[sentence], sentence_starts[sentence + 1]
        for token in range(first, last):
            for part in range(len(template.offsets)):
                place, attribute = token + template.offsets[part], template.attributes[part]
                value = attributes[place, attribute] if first <= place < last else OUTSIDE
                keys[token] = extend(keys[token], value)
    return keys
