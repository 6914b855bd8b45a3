"""`postag evaluate`."""

from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from postag.cli import options, reporting
from postag.cli.reading import read_gold, with_reader
from postag.files import check_writable

if TYPE_CHECKING:
    from postag.formats import Reader


@click.command("evaluate")
@click.argument("files", nargs=-1, required=True, metavar="GOLD...")
@options.model
@click.option(
    "--predicted", multiple=True, metavar="FILE", help="Score this tagged file, not a model."
)
@click.option(
    "--train",
    multiple=True,
    metavar="FILE",
    help="What the tool behind --predicted was trained on.",
)
@click.option(
    "--predicted-column", metavar="NAME", help="The predicted tags' column, if not --column."
)
@with_reader
@click.option(
    "--top",
    type=click.IntRange(0),
    default=10,
    metavar="N",
    help="Confusions and words to list (10).",
)
@reporting.as_json
@click.option("--html", metavar="FILE", help="Also write a page with a heat map and examples.")
def command(
    files: tuple[str, ...],
    model: str,
    predicted: tuple[str, ...],
    train: tuple[str, ...],
    predicted_column: str | None,
    reader: "Reader",
    top: int,
    as_json: bool,
    html: str | None,
) -> None:
    """Score a model, or a file that another tool tagged, against gold tags.

    \b
    postag evaluate test.conllu -m my.postag --html report.html
    postag evaluate test.conllu --predicted other.conllu
    """
    context = click.get_current_context()
    if predicted and context.get_parameter_source("model") is not ParameterSource.DEFAULT:
        context.fail("give a model or --predicted, not both")
    if (train or predicted_column) and not predicted:
        context.fail("--train and --predicted-column go with --predicted")
    import attrs

    from postag.api import load
    from postag.evaluation import evaluate, evaluate_predictions
    from postag.formats.sources import expand

    if html is not None:
        check_writable(html, [model, *expand(files + predicted + train)])
    if predicted:
        gold = reader.corpus(files)
        guesses = attrs.evolve(reader, column=predicted_column or reader.column).corpus(predicted)
        result = evaluate_predictions(guesses, gold, reader.corpus(train) if train else None)
    else:
        tagger = load(model)
        result = evaluate(tagger, read_gold(reader, tagger.tagset, files))
    if html is not None:
        title = f"{', '.join(predicted[:3]) or model} on {', '.join(files[:3])}"
        reporting.write_text(html, result.html(title))
    if as_json:
        reporting.print_json(result.as_dict(top))
    else:
        reporting.print_tables(result.tables(top))
