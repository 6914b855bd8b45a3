"""The tokens of the training text, and where they occur in new text.

The lexicon is a trie in a hash table: it has a key for each token, and for each of its beginnings.
"""

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Ids, Keys
from postag.pipeline.tokenizer.atoms import (
    FORM,
    GAP,
    INSIDE,
    KNOWN_ACROSS,
    KNOWN_END,
    KNOWN_START,
    PARAGRAPH_GAP,
)
from postag.text.keys import ABSENT, KeyTable, extend, find

MOST_ATOMS = 12  # Longer tokens are not looked for, which keeps the time linear.
LONGEST_MATCH = 6  # Longer matches are too rare to have weights of their own.


@kernel
def lexicon_keys(attributes: Keys, labels: Ids) -> Keys:
    """For each atom, the key of its token up to there: a whole token's, or a beginning's."""
    keys = np.empty(len(labels), np.uint64)
    for atom in range(len(labels)):
        key = attributes[atom, FORM]
        if atom > 0 and labels[atom - 1] == INSIDE:
            key = extend(keys[atom - 1], key)
        keys[atom] = _continued(key, attributes, atom) if labels[atom] == INSIDE else key
    return keys


@kernel
def mark_known_tokens(lexicon: KeyTable, attributes: Keys) -> None:
    """Fill in the attributes `KNOWN_START`, `KNOWN_END` and `KNOWN_ACROSS` of these atoms."""
    for row in attributes:
        row[KNOWN_START] = row[KNOWN_END] = row[KNOWN_ACROSS] = 0
    for first in range(len(attributes)):
        key = attributes[first, FORM]
        for last in range(first, first + MOST_ATOMS):
            if find(lexicon, key) != ABSENT:
                length = np.uint64(min(last - first + 1, LONGEST_MATCH))
                attributes[first, KNOWN_START] = length
                attributes[last, KNOWN_END] = max(attributes[last, KNOWN_END], length)
                for atom in range(first, last):
                    attributes[atom, KNOWN_ACROSS] = max(attributes[atom, KNOWN_ACROSS], length)
            key = _continued(key, attributes, last)
            if attributes[last, GAP] == PARAGRAPH_GAP or find(lexicon, key) == ABSENT:
                break
            key = extend(key, attributes[last + 1, FORM])


@helper
def _continued(key: np.uint64, attributes: Keys, atom: int) -> np.uint64:
    """The key of a token that goes on after `atom`, across a space if one is there."""
    return extend(key, attributes[atom, GAP])
