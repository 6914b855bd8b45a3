"""`postag distill`."""

import click

from postag.cli import options
from postag.cli.printing import say
from postag.cli.reading import read_gold, read_untagged, with_reader
lazy from postag.formats import Reader


@click.command("distill")
@options.required_files
@click.option("-m", "--teacher", required=True, metavar="MODEL", help="The tagger that teaches.")
@click.option(
    "--untagged", required=True, multiple=True, metavar="FILE", help="Text for it to tag."
)
@options.model_output
@click.option("--megabytes", type=float, default=10.0, help="The CRF's largest size: 10.")
@click.option("--dev", multiple=True, metavar="FILE", help="Tagged text to calibrate on.")
@click.option(
    "--checkpoints",
    metavar="FOLDER",
    help="Where the teacher's tags are kept, for a run that resumes: MODEL.labels by default.",
)
@options.tokenizer
@with_reader
def command(
    files: tuple[str, ...],
    teacher: str,
    untagged: tuple[str, ...],
    output: str,
    megabytes: float,
    dev: tuple[str, ...],
    checkpoints: str | None,
    reader: Reader,
) -> None:
    """Train a fast CRF on the gold FILEs and on text that a better, slower tagger tags."""
    import postag
    from postag.cli.outputs import check_model_output
    from postag.formats.sources import expand

    check_model_output(output, [teacher, *expand([*files, *untagged, *dev])])
    model = postag.load(teacher)
    gold = read_gold(reader, model.tagset, files)
    held_out = read_gold(reader, model.tagset, dev) if dev else None
    text = read_untagged(reader, model, untagged)
    folder = checkpoints or f"{output}.labels"
    student = postag.distill(
        model, text, gold, dev=held_out, megabytes=megabytes, checkpoints=folder
    )
    student.save(output)
    say(
        f"trained crf on {gold.n_tokens:,} gold and {text.n_tokens:,} model-labelled words: "
        f"{output}; the teacher's tags are kept in {folder}"
    )
