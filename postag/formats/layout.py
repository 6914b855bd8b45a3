"""Which columns of a table hold the words, the tags and the sentence ids."""

from collections.abc import Sequence
from itertools import pairwise, takewhile
from statistics import mode

import attrs

from postag.formats.base import Chunk
from postag.formats.evidence import are_span_labels
from postag.formats.headers import (
    KNOWN_NAMES,
    SENTENCE_NAMES,
    TAG_NAMES,
    WORD_NAMES,
    Row,
    column_of,
    find_header,
    is_id,
    may_be_header,
    plain,
)
from postag.formats.sentence_ids import SentenceIds

UD_COLUMNS = ("upos", "xpos")  # Asked of every file in a list, so a plain tag column serves too.


@attrs.frozen
class Layout:
    """Columns count from 0. A table without tags has `tag == width`."""

    word: int = 0
    tag: int = 1
    width: int = 2
    ids: SentenceIds = attrs.Factory(SentenceIds)
    header: Row | None = None
    is_padded: bool = False
    """Whether all rows have spaces around a cell. In one row alone they are a slip to report."""

    @classmethod
    def of(
        cls, rows: list[Row], head: Chunk, word: str | None, tag: str | None, may_have_header: bool
    ) -> "Layout":
        """The layout of a table's first rows that are not blank, given the user's choices."""
        chosen = [plain(name) for name in (word, tag) if name and is_own_name(name)]
        header = find_header(rows, chosen) if may_have_header else None
        below = [row for row in rows if header is None or row.line > header.line]
        body = [row.cells for row in below]
        width = len(header.cells) if header else mode(map(len, body or [["word", "tag"]]))
        names = [plain(cell) for cell in header.cells] if header else [""] * width
        place = header.line if header else rows[0].line if rows else head.line

        def find(choice: str | None, may_be_new: bool = False) -> int | None:
            if choice and choice.isdecimal() and len(choice) < 9 and 0 < int(choice) <= width + 1:
                return int(choice) - 1
            if choice and header and plain(choice) in names:
                return names.index(plain(choice))
            if not choice or choice.lower() in UD_COLUMNS:
                return None
            if may_be_new and header and not choice.isdecimal():
                return width
            found = ", ".join(map(repr, header.cells)) if header else f"1 to {width}"
            raise head.error(f"there is no column {choice!r}; the columns are {found}", place)

        words, tags = find(word), find(tag, may_be_new=True)
        if words is None:
            words = next((names.index(name) for name in WORD_NAMES if name in names), None)
        if tags is None and header:
            tags = _tag_column(header, body, tag, head)
        ids = {column for column, name in enumerate(names) if name in (*SENTENCE_NAMES, "id")}
        ids.update(takewhile(lambda c: all(map(is_id, column_of(body, c))), range(width - 2)))
        free = [column for column in range(width + 2) if column not in (words, tags, *ids)]
        words = free.pop(0) if words is None else words
        tags = free[0] if tags is None else tags
        if words == tags or words >= width:
            raise head.error("name the words' column with --word-column or word_column=", place)
        if _holds_prose(column_of(body, words), names[words] == "text" and not word):
            cause = f"column {words + 1} holds running text, but a table has one word a row"
            raise head.error(f"{cause}; save that column as a text file", place)
        if may_have_header and not header and may_be_header(body, words, tags):
            cause = "this row looks like a header, and may be a word with its tag"
            advice = "name its columns with --word-column and --column, or put a header above it"
            raise head.error(f"{cause}; {advice}", place)
        others = [column for column in range(width) if column not in (words, tags)]
        gaps = any(after.line > before.line + 1 for before, after in pairwise(below))
        is_padded = _has_padding(header.cells) if header else all(map(_has_padding, body))
        sentence_ids = SentenceIds.of(body, names, others, words, gaps)
        return cls(words, tags, width, sentence_ids, header, is_padded)

    @property
    def others(self) -> list[str]:
        """The names or numbers of the columns that are not read."""
        names = self.header.cells if self.header else [str(n + 1) for n in range(self.width)]
        read = (self.word, self.tag, *self.ids.groups, *(self.ids.counter or ())[:1])
        return [name for column, name in enumerate(names) if name and column not in read]

    def require_tags(self, choice: str | None, head: Chunk) -> None:
        """Refuse a table whose tags may be in a column that was not recognised."""
        if not self.header or self.tag < self.width:
            return
        found = f"the columns are {', '.join(map(repr, self.header.cells))}"
        if choice and choice.lower() not in UD_COLUMNS:
            raise head.error(f"there is no column {choice!r}; {found}", self.header.line)
        if any(plain(name) not in KNOWN_NAMES for name in self.others):
            cause = f"name the tags' column with --column or column=; {found}"
            raise head.error(cause, self.header.line)


def is_own_name(choice: str) -> bool:
    return not choice.isdecimal() and choice.lower() not in UD_COLUMNS


def tag_names_for(column: str | None, usual: Sequence[str] = TAG_NAMES) -> list[str]:
    """The names that may stand in for a missing column. UPOS never does for XPOS."""
    return [name for name in usual if not (name == "upos" and column == "xpos")]


def _tag_column(header: Row, body: list[list[str]], choice: str | None, head: Chunk) -> int:
    """Of the columns with a tag's name, the one that has no entities and no positions."""
    names = [plain(cell) for cell in header.cells]
    named = [names.index(name) for name in tag_names_for(choice) if name in names]
    cells = {column: column_of(body, column) for column in named}
    fit = [c for c in named if not (are_span_labels(cells[c]) or "".join(cells[c]).isdecimal())]
    rivals = [repr(header.cells[c]) for c in fit if names[c] not in (*UD_COLUMNS, "label")]
    if len(rivals) > 1:
        cause = f"the tags could be in {' or '.join(rivals)}; say which with --column or column="
        raise head.error(cause, header.line)
    return [*fit, *named, len(names)][0]


def _has_padding(cells: list[str]) -> bool:
    return any(cell != cell.strip(" ") for cell in cells)


def _holds_prose(cells: list[str], is_called_text: bool) -> bool:
    """Whether most cells have more parts than a word may have, as Vietnamese ones have several."""
    return 2 * sum(len(cell.split()) > (1 if is_called_text else 3) for cell in cells) > len(cells)
