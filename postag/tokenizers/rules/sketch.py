"""A text redrawn with one byte for each character that a reader sees.

ASCII stands for itself, and anything else by a stand-in for its kind. A letter with its marks, an
emoji sequence and a run of white space are one byte each, so no rule can cut them apart.
"""

from functools import cache
from string import ascii_lowercase, ascii_uppercase, digits

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Bytes, Ids, Offsets, read_only
from postag.text import characters as unicode
from postag.text.characters import character_table, kind_of, read_character

SPACE, BLANK_LINE = b" \n"
(
    FOREIGN_UPPER,
    FOREIGN_LOWER,
    UNCASED,
    SYMBOL,
    PUNCTUATION,
    CLOSING_MARK,
    FOREIGN_STOP,
    ELLIPSIS,
    LINK,  # Punctuation that stands inside words.
    _MARK,  # This one and those below it never reach a sketch.
    _INVISIBLE,
    _FLAG_HALF,
) = range(0x80, 0x8C)

# Classes of sketch bytes, as bits.
UPPER, LOWER, LETTER, DIGIT, FOREIGN, WHITE, STOP, CLOSER, RULE, ADDRESS, URL_TAIL, NOT_URL = (
    1 << bit for bit in range(12)
)
WORD = LETTER | DIGIT

_UPPER = [*ascii_uppercase.encode(), FOREIGN_UPPER]
_LOWER = [*ascii_lowercase.encode(), FOREIGN_LOWER]
_MEMBERS = {
    UPPER: _UPPER,
    LOWER: _LOWER,
    LETTER: [*_UPPER, *_LOWER, UNCASED],
    DIGIT: [*digits.encode()],
    FOREIGN: [FOREIGN_UPPER, FOREIGN_LOWER, UNCASED],
    WHITE: [SPACE, BLANK_LINE],
    STOP: [*b".!?", FOREIGN_STOP, ELLIPSIS],
    CLOSER: [*b")]}\"'", CLOSING_MARK],
    RULE: [*b"-=*+_~<>|#^"],  # Lines and arrows are drawn with these.
    ADDRESS: [*b"._+-%"],  # What an e-mail address may hold before its @.
    URL_TAIL: [*b".!?,;:')]}*"],  # At the end of a URL, these belong to the sentence.
    NOT_URL: [*b' \n<>"', SYMBOL, PUNCTUATION, CLOSING_MARK, FOREIGN_STOP, ELLIPSIS],
}
_CLASSES = np.zeros(256, np.int32)
for _class, _members in _MEMBERS.items():
    _CLASSES[_members] |= _class

_OF_KIND = np.full(16, SYMBOL, np.uint8)
_OF_KIND[[unicode.UPPER, unicode.LOWER, unicode.UNCASED]] = FOREIGN_UPPER, FOREIGN_LOWER, UNCASED
_OF_KIND[[unicode.MARK, unicode.DIGIT, unicode.SPACE]] = _MARK, ord("0"), SPACE
_OF_KIND[[unicode.DASH, unicode.PUNCTUATION]] = PUNCTUATION

INVISIBLE_MARKS = (
    "\xad\u061c\u180e\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060"
    "\u2066\u2067\u2068\u2069\ufeff"
)
_EXCEPTIONS = {
    SPACE: "\t\n\v\f\r\x1c\x1d\x1e\x1f\x85",
    SYMBOL: "\0¹²³ℹ",
    PUNCTUATION: "\u200b",
    ord("'"): "’‘´",
    ord('"'): "“«‹",
    ord("-"): "\u2010\u2011",
    ord(","): "\u066b\u066c",
    CLOSING_MARK: "”»›」』）】》〉",
    FOREIGN_STOP: "。！？｡؟۔।॥։።፧။។‼⁇⁈⁉",
    ELLIPSIS: "…",
    LINK: "·\u0387׳״־\u055b\u055c\u055e",
    _INVISIBLE: INVISIBLE_MARKS,
    _MARK: "".join(map(chr, range(0x1F3FB, 0x1F400))),  # Skin tones.
    _FLAG_HALF: "".join(map(chr, range(0x1F1E6, 0x1F200))),
}
_ZERO_WIDTH_JOINER, _LINE_SEPARATOR, _PARAGRAPH_SEPARATOR = 0x200D, 0x2028, 0x2029
_SELECTOR_PLANE = 14  # Variation selectors, and the tags of regional flags.
_PADDING = 8  # Further than any rule looks ahead without checking for white space.


@helper
def is_a(byte: int, classes: int) -> bool:
    return bool(_CLASSES[byte] & classes)


@helper
def skip(sketch: Bytes, position: int, classes: int) -> int:
    """The first position from this one on that is in none of `classes`."""
    while _CLASSES[sketch[position]] & classes:
        position += 1
    return position


def sketch_of(data: Bytes) -> tuple[Bytes, Offsets]:
    """The sketch of UTF-8 text between blank lines, and the offset in `data` of each byte."""
    sketch = np.full(1 + len(data) + _PADDING, BLANK_LINE, np.uint8)
    offsets = np.empty(len(sketch), np.int64)
    size = _draw(data, character_table(), _exceptions(), sketch, offsets)
    return sketch[: size + _PADDING], offsets


@cache
def _exceptions() -> Bytes:
    """The stand-in of each code point for which its kind does not settle it, or else 0."""
    table = np.zeros(0x20000, np.uint8)
    table[:0x80] = np.arange(0x80)
    for stand_in, members in _EXCEPTIONS.items():
        table[list(map(ord, members))] = stand_in
    return read_only(table)


@kernel
def _draw(data: Bytes, characters: Ids, exceptions: Bytes, sketch: Bytes, offsets: Offsets) -> int:
    size, position, line_breaks = 1, 0, 2
    previous, half_flag = 0, False
    while position < len(data):
        offsets[size] = position
        point, position = read_character(data, position, len(data))
        byte = exceptions[point] if point < len(exceptions) else 0
        if byte == 0:
            byte = _MARK if point >> 16 == _SELECTOR_PLANE else _OF_KIND[kind_of(characters, point)]
        last = sketch[size - 1]
        after_white = last in (SPACE, BLANK_LINE)
        if byte == SPACE:
            line_breaks += (point == 13) | (point == 10) & (previous != 13)
            line_breaks += (point == _LINE_SEPARATOR) + 2 * (point == _PARAGRAPH_SEPARATOR)
            size += not after_white
            sketch[size - 1] = BLANK_LINE if line_breaks > 1 else SPACE
        elif (byte == _MARK) & (not after_white):
            kept = FOREIGN_LOWER if is_a(last, LOWER) else UNCASED if is_a(last, LETTER) else SYMBOL
            sketch[size - 1] = FOREIGN_UPPER if is_a(last, UPPER) else kept
        elif after_white | (
            (byte != _INVISIBLE)
            & ((byte != _FLAG_HALF) | (not half_flag))
            & ((byte != SYMBOL) | (last != SYMBOL) | (previous != _ZERO_WIDTH_JOINER))
        ):
            sketch[size] = byte if byte < _MARK else SYMBOL
            size, line_breaks = size + 1, 0
        previous, half_flag = point, (byte == _FLAG_HALF) & (not half_flag)
    offsets[size] = len(data)
    if sketch[size - 1] == SPACE:
        sketch[size - 1] = BLANK_LINE
    return size
