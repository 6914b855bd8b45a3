"""What commands print. Users' text stays text: it is never markup or an escape code."""

import re
import sys
from collections.abc import Iterable, Sequence

lazy from rich.console import Console

from postag.escaping import visible

_NUMBER = re.compile(r"[-+−]?[\d,.]+( ?%)?|[-–]?")
_UNLIMITED_WIDTH = 10_000


def say(message: str) -> None:
    """One line on standard error."""
    print(f"postag: {visible(message)}", file=sys.stderr, flush=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def console() -> Console:
    """A console that takes strings literally, and folds lines on a terminal only."""
    width = None if sys.stdout.isatty() else _UNLIMITED_WIDTH
    return Console(markup=False, highlight=False, emoji=False, width=width)


def print_table(
    header: Sequence[str] | None, rows: Iterable[Sequence[object]], title: str | None = None
) -> None:
    """Print a table and a blank line. Columns of numbers are aligned to the right."""
    from rich import box
    from rich.table import Table

    cells = [[visible(cell) for cell in row] for row in rows]
    table = Table(box=box.SIMPLE_HEAD, show_header=bool(header), show_edge=False, pad_edge=False)
    for column, name in enumerate(header or [""] * max(map(len, cells), default=0)):
        numeric = all(_NUMBER.fullmatch(row[column]) for row in cells if column < len(row))
        table.add_column(visible(name), justify="right" if numeric else "left", overflow="fold")
    for row in cells:
        table.add_row(*row)
    screen = console()
    with screen.capture() as captured:
        if title:
            screen.print(visible(title), style="bold")
        screen.print(table)
    print(*(line.rstrip(" ") for line in captured.get().split("\n")), sep="\n")
