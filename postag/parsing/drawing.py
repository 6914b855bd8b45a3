"""Pictures of a tree: in box-drawing characters, and as SVG."""

import unicodedata
from html import escape
from typing import NamedTuple

from postag.escaping import visible
from postag.parsing.tree import Tree

COLUMN, ROW, FONT = 9, 44, 14  # Pixels for one character, one level, and the letters' height.
GAP = 2  # Characters between neighbours.


class _Placed(NamedTuple):
    text: str
    width: int
    middle: float  # From the left edge.
    children: list[tuple[float, _Placed]]  # With their left edges, from this node's.


def as_text(tree: Tree) -> str:
    """One node a line, which suits a sentence of any length. A word follows its tag."""
    lines: list[str] = []
    pending: list[tuple[Tree | str, str, str]] = [(tree, "", "")]
    while pending:
        node, branch, indent = pending.pop()
        if isinstance(node, str):
            lines.append(branch + node)
        elif node.is_tag:
            lines.append(f"{branch}{node.label} {node.children[0]}")
        else:
            lines.append(branch + node.label)
            for place, child in enumerate(reversed(node.children)):
                fork, trunk = ("├─ ", "│  ") if place else ("└─ ", "   ")
                pending.append((child, indent + fork, indent + trunk))
    return "\n".join(map(visible, lines))


def as_svg(tree: Tree) -> str:
    root = tree.fold(lambda node, parts: _place(node.label, parts), lambda word: _place(word, []))
    shapes, depth, pending = [], 0, [(root, 0.0, 0)]
    while pending:
        node, left, level = pending.pop()
        x, y, depth = (left + node.middle) * COLUMN, level * ROW + FONT + 4, max(depth, level)
        style = "" if node.children else ' font-style="italic" fill="#1a56a8"'
        shapes.append(f'<text x="{x:.0f}" y="{y}"{style}>{escape(visible(node.text))}</text>')
        for shift, child in reversed(node.children):
            end = f"{(left + shift + child.middle) * COLUMN:.0f} {y + ROW - FONT}"
            shapes.append(f'<path d="M{x:.0f} {y + 5}L{end}" stroke="#666"/>')
            pending.append((child, left + shift, level + 1))
    width, height = root.width * COLUMN, depth * ROW + 2 * FONT
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="monospace" font-size="{FONT}" '
        'text-anchor="middle">'
    )
    return "".join([opening, '<rect width="100%" height="100%" fill="white"/>', *shapes, "</svg>"])


def _place(text: str, parts: list[_Placed]) -> _Placed:
    own, below = _width(text) + GAP, sum(part.width for part in parts)
    width, children = max(own, below), []
    left = (width - below) / 2
    for part in parts:
        children.append((left, part))
        left += part.width
    middles = [shift + part.middle for shift, part in children] or [width / 2]
    middle = min(max((middles[0] + middles[-1]) / 2, own / 2), width - own / 2)
    return _Placed(text, width, middle, children)


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(letter) in ("W", "F")) for letter in visible(text))
