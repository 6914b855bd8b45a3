"""What a tagger thinks of a corpus, worked out a chunk at a time so that memory stays flat."""

from typing import NamedTuple

import numpy as np

from postag.arrays import Floats, Ids
from postag.progress import progress
from postag.taggers.base import Tagger
from postag.taggers.layered import main_tagger_of
from postag.text.batch import Batch


class Beliefs(NamedTuple):
    """For each token: the probability of a given tag, the likeliest tag, and its probability."""

    given: Floats
    best_tags: Ids
    best: Floats


def has_probabilities(tagger: Tagger) -> bool:
    return type(main_tagger_of(tagger)).query_lattice is not Tagger.query_lattice


def predictions(tagger: Tagger, batch: Batch) -> Ids:
    parts = [np.empty(0, np.int32)]
    with progress("Tagging", batch.n_tokens) as advance:
        for chunk in batch.chunks(tagger.chunk_size):
            parts.append(tagger.tag_batch(chunk))
            advance(chunk.n_tokens)
    return np.concatenate(parts)


def beliefs(tagger: Tagger, batch: Batch, tags: Ids) -> Beliefs:
    """`tags` index the tagger's tagset. One that is no candidate has probability 0."""
    found = Beliefs(np.zeros(len(tags)), np.zeros_like(tags), np.zeros(len(tags)))
    with progress("Weighing tags", batch.n_tokens) as advance:
        for chunk, tokens in batch.placed_chunks(tagger.chunk_size):
            lattice = tagger.query_lattice(chunk)
            candidates, marginals = lattice.candidates, lattice.marginals()
            best = candidates.best(marginals)
            found.given[tokens] = candidates.value_of(tags[tokens], marginals)
            found.best_tags[tokens], found.best[tokens] = candidates.tags[best], marginals[best]
            advance(chunk.n_tokens)
    return found
