"""`postag audit`."""

import click

from postag.cli import options, reporting
from postag.cli.reading import with_reader
lazy from postag.formats import Reader


@click.command("audit")
@options.required_files
@click.option("--tagger", default="crf", metavar="NAME", help="What judges the tags (crf).")
@options.assignments
@reporting.folds
@click.option(
    "--top", type=click.IntRange(0), default=100, metavar="N", help="Annotations to list (100)."
)
@with_reader
@options.workers
@reporting.as_json
def command(
    files: tuple[str, ...],
    tagger: str,
    assignments: tuple[str, ...],
    folds: int,
    top: int,
    reader: Reader,
    workers: int,
    as_json: bool,
) -> None:
    """Rank the annotations of a corpus that are most likely to be wrong.

    Each fold is judged by a model trained on the others. The files are not changed.
    """
    from postag.evaluation import Recipe, audit
    from postag.taggers.base import taggers
    from postag.taggers.options import parse_options

    recipe = Recipe.of(tagger, **parse_options(taggers[tagger], options.settings_of(assignments)))
    result = audit(reader.corpus(files), recipe, folds, top, workers)
    if as_json:
        reporting.print_json(result.as_dict())
    else:
        reporting.print_tables(result.tables())
