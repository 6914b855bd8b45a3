"""`postag tag`."""

import sys
from typing import TYPE_CHECKING

import click

from postag.cli import options
from postag.cli.printing import say
from postag.cli.reading import with_reader

if TYPE_CHECKING:
    from postag.formats import Reader


@click.command("tag")
@options.files
@click.option("--text", metavar="TEXT", help="Tag this text, and no file.")
@options.model
@options.to
@options.output
@with_reader
@options.tokenizer
@options.layers
@options.lexicon
@click.option("--keep-tags", is_flag=True, help="Keep the input's tags, and fill in the rest.")
@click.option("--confidence", is_flag=True, help="Add the probability of each tag.")
@click.option(
    "--n-best", type=click.IntRange(1), metavar="N", help="List each sentence's N best taggings."
)
@options.workers
@click.option("--scheduler", metavar="ADDRESS", help="Tag files on a Dask cluster, into -o FOLDER.")
def command(
    files: tuple[str, ...],
    text: str | None,
    model: str,
    to: str | None,
    output: str,
    reader: "Reader",
    layers: list[str] | None,
    lexicon: str | None,
    keep_tags: bool,
    confidence: bool,
    n_best: int | None,
    workers: int,
    scheduler: str | None,
) -> None:
    """Tag files, standard input or --text.

    The output is in the input's format, or word/TAG if that has no place for tags. Only tags of the
    model's own kind are replaced. --to conllu has room for all of a model's layers.
    """
    if text is not None and files:
        raise click.UsageError("give files or --text, not both")
    options.refuse_text_as_file(files)
    import attrs

    import postag
    from postag.cli.aligned import AlignedFormat
    from postag.files import check_writable
    from postag.formats import Chunk, read_lexicon
    from postag.taggers.streaming import Tagging

    if output != "-" and scheduler is None:
        check_writable(output, filter(None, [model, lexicon]))
    tagging = Tagging(
        postag.load(model),
        lexicon=read_lexicon(lexicon, reader.encoding) if lexicon else None,
        keep_tags=keep_tags,
        confidence=confidence,
        n_best=n_best or 0,
        layers=layers,
    )
    if scheduler is not None:
        from postag.integrations.dask import tag_files

        done = tag_files(tagging, files, output, scheduler, reader=reader, to=to, workers=workers)
        say(str(done))
    elif text is None:
        tagging.files(files or "-", output, reader=reader, to=to, workers=workers)
    else:
        is_shown = to is None and output == "-" and sys.stdout.isatty()
        typed, reader = (
            Chunk.of(text, "--text"),
            attrs.evolve(reader, format=reader.format or "text"),
        )
        tagging.files(typed, output, reader=reader, to=AlignedFormat() if is_shown else to)
