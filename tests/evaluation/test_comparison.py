import json

import numpy as np
import pytest

import postag
from postag.errors import InputError, OptionError
from postag.evaluation import (
    Grid,
    Recipe,
    Split,
    compare,
    cross_validate,
    evaluate_predictions,
    paired_bootstrap,
)

pytestmark = pytest.mark.filterwarnings("ignore:most gold words")


def sentences(*lines):
    return [[tuple(token.split("/")) for token in line.split()] for line in lines]


def always(tag):
    """A recipe whose tagger gives every word one tag."""
    return Recipe(tag, lambda corpus: postag.train("most-frequent", [[("?", tag)]]))


@pytest.mark.parametrize("workers", [1, 3])
def test_cross_validation_equals_a_loop_over_the_folds(workers):
    corpus = sentences("a/X b/Y", "a/Y", "c/Z a/Y", "b/Y", "d/W", "a/X b/X")
    expected = []
    for start in 0, 2, 4:
        tagger = postag.train("most-frequent", corpus[:start] + corpus[start + 2 :])
        expected += tagger.tag([word for s in corpus[start : start + 2] for word, _ in s])
    result = cross_validate("most-frequent", corpus, 3, workers)
    assert [result.tagset[tag] for tag in result.predicted] == expected
    assert result.unseen.total == 2


def test_folds_share_out_the_tagged_sentences(toy):
    corpus = toy + [[("the", None)]] * 20
    assert cross_validate("most-frequent", corpus, 2).overall.total == 6
    with pytest.raises(InputError, match="3 folds need 3 or more tagged sentences"):
        cross_validate("most-frequent", corpus, 3)
    with pytest.raises(OptionError, match="2 or more folds"):
        cross_validate("most-frequent", corpus, 1)


def test_the_interval_matches_a_plain_bootstrap():
    random = np.random.default_rng(1)
    lengths = random.integers(1, 12, 300)
    right = [random.binomial(lengths, chance) for chance in (0.9, 0.8)]
    gold = [[("w", "X")] * n for n in lengths]
    first, second = (
        evaluate_predictions(
            [[("w", "X")] * k + [("w", "Y")] * (n - k) for k, n in zip(ks, lengths, strict=True)],
            gold,
        )
        for ks in right
    )
    drawn = random.integers(0, 300, (5000, 300))
    gains = (right[0] - right[1])[drawn].sum(axis=1) / lengths[drawn].sum(axis=1)
    difference = paired_bootstrap(first, second)
    assert difference.estimate == pytest.approx(first.accuracy - second.accuracy)
    assert difference[1:] == pytest.approx(np.quantile(gains, [0.025, 0.975]), abs=0.003)
    assert difference.significant
    assert paired_bootstrap(first, first) == (0, 0, 0)


def test_a_bootstrap_refuses_different_test_sets(toy):
    first, second = (evaluate_predictions([sentence], [sentence]) for sentence in toy)
    with pytest.raises(InputError, match="same gold sentences"):
        paired_bootstrap(first, second)


@pytest.mark.parametrize("dev", [None, sentences("b/A")])
def test_a_grid_is_never_searched_on_the_test_set(dev):
    split = Split(sentences("a/A", "a/A"), sentences("c/B"), dev)
    comparison = compare([Grid((always("B"), always("A")))], {"data": split}, folds=2)
    assert {name: e.accuracy for name, e in comparison.results["data"].items()} == {"A": 0}
    assert {name: e.accuracy for name, e in comparison.searches["data"].items()} == {"A": 1, "B": 0}


def test_without_a_test_set_every_setting_is_set_against_the_best(toy):
    grid = Grid.of("hmm-laplace", alpha=[0.01, 0.1, 1], order=[1, 2])
    comparison = compare([grid], Split(toy), folds=2)
    assert len(comparison.results["2 folds"]) == 6
    assert "hmm-laplace alpha=0.1 order=2" in comparison.results["2 folds"]
    differences = comparison.differences("2 folds").values()
    assert [difference.estimate <= 0 for difference in differences] == [True] * 5


def test_several_taggers_on_several_splits_train_once_a_corpus(toy):
    trained = []
    counted = Recipe("", lambda corpus: trained.append(corpus) or postag.train("hmm", corpus))
    train = postag.Corpus.of(toy)
    splits = {"same": Split(train, toy), "new": Split(train, sentences("the/D fox/N runs/V"))}
    taggers = {"nouns": always("N"), "hmm": counted, "ready": postag.train("most-frequent", toy)}
    comparison = compare(taggers, splits)
    data = json.loads(json.dumps(comparison.as_dict(), allow_nan=False))
    assert [row["accuracy"] for row in data["results"]] == [1 / 3, 1, 1, 1 / 3, 1, 2 / 3]
    assert len(data["differences"]) == 6
    assert len(trained) == 1
    assert "+66.67 to +66.67" in str(comparison)


def test_impossible_comparisons_are_refused_before_training(toy):
    grid = Grid.of("hmm-laplace", alpha=[0.1, 1])
    for taggers, split, cause in [
        ([grid], Split(toy, toy[:1], toy[:1]), "cannot be searched on the test set"),
        (["hmm"], Split(test=toy), "needs data to train on"),
        ([postag.train("hmm", toy)], Split(toy), "needs a test set"),
        (["hmm", "hmm"], Split(toy), "listed twice"),
        ([], Split(toy), "no taggers"),
    ]:
        with pytest.raises(OptionError, match=cause):
            compare(taggers, split)
    with pytest.raises(OptionError, match="a list of values for alpha"):
        Grid.of("hmm-laplace", alpha=0.1)


def test_every_tagger_is_scored_on_the_same_unseen_words(toy):
    test = [[("the", "D"), ("fox", "N"), ("runs", "V")], [("a", "D"), ("hen", "N"), ("ran", "V")]]
    wider = postag.train("hmm", [*toy, [("a", "D"), ("fox", "N"), ("fox", "V")]])

    class Forgetful(postag.Tagger):
        tagset = ("N", "D", "V")
        train = classmethod(lambda cls, corpus: cls())

        def predict(self, batch):
            return [0] * batch.n_tokens

    forgetful = Recipe("forgetful", Forgetful.train)
    [results] = compare(["most-frequent", forgetful, wider], Split(toy, test)).results.values()
    assert [tuple(result.unseen) for result in results.values()] == [(0, 2), (1, 2), (2, 2)]
    assert {result.ambiguous.total for result in results.values()} == {1}
    assert {result.with_unseen.total for result in results.values()} == {3}
    [results] = compare([forgetful], Split(toy, test)).results.values()
    assert tuple(results["forgetful"].unseen) == (2, 4)


def test_folds_share_their_unseen_words_too(toy):
    wider = Recipe("wider", postag.train("hmm", [[("dog", "N")]]).continued)
    [results] = compare(["hmm", wider], Split(toy), folds=2).results.values()
    assert [result.unseen.total for result in results.values()] == [3, 3]
