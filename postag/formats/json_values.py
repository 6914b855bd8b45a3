"""Where the values lie in lines of JSON, so that they can be read and replaced where they stand.

JSON libraries make a Python object of every string, and do not say where they found it.
"""

import json
import re
from typing import NamedTuple

import numpy as np

from postag._jit import eight_bytes, helper, kernel, lowest_bit
from postag.arrays import Bytes, Mask, Offsets
from postag.formats.distinct import matching, rewritten
from postag.text.strings import Strings

# The kinds of nodes are bits. `ESCAPED` is added to a string or a key that has a backslash.
OBJECT, LIST, STRING, NULL, LITERAL, KEY, ESCAPED = (1 << bit for bit in range(7))
NO_NODE = -1

_QUOTE, _BACKSLASH, _COMMA, _COLON, _SPACE, _TAB, _LETTER_N = b'"\\,: \tn'
_OPEN_OBJECT, _CLOSE_OBJECT, _OPEN_LIST, _CLOSE_LIST = b"{}[]"
_ONES, _TOP_BITS = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)
_VALUE = 0  # The parser expects one of `_VALUE`, `KEY`, `_COLON` and `_COMMA` next.

_is_well_spelled = re.compile(
    r'"(?:[^\\"]++|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+"|null|true|false|NaN|-?Infinity'
    r"|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"
).fullmatch
has_surrogate = re.compile("[\ud800-\udfff]").search
_decode = json.JSONDecoder().raw_decode


class Nodes(NamedTuple):
    """Every key and value in the order of the text, so a list comes just before its items."""

    texts: Strings
    kinds: Bytes
    parents: Offsets
    sizes: Offsets
    """How many children each node has."""

    contents: Bytes
    """The bitwise or of the kinds of each node's children."""

    @classmethod
    def of(cls, lines: Strings) -> tuple[Nodes, Offsets]:
        """The nodes, and each line's first node, up to the first line that is no JSON object.

        An empty line has no nodes. The last number is where the nodes of the sound lines end.
        """
        room = int((lines.ends - lines.starts).sum())
        starts, ends, parents, sizes = (np.empty(room, np.int64) for _ in range(4))
        kinds, contents = np.empty((2, room), np.uint8)
        texts, roots = Strings(lines.data, starts, ends), np.zeros(lines.size + 1, np.int64)
        n_lines = _parse_lines(lines, cls(texts, kinds, parents, sizes, contents), roots)
        used = slice(roots[n_lines])
        nodes = cls(texts.take(used), kinds[used], parents[used], sizes[used], contents[used])
        is_unchecked = (nodes.kinds & (NULL | LITERAL | ESCAPED)) > 0
        misspelled = matching(nodes.texts, is_unchecked, lambda text: not _is_well_spelled(text))
        if misspelled.any():
            n_lines = int(roots[: n_lines + 1].searchsorted(misspelled.argmax(), "right")) - 1
        return nodes, roots[: n_lines + 1]

    def are_lists_of(self, nodes: Offsets, kinds: int) -> Mask:
        """Whether each of these nodes is a list whose items all have one of these kinds."""
        allowed = kinds | ESCAPED
        has_others = (self.contents[nodes] | allowed) != allowed
        is_such_a_list: Mask = (self.kinds[nodes] == LIST) & ~has_others
        return is_such_a_list

    def strings(self, nodes: Offsets) -> Strings:
        """What these strings or keys stand for."""
        data, starts, ends = self.texts.take(nodes)
        contents = Strings(data, starts + 1, ends - 1)
        return rewritten(contents, self.kinds[nodes] >= ESCAPED, _unescaped)


def _unescaped(content: str) -> str:
    return str(_decode(f'"{content}"')[0])


@kernel
def _parse_lines(lines: Strings, nodes: Nodes, roots: Offsets) -> int:
    """Fill in the nodes and each line's first one. Return how many lines are sound."""
    for line in range(len(lines.starts)):
        size = _parse(nodes, roots[line], lines.starts[line], lines.ends[line])
        if size == NO_NODE or (size > roots[line] and nodes.kinds[roots[line]] != OBJECT):
            return line
        roots[line + 1] = size
    return len(lines.starts)


@helper
def _parse(nodes: Nodes, size: int, position: int, end: int) -> int:
    """Add a line's nodes to the `size` that there are. Return their new number, or `NO_NODE`."""
    (data, starts, ends), kinds, parents, sizes, contents = nodes
    parent, expected = NO_NODE, _VALUE
    while position < end:
        byte, after = data[np.uint64(position)], position + 1
        if _is_space(byte):
            pass
        elif parent == NO_NODE and expected != _VALUE:
            return NO_NODE
        elif byte in (_CLOSE_LIST, _CLOSE_OBJECT):
            if parent == NO_NODE or kinds[parent] != (LIST if byte == _CLOSE_LIST else OBJECT):
                return NO_NODE
            if expected != _COMMA and sizes[parent] > 0:
                return NO_NODE
            ends[parent] = after
            parent, expected = parents[parent], _COMMA
        elif expected in (_COMMA, _COLON):
            if byte != expected:
                return NO_NODE
            expected = KEY if byte == _COMMA and kinds[parent] == OBJECT else _VALUE
        else:
            kind, after = _read_token(data, position, end)
            if after > end or (expected == KEY and not kind & STRING):
                return NO_NODE
            if expected == KEY:
                kind = KEY | kind & ESCAPED
            node = np.uint64(size)
            starts[node], ends[node], kinds[node] = position, after, kind
            parents[node], sizes[node], contents[node] = parent, 0, 0
            if parent != NO_NODE:
                sizes[np.uint64(parent)] += 1
                contents[np.uint64(parent)] |= kind
            if kind in (OBJECT, LIST):
                parent, expected = size, KEY if kind == OBJECT else _VALUE
            else:
                expected = _COLON if expected == KEY else _COMMA
            size += 1
        position = after
    return size if parent == NO_NODE else NO_NODE


@helper
def _read_token(data: Bytes, start: int, end: int) -> tuple[int, int]:
    """The kind of value that starts here, and where its first token ends: past `end` if nowhere."""
    first, position = data[np.uint64(start)], start + 1
    if first == _QUOTE:
        kind = STRING
        while position < end:
            position = _skip_plain_text(data, position)
            if position >= end or data[np.uint64(position)] < _SPACE:
                break
            byte = data[np.uint64(position)]
            if byte == _QUOTE:
                return kind, position + 1
            if byte == _BACKSLASH:
                kind, position = STRING | ESCAPED, position + 1
            position += 1
        return kind, end + 1
    if first in (_OPEN_LIST, _OPEN_OBJECT):
        return LIST if first == _OPEN_LIST else OBJECT, position
    while position < end and not _ends_literal(data[np.uint64(position)]):
        position += 1
    return NULL if first == _LETTER_N else LITERAL, position


@helper
def _skip_plain_text(data: Bytes, position: int) -> int:
    """Go on by up to 8 bytes, but not past a quote, a backslash or a control character."""
    if position + 8 > len(data):
        return position
    text = eight_bytes(data, position)
    quotes, backslashes = text ^ _ONES * np.uint64(_QUOTE), text ^ _ONES * np.uint64(_BACKSLASH)
    # Subtracting n from an ASCII byte sets its top bit if it was below n.
    below = (quotes - _ONES) | (backslashes - _ONES) | (text - _ONES * np.uint64(_SPACE))
    found = below & ~text & _TOP_BITS
    return position + ((lowest_bit(found) if found else 64) >> 3)


@helper
def _is_space(byte: int) -> bool:
    return (byte == _SPACE) | (byte == _TAB)


@helper
def _ends_literal(byte: int) -> bool:
    return (byte <= _SPACE) | (byte == _COMMA) | (byte == _CLOSE_LIST) | (byte == _CLOSE_OBJECT)
