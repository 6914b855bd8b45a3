"""Which columns of a table hold the words, the tags and the sentence ids."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

import attrs

from postag.formats.base import Chunk

WORD_NAMES = ("word", "form", "token", "wordform", "words", "tokens", "orth", "text")
TAG_NAMES = ("tag", "upos", "pos", "postag", "partofspeech", "tags", "xpos", "label")
SENTENCE_NAMES = ("sentenceid", "sentid", "sentence", "sent", "sid", "sentenceno", "sentencenumber")
OTHER_NAMES = ("id", "lemma", "gloss", "feats", "note", "notes", "comment", "confidence")
MOST_TITLE_ROWS = 10

UD_COLUMNS = ("upos", "xpos")  # Asked of every file in a list, so a plain tag column serves too.


class Row(NamedTuple):
    line: int
    cells: list[str]


@attrs.frozen
class Layout:
    """Columns count from 0. A table without tags has `tag == width`."""

    word: int = 0
    tag: int = 1
    width: int = 2
    sentence: int | None = None
    header: Row | None = None
    is_padded: bool = False
    """Whether all rows have spaces around a cell. In one row alone they are a slip to report."""

    @classmethod
    def of(
        cls, rows: list[Row], head: Chunk, word: str | None, tag: str | None, may_have_header: bool
    ) -> "Layout":
        """The layout of a table's first rows that are not blank, given the user's choices."""
        chosen = [plain(name) for name in (word, tag) if name and not name.isdecimal()]
        header = _find_header(rows, chosen) if may_have_header else None
        body = [row.cells for row in rows if header is None or row.line > header.line]
        names = [plain(cell) for cell in header.cells] if header else []
        width = len(names) or mode(map(len, body or [["word", "tag"]]))
        place = header.line if header else rows[0].line if rows else head.line

        def find(choice: str | None, usual: Sequence[str]) -> int | None:
            if choice and choice.isdecimal() and len(choice) < 9 and 0 < int(choice) <= width + 1:
                return int(choice) - 1
            if choice and plain(choice) in names:
                return names.index(plain(choice))
            if choice and choice.lower() not in UD_COLUMNS:
                found = ", ".join(map(repr, header.cells)) if header else f"1 to {width}"
                raise head.error(f"there is no column {choice!r}; the columns are {found}", place)
            return next((names.index(name) for name in usual if name in names), None)

        words, tags = find(word, WORD_NAMES), find(tag, tag_names_for(tag))
        is_numbered = not header and width > 2 and all(_is_id(cells[0]) for cells in body)
        ids = 0 if is_numbered else find(None, ["id"])
        sentence = find(None, SENTENCE_NAMES)
        if sentence is None and ids is not None and _repeats([c[ids] for c in body if c[ids:]]):
            sentence = ids
        free = [column for column in range(width + 2) if column not in (words, tags, sentence, ids)]
        words = free.pop(0) if words is None else words
        if tags is None:
            tags = width if header else free[0]
        if words == tags or words >= width:
            raise head.error("name the words' column with --word-column or word_column=", place)
        if tags == width and _holds_prose(body, words):
            cause = f"column {words + 1} holds running text, but a table has one word a row"
            raise head.error(f"{cause}; save that column as a text file", place)
        if may_have_header and not header and _starts_with_names(body, tags):
            cause = "this row looks like a header; name its columns with --word-column and --column"
            raise head.error(cause, place)
        sentence = None if sentence in (words, tags) else sentence
        is_padded = _has_padding(header.cells) if header else all(map(_has_padding, body))
        return cls(words, tags, width, sentence, header, is_padded)


def plain(name: str) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def tag_names_for(column: str | None, usual: Sequence[str] = TAG_NAMES) -> list[str]:
    """The names that may stand in for a missing column. UPOS never does for XPOS."""
    return [name for name in usual if not (name == "upos" and column == "xpos")]


def is_header(cells: Sequence[str]) -> bool:
    """Whether a row names a column of words and another."""
    names = set(map(plain, cells))
    others = (*TAG_NAMES, *SENTENCE_NAMES, *OTHER_NAMES)
    return not (names.isdisjoint(WORD_NAMES) or names.isdisjoint(others))


def _find_header(rows: list[Row], chosen: list[str]) -> Row | None:
    own = {name for name in chosen if name not in UD_COLUMNS}
    for row in rows[:MOST_TITLE_ROWS]:
        names = [plain(cell) for cell in row.cells if cell]
        if len(names) > 1 and (is_header(row.cells) or (own and own <= set(names))):
            return row
    if rows and all(len(row.cells) == 1 for row in rows):
        return rows[0] if plain(rows[0].cells[0]) in (*WORD_NAMES, *chosen) else None
    return None


def _has_padding(cells: list[str]) -> bool:
    return any(cell != cell.strip(" ") for cell in cells)


def _holds_prose(rows: list[list[str]], column: int) -> bool:
    return 2 * sum(len(cells[column].split()) > 3 for cells in rows if cells[column:]) > len(rows)


def _is_id(cell: str) -> bool:
    return bool(re.fullmatch(r"(s|sent|sentence)?[ _:-]*\d+", cell, re.IGNORECASE))


def _repeats(ids: list[str]) -> bool:
    """Whether ids are mostly the same from row to row, as sentences' are and words' are not."""
    return 3 * sum(first == second for first, second in pairwise(ids)) >= len(ids) > 0


def _starts_with_names(rows: list[list[str]], column: int) -> bool:
    """Whether the first row alone has a name, or small letters, where the others have tags."""
    tags = [cells[column] for cells in rows if len(cells) > column]
    if len(tags) < 4 or tags[0].upper() in tags[1:]:
        return False
    is_name = plain(tags[0]) in TAG_NAMES and tags[0] not in tags[1:] and rows[0][0].isalpha()
    return is_name or (tags[0] != tags[0].upper() and "".join(tags[1:]).isupper())
