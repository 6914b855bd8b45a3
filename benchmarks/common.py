"""What the benchmarks share: where the corpora are, a clock, and a table."""

import os
import time
from pathlib import Path
from statistics import fmean

from rich import box
from rich.console import Console
from rich.table import Table

from postag.datasets import datasets

os.environ["RAYON_NUM_THREADS"] = "1"  # Every figure is for one thread, rustling's too.

ROOT = Path(__file__).parent.parent
CORPORA = Path(os.environ.get("POSTAG_CORPORA", ROOT.parent / "shared"))
FOLDER = CORPORA if CORPORA.is_dir() else None  # Without it, corpora are downloaded.
TREEBANKS = {
    "english_ewt": "English-EWT",
    "hungarian_szeged": "Hungarian-Szeged",
    "korean_gsd": "Korean-GSD",
    "tamil_ttb": "Tamil-TTB",
    "turkish_imst": "Turkish-IMST",
    "vietnamese_vtb": "Vietnamese-VTB",
    "wolof_wtb": "Wolof-WTB",
}
MORE_TREEBANKS = {
    "chinese_gsdsimp": "Chinese-GSDSimp",
    "french_sequoia": "French-Sequoia",
    "thai_tud": "Thai-TUD",
}


def ud_file(treebank, split):
    files = datasets["ud"].of((TREEBANKS | MORE_TREEBANKS)[treebank], None).source.files(FOLDER)
    return next(file for file in files if file.name.endswith(f"{split}.conllu"))


def accuracy(tag_many, gold):
    """In percent, counted here so that every tagger is scored alike."""
    tagged = zip(tag_many(gold.words()), gold, strict=True)
    pairs = (pair for tags, sentence in tagged for pair in zip(tags, sentence, strict=True))
    return 100 * fmean(tag == right for tag, (_, right) in pairs if right is not None)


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
