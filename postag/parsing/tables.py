"""A grammar as numbers: rules of one and two children, in the order that the chart needs."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import attrs
import numpy as np
from numpy.typing import NDArray

from postag.arrays import Floats, Offsets, rows_of, starts_of
from postag.parsing.rules import Rule, Word
from postag.text.strings import nfc

type Numbers = NDArray[np.uint32]  # Unsigned, so that kernels need not test for -1.
type _Row = tuple[int, int, int, float]  # Parent, first child, second child, probability.


class Group(NamedTuple):
    """The rules whose first child is `c` lie from `starts[c]` up to `starts[c + 1]`."""

    starts: Numbers
    parents: Numbers
    seconds: Numbers  # The second child, for rules that have one.
    scores: Floats  # Log probabilities.

    @classmethod
    def of(cls, rules: Sequence[_Row], n_children: int) -> Group:
        table = np.array(rules, np.float64).reshape(-1, 4)
        table = table[np.argsort(table[:, 1], kind="stable")]
        parents, firsts, seconds = table[:, :3].T.astype(np.uint32, order="C")
        starts = starts_of(np.bincount(firsts, minlength=n_children)).astype(np.uint32)
        return cls(starts, parents, seconds, np.log(table[:, 3]))

    @property
    def firsts(self) -> Offsets:
        return rows_of(self.starts.astype(np.int64))


@attrs.frozen(eq=False)
class Tables:
    """Symbol 0 is the start. One whose label is None is the parser's own, and shows in no tree.

    `A -> B C D [p]` becomes `A -> (B C) D [p]` and `(B C) -> B C [1]`. Rules that begin alike
    share such symbols, and every tree keeps exactly one derivation, with the same probability.
    """

    labels: tuple[str | None, ...]
    words: dict[str, int]
    lexical: Group  # Its first children are words.
    unary: Group
    binary: Group

    @classmethod
    def of(cls, rules: Iterable[Rule], start: str) -> Tables:
        symbols: dict[str | Word | tuple[int, int], int] = {start: 0}
        words: dict[str, int] = {}
        lexical, unary, binary = list[_Row](), list[_Row](), list[_Row]()

        def number_of(word: Word) -> int:
            return words.setdefault(nfc(word.text), len(words))

        def symbol_of(child: str | Word | tuple[int, int]) -> int:
            if child not in symbols:
                symbols[child] = len(symbols)
                if isinstance(child, Word):
                    lexical.append((symbols[child], number_of(child), 0, 1))
                elif isinstance(child, tuple):
                    binary.append((symbols[child], *child, 1))
            return symbols[child]

        for label, children, probability in rules:
            if probability == 0:
                continue
            parent, last = symbol_of(label), children[-1]
            if len(children) > 1:
                left = symbol_of(children[0])
                for child in children[1:-1]:
                    left = symbol_of((left, symbol_of(child)))
                binary.append((parent, left, symbol_of(last), probability))
            elif isinstance(last, Word):
                lexical.append((parent, number_of(last), 0, probability))
            else:
                unary.append((parent, symbol_of(last), 0, probability))
        labels = tuple(symbol if isinstance(symbol, str) else None for symbol in symbols)
        groups = Group.of(unary, len(labels)), Group.of(binary, len(labels))
        return cls(labels, words, Group.of(lexical, len(words)), *groups)
