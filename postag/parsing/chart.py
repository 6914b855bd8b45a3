"""The CKY chart. `_combine` is its one traversal: the best parse, the n best, the number of
parses and the inside probability all read their edges from it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Floats, Mask, Weights
from postag.lattice import Candidates
from postag.parsing.tables import Group, Numbers, Tables

NO_ITEM = 0


class Items(NamedTuple):
    """An item is a symbol over a span, with the log probability and children of its best tree.

    The items over words `i` to `j` lie from `cells[i, j, 0]` up to `cells[i, j, 1]`.
    """

    cells: Numbers
    begins: Mask  # [word, symbol]: whether such an item starts there.
    symbols: Numbers
    scores: Floats
    lefts: Numbers  # `NO_ITEM` for a tag.
    rights: Numbers  # `NO_ITEM` for a tag or a unary rule.


class Edges(NamedTuple):
    """Binary rules, each with two items that it joins."""

    rules: Numbers
    lefts: Numbers
    rights: Numbers


class Beam(NamedTuple):
    """Drop the items whose merit is `width` nats below the best of their cell.

    Over words `i` to `j`, an item's merit is its score plus `before[i, symbol] + after[j, symbol]`.
    """

    width: float
    before: Weights
    after: Weights


class Chart(NamedTuple):
    tables: Tables
    words: Candidates  # For each word, its possible symbols and their log probabilities.
    items: Items

    @classmethod
    def fill(cls, tables: Tables, words: Candidates, beam: Beam | None = None) -> Chart:
        """Find each item's best tree. Without a beam, the chart is exact."""
        n, n_symbols = len(words.starts) - 1, len(tables.labels)
        room = n * n * min(n_symbols, 32 if beam else 256) + 2 * n_symbols
        beam = beam or Beam(np.inf, *np.zeros((2, n + 1, n_symbols), np.float32))
        cells, row = np.zeros((n + 1, n + 1, 2), np.uint32), _Row.of(tables, n)
        while True:
            symbols, lefts, rights = np.empty((3, room), np.uint32)
            begins = np.zeros((n + 1, n_symbols), np.bool_)
            items = Items(cells, begins, symbols, np.empty(room), lefts, rights)
            if _fill(tables.binary, tables.unary, words, beam, items, row):
                return cls(tables, words, items)
            room *= 4

    @property
    def n_words(self) -> int:
        return len(self.words.starts) - 1

    @property
    def root(self) -> int:
        """The item of the start symbol over the whole sentence, or `NO_ITEM`."""
        return int(self.slots(0, self.n_words)[0])

    def slots(self, start: int, end: int) -> Numbers:
        """For each symbol, its item over this span, or `NO_ITEM`."""
        first, last = self.items.cells[start, end].tolist()
        slots = np.zeros(len(self.tables.labels), np.uint32)
        slots[self.items.symbols[first:last]] = np.arange(first, last)
        return slots

    def edges(self, start: int) -> Iterator[Edges]:
        """For each span from `start`, shortest first, every way to cover it by a binary rule."""
        row = _Row.of(self.tables, self.n_words)
        for end in range(start + 1, self.n_words + 1):
            size = _combine(self.tables.binary, self.items, start, end, row)
            yield Edges(*(column[:size].copy() for column in row.edges))

    def tags(self, position: int) -> tuple[Numbers, Floats]:
        """The symbols that can stand right above a word, and their log probabilities."""
        first, last = self.words.starts[position : position + 2]
        return self.words.tags[first:last].astype(np.uint32), self.words.scores[first:last]


class _Row(NamedTuple):
    """Room for the work on all the spans that start at one word.

    The rules whose left child ends at `middle` wait from `ends[middle - 1]` up to `ends[middle]`,
    and have for `rights` the symbol that they need.
    """

    ends: Numbers
    waiting: Edges
    edges: Edges
    slots: Numbers  # For each symbol, its item in the cell at hand. All `NO_ITEM` between uses.

    @classmethod
    def of(cls, tables: Tables, n_words: int) -> _Row:
        waiting, edges = np.empty((2, 3, n_words * len(tables.binary.parents) + 1), np.uint32)
        ends, slots = np.zeros(n_words + 1, np.uint32), np.zeros(len(tables.labels), np.uint32)
        return cls(ends, Edges(*waiting), Edges(*edges), slots)


class _Bar(NamedTuple):
    """A beam within one cell."""

    height: float
    before: Weights
    after: Weights


@kernel
def _combine(binary: Group, items: Items, start: int, end: int, row: _Row) -> int:
    """List each `A -> B C` with B over `start..middle` and C over `middle..end`. Count them.

    Call it for each `end` in turn. The items that start further right must all be known.
    """
    cells, symbols, slots, waiting = items.cells, items.symbols, row.slots, row.waiting
    middle = end - 1  # The span that was finished last: its rules wait only if their C may come.
    size = np.uint64(row.ends[middle - 1] if middle > start else 0)
    for left in range(cells[start, middle, 0], cells[start, middle, 1]):
        for rule in range(binary.starts[symbols[left]], binary.starts[symbols[left] + 1]):
            second = binary.seconds[np.uint32(rule)]
            size = _append(waiting, size, rule, left, second, items.begins[middle, second])
    row.ends[middle] = size

    size = np.uint64(0)
    for middle in range(start + 1, end):
        rights = range(np.uint64(cells[middle, end, 0]), np.uint64(cells[middle, end, 1]))
        for right in rights:
            slots[symbols[right]] = right
        for at in range(np.uint64(row.ends[middle - 1]), np.uint64(row.ends[middle])):
            item = slots[waiting.rights[at]]
            size = _append(row.edges, size, waiting.rules[at], waiting.lefts[at], item, item != 0)
        for right in rights:
            slots[symbols[right]] = NO_ITEM
    return int(np.int64(size))


@helper
def _append(
    edges: Edges, size: np.uint64, rule: int, left: int, right: int, keep: bool
) -> np.uint64:
    edges.rules[size], edges.lefts[size], edges.rights[size] = rule, left, right
    return size + np.uint64(keep)  # Writing every edge is faster than a branch.


@kernel
def _fill(
    binary: Group, unary: Group, words: Candidates, beam: Beam, items: Items, row: _Row
) -> bool:
    """best(A, i, j) = max of P(A -> B C) best(B, i, k) best(C, k, j) and P(A -> B) best(B, i, j)

    Return False if `items` is too small.
    """
    n, size, slots, edges = len(words.starts) - 1, NO_ITEM + 1, row.slots, row.edges
    for start in range(n - 1, -1, -1):
        for end in range(start + 1, n + 1):
            if size + len(slots) > len(items.scores):
                return False
            first = size
            for edge in range(_combine(binary, items, start, end, row)):
                rule, left, right = edges.rules[edge], edges.lefts[edge], edges.rights[edge]
                score = binary.scores[rule] + items.scores[left] + items.scores[right]
                size = _offer(items, slots, size, binary.parents[rule], score, left, right)
            if end == start + 1:
                for tag in range(words.starts[start], words.starts[end]):
                    symbol = np.uint32(words.tags[tag])
                    size = _offer(items, slots, size, symbol, words.scores[tag], NO_ITEM, NO_ITEM)
            bar = _Bar(-np.inf, beam.before[start], beam.after[end])
            if end - start < n and beam.width < np.inf:
                best = -np.inf
                for item in range(first, size):
                    best = max(best, _merit(bar, items.symbols[item], items.scores[item]))
                bar = _Bar(best - beam.width, bar.before, bar.after)
                size = _prune(items, slots, first, size, bar)
            size = _climb(unary, items, slots, first, size, bar)
            items.cells[start, end, 0], items.cells[start, end, 1] = first, size
            for item in range(first, size):
                slots[items.symbols[item]] = NO_ITEM
                items.begins[start, items.symbols[item]] = True
    return True


@helper
def _merit(bar: _Bar, symbol: np.uint32, score: float) -> float:
    return float(score + bar.before[symbol] + bar.after[symbol])


@helper
def _offer(
    items: Items, slots: Numbers, size: int, symbol: np.uint32, score: float, left: int, right: int
) -> int:
    """Keep a tree if it is its symbol's first or best in the cell. Return the number of items."""
    item = slots[symbol]
    if item == NO_ITEM:
        slots[symbol] = item = np.uint32(size)
        items.symbols[item], items.scores[item] = symbol, -np.inf
        size += 1
    if score > items.scores[item]:
        items.scores[item], items.lefts[item], items.rights[item] = score, left, right
    return size


@helper
def _prune(items: Items, slots: Numbers, first: int, size: int, bar: _Bar) -> int:
    kept = first
    for item in range(first, size):
        symbol, score = items.symbols[item], items.scores[item]
        slots[symbol] = NO_ITEM
        if _merit(bar, symbol, score) >= bar.height:
            kept = _offer(items, slots, kept, symbol, score, items.lefts[item], items.rights[item])
    return kept


@helper
def _climb(unary: Group, items: Items, slots: Numbers, first: int, size: int, bar: _Bar) -> int:
    """Apply unary rules until nothing improves. No probability exceeds 1, so no cycle can."""
    child = first
    while child < size:
        symbol, following = items.symbols[child], child + 1
        for rule in range(unary.starts[symbol], unary.starts[symbol + 1]):
            parent, score = unary.parents[rule], unary.scores[rule] + items.scores[child]
            if _merit(bar, parent, score) >= bar.height:
                item = np.int64(slots[parent])
                if item != NO_ITEM and score > items.scores[item]:
                    following = min(following, int(item))  # Its own parents may now improve.
                size = _offer(items, slots, size, parent, score, child, NO_ITEM)
        child = following
    return size
