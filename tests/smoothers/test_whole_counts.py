import tracemalloc

import attrs
import numpy as np
import pytest

import postag
from postag.errors import LimitError
from postag.taggers.hmm import unseen


class KneserNey(postag.Smoother):
    """Backs off to the number of contexts that an outcome has, which takes every row."""

    def smooth(self, counts):
        contexts = (counts.table > 0).sum(axis=0) + 0.1
        kept = np.maximum(counts.table - 0.75, 0) / np.maximum(counts.totals, 1)
        return kept + (1 - kept.sum(axis=1, keepdims=True)) * contexts / contexts.sum()


class Heir(postag.LaplaceSmoother):
    smooth = KneserNey.smooth


BUILT_IN = ["mle", "laplace", "witten-bell", "deleted-interpolation"]


@pytest.mark.parametrize("model", ["suffix", "shared", "seen-once"])
@pytest.mark.parametrize("smoother", [KneserNey(), Heir(), *BUILT_IN])
def test_the_size_of_a_table_changes_no_estimate(smoother, model, sample, held_out, monkeypatch):
    def scores():
        tagger = postag.train("hmm", sample, emission_smoother=smoother, unseen=model)
        return tagger.lattice(held_out.batch).candidates.scores

    expected = scores()
    monkeypatch.setattr(unseen, "CELLS_A_BLOCK", 1000)
    assert np.array_equal(scores(), expected)


def test_only_a_smoother_that_needs_the_whole_table_has_a_limit(toy, monkeypatch):
    monkeypatch.setattr(unseen, "MOST_CELLS", 10)
    assert postag.train("hmm", toy).tag(["the", "fox", "runs"]) == ["D", "N", "V"]
    with pytest.raises(LimitError, match=r"5 words by 3 tags.*emission smoother"):
        postag.train("hmm", toy, emission_smoother=KneserNey())


@pytest.mark.parametrize(("smoother", "tables"), [("mle", 0.5), ("deleted-interpolation", 2.5)])
def test_few_tables_are_held_at_once(smoother, tables, monkeypatch):
    monkeypatch.setattr(unseen, "CELLS_A_BLOCK", 50_000)
    tagger = postag.train("hmm", [[(f"w{n}", f"t{n % 500}") for n in range(5000)] * 20], order=1)
    tracemalloc.start()
    attrs.evolve(tagger, emission_smoother=smoother)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < tables * 8 * 5000 * 500 + 10e6
