"""The distinct words of a batch, told apart by their tags too, so that each is analysed once."""

from collections.abc import Sequence

import numpy as np

from postag._jit import kernel
from postag.arrays import Ids, Keys, Offsets
from postag.text.keys import extend, keys_of, number_keys
from postag.text.strings import Strings


def number_types(words: Strings, layers: Sequence[Ids | Keys]) -> tuple[Ids, Offsets]:
    """Number each word with its ids in some layers, in the order of first sight.

    Return the number of each token, and the first token of each number.
    """
    keys = keys_of(words)
    for ids in layers:
        keys = extend_all(keys, ids.astype(np.uint64))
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
