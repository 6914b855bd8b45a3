"""Finding the temperature at which a tagger is as sure as it is right."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from postag.arrays import Ids
from postag.lattice import Lattice
from postag.taggers.base import Tagger
from postag.text.batch import chunk_bounds
from postag.text.corpus import UNTAGGED, Corpus

MOST_TOKENS = 30_000  # Enough to know an accuracy to about a tenth of a point.
WIDEST_FACTOR = 3.0
HALVINGS = 7


def best_temperature(trials: Sequence[tuple[Tagger, Corpus]], temperature: float) -> float:
    """Each trial is a tagger that has this `temperature`, and sentences that it has not seen.

    The result makes the mean probability of the chosen tags equal to their accuracy.
    """
    choices: list[tuple[Lattice, Ids]] = []
    n_tokens = n_correct = 0
    for tagger, corpus in trials:
        for gold in _sample(corpus, tagger.chunk_size):
            lattice = tagger.query_lattice(gold.batch)
            path, scored = lattice.best_path(), gold.tags != UNTAGGED
            choices.append((lattice, np.where(scored, path, UNTAGGED)))
            n_tokens += int(scored.sum())
            n_correct += int((path == gold.tags_in(tagger.tagset)).sum())
    if not n_tokens:
        return temperature
    warranted = n_tokens * (n_correct + 1) / (n_tokens + 2)  # Never quite all.
    low, high = 1 / WIDEST_FACTOR, WIDEST_FACTOR
    for _ in range(HALVINGS):
        factor = math.sqrt(low * high)
        sure = sum(
            lattice.candidates.value_of(chosen, lattice.tempered(factor).marginals()).sum()
            for lattice, chosen in choices
        )
        low, high = (factor, high) if sure > warranted else (low, factor)
    return temperature * math.sqrt(low * high)


def _sample(corpus: Corpus, chunk_size: int) -> list[Corpus]:
    sample = corpus[:: corpus.n_tokens // MOST_TOKENS + 1]
    bounds = chunk_bounds(sample.batch.sentence_starts, chunk_size)
    return [sample[first:last] for first, last in pairwise(bounds)]
