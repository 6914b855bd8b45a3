"""Phrase-structure trees. No method recurses, so a tree may be of any depth."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import attrs

from postag.errors import InputError
from postag.formats.brackets import escape, scan_trees

type Nodes = list[Tree | str]
type Step = str | tuple[str, int]
"""A word, or a label with the number of its children."""


type Child = Tree | str


def _as_tuple(children: Iterable[Child]) -> tuple[Child, ...]:
    return (children,) if isinstance(children, str | Tree) else tuple(children)


@attrs.frozen(eq=False, repr=False, getstate_setstate=False)
class Tree:
    """A label over trees and words. `str(tree)` is its bracketed form, on one line."""

    label: str
    children: tuple[Tree | str, ...] = attrs.field(converter=_as_tuple)

    @classmethod
    def from_text(cls, text: str) -> Tree:
        """Read one bracketed tree."""
        trees = list(scan_trees(text, cls))
        if len(trees) != 1:
            raise InputError(f"expected one tree, but found {len(trees)}")
        return trees[0]

    @classmethod
    def of_steps(cls, steps: Iterable[Step]) -> Tree:
        """The tree whose words and nodes come in this order: each node after its children."""
        stack: list[Any] = []
        for step in steps:
            if isinstance(step, str):
                stack.append(step)
            else:
                first = len(stack) - step[1]
                stack[first:] = [cls(step[0], stack[first:])]
        tree: Tree = stack[0]
        return tree

    @property
    def is_tag(self) -> bool:
        """Whether this node stands over one word alone."""
        return len(self.children) == 1 and isinstance(self.children[0], str)

    def walk(self) -> list[Tree | str]:
        """Every node and word, from left to right, each node after its children."""
        found: list[Tree | str] = []
        pending: list[Tree | str] = [self]
        while pending:
            found.append(node := pending.pop())
            if isinstance(node, Tree):
                pending += node.children
        return found[::-1]

    def fold[Result](
        self, of_node: Callable[[Tree, list[Result]], Result], of_word: Callable[[str], Result]
    ) -> Result:
        """Compute a value from the words up: `of_node` gets the values of a node's children."""
        stack: list[Result] = []
        for node in self.walk():
            if isinstance(node, str):
                stack.append(of_word(node))
            else:
                first = len(stack) - len(node.children)
                stack[first:] = [of_node(node, stack[first:])]
        return stack[0]

    def rewritten(self, rewrite: Callable[[str, Nodes], Nodes]) -> Nodes:
        """Replace each node, from the words up, by what `rewrite(label, children)` lists."""
        return self.fold(
            lambda node, parts: rewrite(node.label, [child for part in parts for child in part]),
            lambda word: [word],
        )

    def subtrees(self) -> Iterator[Tree]:
        return (node for node in self.walk() if isinstance(node, Tree))

    def leaves(self) -> list[str]:
        return [node for node in self.walk() if isinstance(node, str)]

    def tagged(self) -> list[tuple[str, str]]:
        """Each word with the label right above it."""
        found: list[tuple[str, str]] = []
        pending: list[tuple[Tree | str, str]] = [(self, "")]
        while pending:
            node, above = pending.pop()
            if isinstance(node, str):
                found.append((node, above))
            else:
                pending += [(child, node.label) for child in node.children]
        return found[::-1]

    def draw(self) -> str:
        """The tree in box-drawing characters."""
        from postag.parsing.drawing import as_text

        return as_text(self)

    def svg(self) -> str:
        from postag.parsing.drawing import as_svg

        return as_svg(self)

    _repr_svg_ = svg

    def __str__(self) -> str:
        return self.fold(lambda node, parts: f"({escape(node.label)} {' '.join(parts)})", escape)

    def __repr__(self) -> str:
        return f"<Tree {self.label}: {' '.join(self.leaves())}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self._steps() == other._steps()

    def __hash__(self) -> int:
        return hash(self._steps())

    def __reduce__(self) -> tuple[Any, ...]:
        return Tree.of_steps, (self._steps(),)

    def _steps(self) -> tuple[Step, ...]:
        return tuple(n if isinstance(n, str) else (n.label, len(n.children)) for n in self.walk())
