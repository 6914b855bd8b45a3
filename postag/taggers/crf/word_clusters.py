"""What untagged text has told a CRF about each word, and the features that read it.

Each feature depends on one word, so for a common word it is summed ahead of time with the others.
Model files hold keys made from these columns and templates, so they may never change.
"""

import zlib
from typing import NamedTuple

import attrs
import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Ids, Keys, Offsets, frozen_ids, frozen_keys, read_only, require
from postag.frozen import PickledByArguments
from postag.taggers.crf.attributes import LOWERED, N_ATTRIBUTES, SHAPE
from postag.taggers.crf.templates import OUTSIDE
from postag.text.keys import ABSENT, KeyTable, extend, find, table_of

COARSE, MEDIUM, FINE = range(3)  # The word's cluster, among few, more and many.
GUESS = 3  # The likeliest tag of a word that has such neighbours.
GRADED_GUESS = 4  # That tag, and how likely it is.
SECOND_GUESS, THIRD_GUESS = 5, 6
TWO_GUESSES = 7  # The likeliest tag, and the second if that is likely too.
CAPITALS = 8  # How often the word has a capital letter inside a sentence.
N_COLUMNS = 9


class ClusterTemplate(NamedTuple):
    """A column of the word at `offset` from a token, alone or joined with that word's shape."""

    column: int
    offset: int = 0
    with_shape: bool = False


CLUSTER_TEMPLATES = [
    *(ClusterTemplate(column) for column in range(N_COLUMNS) if column != CAPITALS),
    *(ClusterTemplate(column, with_shape=True) for column in (GUESS, CAPITALS)),
    *(ClusterTemplate(c, offset) for c in (COARSE, MEDIUM, TWO_GUESSES) for offset in (-1, 1)),
]
N_CLUSTER_TEMPLATES = len(CLUSTER_TEMPLATES)

# The same as arrays, which the compiler folds into the kernels.
_COLUMNS, _OFFSETS, _WITH_SHAPE = np.array(CLUSTER_TEMPLATES, np.int64).T.copy()
_SEEDS = np.array(
    [zlib.crc32(repr(tuple(template)).encode()) << 32 for template in CLUSTER_TEMPLATES], np.uint64
)


@attrs.frozen(eq=False, repr=False)
class WordClusters(PickledByArguments):
    """The word whose lower-case form has the key `keys[w]` has the columns `values[w]`."""

    keys: Keys = attrs.field(converter=frozen_keys)
    values: Ids = attrs.field(converter=frozen_ids)

    def __attrs_post_init__(self) -> None:
        fits = self.keys.ndim == 1 and self.values.shape == (len(self.keys), N_COLUMNS)
        require(fits and len(self.keys), "each word needs a row of clusters")

    def __repr__(self) -> str:
        return f"WordClusters({len(self.keys)} words)"


class ClusterTable(NamedTuple):
    """`WordClusters` as kernels read them. It has no rows for a model without any."""

    words: KeyTable
    values: Ids

    @classmethod
    def of(cls, clusters: WordClusters | None) -> ClusterTable:
        if clusters is None:
            none = read_only(np.empty((0, N_COLUMNS), np.int32))
            return cls(table_of(np.empty(0, np.uint64)), none)
        return cls(table_of(clusters.keys), clusters.values)


@helper
def row_of(table: ClusterTable, attributes: Keys) -> int:
    """The row of the word with these attributes, or `ABSENT`."""
    return find(table.words, attributes[LOWERED])


@helper
def cluster_key(
    table: ClusterTable, template: int, row: int, attributes: Keys
) -> tuple[np.uint64, int]:
    """The key of a template at a word, and the offset of that word from its token."""
    key: np.uint64 = _SEEDS[template]
    if row != ABSENT:
        key = extend(key, table.values[row, _COLUMNS[template]])
    if _WITH_SHAPE[template]:
        key = extend(key, attributes[SHAPE])
    return key, _OFFSETS[template]


@kernel
def cluster_keys(
    table: ClusterTable, template: int, attributes: Keys, sentence_starts: Offsets
) -> Keys:
    """The key of one template at every token."""
    keys, outside = np.empty(len(attributes), np.uint64), np.full(N_ATTRIBUTES, OUTSIDE)
    for sentence in range(len(sentence_starts) - 1):
        first, last = sentence_starts[sentence], sentence_starts[sentence + 1]
        for token in range(first, last):
            place = token + _OFFSETS[template]
            word = attributes[place] if first <= place < last else outside
            keys[token] = cluster_key(table, template, row_of(table, word), word)[0]
    return keys
