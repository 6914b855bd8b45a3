"""What the benchmarks share: where the corpora are, a clock, and a table."""

import os
import time
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

os.environ["RAYON_NUM_THREADS"] = "1"  # Every figure is for one thread, rustling's too.

ROOT = Path(__file__).parent.parent
CORPORA = Path(os.environ.get("POSTAG_CORPORA", ROOT.parent / "shared"))


def ud_file(treebank, split):
    return CORPORA / "corpora" / "ud" / treebank / f"{split}.conllu"


def best_seconds(work, prepare=None, repeats=5):
    """The fastest of several runs. `prepare` makes a fresh argument for each, off the clock."""
    times = []
    for _ in range(repeats):
        arguments = [prepare()] if prepare else []
        start = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - start)
    return min(times)


def print_table(title, header, rows):
    table = Table(*header, box=box.MARKDOWN)
    for row in rows:
        table.add_row(*map(str, row))
    Console(width=160, markup=False, highlight=False).print(title, table)
