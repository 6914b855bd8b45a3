"""Training and scoring several taggers on several corpora."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import attrs
import numpy as np

from postag.errors import OptionError
from postag.evaluation.comparison import Comparison, Results, best_of
from postag.evaluation.cross_validation import cross_validate
from postag.evaluation.evaluation import Evaluation
from postag.evaluation.recipes import Grid, Recipe
from postag.evaluation.scoring import evaluate, gold_corpus, same_words
from postag.progress import progress
from postag.taggers.base import Tagger
from postag.taggers.word_counts import WordCounts
from postag.text.corpus import Corpus, TaggedSentences

type Entrant = str | Recipe | Grid | Tagger
type Entrants = Iterable[Entrant | tuple[str, Entrant]] | Mapping[str, Entrant]
"""With names of their own, in a mapping or in pairs, where the default ones will not do."""


def _training(sentences: TaggedSentences | None) -> Corpus | None:
    return None if sentences is None else Corpus.of(sentences)


def _gold(sentences: TaggedSentences | None) -> Corpus | None:
    return None if sentences is None else gold_corpus(sentences)


@attrs.frozen(eq=False)
class Split:
    """Data to train on, to report on, and to choose settings on. Folds of `train` stand in for a
    missing `dev`."""

    train: Corpus | None = attrs.field(default=None, converter=_training)
    test: Corpus | None = attrs.field(default=None, converter=_gold)
    dev: Corpus | None = attrs.field(default=None, converter=_gold)


def compare(
    taggers: Entrants,
    splits: Split | Mapping[str, Split],
    folds: int = 10,
    workers: int = 1,
) -> Comparison:
    """Score each tagger on each split: on its test set, else its `dev`, else its folds.

    A tagger is a registry name, a `Recipe`, a `Grid` or a trained `Tagger`. Of a grid, only the
    setting that does best on development data meets the test set. Without one, all are reported.
    A word counts as unseen only if none of the taggers has seen it, so that their figures compare.
    """
    named = splits if isinstance(splits, Mapping) else {_split_name(splits, folds): splits}
    entrants = _entrants(taggers)
    for data, split in named.items():
        _check(data, split, entrants)

    @cache  # Splits that share a corpus share the models trained on it.
    def train(recipe: Recipe, corpus: Corpus) -> Tagger:
        return recipe.train(corpus)

    @cache
    def develop(recipe: Recipe, corpus: Corpus, dev: Corpus | None) -> Evaluation:
        if dev is None:
            return cross_validate(recipe, corpus, folds, workers)
        return _score(recipe.train(corpus), dev, corpus)

    results: Results = {data: {} for data in named}
    searches: Results = {}
    with progress("Comparing", len(entrants) * len(named)) as advance:
        for name, entrant in entrants.items():
            for data, split in named.items():
                if isinstance(entrant, Tagger):
                    results[data][name] = _score(entrant, split.test or split.dev or Corpus.of([]))
                elif split.test is None:
                    results[data] |= {r.name: develop(r, split.train, split.dev) for r in entrant}
                else:
                    chosen = entrant[0]
                    if len(entrant) > 1:
                        trials = {r.name: develop(r, split.train, split.dev) for r in entrant}
                        searches.setdefault(data, {}).update(trials)
                        chosen = entrant[list(trials).index(best_of(trials))]
                    model = train(chosen, split.train)
                    results[data][chosen.name] = _score(model, split.test, split.train)
                advance(1)
            train.cache_clear()
    return Comparison(_on_the_same_words(results), _on_the_same_words(searches))


def _score(tagger: Tagger, gold: Corpus, train: Corpus | None = None) -> Evaluation:
    """An evaluation that does not keep its model in memory."""
    evaluation = attrs.evolve(evaluate(tagger, gold), tagger=None)
    if evaluation.word_counts is None and train is not None:
        n_tags = WordCounts.of(train).n_tags_of(gold.batch.strings)
        return attrs.evolve(evaluation, n_training_tags=n_tags)
    return evaluation


def _on_the_same_words(results: Results) -> Results:
    """A word is unseen if no tagger has seen it, and ambiguous if any saw it with several tags."""
    shared: Results = {}
    for data, evaluations in results.items():
        known = [e.n_training_tags for e in evaluations.values() if e.n_training_tags is not None]
        most = np.max(known, axis=0) if known else None
        shared[data] = {
            name: attrs.evolve(evaluation, n_training_tags=most)
            for name, evaluation in evaluations.items()
        }
    return shared


def _entrants(taggers: Entrants) -> dict[str, Tagger | tuple[Recipe, ...]]:
    """Each entrant by name, as a trained tagger or as the recipes to choose among."""
    listed: Iterable[Any] = taggers.items() if isinstance(taggers, Mapping) else taggers
    if isinstance(taggers, str | Recipe | Grid | Tagger):
        listed = [taggers]
    entrants: dict[str, Tagger | tuple[Recipe, ...]] = {}
    names: list[str] = []
    for entry in listed:
        name, item = entry if type(entry) is tuple else ("", entry)
        if isinstance(item, Tagger):
            names.append(name or type(item).__name__)
            entrants[names[-1]] = item
            continue
        recipes = item.recipes if isinstance(item, Grid) else (Recipe.of(item),)
        if name:
            several = isinstance(item, Grid)
            recipes = tuple(
                Recipe(f"{name}: {r.name}" if several else name, r.train) for r in recipes
            )
        names += [recipe.name for recipe in recipes]
        entrants[names[-1]] = recipes
    if not names:
        raise OptionError("there are no taggers to compare")
    for name in names:
        if names.count(name) > 1:
            raise OptionError(f"{name} is listed twice; each tagger needs a name of its own")
    return entrants


def _check(data: str, split: Split, entrants: Mapping[str, Tagger | tuple[Recipe, ...]]) -> None:
    for name, entrant in entrants.items():
        if isinstance(entrant, Tagger):
            if split.test is None and split.dev is None:
                raise OptionError(f"{name} is already trained, so it needs a test set, not folds")
        elif split.train is None:
            raise OptionError(f"{name} needs data to train on")
        elif len(entrant) > 1 and split.test and same_words(split.test, split.dev or split.train):
            raise OptionError(f"{data}: a grid cannot be searched on the test set")


def _split_name(split: Split, folds: int) -> str:
    if (reported := split.test or split.dev) is None:
        return f"{folds} folds"
    return reported.source or ("test" if split.test else "dev")
