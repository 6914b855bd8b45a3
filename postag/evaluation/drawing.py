"""A trellis as SVG: a column a word and a row a tag, as textbooks draw it."""

from collections.abc import Iterator
from itertools import accumulate, pairwise

from rich.cells import cell_len

from postag.escaping import visible
from postag.evaluation.markup import element, escape, shorten
lazy from postag.evaluation.explanation import Explanation, Step

MOST_ROWS = 20  # Room for every universal tag. The best path gets its rows even past this.
LETTER = 7.3  # The width of a letter in a monospace font of 12 pixels.
ROW, TOP, MARGIN = 30, 58, 14
CELL_WIDTH, CELL_HEIGHT, GAP = 58, 20, 38
LONGEST_WORD, LONGEST_TAG = 24, 100
INK, FAINT, PATH, SHADE = "#1c2530", "#9aa5b1", "#c2410c", "#5aa9e6"
LEGEND = (
    "Number: log score of the best path into the cell. Grey line: where that path came from.",
    "Blue: probability of the tag, given the whole sentence. Orange: the chosen path.",
)


def draw(trellis: Explanation) -> str:
    rows, hidden = _choose_rows(trellis)
    notes = [*LEGEND, *[f"{hidden:,} less probable tags are not shown."] * (hidden > 0)]
    left = 2 * MARGIN + max(_width(shorten(tag, LONGEST_TAG)) for tag in rows)
    widths = [
        max(CELL_WIDTH + GAP, _width(shorten(w, LONGEST_WORD)) + MARGIN) for w in trellis.words
    ]
    edges = list(accumulate(widths, initial=left))
    xs = [(start + end) // 2 for start, end in pairwise(edges)]
    ys = {tag: TOP + ROW * row for row, tag in enumerate(rows)}
    bottom = TOP + ROW * len(rows)
    width, height = max(edges[-1], *map(_width, notes)) + 2 * MARGIN, bottom + 18 * len(notes) + 8
    parts = [
        element("title", escape(f"The trellis of: {shorten(' '.join(trellis.words), 200)}")),
        element("rect", width=width, height=height, fill="#fff"),
        *(
            element("rect", y=y - ROW // 2, width=width, height=ROW, fill="#f5f7f9")
            for y in list(ys.values())[::2]
        ),
        *(_text(shorten(tag, LONGEST_TAG), left - MARGIN, y, "end") for tag, y in ys.items()),
        *(
            _text(shorten(word, LONGEST_WORD), x, TOP - ROW, font_weight="bold")
            for word, x in zip(trellis.words, xs, strict=True)
        ),
        *_lines(trellis, xs, ys),
        *(
            _cell(step, x, ys[tag], tag == chosen)
            for x, chosen, cells in zip(xs, trellis.tags, trellis.cells, strict=True)
            for tag, step in cells.items()
            if tag in ys
        ),
        *(_text(note, MARGIN, bottom + 4 + 18 * i, "start") for i, note in enumerate(notes)),
    ]
    return element(
        "svg",
        "\n".join(parts),
        xmlns="http://www.w3.org/2000/svg",
        role="img",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        font_family="monospace",
        font_size=12,
        fill=INK,
    )


def _choose_rows(trellis: Explanation) -> tuple[list[str], int]:
    """The tags to draw, and how many others there are."""
    highest: dict[str, float] = {}
    for cells in trellis.cells:
        for tag, step in cells.items():
            highest[tag] = max(highest.get(tag, 0.0), step.probability)
    chosen = set(trellis.tags)
    others = sorted(highest.keys() - chosen, key=lambda tag: (-highest[tag], tag))
    room = max(MOST_ROWS - len(chosen), 0)
    return sorted([*chosen, *others[:room]]), len(others[room:])


def _lines(trellis: Explanation, xs: list[int], ys: dict[str, int]) -> Iterator[str]:
    def line(word: int, previous: str, tag: str, colour: str, thickness: float) -> str:
        x1, x2 = xs[word - 1] + CELL_WIDTH // 2, xs[word] - CELL_WIDTH // 2
        y1, y2 = ys[previous], ys[tag]
        return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=colour, stroke_width=thickness)

    for word, cells in enumerate(trellis.cells):
        for tag, step in cells.items():
            if tag in ys and step.previous in ys and step.score > float("-inf"):
                yield line(word, step.previous, tag, FAINT, 0.7)
    for word, (previous, tag) in enumerate(pairwise(trellis.tags), 1):
        yield line(word, previous, tag, PATH, 2.5)


def _cell(step: Step, x: int, y: int, chosen: bool) -> str:
    box = element(
        "rect",
        x=x - CELL_WIDTH // 2,
        y=y - CELL_HEIGHT // 2,
        width=CELL_WIDTH,
        height=CELL_HEIGHT,
        rx=4,
        fill=SHADE,
        fill_opacity=f"{step.probability:.2f}",
        stroke=PATH if chosen else FAINT,
        stroke_width=2.5 if chosen else 0.7,
    )
    hint = element("title", f"probability {step.probability:.4g}")
    return element("g", hint, box, _text(f"{step.score:.1f}".replace("inf", "∞"), x, y))


def _text(text: str, x: int, y: int, anchor: str = "middle", **attributes: object) -> str:
    return element("text", escape(text), x=x, y=y + 4, text_anchor=anchor, **attributes)


def _width(text: str) -> int:
    return round(cell_len(visible(text)) * LETTER)
