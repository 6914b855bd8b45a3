r"""The scanner of bracketed trees, and the spelling of a word that has a bracket.

EVALB ends a word at any bracket, so one is written by its name in the Penn Treebank, as in
`friend-LRB-s-RRB-`. A name that is a whole word is read as it stands, as treebanks have it.

A backslash before a name gives the other reading, so that every word reads back: `\-LRB-` is a lone
bracket, and `a\-LRB-` has none. `\(` is read as a bracket too. Backslashes are doubled only before
these and at the end of a word, so the Treebank's `1\/2` is unchanged.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from postag._jit import kernel
from postag.arrays import Bytes, Mask, Offsets, starts_of
from postag.errors import InputError, OutputError
from postag.formats.base import WHITE_SPACE
from postag.formats.chunk import HEAD_SIZE
from postag.formats.distinct import has_any, rewritten
from postag.formats.positions import is_white_space, positions_of
from postag.text.strings import Strings, encode
from postag.text.tagsets import are_lemmas

ROOT_LABEL = "TOP"

# The roles of the items of a tree. `END` is the bracket that closes a whole tree.
OPEN, LABEL, WORD, LEMMA, CLOSE, END = range(6)

_SOUND, _OUTSIDE, _NO_WORD, _NO_LABEL, _UNCLOSED = range(5)
_LEFT, _RIGHT, _BACKSLASH, _LINE_END = b"()\\\n"

_ESCAPED = re.compile(rb"\\[\\()]")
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


class Items(NamedTuple):
    """The brackets, labels and words of some trees as they are written, with their roles."""

    texts: Strings
    roles: Bytes

    @classmethod
    def of(
        cls, text: bytes, path: str | None = None, line: int = 1, with_lemmas: bool = False
    ) -> Items:
        """`text` starts on the line `line`. `with_lemmas`, `(N dogs dog)` is one word."""
        data = np.frombuffer(text, np.uint8)
        is_bracket = _find_brackets(data)
        # An item starts and ends at each bracket, and where white space gives way to a word.
        is_space = np.concatenate([[True], is_white_space(data), [True]])
        is_edge = is_space[1:] != is_space[:-1]
        is_edge[1:] |= is_bracket
        is_edge[:-1] |= is_bracket
        starts, ends = positions_of(is_edge & ~is_space[1:]), positions_of(is_edge & ~is_space[:-1])
        items = cls(Strings(data, starts, ends), np.empty(len(starts), np.uint8))
        fault, item, blamed = _find_roles(items, with_lemmas)
        if fault != _SOUND:
            own_line, blamed_line = line + items.lines_of(np.array([item, blamed]))
            raise InputError(items._cause(fault, item, own_line), path, int(blamed_line))
        return items

    def lines_of(self, items: Offsets) -> Offsets:
        """How many line ends come before each of these items."""
        return positions_of(self.texts.data == _LINE_END).searchsorted(self.texts.starts[items])

    def _cause(self, fault: int, item: int, line: int) -> str:
        text = self.texts.at(item)
        if fault == _OUTSIDE:
            return "this ) closes no bracket" if text == ")" else f"{text[:40]!r} is outside a tree"
        if fault == _NO_WORD:
            label = unescape(text) if self.roles[item] == LABEL else ""
            return f"({label[:40]}) holds no word; in a word, write -LRB- and -RRB-"
        where = f"the bracket without a label on line {line}"
        where = "the end" if fault == _UNCLOSED else where
        return f"the brackets are unbalanced: this tree is still open at {where}"


def scan_trees[Node](
    text: str,
    build: Callable[[str, list[Node | str]], Node],
    path: str | None = None,
    with_lemmas: bool = False,
) -> Iterator[Node]:
    """Each tree of `text`, without any lemmas.

    `build(label, children)` makes a node from the bottom up; a child is a node or a word. A root
    without a label, as in `( (S ...))`, is one `TOP`.
    """
    items = Items.of(encode(text), path, with_lemmas=with_lemmas)
    labels: list[str] = []
    children: list[list[Node | str]] = []  # Those of each open bracket.
    last = ""  # The label of the bracket just closed.
    for role, item in zip(items.roles.tolist(), items.texts.tolist(), strict=True):
        if role == OPEN:
            labels.append("")
            children.append([])
        elif role == LABEL:
            labels[-1] = unescape(item)
        elif role == WORD:
            children[-1].append(unescape(item))
        elif role != LEMMA:
            label, nodes = labels.pop(), children.pop()
            if label or len(nodes) > 1 or last != ROOT_LABEL:
                node = build(label or ROOT_LABEL, nodes)
            last = label
            if role == END:
                yield node
            else:
                children[-1].append(node)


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


def escaped(words: Strings) -> Strings:
    """`escape` for a column, in which an empty string stays as it is."""
    return rewritten(words, has_any(words, f"()\\-{WHITE_SPACE}"), escape)


def unescaped(items: Strings) -> Strings:
    return rewritten(items, has_any(items, "\\-"), unescape)


def as_in_treebank(word: str) -> str:
    """The word as it is read from a treebank, which does not tell a bracket from its name."""
    plain = _NAME.sub(lambda found: _BRACKETS[found[0]], word)
    return _NAMES.get(plain, plain)


def end_of_trees(text: bytes) -> int:
    """The byte after the last line end that is inside no brackets, or 0."""
    data = np.frombuffer(text, np.uint8)
    brackets = positions_of(_find_brackets(data))
    depths = starts_of(np.where(data.take(brackets) == _LEFT, 1, -1))
    borders = np.concatenate([[0], brackets, [len(text)]])
    for gap in np.flatnonzero(depths <= 0)[::-1]:
        if end := text.rfind(b"\n", borders[gap], borders[gap + 1]) + 1:
            return end
    return 0


def _find_brackets(data: Bytes) -> Mask:
    """Whether each byte is a bracket. One after an odd number of backslashes is part of a word."""
    is_bracket: Mask = (data == _LEFT) | (data == _RIGHT)
    if (is_bracket[1:] & (data[:-1] == _BACKSLASH)).any():
        is_bracket[[found.end() - 1 for found in _ESCAPED.finditer(data.data)]] = False
    return is_bracket


@kernel
def _find_roles(items: Items, with_lemmas: bool) -> tuple[int, int, int]:
    """Fill in the roles. Return the fault, its item, and the item to blame for it."""
    (data, starts, _), roles = items
    stack, depth = np.empty(len(roles), np.int64), 0
    for item in range(len(roles)):
        byte = data[np.uint64(starts[item])]
        if byte == _LEFT:
            roles[item], stack[depth] = OPEN, item
            depth += 1
        elif depth == 0:
            return _OUTSIDE, item, item
        elif byte != _RIGHT:
            roles[item] = LABEL if roles[item - 1] == OPEN else WORD
        else:
            depth -= 1
            first = stack[depth]
            if roles[item - 1] <= LABEL:
                return _NO_WORD, item - 1, item
            if depth > 0 and roles[first + 1] != LABEL:
                return _NO_LABEL, first, stack[0]
            # Three items that end with a word can only be a label and two words.
            if with_lemmas and item == first + 4 and roles[item - 1] == WORD:
                roles[item - 1] = LEMMA
            roles[item] = CLOSE if depth > 0 else END
    return (_UNCLOSED, stack[0], stack[0]) if depth > 0 else (_SOUND, 0, 0)
