"""What kernels know about Unicode: how to step through UTF-8, and each character's kind."""

import unicodedata
from collections import defaultdict
from functools import cache

import numpy as np

from postag._jit import helper
from postag.arrays import Bytes, Ids, read_only

OTHER, UPPER, LOWER, UNCASED, MARK, DIGIT, DASH, PUNCTUATION, SYMBOL, SPACE = range(10)

_KIND_OF_CATEGORY = {
    **dict.fromkeys(["Lu", "Lt"], UPPER),
    **dict.fromkeys(["Lo", "Lm"], UNCASED),
    **dict.fromkeys(["Mn", "Mc", "Me"], MARK),
    **dict.fromkeys(["Nd", "Nl", "No"], DIGIT),
    **dict.fromkeys(["Pc", "Ps", "Pe", "Pi", "Pf", "Po"], PUNCTUATION),
    **dict.fromkeys(["Sm", "Sc", "Sk", "So"], SYMBOL),
    **dict.fromkeys(["Zs", "Zl", "Zp"], SPACE),
    "Ll": LOWER,
    "Pd": DASH,
}
_TABLE_SIZE = 0x20000  # The planes above hold Chinese characters, and little else.
_KIND_BITS = 4


@cache
def character_table() -> Ids:
    """For each code point, its lower case shifted left by `_KIND_BITS`, plus its kind."""
    points = np.arange(_TABLE_SIZE, dtype="<i4")
    characters = points.tobytes().decode("utf-32-le", "surrogatepass")
    categories = map(unicodedata.category, characters)
    kinds = bytes(map(defaultdict(int, _KIND_OF_CATEGORY).__getitem__, categories))
    # U+0130 is the one letter whose lower case is two characters.
    lowered = characters.replace("\u0130", "i").lower().encode("utf-32-le", "surrogatepass")
    table = np.frombuffer(lowered, "<i4") << _KIND_BITS | np.frombuffer(kinds, np.uint8)
    return read_only(table.astype(np.int32))


@helper
def kind_of(characters: Ids, point: int) -> int:
    return int(characters[point]) & (1 << _KIND_BITS) - 1 if point < _TABLE_SIZE else UNCASED


@helper
def lower_case(characters: Ids, point: int) -> int:
    return int(characters[point]) >> _KIND_BITS if point < _TABLE_SIZE else point


@helper
def is_emoji(point: int) -> bool:
    """By Unicode block, so that emoji that are newer than Python's tables count too."""
    return 0x1F000 <= point <= 0x1FAFF or 0x2600 <= point <= 0x27BF or 0x2B00 <= point <= 0x2BFF


@helper
def read_character(data: Bytes, position: int, end: int) -> tuple[int, int]:
    """The code point that starts at `position`, and where the next one starts."""
    point = int(np.int64(data[position]))
    position += 1
    if point >= 0xC0:
        following = 1 + (point >= 0xE0) + (point >= 0xF0)
        point &= 0x3F >> following
        for _ in range(min(following, end - position)):
            point = point << 6 | int(np.int64(data[position])) & 0x3F
            position += 1
    return point, position


@helper
def previous_character(data: Bytes, start: int, position: int) -> int:
    """Where the character that ends at `position` starts."""
    position -= 1
    while position > start and data[position] & 0xC0 == 0x80:
        position -= 1
    return position
