import itertools
import math
from collections import Counter

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import postag
from postag import HMMTagger
from postag.errors import InputError, OptionError
from postag.registries import smoothers, unseen_word_models
from postag.storage import saved_bytes
from postag.taggers.hmm import tag_counts, unseen

START = {"hot": 0.8, "cold": 0.2}
TRANSITIONS = {"hot": {"hot": 0.6, "cold": 0.4}, "cold": {"hot": 0.5, "cold": 0.5}}
EMISSIONS = {"hot": {"1": 0.2, "2": 0.4, "3": 0.4}, "cold": {"1": 0.5, "2": 0.4, "3": 0.1}}

tokens = st.tuples(st.sampled_from("abcd"), st.sampled_from("XYZ"))
corpora = st.lists(st.lists(tokens, min_size=1, max_size=5), min_size=1, max_size=6)


def textbook_probability(corpus, order, alpha, words, tags):
    """P(words, tags) with Laplace smoothing, straight from the definition."""
    emitted = Counter(token for sentence in corpus for token in sentence)
    tag_totals = Counter(tag for _, tag in emitted.elements())

    def ngrams(path):
        padded = ["<", *path, ">"]
        for end in range(1, len(padded)):
            yield from {tuple(padded[max(end - n, 0) : end + 1]) for n in (1, order)}

    steps = Counter(gram for sentence in corpus for gram in ngrams([t for _, t in sentence]))
    contexts = Counter(gram[:-1] for gram in steps.elements())
    n_words, padded, probability = len({word for word, _ in emitted}), ["<", *tags, ">"], 1.0
    for end in range(1, len(padded)):
        context = tuple(padded[max(end - order, 0) : end])
        context = context if contexts[context] else context[-1:]
        count = steps[(*context, padded[end])]
        probability *= (count + alpha) / (contexts[context] + alpha * (len(tag_totals) + 1))
    for word, tag in zip(words, tags, strict=True):
        probability *= (emitted[word, tag] + alpha) / (tag_totals[tag] + alpha * (n_words + 1))
    return probability


@given(corpora, st.lists(st.sampled_from("abcde"), min_size=1, max_size=4), st.sampled_from([1, 2]))
def test_laplace_hmm_against_the_definition(corpus, words, order):
    tagger = postag.train("hmm-laplace", corpus, order=order, alpha=0.3)
    paths = itertools.product(tagger.tagset, repeat=len(words))
    joint = {path: textbook_probability(corpus, order, 0.3, words, path) for path in paths}
    assert tagger.log_likelihood(words) == pytest.approx(math.log(sum(joint.values())))
    assert joint[tuple(tagger.tag(words))] == pytest.approx(max(joint.values()))


@given(corpora, corpora)
def test_continuing_equals_training_on_both(first, second):
    whole = HMMTagger.train(first + second)
    assert saved_bytes(HMMTagger.train(first).continued(second)) == saved_bytes(whole)


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("model", ["shared", "seen-once", "suffix"])
@pytest.mark.parametrize("smoother", ["laplace", "mle", "witten-bell", "deleted-interpolation"])
def test_every_combination(toy, order, model, smoother):
    options = {"smoother": smoothers[smoother](), "unseen": unseen_word_models[model]()}
    tagger = HMMTagger.train(toy, order=order, **options)
    assert tagger.tag(["the", "fox", "runs"]) == ["D", "N", "V"]


def test_each_table_has_its_own_smoother(toy):
    laplace, mle = postag.LaplaceSmoother(), postag.MaximumLikelihoodSmoother()
    tagger = postag.train("hmm-laplace", toy, transition_smoother=mle, smoother=laplace)
    assert math.exp(tagger.log_likelihood(["the", "fox", "runs"])) == pytest.approx(3 * 2 / 8**3)
    assert tagger.log_likelihood(["the"]) == -math.inf


def test_spelling_tells_the_tag_of_an_unseen_word():
    known = {"walking": "G", "talking": "G", "slowly": "R", "badly": "R", "Paris": "P", "Rome": "P"}
    known |= {"12": "C", "30": "C", "wet": "A", "mislay": "V", "misread": "V"}
    tagger = HMMTagger.train([[pair] for pair in known.items()])
    unseen_words = [["singing"], ["oddly"], ["Oslo"], ["47"], ["WET"], ["misuse"]]
    assert tagger.tag_many(unseen_words) == [["G"], ["R"], ["P"], ["C"], ["A"], ["V"]]


def test_words_seen_once_speak_for_unseen_ones():
    corpus = [[("of", "P")]] * 9 + [[("yak", "N")], [("gnu", "N")], [("oh", "I")], [("oh", "I")]]
    tagger = postag.train("hmm-mle", corpus, unseen=postag.SeenOnceModel())
    assert tagger.marginals(["emu"])[0]["N"] == pytest.approx(1)


def test_a_guess_in_plain_python(toy):
    class AlwaysVerb(postag.UnseenWordModel):
        def learn(self, known):
            return known.emissions(guess=lambda word: [0, 0, 1])

    tagger = postag.train("hmm-laplace", toy, unseen=AlwaysVerb())
    assert tagger.tag(["the", "fox"]) == ["D", "V"]


def test_limits_on_tables_change_nothing_that_fits(sample, held_out, monkeypatch):
    def scores(name):
        return postag.train(name, sample).lattice(held_out.batch).candidates.scores

    expected = scores("hmm"), scores("hmm-laplace")
    monkeypatch.setattr(unseen, "CELLS_A_BLOCK", 1000)
    monkeypatch.setattr(tag_counts, "MOST_TRIGRAM_CELLS", 10 * len(sample.tagset))
    assert np.array_equal(scores("hmm"), expected[0])
    assert np.array_equal(scores("hmm-laplace"), expected[1])
    assert len(HMMTagger.train(sample).transitions.pairs) == 10


def test_the_decoder_can_be_swapped(toy):
    tagger = attrs.evolve(HMMTagger.train(toy), decoder=postag.PosteriorDecoder())
    assert tagger.tag(["the", "fox", "runs"]) == ["D", "N", "V"]
    with pytest.raises(OptionError, match="order"):
        attrs.evolve(tagger, order=3)


def test_the_ice_cream_hmm():
    tagger, words = HMMTagger.of_probabilities(START, TRANSITIONS, EMISSIONS), ["3", "1", "3"]
    assert math.exp(tagger.log_likelihood(words)) == pytest.approx(0.028562)
    assert tagger.n_best(words, 1) == [(["hot", "cold", "hot"], pytest.approx(0.0128 / 0.028562))]
    assert tagger.log_likelihood(["4"]) == -math.inf


def test_part_of_a_table_is_taken_as_written():
    tagger = HMMTagger.of_probabilities({"A": 0.5}, {}, {"A": {"a": 0.01}}, end={"A": 0.2})
    assert math.exp(tagger.log_likelihood(["a"])) == pytest.approx(0.5 * 0.01 * 0.2)


@pytest.mark.parametrize(
    ("start", "message"),
    [({"hot": 0.8, "cold": 0.8}, "sum to 1.6"), ({"hot": -1}, "between"), ({"mild": 1}, "'mild'")],
)
def test_bad_probabilities(start, message):
    with pytest.raises(InputError, match=message):
        HMMTagger.of_probabilities(start, TRANSITIONS, EMISSIONS)


@given(st.lists(st.lists(st.sampled_from("123"), min_size=1, max_size=6), min_size=1), corpora)
def test_baum_welch_never_lowers_the_likelihood(sentences, corpus):
    for start in HMMTagger.of_probabilities(START, TRANSITIONS, EMISSIONS), HMMTagger.train(corpus):
        models = [start, *(start.reestimated(sentences[:5], n) for n in (1, 2, 4))]
        totals = [sum(map(model.log_likelihood, sentences[:5])) for model in models]
        assert (np.diff(totals) >= -1e-9).all()


def test_baum_welch_matches_hmmlearn():
    hmm = pytest.importorskip("hmmlearn.hmm")
    sentences = [list("3313222"), list("11211"), list("3233112")]
    peer = hmm.CategoricalHMM(2, n_iter=5, tol=0, init_params="")
    peer.startprob_ = np.array([*START.values()])
    peer.transmat_ = np.array([[*row.values()] for row in TRANSITIONS.values()])
    peer.emissionprob_ = np.array([[*row.values()] for row in EMISSIONS.values()])
    peer.fit([[int(word) - 1] for s in sentences for word in s], list(map(len, sentences)))

    ours = HMMTagger.of_probabilities(START, TRANSITIONS, EMISSIONS).reestimated(sentences, 5)
    table = np.exp(ours.transitions.scores)
    assert table[2, :2] == pytest.approx(peer.startprob_)
    assert table[:2, :2] == pytest.approx(peer.transmat_)
    emissions = [[ours.word_counts.of_word(word)[tag] for word in "123"] for tag in START]
    assert np.array(emissions) == pytest.approx(peer.emissionprob_)


def test_baum_welch_learns_a_word_from_its_context(toy):
    tagger = postag.train("hmm-laplace", toy).reestimated([["the", "fox", "runs"]] * 3)
    assert tagger.word_counts.of_word("fox")["N"] == pytest.approx(3, abs=0.01)


def test_baum_welch_keeps_what_is_impossible():
    steps, emissions = {"A": {"B": 1}, "B": {"A": 1}}, {"A": {"x": 1}, "B": {"y": 1}}
    with pytest.raises(InputError, match="cannot produce 'x x'"):
        HMMTagger.of_probabilities({"A": 1}, steps, emissions).reestimated([["x", "y"], ["x", "x"]])


def test_a_word_that_smoothing_makes_impossible_still_gets_a_tag(toy):
    class OnlyUnknown(postag.Smoother):
        def smooth(self, counts):
            return np.eye(counts.n_outcomes)[[-1] * len(counts.table)]

    tagger = HMMTagger.train(toy * 40, emission_smoother=OnlyUnknown())
    words = ["the", "dog", "runs"]
    assert tagger.tag(words) == tagger.tag_many([words])[0] == ["D", "N", "V"]
