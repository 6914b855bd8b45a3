import numpy as np
import pytest

from postag.taggers.crf import attributes as a
from postag.taggers.crf.dropout import GroupDropout
from postag.taggers.crf.templates import N_USUAL, TEMPLATES
from postag.text.keys import ABSENT


def hidden(count, dropout):
    """Which features 4,000 tokens lose, with one more column for a user's feature."""
    groups = GroupDropout.of(np.full(4000, count), dropout, N_USUAL, has_clusters=False)
    features = np.zeros((4000, N_USUAL + 1), np.int32)
    return groups.applied(features, np.random.RandomState(0)) == ABSENT


def column(attribute, offset=0):
    return TEMPLATES.index([(attribute, offset)])


@pytest.mark.parametrize(("count", "share"), [(1, 0.5), (9, 0.1)])
def test_a_rare_word_often_passes_for_unseen_and_keeps_its_spelling(count, share):
    lost = hidden(count, 0.1)
    assert lost[:, column(a.WORD)].mean() == pytest.approx(share, abs=0.03)
    assert (lost[:, column(a.WORD)] == lost[:, column(a.CLASS)]).all()
    assert not lost[:, [column(a.SUFFIX_3), column(a.SHAPE), N_USUAL]].any()


def test_the_neighbours_are_hidden_together():
    lost = hidden(1, 0.1)
    assert lost[:, column(a.WORD, 1)].mean() == pytest.approx(0.1, abs=0.03)
    assert (lost[:, column(a.WORD, 1)] == lost[:, column(a.SHAPE, -2)]).all()


def test_no_dropout_hides_nothing():
    assert not hidden(0, 0.0).any()
