r"""Labels and words spelled so that NLTK's `PCFG.fromstring` can read them.

NLTK's labels match `[\w/][\w/^<>-]*`, and its words cannot hold both kinds of quote. Any other
character is written as a name or a code point between underscores: `PRP_DOLLAR_`, `_x3F_`.
"""

import re

_NAMES = {
    ",": "COMMA",
    ".": "PERIOD",
    ":": "COLON",
    "$": "DOLLAR",
    "#": "HASH",
    "`": "BACKQUOTE",
    "'": "APOSTROPHE",
    '"': "QUOTE",
    "-": "HYPHEN",
    "=": "EQUALS",
    "@": "AT",
    "|": "BAR",
}
_CHARACTERS = {name: character for character, name in _NAMES.items()}
_CODE = "|".join([*_CHARACTERS, "x(?:10|[0-9A-F])?[0-9A-F]{2,4}"])
_ESCAPE = re.compile(f"_({_CODE})_")
_LOOKALIKE = re.compile(f"_(?={_CODE})")  # Such an underscore is escaped itself.


def is_label(label: str) -> bool:
    return all(_fits(character, place) for place, character in enumerate(label))


def is_word(word: str) -> bool:
    return not ("'" in word and '"' in word)


def escape_label(label: str) -> str:
    characters = enumerate(_LOOKALIKE.sub(_escape("_"), label))
    return "".join(c if _fits(c, place) else _escape(c) for place, c in characters)


def escape_word(word: str) -> str:
    word = _LOOKALIKE.sub(_escape("_"), word)
    return word if is_word(word) else word.replace('"', _escape('"'))


def unescape(symbol: str) -> str:
    return _ESCAPE.sub(
        lambda found: _CHARACTERS.get(found[1]) or chr(int(found[1][1:], 16)), symbol
    )


def _fits(character: str, place: int) -> bool:
    others = "_/^<>-" if place else "_/"
    return character.isalpha() or character.isdecimal() or character in others


def _escape(character: str) -> str:
    return f"_{_NAMES.get(character) or f'x{ord(character):02X}'}_"
