"""`postag convert`."""

import click

from postag.cli import options
from postag.cli.reading import with_reader
lazy from postag.formats import Reader


@click.command("convert")
@options.files
@options.to
@options.output
@with_reader
@options.tokenizer
def command(files: tuple[str, ...], to: str | None, output: str, reader: Reader) -> None:
    """Write the words and tags of files in the format that --to or the output's extension names."""
    from postag.formats import convert

    convert(files or "-", output, to, reader)
