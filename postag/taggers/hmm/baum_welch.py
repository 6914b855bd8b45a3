"""The expectation step of Baum-Welch."""

import numpy as np

from postag.errors import InputError
from postag.taggers.hmm.counts import HMMCounts
from postag.taggers.hmm.tag_counts import TagCounts
from postag.taggers.word_counts import WordCounts
from postag.text.batch import Batch
lazy from postag.taggers.hmm.tagger import HMMTagger

NEGLIGIBLE = 1e-12  # An expected count below this is not kept.


def expected_counts(model: HMMTagger, batch: Batch) -> tuple[HMMCounts, float]:
    """The counts that the model expects of these sentences, and their log likelihood."""
    if not batch.n_tokens:
        raise InputError("there are no words to learn from")
    steps, likelihood = np.zeros(model.transitions.scores.shape), 0.0
    parts: list[WordCounts] = []
    for chunk in batch.take(np.flatnonzero(batch.lengths)).chunks(model.chunk_size):
        lattice = model.lattice(chunk)
        if model.by_hand and np.isneginf(lattice.log_totals()).any():
            text = " ".join(chunk.sentences()[int(lattice.log_totals().argmin())])
            raise InputError(f"the HMM cannot produce {text!r:.80}, nor learn from it")
        log_totals, marginals, chunk_steps = lattice.expectations()
        likelihood += float(log_totals.sum())
        steps += chunk_steps
        kept = marginals > NEGLIGIBLE
        words = chunk.strings.take(lattice.candidates.tokens[kept])
        tags = lattice.candidates.tags[kept]
        parts.append(WordCounts.of_pairs(words, tags, model.tagset, marginals[kept]))
        # Merging parts of like size keeps both time and memory in proportion.
        while len(parts) > 1 and len(parts[-2].tags) < 2 * len(parts[-1].tags):
            parts[-2:] = [parts[-2] + parts[-1]]
    steps[steps < NEGLIGIBLE] = 0
    if not model.counts.tags.has_ends:
        steps[:, model.transitions.boundary] = 0
    tag_counts = TagCounts.of_steps(steps, model.transitions)
    return HMMCounts(WordCounts.merge(parts), tag_counts), likelihood
