"""`postag train`."""

import time
from collections.abc import Iterator
from typing import Any, cast

import click

from postag.cli import options
from postag.cli.printing import counted, say
from postag.cli.reading import read_gold, read_untagged, untagged_batches, with_reader
from postag.errors import OptionError
lazy from postag.formats import Reader
lazy from postag.text.corpus import Corpus
lazy from postag.tokenizers.base import Tokenizer

DEFAULT_TAGGER = "crf"
_TAGS_SHOWN = 10


@click.command("train")
@options.required_files
@options.model_output
@click.option(
    "--tagger",
    "name",
    metavar="NAME",
    help=f"What learns the main layer: {DEFAULT_TAGGER} by default.",
)
@options.layers
@click.option("--lemmatizer", metavar="NAME", help="What learns the lemmas, if not edit-rules.")
@click.option("--tokenizer", "splitter", metavar="NAME", help="A tokenizer, if not a learned one.")
@options.assignments
@click.option("--dev", multiple=True, metavar="FILE", help="Tagged text that says when to stop.")
@options.lexicon
@click.option("--from", "start", metavar="MODEL", help="Go on training this model.")
@click.option(
    "--untagged",
    multiple=True,
    metavar="FILE",
    help="More text to learn from, raw or in any format.",
)
@click.option(
    "--iterations",
    type=click.IntRange(1),
    default=1,
    metavar="N",
    help="Of Baum-Welch, for an HMM.",
)
@with_reader
def command(
    files: tuple[str, ...],
    output: str,
    name: str | None,
    layers: list[str] | None,
    lemmatizer: str | None,
    splitter: str | None,
    assignments: tuple[str, ...],
    dev: tuple[str, ...],
    lexicon: str | None,
    start: str | None,
    untagged: tuple[str, ...],
    iterations: int,
    reader: Reader,
) -> None:
    """Learn the tags of files, and their tokens, features and lemmas where they have those.

    Words may have _ for a value that is not known.
    """
    import postag
    from postag.cli.outputs import check_model_output
    from postag.formats import read_lexicon
    from postag.formats.sources import expand
    from postag.pipeline.plan import report_unlearned
    from postag.taggers.base import taggers
    from postag.taggers.layered import layers_of, main_tagger_of
    from postag.taggers.options import check_options, parse_options, takes_option

    if start and (name or assignments or dev or lexicon or layers or splitter or lemmatizer):
        raise click.UsageError("--from keeps the model's own tagger, layers, options and lexicon")
    check_model_output(output, expand([*files, *dev, *untagged, *filter(None, [lexicon])]))
    old = postag.load(start) if start else None
    tagger_class = type(main_tagger_of(old)) if old else taggers[name or DEFAULT_TAGGER]
    by_baum_welch = bool(untagged) and hasattr(tagger_class, "reestimated")
    if untagged and not by_baum_welch:
        if not takes_option(tagger_class, "untagged"):
            cause = f"{taggers.name_of(tagger_class)} cannot learn from --untagged text"
            raise OptionError(f"{cause}; crf and hmm can")
        if old:
            raise OptionError("only a new model or an HMM learns from --untagged; leave out --from")
    chosen = parse_options(tagger_class, options.settings_of(assignments))
    check_options(tagger_class, ["dev"] * bool(dev) + ["lexicon"] * bool(lexicon))
    if lexicon:
        chosen["lexicon"] = read_lexicon(lexicon, reader.encoding)

    corpus = read_gold(reader, old.tagset, files) if old else reader.corpus(files)

    def sentences_of(tokenizer: Tokenizer) -> Iterator[list[str]]:
        for batch in untagged_batches(reader, corpus.tagset, tokenizer, untagged):
            yield from batch.sentences()

    began = time.perf_counter()
    _report_doubtful_tags(corpus, chosen.get("lexicon", {}), lexicon)
    if old:
        if not isinstance(old, postag.Pipeline):
            report_unlearned(corpus, layers_of(old))
        model = old.continued(corpus)
    else:
        model = postag.Pipeline.train(
            corpus,
            layers=[corpus.main, *layers] if layers and reader.column else layers,
            tagger=name or DEFAULT_TAGGER,
            lemmatizer=lemmatizer or "edit-rules",
            tokenizer=splitter,
            dev=reader.corpus(dev) if dev else None,
            untagged=sentences_of if untagged and not by_baum_welch else None,
            options=chosen,
        ).simplest()
    if by_baum_welch:
        sentences = [s for s in read_untagged(reader, model, untagged).sentences() if s]
        model = cast(Any, model).reestimated(sentences, iterations)
    model.save(output)
    size = f"{counted(len(corpus), 'sentence')}, {counted(corpus.n_tokens, 'word')}"
    size += f" and {counted(len(model.tagset), 'tag')}"
    size += f", for {', '.join(layers_of(model))}," * isinstance(model, postag.Pipeline)
    seconds = time.perf_counter() - began
    say(f"trained {taggers.name_of(tagger_class)} on {size} in {seconds:.1f} s: {output}")


def _report_doubtful_tags(corpus: Corpus, lexicon: dict[str, list[str]], path: str | None) -> None:
    from postag.taggers.tag_typos import tag_typos

    for typo in tag_typos(corpus):
        say(f"warning: {typo}")
    if strange := sorted({tag for tags in lexicon.values() for tag in tags} - set(corpus.tagset)):
        names = ", ".join(map(repr, strange[:_TAGS_SHOWN])) + ", ..." * (len(strange) > _TAGS_SHOWN)
        say(f"warning: {path}: the corpus lacks {counted(len(strange), 'tag')}: {names}")
