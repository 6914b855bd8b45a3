"""`postag evaluate`."""

import click
from click.core import ParameterSource

from postag.cli import options, reporting
from postag.cli.reading import read_gold, with_reader
from postag.files import check_writable
lazy from postag.evaluation import LayerEvaluation
lazy from postag.formats import Reader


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
@click.option("--raw", is_flag=True, help="Start from raw text, and give the CoNLL 2018 scores.")
@options.tokenizer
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
@click.option("--errors", metavar="FILE", help="Also write each mistake: .tsv, .csv or .xlsx.")
def command(
    files: tuple[str, ...],
    model: str,
    predicted: tuple[str, ...],
    train: tuple[str, ...],
    predicted_column: str | None,
    raw: bool,
    reader: Reader,
    top: int,
    as_json: bool,
    html: str | None,
    errors: str | None,
) -> None:
    """Score a model, or a file that another tool tagged, against gold tags.

    \b
    postag evaluate test.conllu -m my.postag --html report.html
    postag evaluate test.conllu -m my.postag --raw --errors errors.csv
    postag evaluate test.conllu --predicted other.conllu
    """
    context = click.get_current_context()
    if predicted and context.get_parameter_source("model") is not ParameterSource.DEFAULT:
        context.fail("give a model or --predicted, not both")
    if (train or predicted_column) and not predicted:
        context.fail("--train and --predicted-column go with --predicted")
    if raw and (html or train):
        context.fail("--html and --train are for scores on gold words, so not for --raw")
    import attrs

    from postag.api import load
    from postag.evaluation import Evaluation, Mistake, evaluate, evaluate_predictions, evaluate_raw
    from postag.formats.sources import expand
    from postag.formats.writing import write_table

    for path in filter(None, [html, errors]):
        check_writable(path, [model, *expand(files + predicted + train)])
    result: Evaluation | LayerEvaluation
    if predicted:
        gold = reader.corpus(files)
        guesses = attrs.evolve(reader, column=predicted_column or reader.column).corpus(predicted)
        seen = reader.corpus(train) if train else None
        result = evaluate_raw(guesses, gold) if raw else evaluate_predictions(guesses, gold, seen)
    else:
        tagger = load(model)
        gold = read_gold(reader, tagger.tagset, files)
        result = evaluate_raw(tagger, gold, reader.tokenizer) if raw else evaluate(tagger, gold)
    if errors is not None:
        layers = result.layers if isinstance(result, Evaluation) else result
        write_table([Mistake._fields, *layers.mistakes()], errors)
    if html is not None and isinstance(result, Evaluation):
        title = f"{', '.join(predicted[:3]) or model} on {', '.join(files[:3])}"
        reporting.write_text(html, result.html(title))
    limit = [top] * isinstance(result, Evaluation)
    if as_json:
        reporting.print_json(result.as_dict(*limit))
    else:
        reporting.print_tables(result.tables(*limit))
