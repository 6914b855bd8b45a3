r"""The scanner of bracketed trees, and the spelling of a word that has a bracket.

EVALB ends a word at any bracket, so one is written by its name in the Penn Treebank, as in
`friend-LRB-s-RRB-`. A name that is a whole word is read as it stands, as treebanks have it.

A backslash before a name gives the other reading, so that every word reads back: `\-LRB-` is a lone
bracket, and `a\-LRB-` has none. `\(` is read as a bracket too. Backslashes are doubled only before
these and at the end of a word, so the Treebank's `1\/2` is unchanged.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Bytes, Offsets
from postag.errors import InputError, OutputError
from postag.formats.base import WHITE_SPACE
from postag.formats.chunk import HEAD_SIZE
from postag.formats.distinct import has_any, rewritten
from postag.text.strings import Strings, encode
from postag.text.tagsets import are_lemmas

Node = TypeVar("Node")

ROOT_LABEL = "TOP"

# The roles of the items of a tree. `END` is the bracket that closes a whole tree.
OPEN, LABEL, WORD, LEMMA, CLOSE, END = range(6)

_SOUND, _OUTSIDE, _NO_WORD, _NO_LABEL, _UNCLOSED = range(5)
_LEFT, _RIGHT, _BACKSLASH, _LINE_END, _BLANK, _TAB, _RETURN = b"()\\\n \t\r"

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
    """The brackets, labels and words of some trees as they are written, with roles and lines."""

    texts: Strings
    roles: Offsets
    lines: Offsets

    @classmethod
    def of(
        cls, text: bytes, path: str | None = None, line: int = 1, with_lemmas: bool = False
    ) -> "Items":
        """`text` starts on the line `line`. `with_lemmas`, `(N dogs dog)` is one word."""
        data = np.frombuffer(text, np.uint8)
        starts, ends, roles, lines = (np.empty(len(data), np.int64) for _ in range(4))
        size = _split(Strings(data, starts, ends), roles, lines, line)
        items = cls(Strings(data, starts[:size], ends[:size]), roles[:size], lines[:size])
        fault, item, root = _find_roles(items.roles, with_lemmas)
        if fault != _SOUND:
            raise InputError(items._cause(fault, item), path, int(lines[root]))
        return items

    def _cause(self, fault: int, item: int) -> str:
        text = self.texts.at(item)
        if fault == _OUTSIDE:
            return "this ) closes no bracket" if text == ")" else f"{text[:40]!r} is outside a tree"
        if fault == _NO_WORD:
            label = unescape(text) if self.roles[item] == LABEL else ""
            return f"({label[:40]}) holds no word; in a word, write -LRB- and -RRB-"
        where = f"the bracket without a label on line {self.lines[item]}"
        where = "the end" if fault == _UNCLOSED else where
        return f"the brackets are unbalanced: this tree is still open at {where}"


def scan_trees(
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


@kernel
def end_of_trees(data: Bytes) -> int:
    """The byte after the last line end that is inside no brackets, or 0."""
    end = depth = position = 0
    while position < len(data):
        byte = data[np.uint64(position)]
        depth += int(byte == _LEFT) - int(byte == _RIGHT)
        position += _width(data, position)
        end = position if (byte == _LINE_END) & (depth <= 0) else end
    return end


@kernel
def _split(items: Strings, roles: Offsets, lines: Offsets, line: int) -> int:
    """Fill in the items, each as `OPEN`, `CLOSE` or `WORD`, and count them."""
    data, starts, ends = items
    size = position = 0
    while position < len(data):
        start, byte = position, data[np.uint64(position)]
        if _is_space(byte):
            position, line = position + 1, line + int(byte == _LINE_END)
            continue
        while position < len(data) and not _ends_word(data[np.uint64(position)]):
            position += _width(data, position)
        roles[size] = WORD if position > start else OPEN if byte == _LEFT else CLOSE
        position = max(position, start + 1)
        starts[size], ends[size], lines[size] = start, position, line
        size += 1
    return size


@kernel
def _find_roles(roles: Offsets, with_lemmas: bool) -> tuple[int, int, int]:
    """Mark labels, lemmas and ends. Return the fault, its item, and the item to blame for it."""
    stack, depth = np.empty(len(roles), np.int64), 0
    for item in range(len(roles)):
        if roles[item] == OPEN:
            stack[depth] = item
            depth += 1
        elif depth == 0:
            return _OUTSIDE, item, item
        elif roles[item] == WORD:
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


@helper
def _width(data: Bytes, position: int) -> int:
    """Two bytes for a backslash with the bracket or backslash that it escapes, and else one."""
    if data[np.uint64(position)] != _BACKSLASH or position + 1 == len(data):
        return 1
    return 2 if data[position + 1] in (_LEFT, _RIGHT, _BACKSLASH) else 1


@helper
def _is_space(byte: int) -> bool:
    return (byte == _BLANK) | ((byte >= _TAB) & (byte <= _RETURN))


@helper
def _ends_word(byte: int) -> bool:
    return _is_space(byte) | (byte == _LEFT) | (byte == _RIGHT)
