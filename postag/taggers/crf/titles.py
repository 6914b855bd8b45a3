"""Titles and headlines, in which a capital letter does not mark a name.

In such a sentence, the attributes that depend on case get keys of their own. So the CRF learns
separate weights for titles, and shares with other text only what holds in any case.
"""

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Ids, Keys, Mask, Offsets
from postag.taggers.crf.attributes import CLASS, LOWERED_CLASS, SHAPE, WORD
from postag.text.characters import LOWER, UPPER, kind_of, read_character
from postag.text.keys import extend
from postag.text.strings import Strings

FEWEST_CAPITALISED = 3
LONGEST_SMALL_WORD = 4  # In bytes. Titles leave words such as "of" and "with" in lower case.
CAPITALISED_FOR_A_LONG_WORD = 4  # Some styles do the same for "against" and "between".
_TITLE = 0x717E


@kernel
def in_titles(characters: Ids, words: Strings, sentence_starts: Offsets) -> Mask:
    """For each token of these sentences, whether its own is in title case or in capitals."""
    found = np.zeros(sentence_starts[-1] - sentence_starts[0], np.bool_)
    for sentence in range(len(sentence_starts) - 1):
        first, last = sentence_starts[sentence], sentence_starts[sentence + 1]
        if _is_title(characters, words, first, last):
            for token in range(first, last):
                found[token - sentence_starts[0]] = True
    return found


@kernel
def mark_titles(attributes: Keys, is_in_title: Mask) -> None:
    """Change the rows of `attributes` that describe the words of titles."""
    for word in range(len(attributes)):
        if is_in_title[word]:
            attributes[word, WORD] = extend(attributes[word, WORD], _TITLE)
            attributes[word, SHAPE] = extend(attributes[word, SHAPE], _TITLE)
            attributes[word, CLASS] = extend(attributes[word, LOWERED_CLASS], _TITLE)


@helper
def _is_title(characters: Ids, words: Strings, first: int, last: int) -> bool:
    n_capitalised = n_lower = n_long = 0
    for token in range(first, last):
        start, end = words.starts[token], words.ends[token]
        if start < end:
            kind = kind_of(characters, read_character(words.data, start, end)[0])
            n_capitalised += kind == UPPER
            n_lower += kind == LOWER
            n_long += (kind == LOWER) & (end - start > LONGEST_SMALL_WORD)
    needed = max(FEWEST_CAPITALISED, n_lower, CAPITALISED_FOR_A_LONG_WORD * n_long)
    return n_capitalised >= needed
