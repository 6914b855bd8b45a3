"""Trees out of a chart, best first."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import count
from typing import NamedTuple

import numpy as np

from postag.parsing.chart import NO_ITEM, Chart, Edges
from postag.parsing.tree import Tree

type Derivation = list[tuple[int, int]]
"""Symbols, each with the number of its children: 0 above a word. A parent comes before its
right child, and that before the left one."""


class Option(NamedTuple):
    """A way to build an item, and how much log probability it loses against the best way."""

    loss: float
    left: int
    right: int


def best_derivation(chart: Chart) -> Derivation:
    items, derivation, pending = chart.items, [], [chart.root]
    symbols, lefts, rights = items.symbols.data, items.lefts.data, items.rights.data
    while pending:
        item = pending.pop()
        children = [child for child in (lefts[item], rights[item]) if child != NO_ITEM]
        derivation.append((symbols[item], len(children)))
        pending += children
    return derivation


def derivations(chart: Chart) -> Iterator[tuple[float, Derivation]]:
    """Every derivation with its log probability, best first, without end if there is a cycle.

    This is Lawler's method. A derivation is a list of choices, and the best completion of any
    first few is the best option from there on. Each derivation found adds its neighbours to a
    heap: the same choices up to some point, and there the next option.
    """
    edges_from = cache(lambda start: list(chart.edges(start)))
    options_of = cache(partial(_options, chart, edges_from))
    arrival = count()
    heap: list[tuple[float, int, list[int], int, int]] = [(0.0, next(arrival), [], 0, 0)]
    while heap:
        loss, _, earlier, turn, rank = heapq.heappop(heap)
        ranks, pending = [*earlier[:turn], rank], [chart.root]
        derivation: Derivation = []
        while pending:
            step, item = len(derivation), pending.pop()
            if step > turn:
                ranks.append(0)
            options, rank = options_of(item), ranks[step]
            if step >= turn and rank + 1 < len(options):
                further = options[rank + 1].loss - options[rank].loss
                heapq.heappush(heap, (loss + further, next(arrival), ranks, step, rank + 1))
            children = [child for child in options[rank][1:] if child != NO_ITEM]
            derivation.append((int(chart.items.symbols[item]), len(children)))
            pending += children
        yield float(chart.items.scores[chart.root]) - loss, derivation


def _options(chart: Chart, edges_from: Callable[[int], list[Edges]], item: int) -> list[Option]:
    """The ways to build an item: first the one that the chart keeps, which has no cycle."""
    (cells, _, symbols, scores, *children), tables = chart.items, chart.tables
    [(start, end)] = np.argwhere((cells[..., 0] <= item) & (item < cells[..., 1])).tolist()
    rules, lefts, rights = edges_from(start)[end - start - 1]
    chosen = tables.binary.parents[rules] == symbols[item]
    rules, lefts, rights = rules[chosen], lefts[chosen], rights[chosen]
    totals = tables.binary.scores[rules] + scores[lefts] + scores[rights]
    ways = list(zip(totals.tolist(), lefts.tolist(), rights.tolist(), strict=True))

    below = chart.slots(start, end)[tables.unary.firsts]
    for rule in np.flatnonzero((tables.unary.parents == symbols[item]) & (below != NO_ITEM)):
        ways.append((tables.unary.scores[rule] + scores[below[rule]], int(below[rule]), NO_ITEM))
    if end - start == 1:
        tags, tag_scores = chart.tags(start)
        ways += [(score, NO_ITEM, NO_ITEM) for score in tag_scores[tags == symbols[item]]]

    best, kept = float(scores[item]), tuple(int(column[item]) for column in children)
    options = [Option(best - float(score), left, right) for score, left, right in ways]
    return sorted(options, key=lambda option: (option[1:] != kept, option.loss))


def tree_of(derivation: Derivation, labels: Sequence[str | None], words: Sequence[str]) -> Tree:
    """A symbol without a label leaves its children to its parent."""
    stack: list[list[Tree | str]] = []
    unused = iter(words)
    for symbol, n_children in reversed(derivation):
        children: list[Tree | str] = stack.pop() if n_children else [next(unused)]
        if n_children == 2:
            children = stack.pop() + children
        label = labels[symbol]
        stack.append(children if label is None else [Tree(label, children)])
    [[tree]] = stack
    assert isinstance(tree, Tree)
    return tree
