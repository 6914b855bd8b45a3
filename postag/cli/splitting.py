"""The options that say how to split raw text."""

import click

from postag.errors import InputError
lazy from postag.formats import Reader
lazy from postag.tokenizers.base import Tokenizer

sentence_per_line = click.option(
    "--sentence-per-line", is_flag=True, help="Each line of raw text is exactly one sentence."
)
abbreviations = click.option(
    "--abbreviations",
    metavar="FILE",
    help="Abbreviations whose period ends no sentence, one a line.",
)


def adjusted(
    reader: Reader, default: Tokenizer, abbreviations: str | None, sentence_per_line: bool
) -> Reader:
    """The reader with these options applied to its tokenizer, or else to the `default` one."""
    import attrs

    tokenizer = reader.tokenizer or default
    if abbreviations is not None:
        tokenizer = tokenizer.with_abbreviations(_entries_of(abbreviations, reader.encoding))
    if sentence_per_line:
        tokenizer = tokenizer.with_sentence_per_line()
    return attrs.evolve(reader, tokenizer=tokenizer)


def _entries_of(path: str, encoding: str | None) -> list[str]:
    """A line may go on after a tab, or have the quotes and separators that a spreadsheet adds."""
    from postag.formats.sources import read_text

    entries = []
    for number, line in enumerate(read_text(path, encoding).split("\n"), 1):
        entry = line.strip().partition("\t")[0].strip(' ,;"')
        if not entry or entry.startswith("#"):
            continue
        if "," in entry or ";" in entry or not any(map(str.isalnum, entry)):
            raise InputError(f"write one abbreviation a line, not {entry[:40]!r}", path, number)
        entries.append(entry)
    return entries
