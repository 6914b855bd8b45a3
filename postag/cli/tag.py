"""`postag tag`."""

import os
import sys
from pathlib import Path

import click

from postag.cli import options, splitting
from postag.cli.printing import say
from postag.cli.reading import with_reader
lazy from postag.formats import Reader
lazy from postag.pipeline.records import RecordTagging


@click.command("tag")
@options.files
@click.option("--text", metavar="TEXT", help="Tag this text, and no file.")
@click.option(
    "--text-field", metavar="NAME", help="Tag this field of each JSON Lines, CSV or Parquet record."
)
@click.option("--id-field", metavar="NAME", help="The field for CoNLL-U's newdoc id, if not id.")
@click.option("--prefix", default="", metavar="TEXT", help="Start the new fields' names with this.")
@options.model
@options.to
@click.option(
    "-o", "--output", default="-", metavar="PATH", help="Write to this file, or into this FOLDER/."
)
@with_reader
@options.tokenizer
@splitting.sentence_per_line
@splitting.abbreviations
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
    text_field: str | None,
    id_field: str | None,
    prefix: str,
    model: str,
    to: str | None,
    output: str,
    reader: Reader,
    sentence_per_line: bool,
    abbreviations: str | None,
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

    With --text-field, each record keeps its fields and gains lists of its words and their tags.
    Into a folder, each file gets its own result, and a run that was stopped goes on where it was.
    """
    if text is not None and files:
        raise click.UsageError("give files or --text, not both")
    if text is not None and text_field is not None:
        raise click.UsageError("give --text or --text-field, not both")
    if text_field is None and (id_field is not None or prefix):
        raise click.UsageError("--id-field and --prefix go with --text-field")
    options.refuse_text_as_file(files)
    import attrs

    import postag
    from postag.cli.aligned import AlignedFormat
    from postag.files import check_writable
    from postag.formats import Chunk, read_lexicon
    from postag.taggers.layered import tokenizer_of
    from postag.taggers.streaming import Tagging

    into_folder = scheduler is not None or _names_folder(output, files)
    if output != "-" and not into_folder:
        check_writable(output, filter(None, [model, lexicon, abbreviations]))
    tagging = Tagging(
        postag.load(model),
        lexicon=read_lexicon(lexicon, reader.encoding) if lexicon else None,
        keep_tags=keep_tags,
        confidence=confidence,
        n_best=n_best or 0,
        layers=layers,
    )
    if abbreviations is not None or sentence_per_line:
        own = tokenizer_of(tagging.tagger)
        reader = splitting.adjusted(reader, own, abbreviations, sentence_per_line)
    if sentence_per_line and text_field is None:
        reader = attrs.evolve(reader, format=reader.format or "text")
    job: Tagging | RecordTagging = tagging
    if text_field is not None:
        from postag.pipeline import records

        job = records.RecordTagging(tagging, text_field, id_field=id_field, prefix=prefix)
    if scheduler is not None:
        from postag.integrations.dask import tag_files

        say(str(tag_files(job, files, output, scheduler, reader=reader, to=to, workers=workers)))
    elif into_folder:
        from postag.pipeline.folder_job import FolderJob

        say(str(FolderJob(job, reader, to, workers).run(files, output)))
    elif text is None:
        job.files(files or "-", output, reader=reader, to=to, workers=workers)
    else:
        is_shown = to is None and output == "-" and sys.stdout.isatty()
        typed, reader = (
            Chunk.of(text, "--text"),
            attrs.evolve(reader, format=reader.format or "text"),
        )
        tagging.files(typed, output, reader=reader, to=AlignedFormat() if is_shown else to)


def _names_folder(output: str, files: tuple[str, ...]) -> bool:
    """A new name without an extension is a folder's if the input is a folder too."""
    path = Path(output)
    if output == "-" or path.exists():
        return output != "-" and path.is_dir()
    return output.endswith(("/", os.sep)) or (not path.suffix and any(map(os.path.isdir, files)))
