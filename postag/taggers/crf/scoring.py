"""The kernels that add up a CRF's weights for each token."""

from typing import NamedTuple

import numpy as np

from postag._jit import LANES, Box, add_lanes, helper, kernel, prefetch
from postag.arrays import Ids, Keys, Offsets, Weights, read_only
from postag.lattice.candidates import Pruning, n_within, prune
from postag.taggers.crf.attributes import N_ATTRIBUTES, Classes, classes_of, describe_all
from postag.taggers.crf.rows import Rows, add_row, expect_row
from postag.taggers.crf.templates import (
    N_CONTEXT_ATTRIBUTES,
    N_ONE_WORD,
    N_TEMPLATES,
    OUTSIDE,
    REACH,
    feature_key,
    one_word_key,
)
from postag.taggers.crf.titles import in_titles, mark_titles
from postag.taggers.crf.weights import FeatureWeights
from postag.taggers.crf.word_clusters import (
    N_CLUSTER_TEMPLATES,
    ClusterTable,
    WordClusters,
    cluster_key,
    row_of,
)
from postag.taggers.shortcut import Search, best_path, words_in
from postag.taggers.word_counts import WordCounts
from postag.text.batch import Batch
from postag.text.keys import ABSENT, KeyTable, expect, find, find_strings, keys_of, table_of
from postag.text.strings import Strings

WINDOW = 2 * REACH + 1
MOST_SUMS = 1 << 21  # 8 MB of sums cover most running text, and take milliseconds to make.
MOST_FEATURES = N_TEMPLATES + N_CLUSTER_TEMPLATES  # Of one word.
QUEUE = 256  # Features that are looked up together, so that their waits for memory overlap.


class Features(NamedTuple):
    """The address of each feature key's row."""

    table: KeyTable
    rows: Rows

    @classmethod
    def of(cls, weights: FeatureWeights, scale: float = 1.0) -> "Features":
        rows, addresses = Rows.of(weights, scale=scale)
        return cls(table_of(weights.keys, addresses), rows)


class Scorer(NamedTuple):
    features: Features
    n_templates: int
    title_case: bool
    classes: Classes
    clusters: ClusterTable
    common_words: KeyTable
    contexts: Keys  # For each common word, the attributes that features of several words need.
    sums: Weights  # What each common word gives to the tokens of its window. Last, the outside.

    @classmethod
    def of(
        cls,
        weights: FeatureWeights,
        seen: WordCounts,
        scale: float,
        title_case: bool,
        clusters: WordClusters | None,
    ) -> "Scorer":
        features, classes = Features.of(weights, scale), classes_of(seen)
        by_frequency = np.argsort(-seen.word_totals, kind="stable")
        common = seen.vocabulary.strings.take(by_frequency[: MOST_SUMS // WINDOW // weights.n_tags])
        attributes = np.vstack([describe_all(classes, common), np.full(N_ATTRIBUTES, OUTSIDE)])
        sums = np.zeros((len(attributes), WINDOW * weights.n_tags + LANES), np.float32)
        table = ClusterTable.of(clusters)
        _sum_words(features, table, attributes, sums)
        return cls(
            features,
            weights.n_templates,
            title_case,
            classes,
            table,
            table_of(keys_of(common)),
            read_only(attributes[:, :N_CONTEXT_ATTRIBUTES].copy()),
            read_only(sums),
        )


def score_batch(scorer: Scorer, batch: Batch, added: Keys, lead: float = np.inf) -> Weights:
    """`scores[token, tag]`: the weights of the token's features and of `added[token]`, summed.

    A token whose best tag is ahead by `lead` on its features of one word is spared the others.
    """
    n_tags = scorer.features.rows.n_tags
    scores = _score(scorer, batch.strings, batch.sentence_starts, lead)
    if added.size:
        return scores[:-LANES].reshape(-1, n_tags) + score_keys(scorer.features, added)
    return scores[:-LANES].reshape(-1, n_tags)


@kernel
def score_keys(features: Features, keys: Keys) -> Weights:
    """`scores[i, tag]`: the weights of the features `keys[i]`, summed."""
    n_tags = features.rows.n_tags
    scores = np.zeros(len(keys) * n_tags + LANES, np.float32)
    queue, size = np.empty((2, QUEUE + keys.shape[1]), np.uint64), 0
    for item in range(len(keys)):
        for key in keys[item]:
            queue[0, np.uint64(size)], queue[1, np.uint64(size)] = key, item * n_tags
            size += 1
        size = _drain(features, queue, size, scores) if size >= QUEUE else size
    _drain(features, queue, size, scores)
    return scores[:-LANES].reshape((len(keys), n_tags))


@kernel
def tag_sentence(
    box: Box[tuple[tuple[Scorer, Pruning, float], Search]], text: bytes, n_words: int
) -> Ids:
    (scorer, pruning, lead), search = box.value
    words = words_in(text, n_words)
    sentence_starts = np.zeros(2, np.int64)
    sentence_starts[1] = len(words.starts)
    scores = _score(scorer, words, sentence_starts, lead)
    table = scores[:-LANES].reshape((len(words.starts), scorer.features.rows.n_tags))
    return best_path(prune(table, pruning), search)


@kernel
def _look_up(scorer: Scorer, words: Strings, sentence_starts: Offsets) -> tuple[Ids, Keys]:
    """The number of each common word, or `ABSENT`, and the attributes of the other words."""
    ids = find_strings(scorer.common_words, words)
    if scorer.title_case:
        is_in_title = in_titles(scorer.classes.characters, words, sentence_starts)
    else:
        is_in_title = np.zeros(len(ids), np.bool_)
    starts, ends, n_others = np.empty_like(words.starts), np.empty_like(words.ends), 0
    for token in range(len(ids)):
        if is_in_title[token]:  # The sums of common words do not hold in a title.
            ids[token] = ABSENT
        starts[n_others], ends[n_others] = words.starts[token], words.ends[token]
        is_in_title[n_others] = is_in_title[token]
        n_others += ids[token] == ABSENT
    others = describe_all(scorer.classes, Strings(words.data, starts[:n_others], ends[:n_others]))
    mark_titles(others, is_in_title)
    return ids, others


@kernel
def _score(scorer: Scorer, words: Strings, sentence_starts: Offsets, lead: float) -> Weights:
    """The scores of `score_batch`, flat and with `LANES` to spare at their end."""
    ids, others = _look_up(scorer, words, sentence_starts)
    features, n_tags = scorer.features, scorer.features.rows.n_tags
    scores = np.zeros(len(ids) * n_tags + LANES, np.float32)
    contexts = np.empty((len(ids), N_CONTEXT_ATTRIBUTES), np.uint64)
    queue = np.empty((2, QUEUE + MOST_FEATURES), np.uint64)
    clusters, size, other = scorer.clusters, 0, 0

    for sentence in range(len(sentence_starts) - 1):  # The features of one word.
        first, last = sentence_starts[sentence], sentence_starts[sentence + 1]
        for place in range(first - REACH, last + REACH):
            word = ids[place] if first <= place < last else len(scorer.sums) - 1
            if word == ABSENT:
                size = _queue_word(clusters, others[other], n_tags, place, first, last, queue, size)
                size = _drain(features, queue, size, scores) if size >= QUEUE else size
                other += 1
            else:
                _add_sums(scorer.sums, word, n_tags, place, first, last, scores)
            if first <= place < last:
                _expect(scorer, ids[min(place + WINDOW, len(ids) - 1)])
                attributes = others[other - 1] if word == ABSENT else scorer.contexts[word]
                for index in range(N_CONTEXT_ATTRIBUTES):
                    contexts[place, index] = attributes[index]
    size = _drain(features, queue, size, scores)

    for sentence in range(len(sentence_starts) - 1):  # The features of several.
        first, last = sentence_starts[sentence], sentence_starts[sentence + 1]
        for token in range(first, last):
            if n_within(scores[token * n_tags : (token + 1) * n_tags], lead) > 1:
                for template in range(N_ONE_WORD, N_TEMPLATES):
                    if template == scorer.n_templates:  # Constant bounds let the loop unroll.
                        break
                    key = feature_key(template, contexts, token, first, last)
                    queue[0, np.uint64(size)], queue[1, np.uint64(size)] = key, token * n_tags
                    size += 1
                size = _drain(features, queue, size, scores) if size >= QUEUE else size
    _drain(features, queue, size, scores)
    return scores


@kernel
def _sum_words(features: Features, clusters: ClusterTable, attributes: Keys, sums: Weights) -> None:
    n_tags, queue = features.rows.n_tags, np.empty((2, MOST_FEATURES), np.uint64)
    for word in range(len(attributes)):
        size = _queue_word(clusters, attributes[word], n_tags, REACH, 0, WINDOW, queue, 0)
        _drain(features, queue, size, sums[word])


@helper
def _expect(scorer: Scorer, word: int) -> None:
    sums = scorer.sums
    prefetch(scorer.contexts, word * N_CONTEXT_ATTRIBUTES)
    for index in range(0, min(sums.shape[1], 128), 16):  # One for each 64 bytes.
        prefetch(sums, word * sums.shape[1] + index)


@helper
def _add_sums(
    sums: Weights, word: int, n_tags: int, place: int, first: int, last: int, scores: Weights
) -> None:
    """Add what a common word at `place` gives to the tokens within its reach and its sentence."""
    low, high = max(place - REACH, first), min(place + REACH + 1, last)
    source, target = (low - place + REACH) * n_tags, low * n_tags
    size = max(high - low, 0) * n_tags
    whole = size if high == place + REACH + 1 else size - size % LANES  # A row ends in zeros.
    for index in range(0, whole, LANES):
        add_lanes(scores, target + index, sums, word * sums.shape[1] + source + index)
    for index in range(whole, size):
        scores[np.uint64(target + index)] += sums[np.uint64(word), np.uint64(source + index)]


@helper
def _queue_word(
    clusters: ClusterTable,
    attributes: Keys,
    n_tags: int,
    place: int,
    first: int,
    last: int,
    queue: Keys,
    size: int,
) -> int:
    """The same for any word: queue its features, and return the queue's new size."""
    for template in range(N_ONE_WORD):
        key, offset = one_word_key(template, attributes)
        queue[0, np.uint64(size)], queue[1, np.uint64(size)] = key, (place - offset) * n_tags
        size += first <= place - offset < last
    if len(clusters.values):
        row = row_of(clusters, attributes)
        for template in range(N_CLUSTER_TEMPLATES):
            key, offset = cluster_key(clusters, template, row, attributes)
            queue[0, np.uint64(size)], queue[1, np.uint64(size)] = key, (place - offset) * n_tags
            size += first <= place - offset < last
    return size


@kernel
def _drain(features: Features, queue: Keys, size: int, scores: Weights) -> int:
    """Add the weights of each key `queue[0, i]` to the scores from `queue[1, i]` on. Returns 0."""
    table, rows = features
    for index in range(size):
        expect(table, queue[0, index])
    hits = np.uint64(0)
    for index in range(size):
        address = find(table, queue[0, index])
        expect_row(rows, address)
        queue[0, hits], queue[1, hits] = address, queue[1, index]
        hits += np.uint64(address != ABSENT)
    for index in range(hits):
        add_row(rows, int(np.int64(queue[0, index])), scores, int(np.int64(queue[1, index])))
    return 0
