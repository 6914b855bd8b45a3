"""Text cut into atoms: the pieces that no token boundary falls inside.

An atom is a run of letters, a run of digits, or any other one character with its marks. In a script
that is written without spaces, each letter is an atom. Model files hold keys made from the
attributes of atoms, so an attribute may be added but never changed.
"""

from typing import NamedTuple

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Bytes, Ids, Keys, Offsets
from postag.pipeline.tokenizer.folding import INVISIBLE, fold_table, read_folded
from postag.text.batch import Batch
from postag.text.keys import EMPTY_KEY, extend
from postag.text.strings import Strings
from postag.tokenizers.rules import cut_sketch
from postag.tokenizers.rules.sketch import (
    BLANK_LINE,
    DIGIT,
    LETTER,
    PUNCTUATION,
    SYMBOL,
    UNCASED,
    UPPER,
    WHITE,
    is_a,
    sketch_of,
    skip,
)
from postag.tokenizers.rules.words import address_end

# An atom's label says what ends with it.
INSIDE, TOKEN_END, SENTENCE_END = range(3)
N_LABELS = 3
IN_ADDRESS = 3  # The rule tokenizer says this in place of INSIDE in a URL or an e-mail address.

NO_GAP, SPACE_GAP, PARAGRAPH_GAP = range(3)

FORM = 0  # The folded characters, with every digit as 0.
SHAPE = 1  # The case, script or punctuation mark, and whether white space follows.
SUFFIX = 2  # The last three folded characters.
LENGTH = 3
GAP = 4  # The white space that follows.
RULE = 5  # The label that the universal rule tokenizer gives.
KNOWN_START = 6  # The length in atoms of the longest known token that starts with this atom,
KNOWN_END = 7  # of the longest that ends with it,
KNOWN_ACROSS = 8  # and of the longest that holds both it and the next. `lexicon` fills these in.
N_ATTRIBUTES = 9

LONGEST_LENGTH = 6  # Only short words are likely to be abbreviations.
_POINT_BITS = 21

# Shapes that are not a character of their own lie past the last code point.
_NUMBER, _SYMBOL, _CASELESS, _LOWER, _INITIAL, _TITLE, _CAPITALS, _SCRIPT = range(
    0x110000, 0x110008
)

# The first and last code point of each script without spaces, and a number for the script.
_UNSPACED = (
    (0x0E00, 0x0FFF, 1),  # Thai, Lao and Tibetan
    (0x1000, 0x109F, 1),  # Myanmar
    (0x1780, 0x17FF, 1),  # Khmer
    (0x1950, 0x1AAF, 1),  # The Tai scripts and Buginese
    (0x1B00, 0x1B7F, 1),  # Balinese
    (0x3000, 0x303F, 2),  # Han iteration marks
    (0x3040, 0x309F, 3),  # Hiragana
    (0x30A0, 0x30FF, 4),  # Katakana
    (0x3400, 0xA4CF, 2),  # Han and Yi
    (0xA980, 0xA9FF, 1),  # Javanese
    (0xF900, 0xFAFF, 2),  # Han compatibility forms
    (0xFF66, 0xFF9F, 4),  # Half-width katakana
    (0x20000, 0x3FFFF, 2),  # Rare Han
)


class Atoms(NamedTuple):
    """Atom `i` is the bytes from `starts[i]` up to `ends[i]`. The last has a `PARAGRAPH_GAP`."""

    starts: Offsets
    ends: Offsets
    attributes: Keys

    def tokens(self, data: Bytes, labels: Ids) -> Batch:
        """The sentences of tokens that these labels make of the atoms of `data`."""
        starts, ends, sentence_starts = _group(self.starts, self.ends, labels)
        spans = Strings(data, starts, ends)
        return Batch(spans, spans, sentence_starts)


def atoms_of(data: Bytes) -> Atoms:
    """The atoms of UTF-8 text. White space and stray invisible marks are in none of them."""
    sketch, offsets = sketch_of(data)
    starts, ends, attributes = _find_atoms(data, fold_table(), sketch, offsets)
    token_starts, token_ends, _, sentence_starts = cut_sketch(sketch, english=False)
    _add_rule_labels(sketch, token_starts, token_ends, sentence_starts, ends, attributes)
    return Atoms(offsets[starts], offsets[ends], attributes)


@kernel
def _find_atoms(data: Bytes, folds: Ids, sketch: Bytes, offsets: Offsets) -> Atoms:
    """The atoms, with their places in the sketch.

    Letters of scripts without spaces are redrawn as punctuation, so that the rule tokenizer finds
    the numbers and addresses among them.
    """
    starts, ends = np.empty(len(sketch), np.int64), np.empty(len(sketch), np.int64)
    attributes = np.empty((len(sketch), N_ATTRIBUTES), np.uint64)
    size, start = 0, 1
    while sketch[start] != BLANK_LINE:
        end, shape = _read_atom(data, folds, sketch, offsets, start)
        if _spell(data, folds, offsets[start], offsets[end], shape, attributes[size]):
            starts[size], ends[size] = start, end
            size += 1
        start = end + is_a(sketch[end], WHITE)
        if size and start > end:
            gap = PARAGRAPH_GAP if sketch[end] == BLANK_LINE else SPACE_GAP
            attributes[size - 1, GAP] = max(attributes[size - 1, GAP], np.uint64(gap))
            attributes[size - 1, SHAPE] |= np.uint64(1)
    return Atoms(starts[:size], ends[:size], attributes[:size])


@helper
def _read_atom(
    data: Bytes, folds: Ids, sketch: Bytes, offsets: Offsets, start: int
) -> tuple[int, int]:
    """Where the atom at `start` of the sketch ends, and its shape."""
    first = sketch[start]
    if is_a(first, DIGIT):
        return skip(sketch, start, DIGIT), _NUMBER
    if not is_a(first, LETTER):
        point = read_folded(folds, data, offsets[start], len(data))[0]
        return start + 1, _SYMBOL if first == SYMBOL else point
    end = start
    while is_a(sketch[end], LETTER):
        if sketch[end] == UNCASED:
            script = _unspaced_script(read_folded(folds, data, offsets[end], len(data))[0])
            if script and end == start:
                sketch[start] = PUNCTUATION
                return start + 1, _SCRIPT + script
            if script:
                break
        end += 1
    if not is_a(first, UPPER):
        return end, _CASELESS if first == UNCASED else _LOWER
    if end == start + 1:
        return end, _INITIAL
    return end, _CAPITALS if is_a(sketch[end - 1], UPPER) else _TITLE


@helper
def _unspaced_script(point: int) -> int:
    """The number of a letter's script, or 0 if that is written with spaces."""
    for first, last, script in _UNSPACED:
        if point <= last:
            return script if point >= first else 0
    return 0


@helper
def _spell(data: Bytes, folds: Ids, start: int, end: int, shape: int, attributes: Keys) -> bool:
    """Fill in the attributes of the atom `data[start:end]`. False if all of it is invisible."""
    form, suffix, length = EMPTY_KEY, 0, 0
    while start < end:
        point, start = read_folded(folds, data, start, end)
        if point != INVISIBLE:
            point = 0x30 if shape == _NUMBER else point
            form, length = extend(form, point), length + 1
            suffix = (suffix & (1 << 2 * _POINT_BITS) - 1) << _POINT_BITS | point
    attributes[FORM], attributes[SHAPE], attributes[SUFFIX] = form, 2 * shape, suffix
    attributes[LENGTH], attributes[GAP] = min(length, LONGEST_LENGTH), NO_GAP
    return length > 0


@kernel
def _add_rule_labels(
    sketch: Bytes,
    token_starts: Offsets,
    token_ends: Offsets,
    sentence_starts: Offsets,
    atom_ends: Offsets,
    attributes: Keys,
) -> None:
    atom, sentence = 0, 1
    for token in range(len(token_starts)):
        start, end = token_starts[token], token_ends[token]
        if atom < len(atom_ends) and atom_ends[atom] < end:
            label = IN_ADDRESS if address_end(sketch, start) == end else INSIDE
            while atom < len(atom_ends) and atom_ends[atom] < end:
                attributes[atom, RULE] = label
                atom += 1
        is_last = token + 1 == sentence_starts[sentence]
        sentence += is_last
        if atom < len(atom_ends) and atom_ends[atom] == end:
            attributes[atom, RULE] = SENTENCE_END if is_last else TOKEN_END
            atom += 1


@kernel
def _group(atom_starts: Offsets, atom_ends: Offsets, labels: Ids) -> tuple[Offsets, ...]:
    starts, ends = np.empty(len(labels), np.int64), np.empty(len(labels), np.int64)
    sentence_starts = np.zeros(len(labels) + 1, np.int64)
    first = tokens = sentences = 0
    for atom, label in enumerate(labels):
        if label != INSIDE:
            starts[tokens], ends[tokens] = atom_starts[first], atom_ends[atom]
            first, tokens = atom + 1, tokens + 1
        if label == SENTENCE_END:
            sentences += 1
            sentence_starts[sentences] = tokens
    return starts[:tokens], ends[:tokens], sentence_starts[: sentences + 1]
