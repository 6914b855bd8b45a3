"""`postag convert`."""

import click

from postag.cli import options


@click.command("convert")
@options.files
@options.format
@options.to
@options.output
@options.column
@options.word_column
@options.encoding
@options.tokenizer
def command(files: tuple[str, ...], to: str | None, output: str, **reading: str | None) -> None:
    """Write the words and tags of files in the format that --to or the output's extension names."""
    from postag.formats import convert

    convert(files or "-", output, to, options.reader_of(**reading))
