"""Measures of association, all made of the same four numbers of sentences."""

import math

from postag._jit import helper, kernel
from postag.errors import OptionError

SCORES = ("pmi", "npmi", "llr")
_PMI, _NPMI, _LLR = range(len(SCORES))


def measure_of(score: str) -> int:
    if score not in SCORES:
        raise OptionError(f"{score!r} is not among the scores; choose from {', '.join(SCORES)}")
    return SCORES.index(score)


@kernel
def association(measure: int, both: float, first: float, second: float, total: float) -> float:
    """The score of two words that are in `first` and `second` of `total` sentences.

    pmi  = log2(P(a, b) / (P(a) P(b)))
    npmi = pmi / -log2 P(a, b), from -1 (never together) to 1 (never apart)
    llr  = Dunning's G², made negative for words that avoid each other

    No pair scores above its rarer word paired with itself. The search relies on that.
    """
    if measure == _LLR:
        one_only = _term(first - both, first, total - second, total)
        one_only += _term(second - both, second, total - first, total)
        neither = _term(total - first - second + both, total - first, total - second, total)
        g_squared = 2 * (_term(both, first, second, total) + neither + one_only)
        return g_squared if both * total >= first * second else -g_squared
    if both == 0:
        return -math.inf if measure == _PMI else -1.0
    pmi = math.log2(both * total / (first * second))  # One division: equal ratios tie exactly.
    if measure == _PMI:
        return pmi
    return pmi / math.log2(total / both) if both < total else 1.0


@helper
def _term(observed: float, row: float, column: float, total: float) -> float:
    return observed * math.log(observed * total / (row * column)) if observed else 0.0
