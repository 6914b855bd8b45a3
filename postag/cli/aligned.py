"""Tags under their words, for a terminal. It does without rich's tables, slow to import."""

import os
import shutil
import zlib
from collections.abc import Iterator, Sequence

import click
from rich.cells import cell_len

from postag.escaping import visible
from postag.formats import Chunk, Format
from postag.text.corpus import CONFIDENCE, Corpus

COLOURS = ("cyan", "green", "yellow", "magenta", "red", "bright_blue", "bright_green")
GAP = 2


class AlignedFormat(Format):
    """A row of words, and below it one for the tags, each other path or layer, and confidences."""

    holds = frozenset({"tags", "layers", "confidences", "n_best"})
    is_styled = True

    def read(self, chunk: Chunk) -> Corpus:
        raise chunk.error("aligned text is for people to read", chunk.line)

    def write(self, corpus: Corpus) -> str:
        confidences = corpus.layer(CONFIDENCE).tolist() if CONFIDENCE in corpus.layers else []
        percents, lists = [f"{float(p or 0):.0%}" for p in confidences], corpus.n_best
        names = [name for name in corpus.layers if name not in (corpus.main, CONFIDENCE)]
        layers = [corpus.batch.split([v or "_" for v in corpus.layer(n).tolist()]) for n in names]
        blocks: list[str] = []
        for index, (pairs, sure) in enumerate(
            zip(corpus, corpus.batch.split(percents), strict=True)
        ):
            if pairs:
                words, tags = ([str(pair[side]) for pair in pairs] for side in (0, 1))
                paths = [[*path, f"{p:.1%}"] for path, p in lists[index]] if lists else [tags]
                blocks += _blocks(
                    [words, *paths, *(rows[index] for rows in layers), *[sure] * bool(sure)],
                    len(paths),
                )
        return "\n".join(blocks)


def _blocks(rows: Sequence[Sequence[str]], n_tag_rows: int) -> Iterator[str]:
    """The rows in columns, cut into blocks as wide as the terminal."""
    size = max(map(len, rows))
    cells = [[*map(visible, row), *[""] * (size - len(row))] for row in rows]
    room, used, lines = shutil.get_terminal_size().columns + GAP, 0, [""] * len(rows)
    for index, column in enumerate(zip(*cells, strict=True)):
        width = max(map(cell_len, column)) + GAP
        if used and used + width > room:
            yield _joined(lines)
            used, lines = 0, [""] * len(rows)
        for row, cell in enumerate(column):
            is_tag = 0 < row <= n_tag_rows and index < len(rows[0])
            lines[row] += (_coloured(cell) if is_tag else cell) + " " * (width - cell_len(cell))
        used += width
    yield _joined(lines)


def _joined(lines: list[str]) -> str:
    return "".join(line.rstrip(" ") + "\n" for line in lines)


def _coloured(tag: str) -> str:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return tag
    return click.style(tag, fg=COLOURS[zlib.crc32(tag.encode()) % len(COLOURS)])
