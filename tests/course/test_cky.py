import math
from pathlib import Path

import pytest

from postag.course import PCFG, InternalItem, LeafItem

GRAMMAR = Path(__file__).parents[2] / "data/grammar.pcfg"


def test_the_gold_parses(shared):
    grammar = PCFG(shared / "corpora/pcfg/toygrammar.pcfg")
    lines = (shared / "corpora/pcfg/pcfg_test_gold.txt").read_text().splitlines()
    assert len(lines) == 11
    for line in lines:
        probability, count, sentence, tree = line.split(" | ")
        item = grammar.CKY(sentence.split())
        assert (item.toString(), item.numParses) == (tree, int(count))
        assert item.prob == pytest.approx(float(probability), abs=1e-12)


def test_each_item_has_the_figures_of_its_own_span():
    root = PCFG(GRAMMAR).CKY(["she", "saw", "time", "with", "her"])
    subject, predicate = root.children[0].children
    assert isinstance(subject, InternalItem)
    assert (root.label, root.numParses, subject.numParses, predicate.numParses) == ("TOP", 2, 1, 2)
    assert subject.toString() == "( NP ( Pronoun she ) )"
    assert subject.prob == pytest.approx(math.log(0.1 * 0.6))
    assert root.prob == pytest.approx(math.log(0.9) + subject.prob + predicate.prob)
    assert subject.children[0].children == (LeafItem("she"),)


def test_a_failure_is_none():
    assert PCFG(GRAMMAR).CKY(["the", "the"]) is None
