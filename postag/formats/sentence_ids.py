"""The columns of a table that say where a sentence starts."""

from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from unicodedata import normalize

import attrs

from postag.formats.headers import DOCUMENT_NAMES, OTHER_NAMES, SENTENCE_NAMES, column_of, is_id


@attrs.frozen
class SentenceIds:
    groups: tuple[int, ...] = ()
    """A new value in any of these columns starts a sentence: its own id, or its document's."""

    counter: tuple[int, str] | None = None
    """The column that numbers the words of each sentence, and its first number."""

    @classmethod
    def of(
        cls, rows: list[list[str]], names: list[str], free: list[int], words: int, gaps: bool
    ) -> "SentenceIds":
        """Choose among the `free` columns. In a table with `gaps`, odd names are not guessed at."""
        named = [names.index(name) for name in SENTENCE_NAMES if name in names][:1]
        groups, counter = [], None
        for column in free:
            name, cells = names[column], column_of(rows, column)
            is_left = column < (named[0] if named else words)
            if name == "id" or (is_left and not name and all(map(is_id, cells))):
                is_group = _repeats(cells)
            elif name in DOCUMENT_NAMES:
                is_group = bool(named) or not gaps
            elif gaps or name in OTHER_NAMES or not name:
                is_group = False
            else:
                is_group = _has_runs(cells) if is_left else not named and _counts_runs(cells)
            if is_group or column in named:
                groups.append(column)
            elif not named and (is_left or name in ("id", "pos")) and _counts_words(cells):
                counter = column, cells[0]
        return cls(tuple(groups), counter)

    def starts_sentence(self, cells: list[str], current: dict[int, str]) -> bool:
        """Whether a row does, after those whose ids are in `current`, which is kept up to date."""
        starts = False
        for column in self.groups:
            value = normalize("NFKC", cells[column].strip()) if cells[column:] else ""
            if value and value != current.get(column):
                starts, current[column] = True, value
        if self.counter and not starts:
            return column_of([cells], self.counter[0]) == [self.counter[1]]
        return starts


def _repeats(ids: list[str]) -> bool:
    """Whether ids are mostly the same from row to row, as sentences' are and words' are not."""
    return 3 * sum(first == second for first, second in pairwise(ids)) >= len(ids) > 0


def _has_runs(cells: list[str]) -> bool:
    """Whether values repeat, and are numbers or never come back. A number may be written once."""
    if all(map(is_id, filter(None, cells))):
        filled: Iterator[str] = accumulate(cells, lambda last, cell: cell or last)
        return any(cells) and _repeats(list(filled))
    runs = [value for value, _ in groupby(cells)]
    return _repeats(cells) and all(runs) and len(runs) == len(set(runs))


def _counts_runs(cells: list[str]) -> bool:
    """Whether a column is like 1, 1, 1, 2, 2."""
    runs = [value for value, _ in groupby(cells)]
    return _repeats(cells) and len(runs) > 1 and runs == [str(n + 1) for n in range(len(runs))]


def _counts_words(cells: list[str]) -> bool:
    """Whether a column is like 1, 2, 3, 1, 2."""
    if cells[:1] not in (["0"], ["1"]) or not all(c.isdecimal() and len(c) < 9 for c in cells):
        return False
    return all(after in (str(int(before) + 1), cells[0]) for before, after in pairwise(cells))
