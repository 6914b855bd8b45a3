"""The distinct words of a batch, told apart by their tags too, so that each is analysed once."""

from collections.abc import Sequence

import numpy as np

from postag._jit import kernel
from postag.arrays import Ids, Keys, Offsets
from postag.text.keys import EMPTY_KEY, extend, keys_of, number_keys
from postag.text.strings import Strings


def number_types(words: Strings, layers: Sequence[Ids | Keys]) -> tuple[Ids, Offsets]:
    """Number each word with its values in some layers, as `number_rows` does."""
    return number_rows([keys_of(words), *layers])


def number_rows(columns: Sequence[Ids | Keys]) -> tuple[Ids, Offsets]:
    """Number the different rows of a table in the order of first sight.

    Return the number of each row, and the first row that has each number.
    """
    keys = np.full(len(columns[0]), EMPTY_KEY)
    for column in columns:
        keys = extend_all(keys, column.astype(np.uint64))
    numbers, distinct = number_keys(keys)
    firsts = np.empty(len(distinct), np.int64)
    firsts[numbers[::-1]] = np.arange(len(numbers))[::-1]
    return numbers, firsts


@kernel
def extend_all(keys: Keys, values: Keys) -> Keys:
    """The key of each pair of a key and a value."""
    pairs = np.empty(len(keys), np.uint64)
    for index in range(len(keys)):
        pairs[index] = extend(keys[index], values[index])
    return pairs
