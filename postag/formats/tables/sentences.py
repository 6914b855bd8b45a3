"""Where the sentences of a table end: at blank rows, markup, new ids or final punctuation."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

import attrs

from postag.formats.tables import headers
from postag.formats.tables.headers import Row, column_of, is_id, plain
from postag.formats.tables.layout import Layout
from postag.formats.word_lines import ends_at_stops, is_markup, starts_after_stops
from postag.text.strings import normalize

# The roles of rows. An opener such as <s> and a closer such as a blank row both end a sentence.
FIRST_WORD, WORD, ASIDE, OPENER, CLOSER = range(5)

_UNIT = re.compile(r"\s*<(/?)(s|sent|sentence|u|p|head|div|text|doc)[ >]", re.IGNORECASE)


def role_of(row: Row, header: Row | None, has_markup: bool) -> int:
    cells = row.cells
    if not "".join(cells).strip(" \t") or (header and cells == header.cells):
        return CLOSER
    if cells[0] == "-DOCSTART-" or (cells[0][:1] == "#" and _is_comment(row)):
        return OPENER
    if has_markup and "<" in cells[0] and is_markup(row.text):
        unit = _UNIT.match(row.text)
        return ASIDE if not unit else CLOSER if unit[1] else OPENER
    return WORD


@attrs.frozen
class SentenceEnds:
    """What ends a sentence, beside the rows that are no words."""

    groups: tuple[int, ...] = ()
    """A new value in any of these columns starts a sentence: its own id, or its document's."""

    counter: tuple[int, str] | None = None
    """The column that numbers the words of each sentence, and its first number."""

    at_stops: bool = False

    @classmethod
    def of(cls, rows: list[Row], layout: Layout) -> "SentenceEnds":
        """From the first rows below the header. Among blank rows, only the usual names are ids."""
        roles = [(role_of(row, layout.header, layout.has_markup), row.cells) for row in rows]
        runs = groupby((pair for pair in roles if pair[0] != ASIDE), lambda pair: pair[0] == WORD)
        blocks = [[cells for _, cells in run] for is_word, run in runs if is_word] or [[]]
        body, has_gaps = [cells for block in blocks for cells in block], len(blocks) > 1
        names = list(map(plain, layout.header.cells if layout.header else [""] * layout.width))
        named = [names.index(name) for name in headers.SENTENCE_NAMES if name in names][:1]
        groups, counter = [], None
        for column, name in enumerate(names):
            cells, is_left = column_of(body, column), column < layout.words
            are_ids = all(map(is_id, filter(None, cells)))
            if name in headers.DOCUMENT_NAMES:
                is_group = bool(named) or not has_gaps
            elif name == "id" or (is_left and not name):
                is_group = are_ids and _has_runs(cells, may_return=True)
            else:
                is_free = not (
                    has_gaps
                    or name in ("", *headers.OTHER_NAMES, *headers.TAG_NAMES)
                    or column == layout.words
                )
                is_group = (
                    is_free and (is_left or are_ids) and _has_runs(cells, is_left and are_ids)
                )
            if is_group or column in named:
                groups.append(column)
            elif not named and (is_left or name in ("id", "pos")) and _counts_words(cells):
                counter = column, cells[0]
        # Without a header, blank rows at the very end may be no more than the end of the file.
        last = rows[-1].text.strip() if rows and roles[-1][0] == CLOSER else None
        is_closed = has_gaps or bool(last) or (last is not None and layout.header is not None)
        is_marked = counter or any(names[c] not in headers.DOCUMENT_NAMES for c in groups)
        at_stops = not is_marked and ends_at_stops(column_of(blocks[0], layout.words), is_closed)
        return cls(tuple(groups), counter, at_stops and not any("</s>" in r.text for r in rows))

    def classified(self, rows: list[Row], layout: Layout) -> Iterator[tuple[Row, int]]:
        """Each row with its role."""
        roles = [role_of(row, layout.header, layout.has_markup) for row in rows]
        body = [row.cells for row, role in zip(rows, roles, strict=True) if role == WORD]
        follows_stop = iter(starts_after_stops(column_of(body * self.at_stops, layout.words)))
        current: dict[int, str] = {}
        is_open = False
        for row, role in zip(rows, roles, strict=True):
            if role == WORD:
                is_first = next(follows_stop, False) | self._has_new_id(row.cells, current)
                role, is_open = WORD if is_open and not is_first else FIRST_WORD, True
            is_open &= role < OPENER
            yield row, role

    def _has_new_id(self, cells: list[str], current: dict[int, str]) -> bool:
        """Whether a row does, after those whose ids are in `current`, which is kept up to date."""
        is_new = False
        for column in self.groups:
            value = normalize("NFKC", cells[column].strip()) if cells[column:] else ""
            if value and value != current.get(column):
                is_new, current[column] = True, value
        if self.counter and not is_new:
            return column_of([cells], self.counter[0]) == [self.counter[1]]
        return is_new


def _is_comment(row: Row) -> bool:
    """The word # has a tag beside it. A comment is one cell, or is like `# id = 1`."""
    is_one_cell = row.cells[0].startswith("# ") and not any(row.cells[1:])
    return is_one_cell or bool(re.match(r"# (id |[^\s=]+ ?=)", row.text))


def _has_runs(cells: list[str], may_return: bool) -> bool:
    """Whether values mostly repeat from row to row, or are written once and then left blank."""
    runs = [value for value, _ in groupby(filter(None, cells))]
    is_mostly_same = 0 < 3 * len(runs) <= 2 * len(cells) and bool(cells[0])
    return is_mostly_same and (may_return or 1 < len(runs) == len(set(runs)))


def _counts_words(cells: list[str]) -> bool:
    """Whether a column is like 1, 2, 3, 1, 2."""
    if cells[:1] not in (["0"], ["1"]) or not all(c.isdecimal() and len(c) < 9 for c in cells):
        return False
    return all(after in (str(int(before) + 1), cells[0]) for before, after in pairwise(cells))
