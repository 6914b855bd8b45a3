"""The parts that make scoring fast, each against the plain way to get the same result."""

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import postag
from postag.lattice import Candidates
from postag.taggers.crf import cascade
from postag.taggers.crf.attributes import describe_all
from postag.taggers.crf.features import Features, score_keys
from postag.taggers.crf.scoring import score_batch
from postag.taggers.crf.templates import N_USUAL, TEMPLATES, feature_keys, is_of_one_word
from postag.taggers.crf.weights import MOST_STEPS, FeatureWeights
from postag.taggers.crf.word_clusters import N_CLUSTER_TEMPLATES


@pytest.fixture(scope="module")
def tagger(sample):
    return postag.train("crf", sample)


@given(st.integers(0, 2**32), st.sampled_from([1, 17, 33, 300]), st.booleans())
def test_features_give_the_rows_of_the_whole_table(seed, n_tags, is_rounded):
    random = np.random.default_rng(seed)
    keys = random.integers(2**64, size=60, dtype=np.uint64)
    filled = random.random((40, n_tags)) < random.random((40, 1)) ** 4
    values = random.normal(size=filled.sum())
    transitions = np.broadcast_to(np.float32(0), (n_tags + 1, n_tags + 1))
    weights = FeatureWeights(keys[:40], filled.sum(1), filled.nonzero()[1], values, transitions)
    weights = weights.rounded() if is_rounded else weights
    table = np.zeros((len(keys), n_tags))
    rows = [keys.tolist().index(key) for key in weights.keys.tolist()]
    table[np.array(rows, int)[weights.features], weights.tags] = weights.values
    asked = random.integers(len(keys), size=(100, 3))
    features = Features.of(weights)
    assert features.rows.pool.dtype == np.int16 or not is_rounded
    np.testing.assert_allclose(score_keys(features, keys[asked]), table[asked].sum(1), atol=1e-5)


def test_the_cascade_stops_for_a_token_once_it_has_the_lead(tagger, held_out):
    scorer, batch = attrs.evolve(tagger, temperature=1.0)._scorer, held_out.batch
    attributes = describe_all(scorer.classes, batch.strings)

    def added_by(template):
        keys = feature_keys(template, attributes, batch.sentence_starts)
        return score_keys(scorer.features, keys[:, None].copy())

    templates = TEMPLATES[:N_USUAL]
    expected = sum(added_by(template) for template in templates if is_of_one_word(template))
    left = cascade.general_first(t for t in templates if not is_of_one_word(t))
    is_unsure = np.ones(batch.n_tokens, bool)
    while left:
        second, best = np.sort(expected)[:, -2:].T
        is_unsure &= best - second <= cascade.LEAST_LEAD + cascade.LEAD_A_ROOT * np.sqrt(len(left))
        expected[is_unsure] += sum(map(added_by, left[: cascade.TEMPLATES_A_STAGE]))[is_unsure]
        left = left[cascade.TEMPLATES_A_STAGE :]
    assert 0 < is_unsure.sum() < batch.n_tokens
    assert score_batch(scorer, batch) == pytest.approx(expected)


def test_tagging_prunes_the_very_scores_that_queries_use(tagger, held_out):
    batch = (held_out + held_out + held_out).batch
    found = tagger.lattice(batch).candidates
    table = tagger.scores(batch)
    assert found.scores.tolist() == table[found.tokens, found.tags].tolist()
    # A tag that lies exactly at the threshold may fall to either side of it.
    inner, outer = (
        Candidates.of_table(table, tagger.pruning._replace(within=tagger.pruning.within + margin))
        for margin in (-1e-4, 1e-4)
    )
    pairs = [
        set(zip(c.tokens.tolist(), c.tags.tolist(), strict=True)) for c in (inner, found, outer)
    ]
    assert pairs[0] <= pairs[1] <= pairs[2]


def test_a_long_row_of_a_huge_tagset_is_kept_whole():
    n_tags, size = 4500, 260
    transitions = np.zeros((n_tags + 1, n_tags + 1), np.float32)
    weights = FeatureWeights(np.uint64([7]), [size], np.arange(size), np.ones(size), transitions)
    [scores] = score_keys(Features.of(weights), np.array([[7]], np.uint64))
    assert scores.tolist() == [1] * size + [0] * (n_tags - size)


def test_the_sum_of_all_features_of_a_token_fits_in_16_bits():
    assert (len(TEMPLATES) + N_CLUSTER_TEMPLATES) * MOST_STEPS < np.iinfo(np.int16).max
