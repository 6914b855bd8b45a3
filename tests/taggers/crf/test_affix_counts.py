import numpy as np
import pytest

from postag.taggers.crf.affix_counts import STRENGTH, with_affix_counts
from postag.taggers.crf.tagger import CRFTagger
from postag.taggers.crf.weights import FeatureWeights
from postag.taggers.word_counts import WordCounts
from postag.text.batch import Batch
from postag.text.corpus import Corpus

SCALE = 0.25


def counted(corpus):
    """A CRF with no weights but those from counting."""
    seen = WordCounts.of(Corpus.of(corpus))
    return CRFTagger(seen, with_affix_counts(FeatureWeights.zero(len(seen.tagset)), seen, SCALE))


def test_seen_words_keep_their_scores(sample):
    assert np.abs(counted(sample).scores(sample.batch)).max() < 1e-5


def test_an_unseen_word_gets_the_smoothed_estimate_of_its_longest_suffix():
    tagger = counted([[("sing", "V"), ("king", "N"), ("wing", "N"), ("hang", "V"), ("up", "P")]])
    prior = chances = np.array([2, 2, 1]) / 5
    for counts in [2, 2, 0], [2, 2, 0], [1, 2, 0]:  # Those of -g, -ng and -ing.
        chances = (counts + 2 * STRENGTH * chances) / (sum(counts) + 2 * STRENGTH)
    expected = SCALE * np.log(chances / prior)
    [scores] = tagger.scores(Batch.of([["Ring"]]))  # Its shape and prefixes are new.
    assert scores - scores[0] == pytest.approx(expected - expected[0], abs=1e-5)


def test_continuing_does_not_add_the_counts_again(sample):
    tagger, unseen = CRFTagger.train(sample), Batch.of([["blorfing"]])
    again = tagger.continued(sample, rate=1e-6)
    assert again.scores(unseen) == pytest.approx(tagger.scores(unseen), abs=1e-3)
