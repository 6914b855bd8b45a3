"""The tables that scoring reads, which are made of a CRF's weights when it is built.

Most features depend on one word. What those of a common word give to each token around it is summed
here, so only rare words and the features of several words are looked up while tagging.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from postag._jit import (
    MOST_LANES,
)
from postag.arrays import Ids, Keys, read_only
from postag.taggers.crf.attributes import N_ATTRIBUTES, Classes, classes_of, describe_all
from postag.taggers.crf.cascade import Stages, general_first
from postag.taggers.crf.features import Features
from postag.taggers.crf.one_word import add_words
from postag.taggers.crf.templates import (
    OUTSIDE,
    REACH,
    TEMPLATES,
    TemplateTable,
    is_of_one_word,
)
from postag.taggers.crf.titles import mark_titles
from postag.taggers.crf.weights import FeatureWeights
from postag.taggers.crf.word_clusters import (
    ClusterTable,
    WordClusters,
)
from postag.taggers.word_counts import WordCounts
from postag.text.keys import KeyTable, keys_of, table_of

WINDOW = 2 * REACH + 1
MOST_SUMS = 1 << 21  # So many cover most running text, and take milliseconds to make.
TITLE_SHARE = 8  # One common word in so many also has sums for where it stands in a title.

# The first two rows of the sums: a rare word gives nothing, and the outside gives its features.
RARE_WORD, NO_WORD, FIRST_COMMON_WORD = range(3)


class Scorer(NamedTuple):
    features: Features
    one_word: TemplateTable
    several_words: TemplateTable
    stages: Stages
    title_case: bool
    classes: Classes
    clusters: ClusterTable
    common_words: KeyTable
    """The row of each common word in `contexts` and `sums`."""
    title_rows: Ids
    """For each of those rows, the one for the same word in a title, or `RARE_WORD`."""
    contexts: Keys
    """For each common word, the attributes that the features of several words read."""
    sums: NDArray[Any]
    """For each common word, what it gives to each tag of each token of its window."""

    @classmethod
    def of(
        cls,
        weights: FeatureWeights,
        seen: WordCounts,
        scale: float,
        title_case: bool,
        cascade: bool,
        clusters: WordClusters | None,
    ) -> Scorer:
        features, classes = Features.of(weights, scale), classes_of(seen)
        templates, cluster_table = TEMPLATES[: weights.n_templates], ClusterTable.of(clusters)
        one_word = TemplateTable.of([t for t in templates if is_of_one_word(t)])
        several_words = TemplateTable.of(
            general_first(t for t in templates if not is_of_one_word(t))
        )
        stages = Stages.of(len(several_words.seeds), cascade, weights.step)

        by_frequency = np.argsort(-seen.word_totals, kind="stable")
        common = seen.vocabulary.strings.take(by_frequency[: MOST_SUMS // WINDOW // weights.n_tags])
        outside = np.full((FIRST_COMMON_WORD, N_ATTRIBUTES), OUTSIDE)
        plain = np.vstack([outside, describe_all(classes, common)])
        titled = plain[FIRST_COMMON_WORD:][: common.size // TITLE_SHARE if title_case else 0].copy()
        mark_titles(titled, np.ones(len(titled), np.bool_))
        title_rows = np.full(len(plain), RARE_WORD, np.int32)
        title_rows[FIRST_COMMON_WORD:][: len(titled)] = len(plain) + np.arange(len(titled))
        attributes = np.vstack([plain, titled])
        sums = np.zeros(
            (len(attributes) + MOST_LANES, WINDOW * weights.n_tags), features.rows.pool.dtype
        )
        centres = np.arange(len(attributes)) * WINDOW + REACH
        targets = np.arange(len(attributes) * WINDOW) * weights.n_tags
        add_words(features, one_word, cluster_table, attributes, centres, targets, sums.ravel())
        sums[RARE_WORD] = 0
        return cls(
            features,
            one_word,
            several_words,
            stages,
            title_case,
            classes,
            cluster_table,
            table_of(keys_of(common), FIRST_COMMON_WORD + np.arange(common.size)),
            read_only(title_rows),
            read_only(attributes[:, : several_words.attributes.max() + 1].copy()),
            read_only(sums),
        )
