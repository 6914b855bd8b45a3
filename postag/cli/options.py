"""The arguments that several commands share."""

import os
import re
from collections.abc import Iterable

import click

from postag.errors import InputError, OptionError
lazy from postag.formats import Reader

files = click.argument("files", nargs=-1, metavar="[FILE]...")
required_files = click.argument("files", nargs=-1, required=True, metavar="FILE...")

format = click.option(
    "--format", metavar="NAME", help="The input's format, if its name or first lines do not tell."
)
to = click.option("--to", metavar="NAME", help="The output's format.")
column = click.option(
    "--column",
    metavar="NAME",
    help="The tags' column: upos, xpos, feats or upos+feats; in a table, a name or number.",
)
word_column = click.option(
    "--word-column", metavar="NAME", help="The words' column in a table, by name or number."
)
encoding = click.option("--encoding", metavar="NAME", help="The input's encoding, if not UTF-8.")
model = click.option(
    "-m",
    "--model",
    default="en",
    metavar="MODEL",
    help="A model file, en (the default), en-penn, or a treebank such as ud:French-Sequoia.",
)
workers = click.option(
    "--workers", type=click.IntRange(1, 1024), default=1, metavar="N", help="Threads to work on."
)
output = click.option(
    "-o", "--output", default="-", metavar="FILE", help="Write here, not to standard output."
)
assignments = click.option(
    "--set", "assignments", multiple=True, metavar="OPTION=VALUE", help="An option of the tagger."
)
model_output = click.option(
    "-o", "--output", required=True, metavar="MODEL", help="The model file to write."
)
lexicon = click.option(
    "--lexicon", metavar="FILE", help="The tags that words may take: a word and its tags a line."
)
layers = click.option(
    "--layers",
    metavar="NAMES",
    callback=lambda _, __, names: None if names is None else [n.strip() for n in names.split(",")],
    help="Only these layers, such as upos,lemma.",
)
tokenizer = click.option(
    "--tokenizer", metavar="NAME", help="What splits raw text, if not the model's own."
)


def refuse_text_as_file(files: Iterable[str]) -> None:
    """Point to --text if a FILE is missing, and has neither a folder nor an extension."""
    for name in files:
        if name != "-" and not os.path.lexists(name) and not re.search(r"^\S*/|\.\w+$", name):
            raise InputError("cannot read: no such file; if this is the text, use --text", name)


def settings_of(assignments: Iterable[str]) -> dict[str, str]:
    """The values of `--set OPTION=VALUE`, by option."""
    settings = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise OptionError(f"--set takes OPTION=VALUE, not {assignment!r}")
        settings[name.strip()] = value.strip()
    return settings


def reader_of(
    format: str | None = None,
    column: str | None = None,
    word_column: str | None = None,
    encoding: str | None = None,
    tokenizer: str | None = None,
) -> Reader:
    """The reader that the options of these names ask for."""
    from postag.tokenizers.base import tokenizers

    splitter = tokenizers[tokenizer]() if tokenizer else None
    return Reader(
        format=format, column=column, word_column=word_column, encoding=encoding, tokenizer=splitter
    )
