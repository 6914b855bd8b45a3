"""`postag compare`."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import click

from postag.cli import options, reporting
from postag.cli.reading import read_gold, with_reader
from postag.errors import OptionError
lazy from postag.evaluation import Grid, Split
lazy from postag.formats import Reader
lazy from postag.text.corpus import Corpus

DEFAULT_TAGGERS = ("most-frequent", "hmm", "crf")


@click.command("compare")
@click.option("--train", multiple=True, metavar="FILE", help="A file or folder to train on.")
@click.option("--test", multiple=True, metavar="FILE", help="One to report on.")
@click.option("--dev", multiple=True, metavar="FILE", help="One to search a grid on.")
@click.option(
    "--dataset", "datasets", multiple=True, metavar="NAME", help="All three, such as treebank."
)
@click.option(
    "--tagger",
    "names",
    multiple=True,
    metavar="NAME",
    help=f"A tagger to train (by default {', '.join(DEFAULT_TAGGERS)}).",
)
@click.option("-m", "--model", "models", multiple=True, metavar="MODEL", help="A trained model.")
@click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="OPTION=A,B",
    help="For each tagger that has it, or for one as TAGGER:OPTION. Several values make a grid.",
)
@reporting.folds
@with_reader
@options.workers
@reporting.as_json
def command(
    train: tuple[str, ...],
    test: tuple[str, ...],
    dev: tuple[str, ...],
    datasets: tuple[str, ...],
    names: tuple[str, ...],
    models: tuple[str, ...],
    assignments: tuple[str, ...],
    folds: int,
    reader: Reader,
    workers: int,
    as_json: bool,
) -> None:
    """Compare taggers, with a paired bootstrap interval for each difference.

    Repeat --train, --test and --dev for several sets: they pair up in order, and one that is given
    once serves them all. With --train alone, the taggers are cross-validated. A grid is searched
    on --dev, or else on folds of --train, and only its best setting meets --test. Unseen words are
    those that none of the taggers has seen.

    \b
    postag compare --train corpus.conllu --folds 5
    postag compare --train news.txt --test news-test.txt --test web-test.txt
    postag compare --train train.txt --dev dev.txt --test test.txt \\
        --tagger hmm-laplace --set alpha=1e-5,1e-3,0.1
    """
    if not (train or test or dev or datasets):
        raise click.UsageError("name the data with --train, --test and --dev, or with --dataset")
    from postag.api import load
    from postag.datasets import load as load_dataset
    from postag.evaluation import Split, compare

    grids = _grids(names or (() if models else DEFAULT_TAGGERS), assignments)
    loaded = {model: load(model) for model in models}
    read = partial(read_gold, reader, loaded[models[0]].tagset) if loaded else reader.corpus
    splits = _splits(train, test, dev, cache(read))
    for name in datasets:
        parts = load_dataset(name, column=reader.column)
        splits[name] = Split(parts.train, parts.test, parts.dev)
    result = compare([*loaded.items(), *grids], splits, folds, workers)
    if as_json:
        reporting.print_json(result.as_dict())
    else:
        reporting.print_tables(result.tables())


def _grids(names: Sequence[str], assignments: Sequence[str]) -> list[Grid]:

    choices: dict[str, dict[str, list[str]]] = {name: {} for name in names}
    for assignment in assignments:
        ((key, values),) = options.settings_of([assignment]).items()
        owner, _, option = key.rpartition(":")
        for name in _takers([name for name in names if owner in ("", name)], option, key):
            choices[name].setdefault(option, []).extend(map(str.strip, values.split(",")))
    return [Grid.of_texts(name, texts) for name, texts in choices.items()]


def _takers(names: Sequence[str], option: str, key: str) -> list[str]:
    """Those of the taggers that have an option, which must be some."""
    from postag.taggers.base import taggers
    from postag.taggers.options import check_options

    refusals = {}
    for name, tagger_class in [(name, taggers[name]) for name in names]:
        try:
            check_options(tagger_class, [option.partition(".")[0]])
        except OptionError as error:
            refusals[name] = str(error)
    if refusals.keys() == set(names):
        raise OptionError(". ".join([f"no --tagger takes --set {key}", *refusals.values()]))
    return [name for name in dict.fromkeys(names) if name not in refusals]


def _splits(
    train: Sequence[str], test: Sequence[str], dev: Sequence[str], read: Callable[[str], Corpus]
) -> dict[str, Split]:

    size = max(len(train), len(test), len(dev))
    if {len(train), len(test), len(dev)} - {0, 1, size}:
        raise click.UsageError(f"give each of --train, --test and --dev once or {size} times")
    if test and len(dev) > max(len(train), len(test)):
        raise click.UsageError("there are more of --dev than of --train and --test")
    splits = {}
    for index in range(size):
        paths = [given[index % len(given)] if given else None for given in (train, test, dev)]
        name = paths[1] or paths[2] or f"folds of {paths[0]}"
        if len(train) > 1 and (test or dev):
            name = f"{paths[0]} → {name}"
        splits[name] = Split(*(None if path is None else read(path) for path in paths))
    return splits
