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
from postag.text.characters import is_emoji
from postag.text.keys import EMPTY_KEY, extend
from postag.text.strings import Strings
from postag.tokenizers.rules import UniversalTokenizer
from postag.tokenizers.rules.sentences import FIRM, OPENS
from postag.tokenizers.rules.sketch import (
    BLANK_LINE,
    DIGIT,
    LETTER,
    PUNCTUATION,
    SYMBOL,
    UNCASED,
    UPPER,
    WHITE,
    WORD,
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
ANY_LABEL = (1 << N_LABELS) - 1

FORM = 0  # The folded characters, with every digit as 0.
SHAPE = 1  # The case, script or punctuation mark. The lowest bit says that white space follows.
SUFFIX = 2  # The last three folded characters.
LENGTH = 3  # In characters.
GAP = 4  # The white space that follows.
RULE = 5  # The label that the universal rule tokenizer gives.
KNOWN_START = 6  # The length in atoms of the longest known token that starts with this atom,
KNOWN_END = 7  # of the longest that ends with it,
KNOWN_ACROSS = 8  # and of the longest that holds both it and the next. `lexicon` fills these in.
ALLOWED = 9  # The labels that the firm rules leave it, with a bit for each.
N_ATTRIBUTES = 10

LONGEST_LENGTH = 6  # Only short words are likely to be abbreviations.
_POINT_BITS = 21  # Three code points fit in one attribute.
_ZERO = ord("0")

# The shape of a punctuation mark is its code point. Those of other atoms are these.
_NUMBER, _SYMBOL, _CASELESS, _LOWER, _INITIAL, _TITLE, _CAPITALS = range(0x110000, 0x110007)
_UNSPACED, _HAN, _HIRAGANA, _KATAKANA, _EMOJI = range(0x110008, 0x11000D)

# The first and last code point of each script without spaces, and the shape of its letters.
_UNSPACED_SCRIPTS = (
    (0x0E00, 0x0FFF, _UNSPACED),  # Thai, Lao and Tibetan
    (0x1000, 0x109F, _UNSPACED),  # Myanmar
    (0x1780, 0x17FF, _UNSPACED),  # Khmer
    (0x1950, 0x1AAF, _UNSPACED),  # The Tai scripts and Buginese
    (0x1B00, 0x1B7F, _UNSPACED),  # Balinese
    (0x3000, 0x303F, _HAN),  # Han iteration marks
    (0x3040, 0x309F, _HIRAGANA),  # Hiragana
    (0x30A0, 0x30FF, _KATAKANA),  # Katakana
    (0x3400, 0xA4CF, _HAN),  # Han and Yi
    (0xA980, 0xA9FF, _UNSPACED),  # Javanese
    (0xF900, 0xFAFF, _HAN),  # Han compatibility forms
    (0xFF66, 0xFF9F, _KATAKANA),  # Half-width katakana
    (0x20000, 0x3FFFF, _HAN),  # Rare Han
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
    sketch, byte_starts, byte_ends = sketch_of(data)
    starts, ends, attributes = _find_atoms(data, fold_table(), sketch, byte_starts, byte_ends)
    tokens = UniversalTokenizer().cut_sketch(sketch)
    _add_rule_labels(sketch, tokens.starts, tokens.ends, tokens.verdicts, ends, attributes)
    return Atoms(byte_starts[starts], byte_ends[ends], attributes)


@kernel
def _find_atoms(
    data: Bytes, folds: Ids, sketch: Bytes, offsets: Offsets, byte_ends: Offsets
) -> Atoms:
    """The atoms, with their places in the sketch.

    Letters of scripts without spaces are redrawn as punctuation, so that the rule tokenizer finds
    the numbers and addresses among them.
    """
    starts, ends = np.empty(len(sketch), np.int64), np.empty(len(sketch), np.int64)
    attributes = np.empty((len(sketch), N_ATTRIBUTES), np.uint64)
    size, start = 0, 1
    while sketch[start] != BLANK_LINE:
        end, shape = _read_atom(data, folds, sketch, offsets, start)
        _spell(data, folds, offsets[start], byte_ends[end], shape, attributes[size])
        starts[size], ends[size] = start, end
        start = end + is_a(sketch[end], WHITE)
        if start > end:
            attributes[size, GAP] = PARAGRAPH_GAP if sketch[end] == BLANK_LINE else SPACE_GAP
            attributes[size, SHAPE] |= np.uint64(1)
        size += 1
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
        if first != SYMBOL:
            return start + 1, point
        return start + 1, _EMOJI if is_emoji(point) else _SYMBOL
    end = start
    while is_a(sketch[end], LETTER):
        if sketch[end] == UNCASED:
            shape = _unspaced_shape(read_folded(folds, data, offsets[end], len(data))[0])
            if shape and end == start:
                sketch[start] = PUNCTUATION
                return start + 1, shape
            if shape:
                break
        end += 1
    if not is_a(first, UPPER):
        return end, _CASELESS if first == UNCASED else _LOWER
    if end == start + 1:
        return end, _INITIAL
    return end, _CAPITALS if is_a(sketch[end - 1], UPPER) else _TITLE


@helper
def _unspaced_shape(point: int) -> int:
    """The shape of a letter, or 0 if its script is written with spaces."""
    for first, last, shape in _UNSPACED_SCRIPTS:
        if point <= last:
            return shape if point >= first else 0
    return 0


@helper
def _spell(data: Bytes, folds: Ids, start: int, end: int, shape: int, attributes: Keys) -> None:
    """Fill in the attributes of the atom `data[start:end]`."""
    form, suffix, length = EMPTY_KEY, 0, 0
    while start < end:
        point, start = read_folded(folds, data, start, end)
        if point != INVISIBLE:
            point = _ZERO if shape == _NUMBER else point
            form, length = extend(form, point), length + 1
            suffix = (suffix & (1 << 2 * _POINT_BITS) - 1) << _POINT_BITS | point
    attributes[FORM], attributes[SHAPE], attributes[SUFFIX] = form, shape << 1, suffix
    attributes[LENGTH], attributes[GAP] = min(length, LONGEST_LENGTH), NO_GAP
    attributes[ALLOWED] = ANY_LABEL


@kernel
def _add_rule_labels(
    sketch: Bytes,
    token_starts: Offsets,
    token_ends: Offsets,
    verdicts: Bytes,
    atom_ends: Offsets,
    attributes: Keys,
) -> None:
    """Fill in each atom's `RULE` and `ALLOWED`, from the rule tokenizer's tokens in the sketch."""
    atom = 0
    for token in range(len(token_starts)):
        start, end = token_starts[token], token_ends[token]
        if atom < len(atom_ends) and atom_ends[atom] < end:
            is_address = is_a(sketch[start], WORD) and address_end(sketch, start) == end
            while atom < len(atom_ends) and atom_ends[atom] < end:
                attributes[atom, RULE] = IN_ADDRESS if is_address else INSIDE
                atom += 1
        verdict = verdicts[token + 1] if token + 1 < len(verdicts) else OPENS
        if atom < len(atom_ends) and atom_ends[atom] == end:
            attributes[atom, RULE] = SENTENCE_END if verdict & OPENS else TOKEN_END
            if verdict & FIRM:
                only_end = 1 << SENTENCE_END
                attributes[atom, ALLOWED] = only_end if verdict & OPENS else ANY_LABEL - only_end
            atom += 1


@kernel
def _group(atom_starts: Offsets, atom_ends: Offsets, labels: Ids) -> tuple[Offsets, ...]:
    """Where the tokens start and end, and the first token of each sentence."""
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
