"""Which labels an atom may have, as a tag dictionary says which tags a word may have.

The context of an atom is its shape, the next one's, the rule tokenizer's label, and whether a known
token holds both. The labels that a context had in training are allowed, and in a rare context so
is the rule tokenizer's. So text of a kind that training did not show is cut by the rules, and most
atoms are left with one label, which settles them without the CRF.
"""

from typing import NamedTuple

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Ids, Keys, Offsets
from postag.pipeline.tokenizer.atoms import (
    ALLOWED,
    GAP,
    IN_ADDRESS,
    INSIDE,
    KNOWN_ACROSS,
    N_LABELS,
    PARAGRAPH_GAP,
    RULE,
    SENTENCE_END,
    SHAPE,
)
from postag.pipeline.tokenizer.counts import KeyCounts
from postag.text.keys import ABSENT, EMPTY_KEY, KeyTable, extend, find, table_of

# A label with a smaller share of its context is not allowed. The CRF would hardly ever find it.
SMALLEST_SHARE = 0.002

# A context that was seen this often allows the rule tokenizer's label only if it had that label.
ENOUGH_SIGHTINGS = 100

# A set of labels is a number with a bit for each, and one more for the rule tokenizer's label.
LABEL_SETS = np.array([[bits >> label & 1 for label in range(N_LABELS)] for bits in range(8)], bool)
_RULE_BIT = 1 << N_LABELS
_LABEL_BITS = np.uint64(2)  # The end of a key, where `labelled_contexts` puts the label.


class Choices(NamedTuple):
    """Atom `doubtful[i]` may have the labels `LABEL_SETS[allowed[i]]`. The others have `labels`.

    Each run of doubtful atoms is a sequence for the CRF.
    """

    labels: Ids
    doubtful: Offsets
    allowed: Offsets
    run_starts: Offsets


def labels_in(seen: KeyCounts) -> Offsets:
    """The label in each key, for keys from `labelled_contexts`."""
    return seen.keys.view(np.int64) & ((1 << int(_LABEL_BITS)) - 1)


def label_dictionary(seen: KeyCounts) -> KeyTable:
    """The set of labels that each context allows, given the counts of `labelled_contexts`."""
    contexts, numbers = np.unique(seen.keys >> _LABEL_BITS, return_inverse=True)
    labels, totals = labels_in(seen), np.bincount(numbers, seen.counts)
    is_allowed = seen.counts >= SMALLEST_SHARE * totals[numbers]
    sets = np.where(totals < ENOUGH_SIGHTINGS, _RULE_BIT, 0)
    np.bitwise_or.at(sets, numbers[is_allowed], 1 << labels[is_allowed])
    return table_of(contexts, sets)


@kernel
def labelled_contexts(attributes: Keys, labels: Ids) -> Keys:
    """For each atom that a paragraph does not end with, its context and its label in one key."""
    keys, size = np.empty(len(labels), np.uint64), 0
    for atom in range(len(labels)):
        if attributes[atom, GAP] != PARAGRAPH_GAP:
            keys[size] = _context(attributes, atom) << _LABEL_BITS | np.uint64(labels[atom])
            size += 1
    return keys[:size]


@kernel
def choices_for(dictionary: KeyTable, attributes: Keys) -> Choices:
    """Settle the atoms that are allowed one label, and list the others."""
    size = len(attributes)
    labels, run_starts = np.empty(size, np.int32), np.empty(size + 1, np.int64)
    doubtful, allowed = np.empty(size, np.int64), np.empty(size, np.int64)
    n_doubtful = n_runs = 0
    for atom in range(size):
        bits = _allowed(dictionary, attributes, atom)
        labels[atom] = bits >> 1  # The label of a set of one: 0, 1 and 2 for 1, 2 and 4.
        if bits != 1 << labels[atom]:
            run_starts[n_runs], doubtful[n_doubtful], allowed[n_doubtful] = n_doubtful, atom, bits
            n_runs += n_doubtful == 0 or doubtful[n_doubtful - 1] != atom - 1
            n_doubtful += 1
    run_starts[n_runs] = n_doubtful
    return Choices(labels, doubtful[:n_doubtful], allowed[:n_doubtful], run_starts[: n_runs + 1])


@helper
def _allowed(dictionary: KeyTable, attributes: Keys, atom: int) -> int:
    """Whatever training showed, a paragraph ends a sentence, and addresses and firm rules hold."""
    rule = int(np.int64(attributes[atom, RULE]))
    if attributes[atom, GAP] == PARAGRAPH_GAP:
        return 1 << SENTENCE_END
    if rule == IN_ADDRESS:
        return 1 << INSIDE
    bits = find(dictionary, _context(attributes, atom))
    if bits == ABSENT:
        return 1 << rule
    if bits & _RULE_BIT:
        bits |= 1 << rule
    return bits & int(np.int64(attributes[atom, ALLOWED])) or 1 << rule


@helper
def _context(attributes: Keys, atom: int) -> np.uint64:
    this, following = attributes[atom], attributes[atom + 1]
    # Whether a space follows the next atom is left out, since it says little about this one.
    key = extend(extend(EMPTY_KEY, this[SHAPE]), following[SHAPE] >> np.uint64(1))
    key = extend(extend(key, this[RULE]), following[RULE] == IN_ADDRESS)
    return extend(key, this[KNOWN_ACROSS] > 0) >> _LABEL_BITS
