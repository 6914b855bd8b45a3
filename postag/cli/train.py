"""`postag train`."""

import time
from typing import TYPE_CHECKING, Any

import click

from postag.cli import options
from postag.cli.printing import counted, say
from postag.cli.reading import read_gold, with_reader
from postag.errors import OptionError

if TYPE_CHECKING:
    from postag.formats import Reader

DEFAULT_TAGGER = "crf"
_TAGS_SHOWN = 10


@click.command("train")
@options.required_files
@options.model_output
@click.option(
    "--tagger", "name", metavar="NAME", help=f"What to train: {DEFAULT_TAGGER} by default."
)
@options.assignments
@click.option("--dev", multiple=True, metavar="FILE", help="Tagged text that says when to stop.")
@options.lexicon
@click.option("--from", "start", metavar="MODEL", help="Go on training this model.")
@click.option(
    "--untagged", multiple=True, metavar="FILE", help="Text for an HMM to learn from by Baum-Welch."
)
@click.option("--iterations", type=click.IntRange(1), default=1, metavar="N", help="Of Baum-Welch.")
@with_reader
def command(
    files: tuple[str, ...],
    output: str,
    name: str | None,
    assignments: tuple[str, ...],
    dev: tuple[str, ...],
    lexicon: str | None,
    start: str | None,
    untagged: tuple[str, ...],
    iterations: int,
    reader: "Reader",
) -> None:
    """Train a tagger on tagged files, and save it. Words may have _ for a tag that is not known."""
    import postag
    from postag.cli.outputs import check_model_output
    from postag.formats import read_batches, read_lexicon
    from postag.formats.sources import expand
    from postag.taggers.base import taggers
    from postag.taggers.options import check_options, parse_options
    from postag.taggers.tag_typos import tag_typos

    if start and (name or assignments or dev or lexicon):
        raise click.UsageError("--from keeps the model's own tagger, options and lexicon")
    check_model_output(output, expand([*files, *dev, *untagged, *filter(None, [lexicon])]))
    old = postag.load(start) if start else None
    tagger_class = type(old) if old else taggers[name or DEFAULT_TAGGER]
    if untagged and not hasattr(tagger_class, "reestimated"):
        raise OptionError("--untagged is for an HMM; add --tagger hmm")
    chosen = parse_options(tagger_class, options.settings_of(assignments))
    check_options(tagger_class, ["dev"] * bool(dev) + ["lexicon"] * bool(lexicon))
    if dev:
        chosen["dev"] = reader.corpus(dev)
    if lexicon:
        chosen["lexicon"] = read_lexicon(lexicon, reader.encoding)

    corpus = read_gold(reader, old.tagset, files) if old else reader.corpus(files)
    began = time.perf_counter()
    for typo in tag_typos(corpus):
        say(f"warning: {typo}")
    listed = {tag for tags in chosen["lexicon"].values() for tag in tags} if lexicon else set()
    if strange := sorted(listed - set(corpus.tagset)):
        names = ", ".join(map(repr, strange[:_TAGS_SHOWN])) + ", ..." * (len(strange) > _TAGS_SHOWN)
        say(f"warning: {lexicon}: the corpus lacks {counted(len(strange), 'tag')}: {names}")
    tagger: Any = old.continued(corpus) if old else tagger_class.train(corpus, **chosen)
    if untagged:
        batches = read_batches(untagged, encoding=reader.encoding)
        tagger = tagger.reestimated([s for b in batches for s in b.sentences() if s], iterations)
    tagger.save(output)
    size = f"{counted(len(corpus), 'sentence')}, {counted(corpus.n_tokens, 'word')}"
    size += f" and {counted(len(corpus.tagset), 'tag')}"
    seconds = time.perf_counter() - began
    say(f"trained {taggers.name_of(tagger_class)} on {size} in {seconds:.1f} s: {output}")
