"""Sums over all the parses in a chart: how many they are, and how probable together."""

import math
from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from postag.arrays import Floats
from postag.parsing.chart import NO_ITEM, Chart
from postag.parsing.tables import Group

_ENDLESS = Decimal("Infinity")  # Unlike a float, it can meet an integer of any size.


class Semiring(NamedTuple):
    plus: np.ufunc
    times: np.ufunc
    zero: Any
    weights: Callable[[Floats], NDArray[Any]]  # From log probabilities.
    star: Callable[[Any], Any]  # 1 + x + x² + ..., for going round a unary cycle of weight x.


COUNTING = Semiring(
    np.add, np.multiply, 0, lambda scores: np.ones(len(scores), object), lambda cycle: _ENDLESS
)
INSIDE = Semiring(
    np.logaddexp,
    np.add,
    -np.inf,
    lambda scores: scores,
    lambda cycle: -math.log(-math.expm1(cycle)) if cycle < 0 else math.inf,
)


class Chains(NamedTuple):
    """The total weight of all chains of one or more unary rules from a parent down to a child."""

    parents: NDArray[np.int64]
    children: NDArray[np.int64]
    weights: NDArray[Any]

    @classmethod
    def of(cls, unary: Group, semiring: Semiring) -> Chains:
        """Floyd and Warshall's algorithm: let chains pass through one more symbol at a time."""
        rule_weights = semiring.weights(unary.scores)

        def apply(operation: np.ufunc, one: Any, other: Any) -> Any:
            return operation(one, other, dtype=rule_weights.dtype)

        below: defaultdict[int, dict[int, Any]] = defaultdict(dict)
        above: defaultdict[int, set[int]] = defaultdict(set)

        def add(parent: int, child: int, weight: Any) -> None:
            so_far = below[parent].get(child, semiring.zero)
            below[parent][child] = apply(semiring.plus, so_far, weight)
            above[child].add(parent)

        for rule in zip(unary.parents.tolist(), unary.firsts.tolist(), rule_weights, strict=True):
            add(*rule)
        for middle in sorted(below.keys() & above.keys()):
            onward = dict(below[middle])
            if middle in onward:
                rounds = semiring.star(onward[middle])
                onward = {child: apply(semiring.times, rounds, w) for child, w in onward.items()}
            for parent, first in [(parent, below[parent][middle]) for parent in above[middle]]:
                for child, second in onward.items():
                    add(parent, child, apply(semiring.times, first, second))
        pairs = [(parent, child) for parent in below for child in below[parent]]
        weights = np.array([below[parent][child] for parent, child in pairs], rule_weights.dtype)
        parents, children = np.array(pairs, np.int64).reshape(-1, 2).T
        return cls(parents, children, weights)


def sum_of(chart: Chart, semiring: Semiring, chains: Chains) -> Any:
    """The sum over the parses of the product of their rules' weights. The chart must be exact."""
    binary, n = chart.tables.binary, chart.n_words
    plus, times, weights = semiring.plus, semiring.times, semiring.weights(binary.scores)
    totals = np.full(int(chart.items.cells.max()) + 1, semiring.zero, weights.dtype)
    for start in reversed(range(n)):
        for end, (rules, lefts, rights) in enumerate(chart.edges(start), start + 1):
            slots = chart.slots(start, end)
            if end == start + 1:
                symbols, scores = chart.tags(start)
                totals[slots[symbols]] = semiring.weights(scores)
            products = times(weights[rules], times(totals[lefts], totals[rights]))
            plus.at(totals, slots[binary.parents[rules]], products)
            children = totals[slots[chains.children]]
            used = children != totals[NO_ITEM]
            plus.at(
                totals, slots[chains.parents[used]], times(chains.weights[used], children[used])
            )
    total = totals[chart.root]
    return math.inf if isinstance(total, Decimal) else total
