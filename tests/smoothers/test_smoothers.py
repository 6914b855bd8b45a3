import numpy as np
import pytest

import postag
from postag import Counts
from postag.errors import OptionError, PluginError

UNIGRAMS = Counts([[6, 3, 1]])
BIGRAMS = Counts([[3, 1, 0], [3, 2, 1], [0, 0, 0]], UNIGRAMS)


def test_laplace():
    expected = [[4 / 7, 2 / 7, 1 / 7], [4 / 9, 3 / 9, 2 / 9], [1 / 3] * 3]
    assert postag.LaplaceSmoother().smooth(BIGRAMS) == pytest.approx(np.array(expected))


def test_maximum_likelihood():
    expected = [[3 / 4, 1 / 4, 0], [3 / 6, 2 / 6, 1 / 6], [1 / 3] * 3]
    assert postag.MaximumLikelihoodSmoother().smooth(BIGRAMS) == pytest.approx(np.array(expected))


def test_witten_bell():
    unigrams = np.array([7, 4, 2]) / 13  # Three kinds, spread evenly.
    expected = [([3, 1, 0] + 2 * unigrams) / 6, ([3, 2, 1] + 3 * unigrams) / 9, unigrams]
    assert postag.WittenBellSmoother().smooth(BIGRAMS) == pytest.approx(np.array(expected))


def test_deleted_interpolation():
    # The 3 in the first row is best predicted by its bigram (2/3), the other 3 by its unigram
    # (5/9), and the four other events by chance, which has one vote more.
    smoother = postag.DeletedInterpolationSmoother()
    assert smoother.weights(BIGRAMS) == pytest.approx([5 / 11, 3 / 11, 3 / 11])
    assert smoother.smooth(BIGRAMS)[0, 0] == pytest.approx((5 / 3 + 3 * 0.6 + 3 * 0.75) / 11)


@pytest.mark.parametrize("smoother", [postag.LaplaceSmoother, postag.WittenBellSmoother])
@pytest.mark.parametrize("value", [0, -1, float("nan"), float("inf")])
def test_settings_must_be_positive(smoother, value):
    with pytest.raises(OptionError, match="above 0"):
        smoother(value)


@pytest.mark.parametrize("spoil", [lambda table: table[:, 1:], lambda table: table])
def test_a_broken_smoother_is_named(toy, spoil):
    class Broken(postag.Smoother):
        def smooth(self, counts):
            return spoil(counts.table)

    with pytest.raises(PluginError, match="Broken"):
        postag.HMMTagger.train(toy, smoother=Broken())
