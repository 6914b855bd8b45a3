"""What the CRF can see of one word: its spelling, and the tags that it had in training.

Nothing here knows a language or a script. Model files hold keys made from these attributes, so an
attribute may be added but never changed.
"""

from typing import NamedTuple

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Bytes, Floats, Ids, Keys, Offsets, read_only
from postag.taggers.word_counts import WordCounts
from postag.text.characters import (
    DIGIT,
    LOWER,
    MARK,
    UNCASED,
    UPPER,
    character_table,
    is_emoji,
    kind_of,
    lower_case,
    previous_character,
    read_character,
)
from postag.text.folding import fold_if
from postag.text.keys import (
    ABSENT,
    EMPTY_KEY,
    KeyTable,
    expect,
    extend,
    find,
    number_keys,
    table_of,
)
from postag.text.strings import Strings

LOWERED = 0  # The word in lower case.
SHAPE = 1  # The kind of each character, with runs collapsed: "Xx-d".
TOP_TAG = 2  # The commonest tag of the word in any case.
CLASS = 3  # The ambiguity class: the set of tags that the word had.
SUFFIX_1, SUFFIX_2, SUFFIX_3, SUFFIX_4, SUFFIX_5 = range(4, 9)
PREFIX_1, PREFIX_2, PREFIX_3, PREFIX_4, PREFIX_5 = range(9, 14)
WORD = 14
LOWERED_CLASS = 15  # The ambiguity class of the word in any case.
LENGTH = 16
STEM_CLASS = 17  # The commonest tag of the longest known word that starts this one, and the rest.
N_ATTRIBUTES = 18

LONGEST_AFFIX = 5
LONGEST_ENDING = 18  # In bytes: what may follow a stem.
LONGEST_LENGTH = 12
SMALLEST_SHARE = 0.05  # A rarer tag is left out of a word's class, as a likely slip.
AHEAD = 4  # A word's classes are fetched from memory so many words before they are needed.
UNSEEN = np.uint64(0)
ZERO_WIDTH_JOINER = 0x200D  # It makes one emoji of several.
EMOJI = 0x1F600  # The sign of any emoji in a shape.


class Classes(NamedTuple):
    """For the key of a word, exact or lowered: its ambiguity class and its commonest tag.

    A model that `folds` reads folded words, and gives all emoji one shape.
    """

    characters: Ids
    folds: bool
    table: KeyTable
    classes: Keys


def no_classes(folds: bool) -> Classes:
    none = read_only(np.empty((0, 2), np.uint64))
    return Classes(character_table(), folds, table_of(np.empty(0, np.uint64)), none)


def classes_of(seen: WordCounts) -> Classes:
    folds = seen.vocabulary.folds
    spellings = _form_keys(character_table(), seen.vocabulary.strings)
    forms, keys = number_keys(spellings, len(spellings))
    classes = _classify(forms, len(keys), (seen.starts, seen.tags, seen.counts), len(seen.tagset))
    # Few words differ in their classes, so the different ones stay in the processor's cache.
    rows, different = number_keys(classes[:, 0] ^ classes[:, 1] << np.uint64(1))
    shared = np.empty((len(different), 2), np.uint64)
    shared[rows] = classes
    return Classes(
        character_table(), folds, table_of(keys, rows.astype(np.int64)), read_only(shared)
    )


@kernel
def _form_keys(characters: Ids, words: Strings) -> Keys:
    """The attribute `WORD` of each word, and then its attribute `LOWERED`."""
    n_words = len(words.starts)
    keys = np.empty(2 * n_words, np.uint64)
    for index in range(n_words):
        word, lowered, position = EMPTY_KEY, ~EMPTY_KEY, words.starts[index]
        while position < words.ends[index]:
            point, position = read_character(words.data, position, words.ends[index])
            word, lowered = extend(word, point), extend(lowered, lower_case(characters, point))
        keys[index], keys[n_words + index] = word, lowered
    return keys


@kernel
def _classify(forms: Ids, n_forms: int, seen: tuple[Offsets, Ids, Floats], n_tags: int) -> Keys:
    """Each form's ambiguity class and commonest tag. `forms` numbers the keys of `_form_keys`."""
    starts, tags, counts = seen
    first, following = np.full(n_forms, ABSENT), np.empty(len(forms), np.int64)
    for index in range(len(forms) - 1, -1, -1):  # Chain the words that have the same form.
        following[index], first[forms[index]] = first[forms[index]], index
    classes = np.zeros((n_forms, 2), np.uint64)
    totals, found = np.zeros(n_tags), np.empty(n_tags, np.int32)
    for form in range(n_forms):
        index, n_found = first[form], 0
        while index != ABSENT:
            word = index % (len(starts) - 1)
            for entry in range(starts[word], starts[word + 1]):
                if totals[tags[entry]] == 0:
                    found[n_found], n_found = tags[entry], n_found + 1
                totals[tags[entry]] += counts[entry]
            index = following[index]
        _fill_class(found[:n_found], totals, classes[form])
    return classes


@helper
def _fill_class(tags: Ids, totals: Floats, row: Keys) -> None:
    """Write the class and the first commonest tag, and set these tags' totals back to zero."""
    total, most = 0.0, 0.0
    for tag in tags:
        total += totals[tag]
        if totals[tag] > most:
            most, row[1] = totals[tag], extend(EMPTY_KEY, tag)
    for tag in tags:
        if totals[tag] >= SMALLEST_SHARE * total:
            row[0] += extend(EMPTY_KEY, tag)  # A sum has no order.
        totals[tag] = 0


@kernel
def describe_all(classes: Classes, words: Strings) -> Keys:
    words = fold_if(classes.folds, words)
    attributes = np.empty((len(words.starts), N_ATTRIBUTES), np.uint64)
    for word in range(-AHEAD, len(attributes)):
        if word + AHEAD < len(attributes):
            _expect(classes, words.data, words.starts[word + AHEAD], words.ends[word + AHEAD])
        if word >= 0:
            describe(classes, words.data, words.starts[word], words.ends[word], attributes[word])
    return attributes


@helper
def _expect(classes: Classes, data: Bytes, start: int, end: int) -> None:
    """Start to fetch from memory what `describe` will look up for this word."""
    word, lowered, position = EMPTY_KEY, ~EMPTY_KEY, start
    while position < end:
        point, position = read_character(data, position, end)
        word, lowered = extend(word, point), extend(lowered, lower_case(classes.characters, point))
        if end - position <= LONGEST_ENDING:
            expect(classes.table, lowered)
    expect(classes.table, word)


@helper
def describe(classes: Classes, data: Bytes, start: int, end: int, attributes: Keys) -> None:
    """Fill in the attributes of one word."""
    characters = classes.characters
    word, lowered, shape = EMPTY_KEY, ~EMPTY_KEY, EMPTY_KEY
    stem, position, length, last_sign = UNSEEN, start, 0, -1
    while position < end:
        if length >= 2 and end - position <= LONGEST_ENDING:
            found = find(classes.table, lowered)
            if found != ABSENT:
                stem = classes.classes[found, 1]
        point, position = read_character(data, position, end)
        kind, small = kind_of(characters, point), lower_case(characters, point)
        word, lowered = extend(word, point), extend(lowered, small)
        stem = extend(stem, small) if stem != UNSEEN else stem
        sign = _sign_of(point, kind, last_sign, classes.folds)
        shape, last_sign = extend(shape, sign) if sign != last_sign else shape, sign
        if length < LONGEST_AFFIX:
            attributes[PREFIX_1 + length] = lowered
        length += 1
    suffix = EMPTY_KEY
    for index in range(LONGEST_AFFIX):
        if index < length:
            position = previous_character(data, start, position)
            suffix = extend(suffix, lower_case(characters, read_character(data, position, end)[0]))
        else:
            attributes[PREFIX_1 + index] = lowered
        attributes[SUFFIX_1 + index] = suffix
    attributes[WORD], attributes[LOWERED], attributes[SHAPE] = word, lowered, shape
    attributes[LENGTH], attributes[STEM_CLASS] = min(length, LONGEST_LENGTH), stem

    exact, any_case = find(classes.table, word), find(classes.table, lowered)
    attributes[CLASS] = UNSEEN if exact == ABSENT else classes.classes[exact, 0]
    attributes[LOWERED_CLASS] = UNSEEN if any_case == ABSENT else classes.classes[any_case, 0]
    attributes[TOP_TAG] = UNSEEN if any_case == ABSENT else classes.classes[any_case, 1]


@helper
def _sign_of(point: int, kind: int, last_sign: int, folds: bool) -> int:
    """What stands for a character in the shape of its word."""
    if kind in (UPPER, LOWER, UNCASED, DIGIT):
        return kind
    if kind == MARK:
        return last_sign
    joins_emoji = point == ZERO_WIDTH_JOINER and last_sign == EMOJI
    return EMOJI if folds and (is_emoji(point) or joins_emoji) else point
