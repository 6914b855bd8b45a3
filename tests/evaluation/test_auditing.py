import pytest

import postag
from postag.errors import OptionError
from postag.evaluation import audit


def test_a_slip_heads_the_list(toy):
    corpus = toy * 10
    corpus[13] = [("the", "D"), ("cat", "V"), ("sleeps", None)]
    found = audit(corpus, "hmm")
    (suspect,) = found.suspects
    assert suspect[:7] == (None, None, 13, 1, "cat", "V", "N")
    assert suspect.context == "the [cat] sleeps"
    assert (found.n_disputed, found.n_tagged) == (1, 59)
    assert "sentence 14" in str(found)


def test_a_tag_that_occurs_once_is_found(toy):
    found = audit([*toy * 10, [("the", "D"), ("dog", "n"), ("runs", "V")]], "hmm", top=1)
    assert [(suspect.tag, suspect.suggestion) for suspect in found.suspects] == [("n", "N")]


def test_an_audit_needs_probabilities(toy):
    with pytest.raises(OptionError, match="without scores"):
        audit(toy, "most-frequent", folds=2)


def test_swapped_tags_in_wolof_fill_half_of_the_top_100(shared):
    from benchmarks.audit import swapped_in_top

    corpus = postag.read_corpus(shared / "corpora/ud/wolof_wtb/train.conllu")
    assert swapped_in_top(corpus, "crf", seed=0) >= 50
