"""What the CRF sees when it labels an atom. Model files hold these keys: add, but never change."""

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Keys, Offsets
from postag.pipeline.tokenizer.atoms import (
    FORM,
    GAP,
    KNOWN_ACROSS,
    KNOWN_END,
    KNOWN_START,
    LENGTH,
    N_ATTRIBUTES,
    N_LABELS,
    PARAGRAPH_GAP,
    RULE,
    SHAPE,
    SUFFIX,
)
from postag.text.keys import EMPTY_KEY, extend

# A template is some attributes, each of the atom at some distance from the one that is labelled.
TEMPLATES: tuple[tuple[tuple[int, int], ...], ...] = (
    ((RULE, 0),),
    ((RULE, 0), (SHAPE, 0), (SHAPE, 1)),
    ((SHAPE, -1), (SHAPE, 0), (SHAPE, 1)),
    ((SHAPE, 0), (SHAPE, 1), (SHAPE, 2)),
    ((FORM, -1), (GAP, 0)),
    ((FORM, 0), (GAP, 0)),
    ((FORM, 1), (GAP, 0)),
    ((FORM, -1), (FORM, 0)),
    ((FORM, 0), (FORM, 1)),
    ((FORM, 1), (FORM, 2)),
    ((FORM, -1), (FORM, 0), (FORM, 1)),
    ((FORM, 0), (FORM, 1), (FORM, 2)),
    ((FORM, 1), (SHAPE, 0), (SHAPE, 1)),
    ((SUFFIX, 0), (SHAPE, 1)),
    ((SUFFIX, -1), (SHAPE, 0)),
    ((LENGTH, 0), (SHAPE, 0), (SHAPE, 1), (KNOWN_END, 0)),
    ((LENGTH, -1), (SHAPE, -1), (SHAPE, 0), (KNOWN_END, 0)),
    ((KNOWN_END, 0), (KNOWN_ACROSS, 0), (KNOWN_START, 1)),
    ((KNOWN_ACROSS, -1), (KNOWN_ACROSS, 0), (KNOWN_ACROSS, 1)),
    ((FORM, 0), (KNOWN_END, 0), (KNOWN_ACROSS, 0)),
    ((FORM, 1), (KNOWN_START, 1), (KNOWN_ACROSS, 0)),
)
REACH = max(abs(distance) for template in TEMPLATES for _, distance in template)
OUTSIDE = np.uint64(1 << 63)  # Every attribute of an atom in another paragraph.

# The kernel reads the templates as places in a window, which has a row of attributes an atom.
_PLACES = np.array([(REACH + at) * N_ATTRIBUTES + name for t in TEMPLATES for name, at in t])
_STARTS = np.cumsum([0, *map(len, TEMPLATES)])
_N_TEMPLATES = len(TEMPLATES)


@kernel
def feature_keys(attributes: Keys, chosen: Offsets) -> Keys:
    """For each chosen atom, a key for each template."""
    keys = np.empty((len(chosen), _N_TEMPLATES), np.uint64)
    window = np.empty((2 * REACH + 1) * N_ATTRIBUTES, np.uint64)
    for index, atom in enumerate(chosen):
        _fill_window(attributes, atom, window)
        for template in range(_N_TEMPLATES):
            key = extend(EMPTY_KEY, template)
            for part in range(_STARTS[template], _STARTS[template + 1]):
                key = extend(key, window[np.uint64(_PLACES[np.uint64(part)])])
            keys[index, template] = key
    return keys


def rule_label_keys() -> Keys:
    """For each label, the key of the feature that the rule tokenizer gave that label."""
    attributes = np.zeros((N_LABELS, N_ATTRIBUTES), np.uint64)
    attributes[:, RULE], attributes[:, GAP] = range(N_LABELS), PARAGRAPH_GAP
    return feature_keys(attributes, np.arange(N_LABELS))[:, TEMPLATES.index(((RULE, 0),))]


@helper
def _fill_window(attributes: Keys, atom: int, window: Keys) -> None:
    first = last = atom
    while first > max(atom - REACH, 0) and attributes[first - 1, GAP] != PARAGRAPH_GAP:
        first -= 1
    while last < atom + REACH and attributes[last, GAP] != PARAGRAPH_GAP:
        last += 1
    for row in range(2 * REACH + 1):
        other = atom - REACH + row
        for name in range(N_ATTRIBUTES):
            is_inside = first <= other <= last
            value = attributes[np.uint64(other), name] if is_inside else OUTSIDE
            window[row * N_ATTRIBUTES + name] = value
