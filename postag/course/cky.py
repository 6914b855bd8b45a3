"""The course's classes for parsing with a probabilistic context-free grammar."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import ClassVar, cast

import attrs

from postag.files import FilePath
from postag.parsing import CKYParser, Grammar, Parse, Tree


@attrs.frozen
class LeafItem:
    """A word."""

    label: str
    prob: ClassVar[float] = 0.0
    numParses: ClassVar[int] = 1
    children: ClassVar[tuple[()]] = ()

    def toString(self) -> str:
        return self.label


@attrs.frozen(eq=False)
class InternalItem:
    """A label over a span, with the children of its best tree."""

    label: str
    children: tuple[InternalItem | LeafItem, ...]
    _parse_span: Callable[[], Parse] = attrs.field(repr=False)

    @property
    def prob(self) -> float:
        """The natural log of the probability of the best tree with this label and span."""
        return self._parse.log_probability

    @property
    def numParses(self) -> int | float:
        """How many trees have this label and span."""
        return self._parse.count

    def toString(self) -> str:
        def spaced(node: Tree, parts: list[str]) -> str:
            return f"( {node.label} {' '.join(parts)} )"

        return self._parse.tree.fold(spaced, str)

    @cached_property
    def _parse(self) -> Parse:
        return self._parse_span()


class PCFG:
    """A grammar file with one rule a line: `prob P -> LC RC` or `prob P -> C`."""

    def __init__(self, path: FilePath) -> None:
        self.grammar = grammar = attrs.evolve(Grammar.read(path), refined=False)
        self._parser_of = cache(lambda label: CKYParser(attrs.evolve(grammar, start=label)))

    def CKY(self, sentence: Sequence[str]) -> InternalItem | None:
        """The root of the most probable tree, or None if the sentence has no parse."""
        parse = self._parser_of(self.grammar.start).parse(sentence)
        if parse is None:
            return None
        root = cast(InternalItem, parse.tree.fold(self._item_of, LeafItem))
        return InternalItem(root.label, root.children, lambda: parse)

    def _item_of(
        self, node: Tree, children: list[InternalItem | LeafItem]
    ) -> InternalItem | LeafItem:
        return InternalItem(node.label, tuple(children), partial(self._parse_as, node))

    def _parse_as(self, node: Tree) -> Parse:
        return cast(Parse, self._parser_of(node.label).parse(node.leaves()))
