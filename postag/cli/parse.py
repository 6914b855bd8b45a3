"""`postag parse`."""

import sys

import click

from postag.cli import options
from postag.cli.printing import counted, say
from postag.escaping import visible


@click.command("parse")
@options.files
@click.option("--text", metavar="TEXT", help="Parse this text, and no file.")
@click.option("-g", "--grammar", required=True, metavar="GRAMMAR", help="The grammar's file.")
@click.option("--start", metavar="LABEL", help="The start symbol, if not the grammar's own.")
@click.option("-m", "--model", metavar="MODEL", help="Score words with this tagger.")
@click.option("--exact", is_flag=True, help="Search a trained grammar without a beam.")
@click.option(
    "--to",
    type=click.Choice(["trees", "details", "drawing", "svg"]),
    default="trees",
    help="details is: log probability | parses | sentence | tree.",
)
@click.option("--score", is_flag=True, help="The files are gold trees: print bracket scores.")
@options.format
@options.output
@options.encoding
@options.tokenizer
@options.workers
def command(
    files: tuple[str, ...],
    text: str | None,
    grammar: str,
    start: str | None,
    model: str | None,
    exact: bool,
    to: str,
    score: bool,
    format: str | None,
    output: str,
    encoding: str | None,
    tokenizer: str | None,
    workers: int,
) -> None:
    """Parse files, standard input or --text: one bracketed tree a line.

    A sentence without a parse gives a flat tree under TOP-NO-PARSE. In raw text a sentence may
    run over several lines; --format tokens gives a tree for each line.
    """
    if text is not None and (files or score):
        raise click.UsageError("give files or --text, not both")
    options.refuse_text_as_file(files)
    import postag
    from postag.formats import Chunk
    from postag.formats.sources import expand
    from postag.formats.writing import writing
    from postag.parsing import CKYParser, Grammar, read_trees, streaming
    from postag.taggers.streaming import for_model

    paths = [] if text is not None else expand(files or "-")
    on_screen = output == "-" and sys.stdout.isatty()
    with writing(output, [*paths, grammar, *filter(None, [model])]) as write:
        rules = Grammar.read(grammar, start)
        tagger = postag.load(model) if model else rules.tagger
        parser = CKYParser(rules, tagger=tagger, exact=exact)
        if score:
            write(f"{streaming.evaluate(parser, read_trees(paths, encoding), workers)}\n".encode())
            return
        source = paths if text is None else Chunk.of(text, "--text")
        format = format or (None if text is None else "text")
        reader = options.reader_of(format, None, None, encoding, tokenizer)
        reader = for_model(reader, tagger) if tagger else reader
        failures = 0
        for words, parse in streaming.parse_files(parser, source, reader, workers, not on_screen):
            lines = streaming.rendered(words, parse, to).split("\n")
            write(("\n".join(map(visible, lines) if on_screen else lines) + "\n").encode())
            failures += bool(words) and parse is None
    if failures:
        say(f"no parse for {counted(failures, 'sentence')}")
