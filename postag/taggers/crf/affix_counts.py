"""Weights for unseen words that come from counting, as in an HMM's suffix model.

Gradient steps stop once the training words are right, and so leave most affixes with little weight.
Counts use every word. Each affix refines the estimate of the one that is a character shorter:

    P(tag | affix) = (count(affix, tag) + strength * P(tag | shorter)) / (count(affix) + strength)

Up to a constant, log P(tag | a word's longest known affix) is then a sum with one term for each of
its affixes, which is zero for the tags that the affix never had:

    log(1 + count(affix, tag) / (strength * P(tag | shorter)))

These terms are added to the weights that the CRF has for the affixes, so tagging costs no more.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import attrs
import numpy as np

from postag.arrays import Floats, Ids, Keys, grouped, rows_of, take_rows
from postag.taggers.crf import attributes as a
from postag.taggers.crf.templates import Template, feature_keys
from postag.taggers.crf.weights import FeatureWeights
from postag.taggers.word_counts import WordCounts, add_up
from postag.text.keys import number_keys

# Chosen on the development data of ten UD treebanks, Brown, MASC and the Penn sample.
SMALLEST_TERM = 0.04  # Smaller ones would only make the model larger.
STRENGTH = 1.5  # The shorter affix counts as this many words for each tag that the longer had.
MOST_TAGS = 20  # An affix with more tags says little, and would add as many weights to each word.

# Each list has the templates of ever longer affixes. Those with a class apply to unseen words only.
_CHAINS = (
    [[(a.SHAPE, 0), (a.LOWERED_CLASS, 0)]],
    [
        *([(a.CLASS, 0), (suffix, 0)] for suffix in (a.SUFFIX_1, a.SUFFIX_2)),
        *([(suffix, 0)] for suffix in (a.SUFFIX_3, a.SUFFIX_4, a.SUFFIX_5)),
    ],
    [[(prefix, 0)] for prefix in (a.PREFIX_1, a.PREFIX_2, a.PREFIX_3, a.PREFIX_4, a.PREFIX_5)],
)


class _Terms(NamedTuple):
    """The feature `keys[i]` adds `values[i]` to the tag `tags[i]`."""

    keys: Keys
    tags: Ids
    values: Floats


def with_affix_counts(weights: FeatureWeights, seen: WordCounts, scale: float) -> FeatureWeights:
    """The weights with `scale` times the counts' guess. The words in `seen` keep their scores."""
    # The words are described as if they were unseen.
    attributes = a.describe_all(a.no_classes(seen.vocabulary.folds), seen.vocabulary.strings)
    learned = _Terms(weights.keys[weights.features], weights.tags, weights.values.astype(float))
    counted = (terms for chain in _CHAINS for terms in _terms_of(chain, attributes, seen, scale))
    keys, tags, values = map(np.concatenate, zip(learned, *counted, strict=True))
    numbers, distinct = number_keys(keys)
    (numbers, tags), values = add_up((numbers, tags), values)
    starts, order = grouped(numbers)
    return attrs.evolve(
        weights, keys=distinct, sizes=np.diff(starts), tags=tags[order], values=values[order]
    )


def _terms_of(
    chain: Sequence[Template], attributes: Keys, seen: WordCounts, scale: float
) -> Iterator[_Terms]:
    """The terms of each affix, and those of each seen word that take them back."""
    words, n_tags = seen.words, len(seen.tagset)
    votes = seen.counts / seen.word_totals[words]  # A word has one, however often it occurs.
    chances = np.bincount(seen.tags, votes)[seen.tags] / votes.sum()  # Of each word's own tags.
    for length, template in enumerate(chain, 1):
        affixes, keys = number_keys(_keys_of(template, attributes))
        codes = affixes[words].astype(np.int64) * n_tags + seen.tags
        codes, firsts, pairs = np.unique(codes, return_index=True, return_inverse=True)
        affix, tags = codes // n_tags, seen.tags[firsts]  # Of each pair of an affix and a tag.
        counts = np.bincount(pairs, votes * (attributes[words, a.LENGTH] >= length))
        totals, variety = np.bincount(affix, counts)[affix], np.bincount(affix)[affix]
        smoothing = STRENGTH * variety * chances[firsts]
        chances = ((counts + smoothing) / (totals + STRENGTH * variety))[pairs]

        values = scale * np.log1p(counts / smoothing)
        kept = (values > SMALLEST_TERM) & (variety <= MOST_TAGS)
        affix, tags, values = affix[kept], tags[kept], values[kept]
        yield _Terms(keys[affix], tags, values)
        if len(template) == 1:  # Seen words have this feature too, and need no guess.
            starts, terms = take_rows(grouped(affix, len(keys))[0], affixes)
            word_keys = _keys_of([(a.WORD, 0)], attributes)
            yield _Terms(word_keys[rows_of(starts)], tags[terms], -values[terms])


def _keys_of(template: Template, attributes: Keys) -> Keys:
    return feature_keys(template, attributes, np.arange(len(attributes) + 1))
