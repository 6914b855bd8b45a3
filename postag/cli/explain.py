"""`postag explain`."""

import click

from postag.cli import options, reporting
from postag.errors import InputError
from postag.files import check_writable


@click.command("explain")
@click.argument("text", nargs=-1, required=True, metavar="SENTENCE")
@options.model
@click.option("--tokens", is_flag=True, help="The sentence is already split by spaces.")
@click.option(
    "--top", type=click.IntRange(1), default=5, metavar="N", help="Tags a word in the table (5)."
)
@click.option("--svg", metavar="FILE", help="Also draw the trellis.")
@reporting.as_json
def command(
    text: tuple[str, ...], model: str, tokens: bool, top: int, svg: str | None, as_json: bool
) -> None:
    """Show the trellis of one sentence, with its best path.

    \b
    postag explain "Time flies like an arrow." --svg trellis.svg
    """
    if svg is not None:
        check_writable(svg, [model])
    from postag.api import load
    from postag.evaluation import explain
    from postag.formats.base import items_of
    from postag.taggers.layered import tokenizer_of

    tagger, sentence = load(model), " ".join(text)
    if tokens:
        words = items_of(sentence)
    else:
        sentences = tokenizer_of(tagger).corpus(sentence).words()
        if len(sentences) > 1:
            raise InputError(
                f"this is {len(sentences)} sentences; give one, or split its words and use --tokens"
            )
        words = sentences[0] if sentences else []
    trellis = explain(tagger, words)
    if svg is not None:
        reporting.write_text(svg, trellis.svg())
    if as_json:
        reporting.print_json(trellis.as_dict())
    else:
        reporting.print_tables([trellis.table(top)])
