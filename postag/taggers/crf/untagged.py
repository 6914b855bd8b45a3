"""Learning from untagged text: each word's clusters, and a guess at its tags."""

import math
import warnings
from collections.abc import Iterable, Sequence
from os import PathLike

import numpy as np

from postag.arrays import Floats, Ids, Offsets
from postag.errors import InputTypeError
from postag.taggers.crf import word_clusters as c
from postag.taggers.crf.attributes import LOWERED, describe_all, no_classes
from postag.taggers.crf.bigrams import BOUNDARY, Bigrams, commonest
from postag.taggers.crf.word_vectors import blocks_of, k_means, nearest, word_vectors
from postag.taggers.word_counts import WordCounts
from postag.text.keys import ABSENT, find_all, table_of

MOST_WORDS = 100_000  # They take about 2 MB of a model file.
FEWEST_OCCURRENCES = 2  # The neighbours of one occurrence mislead more than they help.
# A text only adds noise if it is shorter than this many times the corpus, or has a smaller share
# of the corpus's different words.
SHORTEST_TEXT = 1.5
SMALLEST_COVERAGE = 0.1

# Chosen on the development data of five UD treebanks.
N_CLUSTERS = {c.COARSE: 40, c.MEDIUM: 160, c.FINE: 640}
SHARPNESS = 3.0  # How fast the likeness of a word to a cluster falls with their cosine.
RIDGE = 1.0

# The shares at which a column moves on to its next value.
GUESS_GRADES = (0.4, 0.55, 0.7, 0.85)
SECOND_GRADES = (0.12, 0.2, 0.3)
LIKELY_SECOND, LIKELY_THIRD = 0.2, 0.1
CAPITALS_GRADES = (0.05, 0.3, 0.7, 0.95)


def learn_clusters(sentences: Iterable[Sequence[str]], seen: WordCounts) -> c.WordClusters | None:
    """Read the sentences once. Warn and return None if they cannot add to the corpus of `seen`."""
    if isinstance(sentences, str | PathLike) or not isinstance(sentences, Iterable):
        raise InputTypeError(
            'untagged must be sentences, each a list of words such as ["Time", "flies"], '
            f"not {sentences!r:.40}; `postag train --untagged` reads files"
        )
    bigrams = Bigrams.of(sentences)
    words = commonest(bigrams.counts, MOST_WORDS)
    words = words[(bigrams.counts[words] >= FEWEST_OCCURRENCES) & (words != BOUNDARY)]
    tagged = describe_all(no_classes(folds=True), seen.vocabulary.strings)[:, LOWERED].copy()
    rows = find_all(table_of(bigrams.keys[words]), tagged)
    if cause := _why_useless(bigrams, rows, seen):
        warnings.warn(f"the untagged text is left out: {cause}", stacklevel=3)
        return None

    vectors = word_vectors(bigrams, words)
    values = np.empty((len(words), c.N_COLUMNS), np.int32)
    centres = {column: k_means(vectors, n_clusters) for column, n_clusters in N_CLUSTERS.items()}
    for column in centres:
        values[:, column] = nearest(vectors, centres[column])
    _grade(
        *guess_tags(vectors, centres[c.FINE], *_tag_shares(rows, seen)), len(seen.tagset), values
    )
    inner = bigrams.inner_counts[words]
    capitals = np.digitize(bigrams.capital_counts[words] / np.maximum(inner, 1), CAPITALS_GRADES)
    values[:, c.CAPITALS] = np.where(inner > 0, capitals, ABSENT)
    return c.WordClusters(bigrams.keys[words], values)


def _why_useless(bigrams: Bigrams, rows: Ids, seen: WordCounts) -> str | None:
    """`rows` has `ABSENT` for each word of `seen` that gets no vector."""
    n_words = bigrams.counts.sum() - bigrams.counts[BOUNDARY]
    if n_words < (needed := math.ceil(SHORTEST_TEXT * seen.total)):
        return f"it has {n_words:,.0f} words, and it takes {needed:,} to add to this corpus"
    if (coverage := np.mean(rows != ABSENT)) < SMALLEST_COVERAGE:
        found = f"only {coverage:.1%} of the corpus's different words occur in it more than once"
        return f"{found}; is it in another language?"
    return None


def guess_tags(
    vectors: Floats, centres: Floats, tagged: Offsets, shares: Floats
) -> tuple[Offsets, Floats]:
    """The three likeliest tags of each word, and their estimated shares, by ridge regression.

    The word `tagged[i]` had each tag with the share `shares[i, tag]`. Its own guess is the one that
    the other words give, or the CRF would trust guesses more than those of unseen words deserve:

        guess without the word = share - (share - guess with it) / (1 - the word's leverage)
    """

    def inputs_of(block: Floats) -> Floats:
        return np.hstack([block, np.exp(SHARPNESS * (block @ centres.T - 1))])

    inputs, mean = inputs_of(vectors[tagged]), shares.mean(axis=0)
    inverse = np.linalg.inv(inputs.T @ inputs + RIDGE * np.eye(inputs.shape[1]))
    weights = inverse @ (inputs.T @ (shares - mean))
    best = [_top_three(mean + inputs_of(block) @ weights) for block in blocks_of(vectors)]
    tags, estimates = map(np.vstack, zip(*best, strict=True))
    leverages = np.einsum("ij,ij->i", inputs @ inverse, inputs)[:, None]
    held_out = shares - (shares - mean - inputs @ weights) / (1 - leverages)
    tags[tagged], estimates[tagged] = _top_three(held_out)
    return tags, estimates


def _top_three(estimates: Floats) -> tuple[Offsets, Floats]:
    # Two columns of zeros fill the places that a tagset of one or two tags would leave empty.
    estimates = np.pad(estimates.round(9), [(0, 0), (0, 2)])
    tags = np.argsort(-estimates, axis=1, kind="stable")[:, :3].copy()
    return tags, np.take_along_axis(estimates, tags, axis=1)


def _tag_shares(rows: Ids, seen: WordCounts) -> tuple[Offsets, Floats]:
    """The rows of the tagged words that have a vector, and the share of each tag in each."""
    entries = np.flatnonzero(rows[seen.words] != ABSENT)
    tagged, numbers = np.unique(rows[seen.words[entries]], return_inverse=True)
    counts = np.zeros((len(tagged), len(seen.tagset)))
    np.add.at(counts, (numbers, seen.tags[entries]), seen.counts[entries])
    return tagged.astype(np.int64), counts / counts.sum(axis=1, keepdims=True)


def _grade(tags: Offsets, estimates: Floats, n_tags: int, values: Ids) -> None:
    """Fill in the columns of `values` that come from the guesses."""
    first, second, third = tags.T
    first_grade = np.digitize(estimates[:, 0], GUESS_GRADES)
    second_grade = np.digitize(estimates[:, 1], SECOND_GRADES)
    likely_second = np.where(estimates[:, 1] > LIKELY_SECOND, second, first)
    values[:, c.GUESS] = first
    values[:, c.GRADED_GUESS] = first + n_tags * first_grade
    values[:, c.SECOND_GUESS] = np.where(second_grade > 0, second + n_tags * second_grade, ABSENT)
    values[:, c.THIRD_GUESS] = np.where(estimates[:, 2] > LIKELY_THIRD, third, ABSENT)
    values[:, c.TWO_GUESSES] = first + n_tags * likely_second
