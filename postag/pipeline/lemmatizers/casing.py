"""The changes of case that may come before an edit."""

from collections.abc import Callable

from postag.text.strings import SEPARATOR, Strings, decode

LOWER_CASE, AS_WRITTEN, TITLE_CASE = range(3)

type Forms = tuple[Strings, ...]
"""The same words in `LOWER_CASE`, `AS_WRITTEN` and in `TITLE_CASE`."""


def lowered(text: str) -> str:
    return text.replace("İ", "i").lower()  # U+0130 alone would become two characters.


CHANGES_OF_CASE: tuple[Callable[[str], str], ...] = (lowered, str, str.title)


def forms_of(words: Strings) -> Forms:
    return tuple(recased(words, change) for change in CHANGES_OF_CASE)


def recased(words: Strings, change: Callable[[str], str]) -> Strings:
    """Change the case of all the words in one call."""
    joined = decode(words.packed().data).removesuffix(SEPARATOR)
    each = (change(words.at(index)) for index in range(words.size))
    return Strings.of_joined(change(joined), words.size, each)
