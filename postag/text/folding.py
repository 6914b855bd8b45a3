"""Folding: one spelling for the characters that people use in place of one another.

Model files hold folded words, so what is folded may never change.
"""

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Bytes, Ids
from postag.text.characters import read_character
from postag.text.keys import ABSENT, KeyTable, find, find_strings, key_of
from postag.text.strings import Strings

HYPHENS = "-\u2010\u2011\u2012\u2212\ufe63\uff0d"
APOSTROPHES = "'\u2019\u02bc\uff07"
# These are apostrophes in a word. Alone they open a quotation, which some tagsets tell apart.
OPENING_QUOTES = "`\u2018\u00b4"
# These are part of the spelling in Persian and in Indic scripts, and stray marks elsewhere.
JOINERS = "\u200c\u200d"
INVISIBLE_MARKS = (
    f"\xad\u061c\u180e\u200b{JOINERS}\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060"
    "\u2061\u2062\u2063\u2064\u2066\u2067\u2068\u2069\u206a\u206b\u206c\u206d\u206e\u206f"
    "\u3164\ufeff\uffa0"
)
EMOJI_SELECTORS = "\ufe0e\ufe0f"  # These ask for a symbol to be drawn as text, or in colour.
FIRST_JOINING_SCRIPT = 0x0600

_OTHER, _HYPHEN, _APOSTROPHE, _OPENING_QUOTE, _INVISIBLE, _JOINER = range(6)
_GROUPS = (HYPHENS, APOSTROPHES, OPENING_QUOTES, INVISIBLE_MARKS + EMOJI_SELECTORS, JOINERS)
_GROUP_OF = np.zeros(0x10000, np.uint8)
for _group, _members in enumerate(_GROUPS, _HYPHEN):
    _GROUP_OF[list(map(ord, _members))] = _group
_PLAIN_HYPHEN, _PLAIN_APOSTROPHE = b"-'"


def fold(words: Strings) -> Strings:
    """The words with plain hyphens and apostrophes, and without invisible marks."""
    return fold_if(True, words)


@kernel
def fold_if(folds: bool, words: Strings) -> Strings:
    """`fold(words)`, or the same words for a model that was saved before words were folded."""
    data, starts, ends = words
    if folds:
        starts, ends = np.empty_like(starts), np.empty_like(ends)
        room = 0
        for word in range(len(starts)):
            room += words.ends[word] - words.starts[word]
        folded, size = np.empty(room, np.uint8), 0
        for word in range(len(starts)):
            starts[word] = size
            size = _fold_word(words.data, words.starts[word], words.ends[word], folded, size)
            ends[word] = size
        data = folded
    return Strings(data, starts, ends)


@kernel
def find_words(table: KeyTable, folds: bool, words: Strings) -> tuple[Ids, Strings]:
    """The number of each word in a vocabulary, and the words that it lacks, folded and in order.

    Only the words that are not found as they stand are folded, since they are few.
    """
    ids = find_strings(table, words)
    places, n_missed = np.empty(len(ids), np.int64), 0
    for word in range(len(ids)):
        places[np.uint64(n_missed)] = word  # Written for every word, which spares a branch.
        n_missed += ids[word] == ABSENT
    starts, ends = np.empty((2, n_missed), np.int64)
    for index in range(n_missed):
        starts[index], ends[index] = words.starts[places[index]], words.ends[places[index]]
    data, starts, ends = fold_if(folds and n_missed > 0, Strings(words.data, starts, ends))
    n_unknown = 0
    for index in range(n_missed):
        ids[places[index]] = found = find(table, key_of(data, starts[index], ends[index]))
        starts[n_unknown], ends[n_unknown] = starts[index], ends[index]
        n_unknown += found == ABSENT
    return ids, Strings(data, starts[:n_unknown], ends[:n_unknown])


@helper
def _fold_word(data: Bytes, start: int, end: int, folded: Bytes, size: int) -> int:
    """Write the folded word to `folded[size:]`, and return where it ends. It never grows."""
    previous, is_word = 0, start < end and _has_other_characters(data, start, end)
    while start < end:
        point, following = read_character(data, start, end)
        group = _group_of(point)
        if group == _HYPHEN:
            folded[size] = _PLAIN_HYPHEN
            size += 1
        elif group == _APOSTROPHE or (group == _OPENING_QUOTE and is_word):
            folded[size] = _PLAIN_APOSTROPHE
            size += 1
        elif group != _INVISIBLE and (group != _JOINER or previous >= FIRST_JOINING_SCRIPT):
            for position in range(start, following):
                folded[size] = data[position]
                size += 1
        previous, start = point if group == _OTHER else previous, following
    return size


@helper
def _has_other_characters(data: Bytes, start: int, end: int) -> bool:
    """Whether a word is more than quotation marks and other characters that fold."""
    while start < end:
        point, start = read_character(data, start, end)
        if _group_of(point) == _OTHER:
            return True
    return False


@helper
def _group_of(point: int) -> int:
    return int(_GROUP_OF[point]) if point < len(_GROUP_OF) else _OTHER
