"""What the commands that report on a tagger share."""

import json
from collections.abc import Iterable

import click

from postag.cli.printing import print_table
from postag.files import replacing
lazy from postag.evaluation.tables import Table

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, not tables.")
folds = click.option(
    "--folds",
    type=click.IntRange(2),
    default=10,
    metavar="K",
    help="Folds to cross-validate on (10).",
)


def print_tables(tables: Iterable[Table]) -> None:
    for table in tables:
        print_table(table.header, table.rows, table.title)


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2, allow_nan=False))


def write_text(path: str, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())
