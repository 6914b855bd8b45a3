"""The defaults on real corpora. A figure may not fall below its floor."""

import pytest

import postag


def accuracy(name, train, test):
    return 100 * postag.evaluate(postag.train(name, train), test).accuracy


def ud(shared, treebank, column="upos"):
    folder = shared / "corpora" / "ud" / treebank
    return [postag.read_corpus(folder / f"{s}.conllu", column=column) for s in ("train", "test")]


@pytest.mark.parametrize(("name", "floor"), [("hmm", 97.0), ("crf", 98.3)])
def test_brown(shared, name, floor):
    files = [shared / "corpora" / "course" / f"brown-{s}.txt" for s in ("training", "test")]
    assert accuracy(name, *map(postag.read_corpus, files)) >= floor


@pytest.mark.parametrize(("name", "floor"), [("hmm", 96.3), ("crf", 97.0)])
def test_the_treebank(shared, name, floor):
    treebank = postag.datasets.load("treebank", shared)
    assert accuracy(name, treebank.train, treebank.test) >= floor


@pytest.mark.parametrize(("name", "floor"), [("hmm", 93.4), ("crf", 95.8)])
def test_ewt(shared, name, floor):
    assert accuracy(name, *ud(shared, "english_ewt")) >= floor


def test_the_crf_beats_the_hmm_on_a_large_tagset(shared):
    corpora = ud(shared, "turkish_imst", "upos+feats")
    assert accuracy("crf", *corpora) > accuracy("hmm", *corpora) > 75
