"""A corpus turned into features, and passes of AdaGrad over it."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from postag.arrays import Floats, Ids, Keys, Offsets, rows_of
from postag.lattice.transitions import link_states
from postag.taggers.crf.attributes import N_ATTRIBUTES, classes_of, describe_all
from postag.taggers.crf.dropout import GroupDropout
from postag.taggers.crf.gradient import LONGEST_PIECE, Examples, Model, Settings, learn
from postag.taggers.crf.rows import Rows, nonzero_weights
from postag.taggers.crf.templates import TEMPLATES, feature_keys
from postag.taggers.crf.titles import in_titles, mark_titles
from postag.taggers.crf.weights import FeatureWeights
from postag.taggers.crf.word_clusters import (
    N_CLUSTER_TEMPLATES,
    ClusterTable,
    WordClusters,
    cluster_keys,
)
from postag.taggers.crf.word_features import NO_FEATURE
from postag.taggers.word_counts import WordCounts
from postag.text.characters import character_table
from postag.text.corpus import UNTAGGED, Corpus
from postag.text.keys import ABSENT, find_all, number_keys, table_of
from postag.text.vocabulary import number_strings

FOLDS = 10
PIECES_A_CALL = 4096  # Between calls the progress bar moves and Ctrl-C is heard.
FIRST_SUM = 1e-3  # Of squared gradients. It keeps a tiny first gradient from taking a full step.


class Trainer:
    def __init__(
        self, starts: Offsets, tags: Ids, features: Ids, keys: Keys, start: FeatureWeights
    ) -> None:
        """Token `i` has the features `keys[features[i]]`, in a row that is padded with `ABSENT`.

        `starts` has the first token of each sentence. `keys` begins with those of `start`, the
        weights to go on from.
        """
        self._keys, self._features = keys, features
        long = [(a, b) for a, b in pairwise(starts.tolist()) if b - a > LONGEST_PIECE]
        pieces = np.unique(np.concatenate([starts, *(np.arange(*s, LONGEST_PIECE) for s in long)]))
        self._examples = Examples(pieces, features, np.array(tags))
        transitions = start.transitions.astype(np.float64)
        self._model = Model(
            Rows.of(start, len(self._keys)),
            np.full(len(self._keys), FIRST_SUM, np.float32),
            transitions,
            np.full(transitions.shape, FIRST_SUM),
            link_states(start.n_tags, np.empty((0, 2), np.int32)),
        )
        self._n_templates, self._passes = start.n_templates, 0

    @classmethod
    def of_words(
        cls,
        corpus: Corpus,
        added: Keys,
        start: FeatureWeights,
        seen: WordCounts,
        title_case: bool,
        clusters: WordClusters | None,
    ) -> Trainer:
        """`added` is the user's features. The others are from the model to go on from."""
        features, keys = _number_features(corpus, added, seen, start, title_case, clusters)
        return cls(corpus.batch.sentence_starts, corpus.tags, features, keys, start)

    def run_pass(
        self,
        settings: Settings,
        advance: Callable[[float], None],
        times: Offsets | None = None,
        groups: GroupDropout | None = None,
    ) -> None:
        """Learn from each sentence once, or as many `times` as its tokens have there.

        `groups` hides whole groups of features, beside those that `settings.dropout` hides.
        """
        starts, tags = self._examples.piece_starts, self._examples.tags
        order = np.unique(rows_of(starts)[tags != UNTAGGED])
        if times is not None:
            order = np.repeat(order, times[starts[order]])
        self._passes += 1
        # NumPy promises that this generator never changes, so neither does a trained model.
        random = np.random.RandomState(self._passes)
        order = random.permutation(order)
        features = self._features if groups is None else groups.applied(self._features, random)
        self._examples = self._examples._replace(features=features)
        done = 0
        while done < len(order):
            self._model = self._model._replace(rows=self._model.rows.with_room())
            some = order[done : done + PIECES_A_CALL]
            learned = self._learn(some, settings, self._passes << 40)
            done += learned
            advance(learned / len(order))

    def weights(self) -> FeatureWeights:
        sizes, tags, values = nonzero_weights(self._model.rows)
        keys, transitions = self._keys[sizes > 0], self._model.transitions
        return FeatureWeights(keys, sizes[sizes > 0], tags, values, transitions, self._n_templates)

    def restricted(self, keys: Keys) -> Trainer:
        """A trainer that starts again from zero weights, and has only the features `keys`."""
        numbers = np.append(find_all(table_of(keys), self._keys), np.int32(ABSENT))
        zero = FeatureWeights.zero(len(self._model.transitions) - 1, self._n_templates)
        starts, _, tags = self._examples
        return Trainer(starts, tags, numbers[self._features], keys, zero)

    def counts_of(self, keys: Keys) -> Floats:
        """How often each of these features occurs in the corpus."""
        counts = np.zeros(len(self._keys) + 1)
        for features in np.array_split(self._features, 16):
            counts += np.bincount(features.ravel() - ABSENT, minlength=len(counts))
        return counts[find_all(table_of(self._keys), np.array(keys)) - ABSENT]

    def _learn(self, pieces: Offsets, settings: Settings, seed: int) -> int:
        """Take a step for each piece, until the rows need room. Count those done."""
        return learn(self._model, self._examples, pieces, settings, seed)


def _number_features(
    corpus: Corpus,
    added: Keys,
    seen: WordCounts,
    start: FeatureWeights,
    title_case: bool,
    clusters: WordClusters | None,
) -> tuple[Ids, Keys]:
    """Each token's features as numbers, and the key of each number. Old keys keep theirs."""
    attributes, old_table = held_out_attributes(corpus, seen), table_of(start.keys)
    n_built_in = start.n_templates + (N_CLUSTER_TEMPLATES if clusters else 0)
    features = np.empty((n_built_in + added.shape[1], corpus.n_tokens), np.int32)
    all_keys, starts = [start.keys], np.array(corpus.batch.sentence_starts)
    if title_case:
        mark_titles(attributes, in_titles(character_table(), corpus.batch.strings, starts))

    def number(keys: Keys) -> Ids:
        numbers, distinct = number_keys(keys)
        ids = find_all(old_table, distinct)
        new = (ids == ABSENT) & (distinct != NO_FEATURE)
        ids[new] = sum(map(len, all_keys)) + np.arange(new.sum())
        all_keys.append(distinct[new])
        return ids[numbers]

    for index in range(start.n_templates):
        features[index] = number(feature_keys(TEMPLATES[index], attributes, starts))
    table = ClusterTable.of(clusters)
    for index in range(n_built_in - start.n_templates):
        features[start.n_templates + index] = number(cluster_keys(table, index, attributes, starts))
    features[n_built_in:] = number(added.ravel()).reshape(added.shape).T
    del attributes
    return np.ascontiguousarray(features.T), np.concatenate(all_keys)


def held_out_attributes(corpus: Corpus, seen: WordCounts) -> Keys:
    """Each token's attributes, with ambiguity classes from the other nine tenths of the corpus.

    A class that included the token's own tag would always be right, and be trusted too much.
    """
    words, tags = corpus.batch.strings, corpus.tags
    bounds = np.arange(FOLDS + 1) * corpus.n_tokens // FOLDS
    folds = [slice(first, last) for first, last in pairwise(bounds)]
    counts = [WordCounts.of_pairs(words.take(fold), tags[fold], corpus.tagset) for fold in folds]
    attributes = np.empty((corpus.n_tokens, N_ATTRIBUTES), np.uint64)
    for index, fold in enumerate(folds):
        others = WordCounts.merge([seen, *counts[:index], *counts[index + 1 :]])
        ids, distinct = number_strings(words.take(fold))
        attributes[fold] = describe_all(classes_of(others), distinct)[ids]
    return attributes
