"""`postag grammar`."""

import click

from postag.cli import options
from postag.cli.printing import counted, say


@click.command("grammar")
@click.argument("files", nargs=-1, required=True, metavar="TREES...")
@click.option(
    "-o", "--output", required=True, metavar="GRAMMAR", help="Text, or a model file if *.postag."
)
@click.option(
    "--tagger", metavar="NAME", help="The tagger to train for scoring words: crf, hmm, or none."
)
@click.option("--plain", is_flag=True, help="The trees' own rules, by relative frequency.")
@click.option("--notation", type=click.Choice(["nltk", "course"]), default="nltk", help="(nltk)")
@options.encoding
def command(
    files: tuple[str, ...],
    output: str,
    tagger: str | None,
    plain: bool,
    notation: str,
    encoding: str | None,
) -> None:
    """Learn a grammar from bracketed trees.

    By default it is refined and smoothed, and carries a CRF tagger: the most accurate set-up.
    """
    if plain and tagger:
        raise click.UsageError("a --plain grammar has no --tagger")
    from postag.cli.outputs import check_model_output
    from postag.formats.sources import expand
    from postag.parsing import Grammar, read_trees

    paths = expand(files)
    if output != "-":
        check_model_output(output, paths, "grammar")
    trees = read_trees(paths, encoding)
    if plain:
        grammar = Grammar.of_trees(trees)
    else:
        grammar = Grammar.train(trees, None if tagger == "none" else tagger or "crf")
    grammar.write(output, notation)
    rules = counted(len(grammar.rules), "rule")
    say(f"wrote {rules} from {counted(len(trees), 'tree')} to {output}")
