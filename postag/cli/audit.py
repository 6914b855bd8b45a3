"""postag audit"""

import click

from postag.cli import options, reporting


@click.command("audit")
@options.required_files
@click.option("--tagger", default="crf", metavar="NAME", help="What judges the tags (crf).")
@click.option("--set", "assignments", multiple=True, metavar="OPTION=VALUE", help="Its options.")
@reporting.folds
@click.option(
    "--top", type=click.IntRange(0), default=100, metavar="N", help="Annotations to list (100)."
)
@options.format
@options.column
@options.word_column
@options.encoding
@options.workers
@reporting.as_json
def command(
    files: tuple[str, ...],
    tagger: str,
    assignments: tuple[str, ...],
    folds: int,
    top: int,
    format: str | None,
    column: str | None,
    word_column: str | None,
    encoding: str | None,
    workers: int,
    as_json: bool,
) -> None:
    """Rank the annotations of a corpus that are most likely to be wrong.

    Each fold is judged by a model trained on the others. The files are not changed.
    """
    from postag.evaluation import Recipe, audit
    from postag.formats import read_corpus
    from postag.taggers.base import taggers
    from postag.taggers.options import parse_options

    recipe = Recipe.of(tagger, **parse_options(taggers[tagger], options.settings_of(assignments)))
    corpus = read_corpus(files, format, column, encoding, word_column=word_column)
    result = audit(corpus, recipe, folds, top, workers)
    if as_json:
        reporting.print_json(result.as_dict())
    else:
        reporting.print_tables(result.tables())
