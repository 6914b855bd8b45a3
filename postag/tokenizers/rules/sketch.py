"""A text redrawn with one byte for each character that a reader sees.

ASCII stands for itself, and anything else by a stand-in for its kind. A letter with its marks, an
emoji sequence and a run of white space are one byte each, so no rule can cut them apart.
Invisible marks are left out, so no rule can be misled by them.
"""

from functools import cache
from string import ascii_lowercase, ascii_uppercase, digits

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Bytes, Ids, Offsets, read_only
from postag.text import characters as unicode
from postag.text.characters import character_table, kind_of, read_character
from postag.text.folding import INVISIBLE_MARKS

SPACE, LINE_BREAK, BLANK_LINE = _GAPS = tuple(b" \r\n")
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
    BULLET,
    _MARK,  # This one and those below it never reach a sketch.
    _SELECTOR,  # A mark that cannot be seen alone.
    _INVISIBLE,
    _FLAG_HALF,
) = range(0x80, 0x8E)

# Classes of sketch bytes, as bits.
UPPER, LOWER, LETTER, DIGIT, FOREIGN, WHITE, BREAK = (1 << bit for bit in range(7))
STOP, CLOSER, RULE, ADDRESS, URL_TAIL, NOT_URL = (1 << bit for bit in range(7, 13))
WORD = LETTER | DIGIT

_UPPER = [*ascii_uppercase.encode(), FOREIGN_UPPER]
_LOWER = [*ascii_lowercase.encode(), FOREIGN_LOWER]
_MEMBERS = {
    UPPER: _UPPER,
    LOWER: _LOWER,
    LETTER: [*_UPPER, *_LOWER, UNCASED],
    DIGIT: [*digits.encode()],
    FOREIGN: [FOREIGN_UPPER, FOREIGN_LOWER, UNCASED],
    WHITE: [*_GAPS],
    BREAK: [LINE_BREAK, BLANK_LINE],
    STOP: [*b".!?", FOREIGN_STOP, ELLIPSIS],
    CLOSER: [*b")]}\"'", CLOSING_MARK],
    RULE: [*b"-=*+_~<>|#^"],  # Lines and arrows are drawn with these.
    ADDRESS: [*b"._+-%"],  # What an e-mail address may hold before its @.
    URL_TAIL: [*b".!?,;:')]}*"],  # At the end of a URL, these belong to the sentence.
    NOT_URL: [*_GAPS, *b'<>"', BULLET, SYMBOL, PUNCTUATION, CLOSING_MARK, FOREIGN_STOP, ELLIPSIS],
}
_CLASSES = np.zeros(256, np.int32)
for _class, _members in _MEMBERS.items():
    _CLASSES[_members] |= _class

_OF_KIND = np.full(16, SYMBOL, np.uint8)
_OF_KIND[[unicode.UPPER, unicode.LOWER, unicode.UNCASED]] = FOREIGN_UPPER, FOREIGN_LOWER, UNCASED
_OF_KIND[[unicode.MARK, unicode.DIGIT, unicode.SPACE]] = _MARK, ord("0"), SPACE
_OF_KIND[[unicode.DASH, unicode.PUNCTUATION]] = PUNCTUATION

_EXCEPTIONS = {
    SPACE: "\t\n\v\f\r\x1c\x1d\x1e\x1f\x85",
    SYMBOL: "\0¹²³ℹ",
    BULLET: "•‣⁃◦▪▫■□●○◆◇►▸➢➤✓\uf0a7\uf0b7",  # The last two are from word processors.
    ord("'"): "’‘´＇",
    ord('"'): "“«‹",
    ord("-"): "\u2010\u2011\u2212",
    ord(","): "\u066b\u066c",
    CLOSING_MARK: "”»›」』）】》〉",
    FOREIGN_STOP: "。！？｡؟۔।॥։።፧။។‼⁇⁈⁉",
    ELLIPSIS: "…",
    LINK: "·\u0387׳״־\u055b\u055c\u055e",
    _SELECTOR: "".join(map(chr, [0x34F, *range(0xFE00, 0xFE10)])),
    _INVISIBLE: INVISIBLE_MARKS,
    _MARK: "".join(map(chr, range(0x1F3FB, 0x1F400))),  # Skin tones.
    _FLAG_HALF: "".join(map(chr, range(0x1F1E6, 0x1F200))),
}
_ZERO_WIDTH_SPACE, _ZERO_WIDTH_NON_JOINER, _ZERO_WIDTH_JOINER = 0x200B, 0x200C, 0x200D
_LINE_SEPARATOR, _PARAGRAPH_SEPARATOR = 0x2028, 0x2029
_APOSTROPHE, _BACKTICK, _LETTER_APOSTROPHE, _SMALL_S = map(ord, "'`\u02bcs")
_SELECTOR_PLANE = 14  # Variation selectors, and the tags of regional flags.
_PADDING = 24  # Further than any rule looks ahead without checking for white space.


def members_of(classes: int) -> Offsets:
    return np.flatnonzero(_CLASSES & classes)


@helper
def is_a(byte: int, classes: int) -> bool:
    return bool(_CLASSES[byte] & classes)


@helper
def skip(sketch: Bytes, position: int, classes: int) -> int:
    """The first position from this one on that is in none of `classes`."""
    while _CLASSES[sketch[position]] & classes:
        position += 1
    return position


@helper
def line_end(sketch: Bytes, start: int, reach: int) -> int:
    """Where the line ends, or `start + reach` if it is longer."""
    end = start
    while (end - start < reach) & (not is_a(sketch[end], BREAK)):
        end += 1
    return end


def sketch_of(data: Bytes) -> tuple[Bytes, Offsets, Offsets]:
    """The sketch of UTF-8 text between blank lines, and each byte's start and end in `data`.

    Byte `i` is `data[starts[i] : ends[i + 1]]`, so that a span of the sketch indexes both alike.
    """
    sketch = np.empty(1 + len(data) + _PADDING, np.uint8)
    starts, ends = np.empty(len(sketch), np.int64), np.empty(len(sketch), np.int64)
    size = _draw(data, character_table(), _exceptions(), sketch, starts, ends)
    return sketch[: size + _PADDING], starts, ends


@cache
def _exceptions() -> Bytes:
    """The stand-in of each code point for which its kind does not settle it, or else 0."""
    table = np.zeros(0x20000, np.uint8)
    table[:0x80] = np.arange(0x80)
    for stand_in, members in _EXCEPTIONS.items():
        table[list(map(ord, members))] = stand_in
    return read_only(table)


@kernel
def _draw(
    data: Bytes, characters: Ids, exceptions: Bytes, sketch: Bytes, starts: Offsets, ends: Offsets
) -> int:
    sketch[:] = BLANK_LINE
    size, position, line_breaks = 1, 0, 2
    previous, half_flag = 0, False
    while position < len(data):
        start, point = position, int(np.int64(data[position]))
        if (SPACE < point < 0x7F) & (point != _BACKTICK):  # Most of a text needs no table.
            position += 1
            sketch[size], starts[size], ends[size + 1] = point, start, position
            size, line_breaks, previous, half_flag = size + 1, 0, point, False
            continue
        point, position = read_character(data, position, len(data))
        byte = _stand_in(point, characters, exceptions)
        last = sketch[size - 1]
        if (point == _BACKTICK) | (point == _LETTER_APOSTROPHE) | (point == _ZERO_WIDTH_SPACE):
            following = read_character(data, position, len(data))[0] if position < len(data) else 0
            byte = _in_context(point, byte, last, _stand_in(following, characters, exceptions))
        is_joined = (byte == SYMBOL) & (previous == _ZERO_WIDTH_JOINER)
        if byte == SPACE:
            line_breaks += (point == 13) | (point == 10) & (previous != 13)
            line_breaks += (point == _LINE_SEPARATOR) + 2 * (point == _PARAGRAPH_SEPARATOR)
            size += not is_a(last, WHITE)
            sketch[size - 1] = _GAPS[min(line_breaks, 2)]
        elif (byte == _INVISIBLE) | (byte == _SELECTOR) & is_a(last, WHITE):
            # The joiners choose the form of the letter before them, so they stay with it.
            if is_a(last, FOREIGN) & (point in (_ZERO_WIDTH_JOINER, _ZERO_WIDTH_NON_JOINER)):
                ends[size] = position
        elif (byte in (_MARK, _SELECTOR)) & (not is_a(last, WHITE)):
            kept = FOREIGN_LOWER if is_a(last, LOWER) else UNCASED if is_a(last, LETTER) else SYMBOL
            sketch[size - 1], ends[size] = FOREIGN_UPPER if is_a(last, UPPER) else kept, position
        elif (last == SYMBOL) & (is_joined | (byte == _FLAG_HALF) & half_flag):
            ends[size] = position
        else:
            sketch[size] = byte if byte < _MARK else SYMBOL
            starts[size], ends[size + 1] = start, position
            size, line_breaks = size + 1, 0
        previous, half_flag = point, (byte == _FLAG_HALF) & (not half_flag)
    if is_a(sketch[size - 1], WHITE):
        sketch[size - 1] = BLANK_LINE
    return size


@helper
def _stand_in(point: int, characters: Ids, exceptions: Bytes) -> int:
    byte = exceptions[point] if point < len(exceptions) else 0
    if byte == 0:
        byte = _SELECTOR if point >> 16 == _SELECTOR_PLANE else _OF_KIND[kind_of(characters, point)]
    return byte


@helper
def _in_context(point: int, byte: int, before: int, after: int) -> int:
    """The stand-in of a character that may be an apostrophe, or that may part two words."""
    if point == _ZERO_WIDTH_SPACE:
        return SPACE if is_a(after, LETTER) else byte
    is_plural = (before == _SMALL_S) & (point == _LETTER_APOSTROPHE)
    return _APOSTROPHE if is_a(before, WORD) & is_a(after, LETTER) | is_plural else byte
