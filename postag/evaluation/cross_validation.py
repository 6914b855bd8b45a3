"""Tagging every sentence of a corpus with a model that has not seen it."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from postag.arrays import Offsets, rows_of
from postag.errors import InputError, OptionError
from postag.evaluation.evaluation import Evaluation
from postag.evaluation.probabilities import predictions
from postag.evaluation.recipes import Recipe
from postag.evaluation.scoring import gold_corpus
from postag.progress import progress
from postag.taggers.base import Tagger
from postag.taggers.word_counts import WordCounts
from postag.text.corpus import UNTAGGED, Corpus, TaggedSentences
from postag.text.layer import renumber
from postag.threads import ordered_map


def cross_validate(
    tagger: str | Recipe, corpus: TaggedSentences, folds: int = 10, workers: int = 1
) -> Evaluation:
    """Tag each fold with a model trained on the others, and score the folds together."""
    gold, recipe = gold_corpus(corpus), Recipe.of(tagger)

    def tag_fold(model: Tagger, train: Corpus, fold: Corpus) -> Evaluation:
        seen = model.word_counts or WordCounts.of(train)
        tags = predictions(model, fold.batch)
        return Evaluation.of(fold, tags, model.tagset, seen.n_tags_of(fold.batch.strings))

    parts = map_folds(tag_fold, recipe, gold, folds, workers)
    tagset = tuple(dict.fromkeys(tag for part in parts for tag in part.tagset))
    tags = np.concatenate([renumber(part.predicted, part.tagset, tagset) for part in parts])
    n_tags = np.concatenate([np.asarray(part.n_training_tags) for part in parts])
    return Evaluation.of(gold, tags, tagset, n_tags)


def map_folds[Result](
    work: Callable[[Tagger, Corpus, Corpus], Result],
    recipe: Recipe,
    corpus: Corpus,
    folds: int,
    workers: int,
) -> list[Result]:
    """`work(model, its training corpus, the fold left out)` for each fold, in order.

    A fold is a run of sentences. That keeps documents whole, whose names and topics would
    otherwise leak into training and flatter the model.
    """
    sentences = np.arange(len(corpus))

    def run(bounds: tuple[int, int]) -> Result:
        train = corpus.take(np.delete(sentences, slice(*bounds)))
        return work(recipe.train(train), train, corpus.take(sentences[slice(*bounds)]))

    results = []
    with progress(f"Cross-validating {recipe.name}", folds) as advance:
        for result in ordered_map(run, pairwise(fold_bounds(corpus, folds).tolist()), workers):
            results.append(result)
            advance(1)
    return results


def fold_bounds(corpus: Corpus, folds: int) -> Offsets:
    """The sentences at which to cut, so that each fold has as many tagged sentences."""
    if folds < 2:
        raise OptionError(f"cross-validation needs 2 or more folds, not {folds}")
    tagged = np.unique(rows_of(corpus.batch.sentence_starts)[corpus.tags != UNTAGGED])
    if len(tagged) < folds:
        cause = f"{folds} folds need {folds} or more tagged sentences, and there are {len(tagged)}"
        raise InputError(cause, corpus.source)
    return np.array([0, *tagged[np.arange(1, folds) * len(tagged) // folds], len(corpus)])
