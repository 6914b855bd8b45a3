"""Trees whose labels say more and whose nodes have two children at most, and the way back.

A refined label is `LABEL^marks^PARENT`. A node that binarisation adds is the beginning of such a
phrase, and remembers only its last child: `@LAST|LABEL^marks^PARENT`. The marks for verbs follow
Klein and Manning's for the Penn Treebank, and do nothing in a treebank with other labels.
"""

import re
from collections.abc import Set
from typing import NamedTuple
from urllib.parse import unquote

from postag.parsing.tree import Nodes, Tree

HIDDEN = "@"

_RESERVED = re.compile(r"[%^@|\[]")
_HEADED_BY_VERBS = ("VP", "S")
_FINITE = ("VBD", "VBP", "VBZ", "MD")


class _Marked(NamedTuple):
    """A node that waits for its parent's label, and what its parent needs to know."""

    label: str
    marks: str
    children: Nodes
    is_tag: bool
    verb: str  # The form of the verb that heads it, if any.
    has_verb: bool

    def under(self, parent: str) -> Tree:
        """`A -> B C D` becomes `A -> @C|A D` and `@C|A -> B C`."""
        label, children = f"{self.label}^{self.marks}^{parent}", self.children
        pair = children[:2]
        for child in children[2:]:
            last = pair[-1].label.partition("^")[0]  # type: ignore[union-attr]
            pair = [Tree(f"{HIDDEN}{last}|{label}", pair), child]
        return Tree(label, pair)


def refined(tree: Tree, own_tags: Set[tuple[str, str]] = frozenset()) -> Tree:
    """Mark and binarise a tree. Each `(lower-cased word, tag)` of `own_tags` gets its own tag."""

    def of_word(word: str) -> _Marked:  # Its tag stays hidden, unless a node gives it one.
        return _Marked(HIDDEN, "=", [word], True, "", False)

    def of_node(node: Tree, parts: list[_Marked]) -> _Marked:
        label = _escaped(node.label)
        if node.is_tag and node is not tree:
            word = str(node.children[0]).lower()
            marks = "=" + _escaped(word) * ((word, node.label) in own_tags)
            is_verb = label.startswith(("VB", "MD"))
            verb = "finite" if label in _FINITE else label * (is_verb or label == "TO")
            return _Marked(label, marks, list(node.children), True, verb, is_verb)
        verbs = [part.verb for part in parts if part.is_tag]
        verbs += [part.verb for part in parts if part.label == "VP"]
        verb = next(filter(None, verbs), "") if label in _HEADED_BY_VERBS else ""
        has_verb = any(part.has_verb for part in parts)
        marks = verb if label in _HEADED_BY_VERBS else "verbal" * has_verb
        return _Marked(label, marks, [part.under(label) for part in parts], False, verb, has_verb)

    root = tree.fold(of_node, of_word)
    return Tree(root.label, root._replace(marks="").under("").children)


def restored(tree: Tree) -> Tree:
    """Undo `refined`."""

    def restore(label: str, children: Nodes) -> Nodes:
        plain = plain_label(label)
        return children if plain is None else [Tree(plain, children)]

    [root] = tree.rewritten(restore)
    assert isinstance(root, Tree)
    return root


def plain_label(label: str) -> str | None:
    """The label as it was, or None for a node that was added."""
    return None if label.startswith(HIDDEN) else unquote(label.partition("^")[0])


def _escaped(text: str) -> str:
    return _RESERVED.sub(lambda found: f"%{ord(found[0]):02X}", text)
