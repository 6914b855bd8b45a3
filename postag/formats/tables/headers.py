"""The names of a table's columns, and the row that has them."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from postag.text.corpus import CONFIDENCE, FEATS, LEMMA, TAG, UPOS, XPOS
from postag.text.tagsets import FAMILIAR_TAGS

WORD_NAMES = (
    *("word", "form", "token", "wordform", "words", "tokens", "orth", "text"),
    *("wort", "mot", "palabra", "palavra", "parola", "woord", "слово", "词", "詞", "単語", "단어"),
)
TAG_NAMES = ("tag", "upos", "pos", "postag", "partofspeech", "tags", "xpos", "label")
SENTENCE_NAMES = ("sentenceid", "sentid", "sentence", "sent", "sid", "sentenceno", "sentencenumber")
DOCUMENT_NAMES = ("doc", "docid", "document", "documentid", "file", "textid", "story", "chapter")
OTHER_NAMES = (
    *("id", "lemma", "lemmas", "feats", "features", "gloss", "note", "notes", "comment"),
    "confidence",
)
KNOWN_NAMES = (*WORD_NAMES, *TAG_NAMES, *SENTENCE_NAMES, *DOCUMENT_NAMES, *OTHER_NAMES)
MOST_TITLE_ROWS = 10

_LAYERS = {name: name for name in (TAG, UPOS, XPOS, FEATS, LEMMA, CONFIDENCE)}
_LAYERS |= {"tags": TAG, "lemmas": LEMMA, "features": FEATS, "confidences": CONFIDENCE}


class Row(NamedTuple):
    line: int
    cells: list[str]
    text: str


def plain(name: str) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def layer_names(titles: Sequence[str]) -> list[str]:
    """A different name for each column: the usual one for its title, the title, or its number."""
    names: list[str] = []
    for number, title in enumerate(titles, 1):
        name = _LAYERS.get(plain(title), title.strip())
        names.append(name if name and name not in names else f"column {number}")
    return names


def column_of(rows: Sequence[Sequence[str]], column: int) -> list[str]:
    return [cells[column].strip() if cells[column:] else "" for cells in rows]


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    """The commonest number of cells. A table without rows has words and tags."""
    return Counter(map(len, rows)).most_common(1)[0][0] if rows else 2


def is_id(cell: str) -> bool:
    return bool(re.fullmatch(r"(s|sent|sentence)?[ _:-]*\d+", cell, re.IGNORECASE))


def is_header(cells: Sequence[str]) -> bool:
    """Whether a row names a column of words and another."""
    names = set(map(plain, cells))
    others = (*TAG_NAMES, *SENTENCE_NAMES, *OTHER_NAMES)
    return not (names.isdisjoint(WORD_NAMES) or names.isdisjoint(others))


def names_words(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first row is like `word,frequency`, and not the word "word" with its tag."""
    first = [cell.strip() for cell in rows[0] if cell.strip()]
    word = next((cell for cell in first if plain(cell) in WORD_NAMES), None)
    if word is None or len(first) < 2:
        return False
    below = {cell.strip() for cells in rows[1:] for cell in cells[1:]}
    return not any(
        cell.upper() in FAMILIAR_TAGS or cell in below or not any(map(str.isalpha, cell))
        for cell in first
        if cell != word
    ) and (word.isupper() or not all(cell.isupper() for cell in first if cell != word))


def find_header(rows: Sequence[Row], choices: Sequence[str | None]) -> Row | None:
    """The row with known names, or with those of the user's `choices`, below any titles."""
    chosen = {plain(name) for name in choices if name and not name.isdecimal()} - {UPOS, XPOS, TAG}
    for row in rows[:MOST_TITLE_ROWS]:
        names = [plain(cell) for cell in row.cells if cell]
        if len(names) > 1 and (is_header(row.cells) or not chosen.isdisjoint(names)):
            return row
    if rows and all(len(row.cells) == 1 for row in rows):
        return rows[0] if plain(rows[0].cells[0]) in (*WORD_NAMES, *chosen) else None
    for index, row in enumerate(rows[:MOST_TITLE_ROWS]):
        if sum(map(bool, row.cells)) > 1:
            return row if names_words([row.cells for row in rows[index:]]) else None
    return None


def may_be_header(rows: Sequence[Sequence[str]], words: int, tags: int) -> bool:
    """Whether the first row has a known name, a name above numbers, or a tag unlike the others."""
    if len(rows) < 2 or len(rows[0]) <= max(words, tags):
        return False
    for column, cell in enumerate(rows[0]):
        below = column_of(rows[1:], column)
        is_known = column != words and plain(cell) in KNOWN_NAMES and cell not in below
        if is_known or (len(rows) > 2 and plain(cell).isalpha() and "".join(below).isdecimal()):
            return True
    word, (tag, *others) = rows[0][words].strip(), column_of(rows, tags)
    is_used = tag.upper() in FAMILIAR_TAGS.union(map(str.upper, others))
    others = [other for other in others if any(map(str.isalnum, other))]
    if is_used or len(others) < 2 or not re.fullmatch(r"[^\W\d]{2}[^\d+|=:.]*", tag):
        return False
    if len(tag) > max(map(len, others)) + 2 and _style(word) == _style(tag):
        return True
    if not tag.isascii() and "".join(others).isascii():
        return True
    return tag != tag.upper() and len(others) > 2 and _style(tag) not in map(_style, others)


def _style(cell: str) -> tuple[bool, bool]:
    return cell.isupper(), cell.islower()
