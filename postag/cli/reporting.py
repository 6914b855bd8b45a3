"""What the commands that report on a tagger share."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from postag.cli.printing import print_table, say
from postag.files import replacing

if TYPE_CHECKING:
    from postag.evaluation.tables import Table

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, not tables.")
folds = click.option(
    "--folds",
    type=click.IntRange(2),
    default=10,
    metavar="K",
    help="Folds to cross-validate on (10).",
)


def print_tables(tables: Iterable["Table"]) -> None:
    for table in tables:
        print_table(table.header, table.rows, table.title)


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2, allow_nan=False))


def write_text(path: str, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def gold_column(
    tagset: Sequence[str],
    files: Sequence[str],
    format: str | None,
    encoding: str | None,
    word_column: str | None,
) -> str | None:
    """The CoNLL-U column that has a model's kind of tags: the one that `postag tag` would fill."""
    from postag.formats import Reader
    from postag.formats.conllu import column_for
    from postag.formats.sources import expand

    first = expand(files)[0]
    if not Path(first).is_file():  # A pipe can be read only once.
        return None
    head = next(Reader(format=format, encoding=encoding, word_column=word_column).pieces(first))
    if head.format.name != "conllu":
        return None
    column = column_for(tagset, head.read().tagset)
    if column != "upos":
        say(f"reading the {column} column, which suits the model's tags; --column names another")
    return column
