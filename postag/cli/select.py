"""`postag select`."""

import click

from postag.cli import options
from postag.cli.printing import counted, say
from postag.cli.reading import with_reader
lazy from postag.formats import Reader


@click.command("select")
@options.required_files
@click.option(
    "-m", "--model", metavar="MODEL", help="The model so far. Without one, the tags are left empty."
)
@click.option(
    "--words", type=click.IntRange(1), default=1000, metavar="N", help="The most to pick (1000)."
)
@click.option(
    "--exclude", multiple=True, metavar="FILE", help="A file or folder that is annotated already."
)
@options.to
@options.output
@with_reader
@options.tokenizer
def command(
    files: tuple[str, ...],
    model: str | None,
    words: int,
    exclude: tuple[str, ...],
    to: str | None,
    output: str,
    reader: Reader,
) -> None:
    """Pick the sentences that are most worth annotating next, and write them with a model's tags.

    The format is --to, or the one that -o's extension names, or CoNLL-U on standard output.
    Correct the result, and add it to the files of postag train and to --exclude.
    """
    import postag
    from postag.files import check_writable
    from postag.formats import formats
    from postag.formats.detection import named_for_output
    from postag.formats.sources import expand
    from postag.formats.writing import DEFAULT_FORMAT

    pool, annotated = expand(files), expand(exclude)
    if output != "-":
        check_writable(output, [*pool, *annotated, *filter(None, [model])])
    to = to or named_for_output(output) or ("conllu" if output == "-" else DEFAULT_FORMAT)
    formats[to]  # An unknown name is refused before the work starts.
    selection = postag.select(pool, model, words, exclude=annotated, reader=reader)
    picked = selection.corpus
    postag.write_corpus(picked, output, to)
    message = f"picked {counted(len(picked), 'sentence')} and {counted(picked.n_tokens, 'word')}"
    if model is None:
        message += ", with no model and so no tags"
    if selection.n_passed_over:
        message += (
            f"; passed over {selection.n_passed_over:,} as excluded, repeated, symbols or foreign"
        )
    say(message)
