"""`postag distill`."""

from typing import Any

import click

from postag.cli import options
from postag.cli.printing import say
from postag.cli.reporting import gold_column


@click.command("distill")
@options.required_files
@click.option("-m", "--teacher", required=True, metavar="MODEL", help="The tagger that teaches.")
@click.option(
    "--untagged", required=True, multiple=True, metavar="FILE", help="Text for it to tag."
)
@click.option("-o", "--output", required=True, metavar="MODEL", help="The model file to write.")
@click.option("--megabytes", type=float, default=10.0, help="The model's largest size: 10.")
@click.option("--dev", multiple=True, metavar="FILE", help="Tagged text to calibrate on.")
@click.option(
    "--checkpoints",
    metavar="FOLDER",
    help="Where the teacher's tags are kept, for a run that resumes: MODEL.labels by default.",
)
@options.tokenizer
@options.format
@options.column
@options.word_column
@options.encoding
def command(
    files: tuple[str, ...],
    teacher: str,
    untagged: tuple[str, ...],
    output: str,
    megabytes: float,
    dev: tuple[str, ...],
    checkpoints: str | None,
    tokenizer: str | None,
    **reading: Any,
) -> None:
    """Train a fast CRF on the gold FILEs and on text that a better, slower tagger tags."""
    import postag
    from postag.files import check_writable
    from postag.formats import read_batches, read_corpus
    from postag.formats.sources import expand

    check_writable(output, [teacher, *expand([*files, *untagged, *dev])])
    model, encoding = postag.load(teacher), reading["encoding"]
    if reading["column"] is None:
        reading["column"] = gold_column(
            model.tagset, files, reading["format"], encoding, reading["word_column"]
        )
    gold, held_out = read_corpus(files, **reading), read_corpus(dev, **reading) if dev else None
    splitter = options.reader_of(tokenizer=tokenizer).tokenizer
    text = postag.Batch.concatenate(list(read_batches(untagged, None, encoding, splitter)))
    folder = checkpoints or f"{output}.labels"
    student = postag.distill(
        model, text, gold, dev=held_out, megabytes=megabytes, checkpoints=folder
    )
    student.save(output)
    say(
        f"trained crf on {gold.n_tokens:,} gold and {text.n_tokens:,} model-labelled words: "
        f"{output}; the teacher's tags are kept in {folder}"
    )
