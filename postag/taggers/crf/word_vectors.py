"""Word vectors from the counts of each word's neighbours, and clusters of them.

Words of one part of speech have the same kinds of neighbour. A word's row has the logarithm of how
often each kind came before it and after it, and its vector is that row's principal components.
"""

import numpy as np

from postag.arrays import Floats, Ids, Keys, Offsets
from postag.taggers.crf.bigrams import Bigrams, commonest
from postag.taggers.crf.templates import OUTSIDE
from postag.text.keys import number_keys

# Chosen on the development data of five UD treebanks.
DIMENSIONS = 96
N_KINDS = 400  # Of neighbour, on each side.
N_OWN_KINDS = 150  # Each of the commonest words is a kind of its own.
N_NEIGHBOUR_CLUSTERS = 200
CAPITALS_WEIGHT = 0.5

SAMPLE = 12_000  # The components and the centres of clusters come from this many common words.
WORDS_A_BLOCK = 4000
FEWEST_IN_A_CLUSTER = 4  # On average.
K_MEANS_ROUNDS = 6


def word_vectors(bigrams: Bigrams, words: Offsets) -> Floats:
    """A vector of length one for each of these words, which must come commonest first.

    At first a neighbour's kind is its suffix. Clusters of those vectors are the kinds of a second
    round, which says more about a word that was seen only a few times.
    """
    kinds = bigrams.suffixes.copy()
    own = commonest(bigrams.counts, N_OWN_KINDS)
    kinds[own] = bigrams.keys[own]
    vectors = _vectors(bigrams, words, kinds)
    clusters = nearest(vectors, k_means(vectors, N_NEIGHBOUR_CLUSTERS))
    kinds[words] = OUTSIDE + 1 + clusters.astype(np.uint64)  # The boundary's key is taken.
    kinds[own] = bigrams.keys[own]
    return _vectors(bigrams, words, kinds)


def k_means(vectors: Floats, n_clusters: int) -> Floats:
    """The centres of at most so many clusters, by cosine. They start at common words."""
    sample = vectors[:SAMPLE]
    n_clusters = max(min(n_clusters, len(sample) // FEWEST_IN_A_CLUSTER), 1)
    centres = sample[::FEWEST_IN_A_CLUSTER][:n_clusters]
    for _ in range(K_MEANS_ROUNDS):
        clusters = nearest(sample, centres)
        sums = [np.bincount(clusters, column, n_clusters) for column in sample.T]
        centres = _unit(np.transpose(sums))
    return centres


def nearest(vectors: Floats, centres: Floats) -> Ids:
    """The cluster of each vector."""
    # Rounding settles a tie in the same way however the sums were ordered.
    found = [(block @ centres.T).round(9).argmax(axis=1) for block in blocks_of(vectors)]
    return np.concatenate(found).astype(np.int32)


def blocks_of(rows: Floats) -> list[Floats]:
    """The rows in runs that are short enough to multiply in little memory."""
    return np.split(rows, range(WORDS_A_BLOCK, len(rows), WORDS_A_BLOCK))


def _vectors(bigrams: Bigrams, words: Offsets, kinds: Keys) -> Floats:
    numbers, _ = number_keys(kinds)
    ranks = np.argsort(commonest(np.bincount(numbers, bigrams.counts).astype(float), len(kinds)))
    columns = np.minimum(ranks, N_KINDS - 1)[numbers]  # The rarest kinds share the last column.
    blocks = [words[first : first + WORDS_A_BLOCK] for first in range(0, len(words), WORDS_A_BLOCK)]
    products = np.zeros((2 * N_KINDS + 1, 2 * N_KINDS + 1))
    for block in blocks[: SAMPLE // WORDS_A_BLOCK]:
        rows = _rows(bigrams, block, columns) * np.sqrt(np.log(bigrams.counts[block]))[:, None]
        products += rows.T @ rows
    variances, axes = np.linalg.eigh(products)
    variances, axes = variances[-DIMENSIONS:], axes[:, -DIMENSIONS:]
    # Scaling keeps the first few components from deciding every cosine. A short text may not have
    # as many components as are asked for, and the rest are then rounding errors.
    is_real = variances > 1e-9 * variances[-1]
    axes = axes[:, is_real] / variances[is_real] ** 0.25
    return np.vstack([_unit(_rows(bigrams, block, columns) @ axes) for block in blocks])


def _rows(bigrams: Bigrams, words: Offsets, columns: Offsets) -> Floats:
    """For each word: what comes after it, what comes before it, and its share of capitals."""
    rows = np.full(len(bigrams.keys), -1)
    rows[words] = np.arange(len(words))
    sides = []
    for own, neighbours in (bigrams.lefts, bigrams.rights), (bigrams.rights, bigrams.lefts):
        pairs = np.flatnonzero(rows[own] >= 0)
        cells = rows[own[pairs]] * N_KINDS + columns[neighbours[pairs]]
        counts = np.bincount(cells, bigrams.pair_counts[pairs], len(words) * N_KINDS)
        sides.append(_unit(np.log1p(counts).reshape(len(words), N_KINDS)))
    capitals = bigrams.capital_counts[words] / (bigrams.inner_counts[words] + 0.5)
    return np.column_stack([*sides, CAPITALS_WEIGHT * capitals])


def _unit(rows: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / np.maximum(lengths, 1e-12)
