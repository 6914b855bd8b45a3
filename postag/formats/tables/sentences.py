"""Where the sentences of a table end: at blank rows, markup, new ids or final punctuation."""

import re
from itertools import groupby, pairwise

import attrs
import numpy as np

from postag.arrays import Mask, Offsets
from postag.formats.distinct import as_layer, has_only, matching, starts_with, stripped
from postag.formats.tables import headers
from postag.formats.tables.grid import Grid
from postag.formats.tables.headers import Row, column_of, is_id, plain
from postag.formats.tables.layout import Layout
from postag.formats.word_lines import ends_at_stops, is_markup, starts_after_stops
from postag.text.keys import keys_of
from postag.text.layer import UNTAGGED
from postag.text.strings import Strings, normalize
from postag.text.vocabulary import number_strings

# The roles of rows. An opener such as <s> and a closer such as a blank row both end a sentence.
WORD, ASIDE, OPENER, CLOSER = range(4)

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


def roles_of(grid: Grid, header: Row | None, has_markup: bool) -> Offsets:
    """`role_of` each row. Most start unlike any blank row, header, comment or markup."""
    firsts = grid.column(0)
    is_doubtful = has_only(grid.texts, ' \t,;"') | starts_with(stripped(firsts, " \t"), "#-<")
    if header:
        is_doubtful |= keys_of(firsts) == keys_of(Strings.of(header.cells[:1]))
    doubtful, roles = np.flatnonzero(is_doubtful), np.full(len(is_doubtful), WORD)
    ids, distinct = number_strings(grid.texts.take(doubtful))
    examples = np.empty(distinct.size, np.int64)
    examples[ids] = doubtful
    found = [role_of(row, header, has_markup) for row in grid.take(examples).rows()]
    roles[doubtful] = np.array(found, np.int64)[ids]
    return roles


@attrs.frozen
class SentenceEnds:
    """What ends a sentence, beside the rows that are no words."""

    groups: tuple[int, ...] = ()
    """A new value in any of these columns starts a sentence: its own id, or its document's."""

    counter: tuple[int, str] | None = None
    """The column that numbers the words of each sentence, and its first number."""

    at_stops: bool = False

    @classmethod
    def of(cls, rows: list[Row], layout: Layout) -> SentenceEnds:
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

    def starts(self, body: Grid, layout: Layout) -> Mask:
        """Whether each row of a word starts a sentence by its own cells."""
        is_first = np.zeros(len(body.lines), np.bool_)
        if self.at_stops:
            is_first |= starts_after_stops(stripped(body.column(layout.words), " \t"))
        for column in self.groups:
            cells = as_layer(body.column(column))
            ids = cells.renamed([normalize("NFKC", v.strip()) or None for v in cells.values]).ids
            filled = np.flatnonzero(ids != UNTAGGED)
            is_first[filled] |= np.diff(ids[filled], prepend=UNTAGGED) != 0
        if self.counter:
            numbers, first = body.column(self.counter[0]), self.counter[1]
            is_first |= matching(numbers, ~is_first, lambda number: number.strip() == first)
        return is_first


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
