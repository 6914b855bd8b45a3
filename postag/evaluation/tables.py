"""Results as tables of text, which the terminal, the page and a notebook all show."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from postag.escaping import visible
from postag.evaluation.markup import element, escape


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    alignment: str
    """A "<" or a ">" for each column."""

    def without_first_column(self) -> Table:
        return Table(
            self.title, self.header[1:], [row[1:] for row in self.rows], self.alignment[1:]
        )

    def __str__(self) -> str:
        lines = [[visible(cell) for cell in row] for row in (self.header, *self.rows)]
        widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        padded = (
            "  ".join(map(_pad, line, widths, self.alignment, strict=True)).rstrip()
            for line in lines
        )
        return "\n".join([visible(self.title), *padded])

    def _repr_html_(self) -> str:
        def row(name: str, cells: Sequence[str]) -> str:
            styles = ({"<": "text-align:left", ">": "text-align:right"}[a] for a in self.alignment)
            pairs = zip(cells, styles, strict=True)
            return element("tr", *(element(name, escape(c), style=style) for c, style in pairs))

        return element(
            "table",
            element("caption", escape(self.title)),
            element("thead", row("th", self.header)),
            element("tbody", *(row("td", cells) for cells in self.rows)),
        )


class Tabulated(ABC):
    """A result that `print` and a notebook show as its tables."""

    __slots__ = ()

    @abstractmethod
    def tables(self) -> list[Table]: ...

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.tables()))

    def _repr_html_(self) -> str:
        return "".join(table._repr_html_() for table in self.tables())


def percent(fraction: float | None) -> str:
    return "-" if fraction is None or math.isnan(fraction) else f"{100 * fraction:.2f}"


def tally(counts: Mapping[str, int], most: int = 3) -> str:
    """Such as "DET 491, PRON 335"."""
    shown = [f"{tag} {count}" for tag, count in counts.items()]
    return ", ".join(shown[:most] + ["…"] * (len(shown) > most))


def _pad(text: str, width: int, alignment: str) -> str:
    padding = " " * (width - cell_len(text))
    return text + padding if alignment == "<" else padding + text
