"""`postag pmi`."""

import sys

import click

from postag.cli import options
from postag.escaping import visible


@click.command("pmi")
@options.files
@click.option("-n", "--top", type=click.IntRange(0), default=100, metavar="N", help="Lines (100).")
@click.option(
    "-k",
    "--min-count",
    type=click.IntRange(1),
    default=2,
    metavar="K",
    help="Leave out words that are in fewer sentences (2).",
)
@click.option("--score", type=click.Choice(["pmi", "npmi", "llr"]), default="pmi", help="(pmi)")
@click.option("--word", metavar="WORD", help="List this word's best partners.")
@click.option("--pair", nargs=2, metavar="WORD WORD", help="Score this pair alone.")
@click.option("--vocabulary", is_flag=True, help="List the words in K sentences or more.")
@click.option(
    "--tags", nargs=2, metavar="TAG TAG", help="Pair words of these tags: ADJ NOUN, or 'JJ JJR' NN."
)
@click.option("-m", "--model", metavar="MODEL", help="Split raw text, and tag it, with this model.")
@options.tokenizer
@options.format
@options.encoding
@options.output
def command(
    files: tuple[str, ...],
    top: int,
    min_count: int,
    score: str,
    word: str | None,
    pair: tuple[str, str] | None,
    vocabulary: bool,
    tags: tuple[str, str] | None,
    model: str | None,
    tokenizer: str | None,
    format: str | None,
    encoding: str | None,
    output: str,
) -> None:
    """List the words that share sentences most surprisingly: a score and two words a line."""
    if (word is not None) + (pair is not None) + vocabulary > 1:
        raise click.UsageError("give only one of --word, --pair and --vocabulary")
    import postag
    from postag.collocations import Cooccurrences
    from postag.formats.sources import expand
    from postag.formats.writing import writing

    paths = expand(files or "-")
    with writing(output, [*paths, *filter(None, [model])]) as write:
        counts = Cooccurrences.read(
            paths,
            format,
            encoding,
            tagger=postag.load(model) if model else None,
            tags=(tags[0].split(), tags[1].split()) if tags else None,
            tokenizer=options.reader_of(tokenizer=tokenizer).tokenizer,
            default_tagger=postag.load("en") if tags and not model else None,
        )
        if vocabulary:
            pairs = []
        elif pair is not None:
            pairs = [(counts.score(*pair, score), *pair)]
        elif word is not None:
            partners = counts.partners(word, top, min_count, score)
            pairs = [(value, word, partner) for value, partner in partners]
        else:
            pairs = counts.top_pairs(top, min_count, score)
        rows = [[f"{value:f}", first, second] for value, first, second in pairs]
        rows += [[known] for known in counts.vocabulary(min_count)] if vocabulary else []
        shown = visible if output == "-" and sys.stdout.isatty() else str
        write("".join("\t".join(map(shown, row)) + "\n" for row in rows).encode())
