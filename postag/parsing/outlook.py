"""What a grammar expects around each symbol. A beam needs this to compare a cell's items."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from postag._jit import kernel
from postag.arrays import Floats, Offsets, Weights
from postag.lattice import Candidates
from postag.parsing.chart import Beam
from postag.parsing.tables import Tables

DEEPEST = 30  # Levels of a tree that count towards an expectation.
MOST_CLASSES = 63  # Rarer tags share one class.
SURPRISE = 1e-4  # The probability left to a neighbour that a symbol never has.
_EDGE = 0  # The class of what lies before and after a sentence.


class Outlook(NamedTuple):
    """outside(A, i, j) ≈ frequency(A) P(tag before i | A) P(tag after j | A)

    This is the boundary estimate of Caraballo and Charniak, with plain tags as the classes.
    """

    classes: Offsets
    shares: Floats  # log P(symbol | class)
    before: Weights  # [class, symbol]
    after: Weights

    @classmethod
    def of(cls, tables: Tables, plain: Sequence[str | None]) -> Outlook:
        """`plain` has each symbol's label as a tree shows it."""
        lexical, unary, binary = tables.lexical, tables.unary, tables.binary
        counts = frequencies(tables)
        emitted = np.bincount(lexical.parents, np.exp(lexical.scores), len(plain))
        sizes = Counter[str | None]()
        for symbol in np.flatnonzero(emitted).tolist():
            sizes[plain[symbol]] += counts[symbol] * emitted[symbol]
        numbers = {tag: n for n, (tag, _) in enumerate(sizes.most_common(MOST_CLASSES - 1), 1)}
        classes = np.array([numbers.get(label, len(numbers) + 1) for label in plain])
        own = np.eye(len(numbers) + 2)[classes] * emitted[:, None]

        parents = np.concatenate([unary.parents, binary.parents])
        weights = np.exp(np.concatenate([unary.scores, binary.scores]))
        uses = counts[binary.parents] * np.exp(binary.scores)

        def neighbours(near: NDArray[np.integer], far: NDArray[np.integer]) -> Weights:
            """log P(class | symbol) on the side on which `near` has its sibling `far`."""
            facing = _spread(own, np.concatenate([unary.firsts, near]), parents, weights)
            met = _spread(facing, far, near, uses, levels=1) - facing
            met[0, _EDGE] += 1
            met = _spread(met, parents, np.concatenate([unary.firsts, far]), weights)
            shares = met / (met.sum(axis=1, keepdims=True) + 1e-30)
            return np.ascontiguousarray(np.log(np.maximum(shares.T, SURPRISE)), np.float32)

        before = neighbours(binary.seconds, binary.firsts) + np.log(counts).astype(np.float32)
        shares = np.log(counts / np.maximum(counts @ own, 1e-30)[classes])
        return cls(classes, shares, before, neighbours(binary.firsts, binary.seconds))

    def beam(self, words: Candidates, width: float) -> Beam:
        before, after = np.full((2, len(words.starts), len(self.classes)), -np.inf, np.float32)
        before[0], after[-1] = self.before[_EDGE], self.after[_EDGE]
        _best_neighbours(self, words, before[1:], self.before)
        _best_neighbours(self, words, after, self.after)
        return Beam(width, before, after)


def frequencies(tables: Tables) -> Floats:
    """How often each symbol is expected in a tree: for a treebank's grammar, as in the trees."""
    unary, binary = tables.unary, tables.binary
    parents = np.concatenate([unary.parents, binary.parents, binary.parents])
    children = np.concatenate([unary.firsts, binary.firsts, binary.seconds])
    weights = np.exp(np.concatenate([unary.scores, binary.scores, binary.scores]))
    counts = _spread(np.eye(len(tables.labels), 1), parents, children, weights)[:, 0]
    return np.clip(counts, 1e-12, 1e12)  # A symbol may be out of reach, or a tree without end.


def _spread(
    seed: Floats,
    sources: NDArray[np.integer],
    targets: NDArray[np.integer],
    weights: Floats,
    levels: int = DEEPEST,
) -> Floats:
    """Solve `x[target] = seed[target] + sum of weight * x[source]` by so many rounds."""
    return _flow(seed, sources.astype(np.int64), targets.astype(np.int64), weights, levels)


@kernel
def _flow(seed: Floats, sources: Offsets, targets: Offsets, weights: Floats, levels: int) -> Floats:
    total = seed
    for _ in range(levels):
        earlier, total = total, seed.copy()
        for link in range(len(weights)):
            source, target, weight = earlier[sources[link]], total[targets[link]], weights[link]
            for column in range(len(source)):
                target[column] += weight * source[column]
    return total


@kernel
def _best_neighbours(outlook: Outlook, words: Candidates, rows: Weights, table: Weights) -> None:
    """For each word and symbol, the best that one of the word's tags does next to the symbol."""
    for word in range(len(words.starts) - 1):
        row = rows[word]
        for candidate in range(words.starts[word], words.starts[word + 1]):
            tag = words.tags[candidate]
            weight = np.float32(words.scores[candidate] + outlook.shares[tag])
            expected = table[outlook.classes[tag]]
            for symbol in range(len(row)):
                row[symbol] = max(row[symbol], weight + expected[symbol])
