"""Which columns of a table hold the words, the tags and the other layers."""

import re
from itertools import takewhile

import attrs

from postag.formats.base import Format
from postag.formats.chunk import Chunk
from postag.formats.tables import headers
from postag.formats.tables.headers import Row, column_of, is_id, plain
from postag.text.corpus import FEATS, LEMMA, TAG, UPOS, XPOS
from postag.text.tagsets import are_labels, are_lemmas, is_features, mostly

WORDS = "\0words"
"""The name of the words' column, which no layer has."""

_SENTENCE_END = re.compile(r"(\s.*[.!?]|.[。！？]|\A\[['\"].*\])\Z")


@attrs.frozen(eq=False)
class Layout:
    """`names` has the layer of each column. `main` may be a layer that the table does not have."""

    names: tuple[str, ...] = ()
    main: str = TAG
    header: Row | None = None
    is_padded: bool = False
    """Whether all rows have spaces around a cell. In one row alone they are a slip to report."""

    has_markup: bool = False
    doubt: str = ""
    """Why the tags cannot be read without an option, if they cannot."""

    @property
    def width(self) -> int:
        return len(self.names)

    @property
    def words(self) -> int:
        return self.names.index(WORDS)

    @classmethod
    def of(
        cls, header: Row | None, rows: list[Row], head: Chunk, format: Format, tag_is_first: bool
    ) -> Layout:
        """From a table's first rows of words, and the columns that `format` was told to read.

        With `tag_is_first`, the first of several unnamed columns is taken if it has capitals.
        """
        body, choice = [row.cells for row in rows], format.column
        titles = header.cells if header else [""] * headers.usual_width(body)
        width, known, names = len(titles), list(map(plain, titles)), headers.layer_names(titles)
        place = header.line if header else rows[0].line if rows else head.line
        listed = f"the columns are {', '.join(map(repr, titles)) if header else f'1 to {width}'}"

        def find(name: str | None, may_be_new: bool) -> int | None:
            if name and name.isdecimal() and len(name) < 9 and 0 < int(name) <= width + 1:
                return int(name) - 1
            if name and header and plain(name) in known:
                return known.index(plain(name))
            if name and (name.isdecimal() or not may_be_new):
                raise head.error(f"there is no column {name!r}; {listed}", place)
            return None

        # UPOS and XPOS are asked of every file in a list, so a plain tag column serves for them.
        is_usual = (choice or UPOS).lower() in ((UPOS, XPOS) if header else (UPOS, XPOS, TAG))
        words, tags = find(format.word_column, False), find(choice, is_usual or bool(header))
        below = body if header else body[1:] or body  # The first row may be an unknown header.
        if words is None:
            ids = takewhile(lambda c: all(map(is_id, column_of(below, c))), range(width - 1))
            first = min({*range(width + 1)} - {tags, *ids}, default=width)
            is_pair = width == 2 and first == 1 and not _holds_prose(column_of(below, 1), False)
            first = 0 if is_pair and tags != 0 else first  # Its words may all be numbers.
            words = next((known.index(n) for n in headers.WORD_NAMES if n in known), first)
        if words in (tags, width):
            raise head.error("name the words' column with --word-column or word_column=", place)
        is_doubtful = not format.word_column and (
            known[words] in ("text", "sentence") or width == 1
        )
        is_guessed = not format.word_column and known[words] not in headers.WORD_NAMES
        for column in range(width) if is_guessed and not choice else [words]:
            if _holds_prose(column_of(below, column), column == words and is_doubtful):
                cause = f"column {column + 1} holds running text, but a table has one word a row"
                raise head.error(
                    f"{cause}; use --text-field, --word-column or --format text", place
                )

        doubt, added = "", f"column {width + 1}" if TAG in names else TAG
        fit = _named_tags(known, body, choice) if header else _unnamed_tags(names, body, words)
        if tags is None and not is_usual:
            added, doubt = str(choice), f"there is no column {choice!r}; {listed}"
        elif tags is None and fit:
            tags, rivals = fit[0], [repr(titles[c]) if header else names[c] for c in fit]
            is_usual_place = tag_is_first and mostly(
                c != c.lower() for c in column_of(body, tags) if c[:1].isalpha()
            )
            if len(fit) > 1 and not is_usual_place:
                doubt = f"the tags could be in {' or '.join(rivals)}; say which with --column"
        elif tags is None and set(known) - {"", *headers.KNOWN_NAMES}:
            doubt = f"name the tags' column with --column or column=; {listed}"
        names[words] = WORDS
        if tags is not None and tags < width and not header and names[tags] not in (LEMMA, FEATS):
            names[tags] = TAG
        main = added if tags is None or tags == width else names[tags]
        padded = [any(c != c.strip(" ") for c in row) for row in ([titles] if header else body)]
        return cls(tuple(names), main, header, all(padded), doubt=doubt)


def _named_tags(known: list[str], body: list[list[str]], choice: str | None) -> list[int]:
    """The columns that may hold the tags, by their names. Entities and numbers come last."""
    unfit = UPOS if choice == XPOS else None
    named = [known.index(name) for name in headers.TAG_NAMES if name in known and name != unfit]
    fit = _tag_like(named, body)
    rivals = [column for column in fit if known[column] not in (UPOS, XPOS, "label")]
    return rivals if len(rivals) > 1 else fit[:1]


def _unnamed_tags(names: list[str], body: list[list[str]], words: int) -> list[int]:
    """The columns that may hold the tags, by their values. Lemmas and features get `names`."""
    fit, is_wide = [], len(names) > 2
    for column in range(len(names)):
        cells = column_of(body, column)
        if column == words or (column < words and all(map(is_id, cells))):
            continue
        if (is_wide or len(body) > 4) and are_lemmas(cells, column_of(body, words)):
            names[column] = names[column] if LEMMA in names else LEMMA
        elif is_wide and all(map(is_features, cells)) and "=" in "".join(cells):
            names[column] = names[column] if FEATS in names else FEATS
        else:
            fit.append(column)
    return _tag_like(fit, body)


def _tag_like(columns: list[int], body: list[list[str]]) -> list[int]:
    """The columns with values other than entities and numbers, or else the likeliest one."""
    unlabelled = [column for column in columns if not are_labels(column_of(body, column))]
    filled = [column for column in unlabelled if set(column_of(body, column)) - {"", "_"}]
    return filled or [*unlabelled, *columns][:1]


def _holds_prose(cells: list[str], is_likely: bool) -> bool:
    """Whether most cells are sentences, or have more parts than words have, even in Vietnamese."""
    most_parts = 1 if is_likely else 3
    return mostly(len(cell.split()) > most_parts or _SENTENCE_END.search(cell) for cell in cells)
