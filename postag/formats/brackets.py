r"""The scanner of bracketed trees, and the spelling of a word that has a bracket.

EVALB ends a word at any bracket, so one is written by its name in the Penn Treebank, as in
`friend-LRB-s-RRB-`. A name that is a whole word is read as it stands, as treebanks have it.

A backslash before a name gives the other reading, so that every word reads back: `\-LRB-` is a lone
bracket, and `a\-LRB-` has none. `\(` is read as a bracket too. Backslashes are doubled only before
these and at the end of a word, so the Treebank's `1\/2` is unchanged.
"""

import re
from collections.abc import Callable, Iterator
from typing import Generic, NamedTuple, TypeVar

import attrs

from postag.errors import InputError, OutputError
from postag.formats.chunk import HEAD_SIZE
from postag.text.tagsets import are_lemmas

Node = TypeVar("Node")

ROOT_LABEL = "TOP"

_ITEM = re.compile(r"[()\n]|(?:[^\s()\\]+|\\[\\()]?)+", re.ASCII)
_LEAF = re.compile(r"\([^\s()]+\s+([^\s()]+)\s*([^\s()]*)\)")
_NAMES = {"(": "-LRB-", ")": "-RRB-"}
_BRACKETS = {name: bracket for bracket, name in _NAMES.items()}
_NAME = re.compile("-[LR]RB-")
_WHOLE_WORDS = {"(": r"\-LRB-", ")": r"\-RRB-", "-LRB-": "-LRB-", "-RRB-": "-RRB-"}
_WHOLE_ITEMS = {item: word for word, item in _WHOLE_WORDS.items()}
_SPECIAL = re.compile(r"[()\\]|-[LR]RB")
_TO_ESCAPE = re.compile(r"(?<!\\)(\\*+)([()]|-(?=[LR]RB)|\Z)")
_TO_UNESCAPE = re.compile(r"(?<!\\)((?:\\\\)*+)(?:\\([()]|-(?=[LR]RB))|(-[LR]RB-)|\Z)")
_SPACE = re.compile(r"\s", re.ASCII)


class Leaf(NamedTuple):
    """A word, whose tag is the label of its own bracket. `text[start:end]` has all three."""

    word: str
    line: int
    start: int
    end: int
    tag: str = ""
    lemma: str = ""


@attrs.frozen
class Scanned(Generic[Node]):
    root: Node
    line: int
    leaves: list[Leaf]
    end: int


@attrs.define
class _Open(Generic[Node]):
    line: int
    label: str = ""
    label_start: int = 0
    children: list[Node | str] = attrs.Factory(list)


def scan_trees(
    text: str,
    build: Callable[[str, list[Node | str]], Node],
    path: str | None = None,
    line: int = 1,
    with_lemmas: bool = False,
) -> Iterator[Scanned[Node]]:
    """Each tree of `text`, whose first line has the number `line`.

    `build(label, children)` makes a node from the bottom up; a child is a node or a word. A root
    without a label, as in `( (S ...))`, is one `TOP`. `with_lemmas`, `(N dogs dog)` is one word.
    """
    stack: list[_Open[Node]] = []
    leaves: list[Leaf] = []
    last: tuple[str, Node] | None = None  # The bracket just closed.
    for match in _ITEM.finditer(text):
        item = match[0]
        if item == "\n":
            line += 1
        elif item == "(":
            stack.append(_Open(line))
        elif not stack:
            cause = (
                "this ) closes no bracket" if item == ")" else f"{item[:40]!r} is outside a tree"
            )
            raise InputError(cause, path, line)
        elif item != ")":
            top = stack[-1]
            if top.label or top.children:
                word = unescape(item)
                top.children.append(word)
                leaves.append(Leaf(word, line, *match.span()))
            else:
                top.label, top.label_start = unescape(item), match.start()
            last = None
        else:
            top = stack.pop()
            if not top.children:
                cause = f"({top.label[:40]}) holds no word; in a word, write -LRB- and -RRB-"
                raise InputError(cause, path, line)
            if stack and not top.label:
                raise InputError(_unclosed(top.line), path, stack[0].line)
            if with_lemmas and list(map(type, top.children)) == [str, str]:
                lemma, _ = leaves.pop(), top.children.pop()
                leaves[-1] = leaves[-1]._replace(end=lemma.end, lemma=lemma.word)
            alone = len(top.children) == 1
            if alone and last is None:
                leaves[-1] = leaves[-1]._replace(start=top.label_start, tag=top.label)
            if top.label or not (alone and last and last[0] == ROOT_LABEL):
                last = top.label, build(top.label or ROOT_LABEL, top.children)
            if stack:
                stack[-1].children.append(last[1])
            else:
                yield Scanned(last[1], top.line, leaves, match.end())
                leaves = []
    if stack:
        raise InputError(_unclosed(None), path, stack[0].line)


def has_lemmas(text: str) -> bool:
    """Whether most leaves of these trees have a third item, which is like their word."""
    leaves = _LEAF.findall(text, 0, HEAD_SIZE)
    words, lemmas = [word for word, lemma in leaves if lemma], [b for _, b in leaves if b]
    return 2 * len(lemmas) > len(leaves) and are_lemmas(lemmas, words)


def escape(word: str) -> str:
    """How a word or a label is written in a tree."""
    if not word or _SPACE.search(word):
        raise OutputError(f"a tree cannot hold {word[:40]!r}, which is empty or has a space")
    if not _SPECIAL.search(word):
        return word
    spellings = {**_NAMES, "-": r"\-", "": ""}
    return _WHOLE_WORDS.get(word) or _TO_ESCAPE.sub(
        lambda found: 2 * found[1] + spellings[found[2]], word
    )


def unescape(item: str) -> str:
    if "\\" not in item and "RB-" not in item:
        return item
    return _WHOLE_ITEMS.get(item) or _TO_UNESCAPE.sub(
        lambda found: found[1][::2] + (found[2] or _BRACKETS.get(found[3], "")), item
    )


def as_in_treebank(word: str) -> str:
    """The word as it is read from a treebank, which does not tell a bracket from its name."""
    plain = _NAME.sub(lambda found: _BRACKETS[found[0]], word)
    return _NAMES.get(plain, plain)


def _unclosed(next_root: int | None) -> str:
    where = "the end" if next_root is None else f"the bracket without a label on line {next_root}"
    return f"the brackets are unbalanced: this tree is still open at {where}"
