"""Case folding: the spellings that the learned tokenizer takes to be the same.

Each character folds to exactly one, so a place in a folded string is also a place in the original.
"""

from functools import cache

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Bytes, Ids, Keys, read_only
from postag.text.characters import character_table, lower_case, previous_character, read_character
from postag.text.folding import APOSTROPHES, HYPHENS, INVISIBLE_MARKS, OPENING_QUOTES
from postag.text.keys import EMPTY_KEY, extend
from postag.text.strings import Strings

INVISIBLE = 0x200C  # Every invisible mark folds to this one, the zero-width non-joiner.

# A treebank usually has one style of quotation marks, and other people's text has the other.
_VARIANTS = {
    "'": APOSTROPHES + OPENING_QUOTES,
    '"': "“”„",
    "-": HYPHENS,
    chr(INVISIBLE): INVISIBLE_MARKS,
}


@cache
def fold_table() -> Ids:
    """What each code point folds to. Those past the end of the table stay as they are."""
    table = _lower_cases(character_table())
    for plain, variants in _VARIANTS.items():
        table[list(map(ord, variants))] = ord(plain)
    return read_only(table)


def fold(text: str) -> str:
    return text.translate(fold_table().data)


def folded_keys(strings: Strings) -> Keys:
    """A key for each string, which is the same for strings that fold alike."""
    return _folded_keys(fold_table(), strings)


@helper
def read_folded(folds: Ids, data: Bytes, position: int, end: int) -> tuple[int, int]:
    """The folded code point that starts at `position`, and where the next one starts."""
    point, position = read_character(data, position, end)
    return int(np.int64(folds[point])) if point < len(folds) else point, position


@helper
def extend_folded(key: np.uint64, folds: Ids, data: Bytes, start: int, end: int) -> np.uint64:
    """The key of a string with `data[start:end]` added to its end."""
    while start < end:
        point, start = read_folded(folds, data, start, end)
        key = extend(key, point)
    return key


@helper
def read_towards(
    limit: int, key: np.uint64, folds: Ids, data: Bytes, position: int
) -> tuple[np.uint64, int]:
    """Step over one character, forwards or backwards. Return `key` with it added, and the place."""
    if limit > position:
        point, position = read_folded(folds, data, position, limit)
        return extend(key, point), position
    start = previous_character(data, limit, position)
    return extend(key, read_folded(folds, data, start, position)[0]), start


@kernel
def _lower_cases(characters: Ids) -> Ids:
    table = np.empty(len(characters), np.int32)
    for point in range(len(table)):
        table[point] = lower_case(characters, point)
    return table


@kernel
def _folded_keys(folds: Ids, strings: Strings) -> Keys:
    data, starts, ends = strings
    keys = np.empty(len(starts), np.uint64)
    for index in range(len(keys)):
        keys[index] = extend_folded(EMPTY_KEY, folds, data, starts[index], ends[index])
    return keys
