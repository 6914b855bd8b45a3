"""The steps of a bigram HMM, one function each: count, smooth, take logs and decode."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np

from postag.arrays import Floats
from postag.course.data import START, Counters, columns_of, counters_of, tag_counter
from postag.errors import InputError, InputTypeError, OptionError
from postag.lattice import Lattice, Transitions
from postag.smoothers.base import Counts
from postag.smoothers.laplace import LaplaceSmoother
from postag.smoothers.maximum_likelihood import MaximumLikelihoodSmoother
from postag.taggers.hmm.counts import HMMCounts
from postag.taggers.hmm.presets import TEXTBOOK_ALPHA
from postag.taggers.training_data import training_corpus
from postag.taggers.word_counts import WordCounts, add_up
from postag.text.batch import Batch, names_of
from postag.text.corpus import TaggedSentences

type Table = Mapping[str, Mapping[str, int]]
type LogProbabilities = dict[tuple[str, str], float]


def collect_hmm_counts(
    train: TaggedSentences,
) -> tuple[Counter[str], Counters, Counters, list[str], list[str]]:
    """`tag_counts[tag]`, `trans_counts[previous][next]`, `emit_counts[tag][word]`, and the sorted
    tagset and vocabulary."""
    counts = HMMCounts.of(training_corpus(train))
    seen, bigrams = counts.words, counts.tags.trigrams[:, 1:]
    inner = (bigrams >= 0).all(axis=1)
    pairs, totals = add_up(list(bigrams[inner].T), counts.tags.counts[inner])
    previous, following = (names_of(column, seen.tagset) for column in pairs)
    words, tags, times = columns_of(seen)
    return (
        tag_counter(seen),
        counters_of(previous, following, totals.tolist()),
        counters_of(tags, words, times),
        sorted(seen.tagset),
        sorted(seen.vocabulary.words()),
    )


def compute_transition_logprobs(
    trans_counts: Table, tagset: Sequence[str], alpha: float = TEXTBOOK_ALPHA
) -> LogProbabilities:
    """log((c + α) / (n + α·|tags|)) for each `(previous, next)`."""
    table = LaplaceSmoother(alpha).smooth(Counts(_table(trans_counts, tagset, tagset)))
    return _keyed(np.log(table), tagset, tagset)


def compute_emission_logprobs(
    emit_counts: Table,
    tag_counts: Mapping[str, int],
    vocab: Sequence[str],
    alpha: float = TEXTBOOK_ALPHA,
) -> tuple[LogProbabilities, dict[str, float]]:
    """log((c + α) / (n + α·(|vocab| + 1))) for each `(tag, word)`, and by tag for c = 0."""
    tags, smoother = list(tag_counts), LaplaceSmoother(alpha)
    known = _table(emit_counts, tags, vocab)
    # Words left out of `vocab` are still part of n, so the unknown word's column holds them.
    others = np.array([tag_counts[tag] for tag in tags]) - known.sum(axis=1)
    if (others < 0).any():
        raise InputError(f"emit_counts has more of {tags[others.argmin()]!r} than tag_counts")
    table = smoother.smooth(Counts(np.column_stack([known, others])))
    unknown = np.log(table[:, -1] * alpha / (others + alpha)).tolist()
    return _keyed(np.log(table[:, :-1]), tags, vocab), dict(zip(tags, unknown, strict=True))


def viterbi_decode(
    words: Sequence[str],
    tagset: Sequence[str],
    trans: Mapping[tuple[str, str], float],
    emit: Mapping[tuple[str, str], float],
    unknown: Mapping[str, float],
) -> list[str]:
    """The best tags under these log probabilities. A transition left out is impossible.

    Words that do not begin with START are taken to follow it.
    """
    batch, tags = Batch.of([words]), list(tagset)
    if not batch.n_tokens:
        return []
    emissions = [
        [emit[tag, word] if (tag, word) in emit else unknown[tag] for tag in tags]
        for word in batch.words()
    ]
    steps = np.array([[trans.get((previous, tag), -np.inf) for tag in tags] for previous in tags])
    start_word, start_tag = START
    first = steps[tags.index(start_tag)] if start_tag in tags and words[0] != start_word else 0.0
    lattice = Lattice.of_table(batch, emissions, Transitions.bigram(steps, first))
    return names_of(lattice.best_path(), tags)


def compute_tag_trans_probs(train: TaggedSentences) -> tuple[Floats, list[str]]:
    """The matrix of count(previous, tag) / count(previous), and the sorted tags that label it.

    A row falls short of 1 by the share of its tag that ends a sentence.
    """
    counts = HMMCounts.of(training_corpus(train))
    tagset = counts.words.tagset
    estimate = MaximumLikelihoodSmoother().smooth
    table = np.exp(counts.tags.transitions(len(tagset), 1, estimate).scores)
    order = sorted(range(len(tagset)), key=tagset.__getitem__)
    return table[np.ix_(order, order)], sorted(tagset)


def emission_probs(train: TaggedSentences, word: str, tag: str) -> float:
    """count(tag, word) / count(tag). Each call counts `train` anew."""
    seen = WordCounts.of(training_corpus(train))
    if tag not in seen.tagset:
        raise OptionError(f"{tag!r} is not among the tags; choose from {', '.join(seen.tagset)}")
    return seen.of_word(word).get(tag, 0.0) / float(seen.tag_totals[seen.tagset.index(tag)])


def _table(counts: Table, rows: Sequence[str], columns: Sequence[str]) -> Floats:
    if not all(isinstance(row, Mapping) for row in counts.values()):
        raise InputTypeError("pass counts as collect_hmm_counts gives them: a Counter for each tag")
    table = [[counts.get(row, {}).get(column, 0) for column in columns] for row in rows]
    return np.array(table, np.float64).reshape(len(rows), len(columns))


def _keyed(table: Floats, rows: Sequence[str], columns: Sequence[str]) -> LogProbabilities:
    return dict(zip(product(rows, columns), table.ravel().tolist(), strict=True))
