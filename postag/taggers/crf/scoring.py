"""The kernels that add up a CRF's weights for each token."""

from typing import NamedTuple

import numpy as np

from postag._jit import LANES, Box, add_lanes, helper, kernel, prefetch
from postag.arrays import Ids, Keys, Offsets, Weights, read_only
from postag.lattice.candidates import Pruning, prune
from postag.taggers.crf.attributes import N_ATTRIBUTES, Classes, classes_of, describe, describe_all
from postag.taggers.crf.rows import Rows, add_row
from postag.taggers.crf.templates import (
    N_CONTEXT_ATTRIBUTES,
    ONE_WORD,
    OUTSIDE,
    REACH,
    SEVERAL_WORDS,
    Templates,
    feature_key,
)
from postag.taggers.crf.weights import FeatureWeights
from postag.taggers.shortcut import Search, best_path, words_in
from postag.taggers.word_counts import WordCounts
from postag.text.batch import Batch
from postag.text.keys import ABSENT, KeyTable, expect, extend, find, key_of, keys_of, table_of
from postag.text.strings import Strings

WINDOW = 2 * REACH + 1
MOST_SUMS = 1 << 22  # 16 MB of sums cover nearly all running text, and take milliseconds to make.
BLOCK = 64  # Tokens whose look-ups are made together, so that their waits for memory overlap.


class Features(NamedTuple):
    """The weights of each feature key."""

    table: KeyTable
    rows: Rows


class Scorer(NamedTuple):
    features: Features
    classes: Classes
    one_word: Templates
    several_words: Templates
    common_words: KeyTable
    contexts: Keys  # The attributes that `several_words` needs, for each common word.
    sums: Weights  # What each common word gives to the tokens of its window. Last, the outside.

    @classmethod
    def of(cls, weights: FeatureWeights, seen: WordCounts, scale: float) -> "Scorer":
        features = Features(table_of(weights.keys), Rows.of(weights, scale=scale))
        classes, one_word = classes_of(seen), Templates.of(ONE_WORD)
        by_frequency = np.argsort(-seen.word_totals, kind="stable")
        common = seen.vocabulary.strings.take(by_frequency[: MOST_SUMS // WINDOW // weights.n_tags])
        attributes = np.vstack([describe_all(classes, common), np.full(N_ATTRIBUTES, OUTSIDE)])
        return cls(
            features,
            classes,
            one_word,
            Templates.of(SEVERAL_WORDS),
            table_of(keys_of(common)),
            read_only(attributes[:, :N_CONTEXT_ATTRIBUTES].copy()),
            read_only(_sum_words(features, one_word, attributes)),
        )


def score_batch(scorer: Scorer, batch: Batch, added: Keys) -> Weights:
    """`scores[token, tag]`: the sum of the weights of the token's features, and of `added[token]`."""
    scores = score_tokens(scorer, batch.strings, batch.sentence_starts)
    if added.size:
        _add_keys(scorer.features, added, scores)
    return scores


@kernel
def score_tokens(scorer: Scorer, words: Strings, sentence_starts: Offsets) -> Weights:
    """The scores of the built-in features. Their buffer has `LANES` to spare, for `add_row`."""
    data, word_starts, word_ends = words
    features, n_tokens, n_tags = scorer.features, len(word_starts), scorer.features.rows.n_tags
    scores = np.zeros(n_tokens * n_tags + LANES, np.float32)
    contexts = np.empty((n_tokens, N_CONTEXT_ATTRIBUTES), np.uint64)
    attributes = np.empty(N_ATTRIBUTES, np.uint64)
    found = np.empty(
        (2, max(BLOCK * len(scorer.several_words.seeds), len(scorer.one_word.seeds))), np.uint64
    )
    ids = np.empty(n_tokens, np.int32)
    for token in range(n_tokens):
        ids[token] = find(scorer.common_words, key_of(data, word_starts[token], word_ends[token]))
    for sentence in range(len(sentence_starts) - 1):
        first, last = sentence_starts[sentence], sentence_starts[sentence + 1]
        for place in range(first - REACH, last + REACH):
            inside = first <= place < last
            word = ids[place] if inside else len(scorer.sums) - 1
            if word == ABSENT:
                describe(scorer.classes, data, word_starts[place], word_ends[place], attributes)
                _add_word(features, scorer.one_word, attributes, place, first, last, found, scores)
            else:
                _add_sums(scorer.sums, word, n_tags, place, first, last, scores)
            for index in range(N_CONTEXT_ATTRIBUTES if inside else 0):
                known = word != ABSENT
                contexts[place, index] = (
                    scorer.contexts[word, index] if known else attributes[index]
                )
        for start in range(first, last, BLOCK):
            size = 0
            for token in range(start, min(start + BLOCK, last)):
                for template in range(len(scorer.several_words.seeds)):
                    key = feature_key(scorer.several_words, template, contexts, token, first, last)
                    found[0, size], found[1, size] = key, token
                    size += 1
            _add_features(features, found, size, scores)
    return scores[: n_tokens * n_tags].reshape((n_tokens, n_tags))


@kernel
def _add_keys(features: Features, keys: Keys, scores: Weights) -> None:
    flat = scores.reshape(scores.size)
    found = np.empty((2, keys.shape[1]), np.uint64)
    for token in range(len(keys)):
        for index in range(keys.shape[1]):
            found[0, index], found[1, index] = keys[token, index], token
        _add_features(features, found, keys.shape[1], flat)


@kernel
def tag_sentence(box: Box[tuple[tuple[Scorer, Pruning], Search]], text: bytes, n_words: int) -> Ids:
    (scorer, pruning), search = box.value
    words, sentence_starts = words_in(text, n_words), np.zeros(2, np.int64)
    sentence_starts[1] = len(words.starts)
    return best_path(prune(score_tokens(scorer, words, sentence_starts), pruning), search)


@kernel
def _sum_words(features: Features, templates: Templates, attributes: Keys) -> Weights:
    sums = np.zeros((len(attributes), WINDOW * features.rows.n_tags + LANES), np.float32)
    found = np.empty((2, len(templates.seeds)), np.uint64)
    for word in range(len(attributes)):
        _add_word(
            features,
            templates,
            attributes[word],
            np.int64(REACH),
            np.int64(0),
            np.int64(WINDOW),
            found,
            sums[word],
        )
    return sums


@helper
def _add_sums(
    sums: Weights, word: int, n_tags: int, place: int, first: int, last: int, scores: Weights
) -> None:
    """Add what a common word at `place` gives to the tokens within its reach and its sentence."""
    low, high = max(place - REACH, first), min(place + REACH + 1, last)
    source, target = word * sums.shape[1] + (low - place + REACH) * n_tags, low * n_tags
    size = max(high - low, 0) * n_tags
    whole = size if high == place + REACH + 1 else size - size % LANES  # A row ends in zeros.
    for index in range(0, whole, LANES):
        add_lanes(scores, target + index, sums, source + index)
    for index in range(whole, size):
        scores[target + index] += sums.flat[source + index]


@helper
def _add_word(
    features: Features,
    templates: Templates,
    attributes: Keys,
    place: int,
    first: int,
    last: int,
    found: Keys,
    scores: Weights,
) -> None:
    """The same for any word, from its attributes."""
    size = 0
    for template in range(len(templates.seeds)):
        token, key = place - templates.offsets[template, 0], templates.seeds[template]
        for part in range(templates.sizes[template]):
            key = extend(key, attributes[templates.attributes[template, part]])
        found[0, size], found[1, size] = key, token
        size += first <= token < last
    _add_features(features, found, size, scores)


@helper
def _add_features(features: Features, found: Keys, size: int, scores: Weights) -> None:
    """Add the weights of each key `found[0, i]` to the scores of its token, `found[1, i]`."""
    table, rows = features
    for index in range(size):
        expect(table, found[0, index])
    hits = 0
    for index in range(size):
        feature = find(table, found[0, index])
        prefetch(rows.headers, feature)
        found[0, hits], found[1, hits] = feature, found[1, index]
        hits += feature != ABSENT
    for index in range(hits):
        prefetch(rows.pool, rows.headers[found[0, index]]["start"])
    for index in range(hits):
        add_row(rows, found[0, index], scores, np.int64(found[1, index]) * rows.n_tags)
