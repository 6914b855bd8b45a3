import itertools

import attrs
import numpy as np
import pytest

import postag
from postag.registries import decoders, smoothers, taggers
from postag.testing import ConformanceError, check_decoder, check_smoother, check_tagger


@pytest.mark.parametrize("name", ["most-frequent", "hmm", "hmm-laplace", "hmm-mle", "crf"])
def test_built_in_taggers(name):
    check_tagger(taggers[name])


def test_options_and_trained_taggers(toy):
    check_tagger(postag.HMMTagger, order=1, decoder=postag.PosteriorDecoder())
    check_tagger(postag.train("hmm", toy))
    with pytest.raises(ConformanceError, match="order must be"):
        check_tagger(postag.HMMTagger, order=3)


@pytest.mark.parametrize("name", ["laplace", "mle", "witten-bell", "deleted-interpolation"])
def test_built_in_smoothers(name):
    check_smoother(smoothers[name])


def test_built_in_decoders():
    check_decoder(decoders["viterbi"], exact=True)
    check_decoder(postag.ViterbiDecoder(beam=1.0))
    check_decoder(decoders["posterior"])
    with pytest.raises(ConformanceError, match="find the best path"):
        check_decoder(postag.ViterbiDecoder(beam=0.0), exact=True)


@attrs.frozen
class ByLength(postag.Tagger):
    tagset: tuple[str, ...]

    @classmethod
    def train(cls, corpus):
        return cls(tuple(dict.fromkeys(tag for sentence in corpus for _, tag in sentence)))

    def predict(self, batch):
        return self.wrap([len(word) for word in batch.words()])

    def wrap(self, numbers):
        return np.array(numbers) % len(self.tagset)


def reads_twice(cls, corpus):
    sum(1 for _ in corpus)
    return cls(ByLength.train(corpus).tagset)


def reverses(cls, corpus):
    corpus.reverse()
    return cls(ByLength.train(corpus).tagset)


CALLS = itertools.count()


def broken(base, **methods):
    return type("Broken", (base,), methods)


def test_a_plain_tagger_passes():
    check_tagger(ByLength)
    check_tagger(broken(ByLength))


@pytest.mark.parametrize(
    ("method", "rule"),
    [
        (lambda self, batch: np.zeros(batch.n_tokens + 1, int), "one tag a word"),
        (lambda self, batch: np.full(batch.n_tokens, 99), "outside 0 to"),
        (lambda self, batch: ["N"] * batch.n_tokens, "integers"),
        (lambda self, batch: self.wrap([ord(word[0]) for word in batch.words()]), "IndexError"),
        (lambda self, batch: self.wrap([next(CALLS) % 3] * batch.n_tokens), "the same"),
        (lambda self, batch: self.wrap(range(batch.n_tokens)), "whatever else is in the batch"),
        (lambda self, batch: self.wrap([*map(len, batch.written.tolist())]), "NFC and NFD"),
    ],
)
def test_a_broken_predict(method, rule):
    with pytest.raises(ConformanceError, match=f"Broken must .*{rule}"):
        check_tagger(broken(ByLength, predict=method))


@pytest.mark.parametrize(
    ("method", "rule"),
    [
        (lambda cls, corpus: None, "return an instance"),
        (reverses, "the corpus changed"),
        (lambda cls, corpus: cls(list(ByLength.train(corpus).tagset)), "tuple"),
        (reads_twice, "read only once"),
    ],
)
def test_a_broken_train(method, rule):
    with pytest.raises(ConformanceError, match=f"Broken must .*{rule}"):
        check_tagger(broken(ByLength, train=classmethod(method)))


@attrs.frozen
class FixedByDefault(ByLength):
    tagset: tuple[str, ...] = ("NOUN", "VERB", "X")

    @classmethod
    def train(cls, corpus):
        tagger = cls()
        assert all(tag in tagger.tagset for sentence in corpus for _, tag in sentence)
        return tagger


@attrs.frozen
class FixedInTheClass(postag.Tagger):
    tagset = ("NUM", "X")
    train = vars(FixedByDefault)["train"]

    def predict(self, batch):
        return np.array([not word.isdigit() for word in batch.words()], int)


def test_a_tagger_with_a_fixed_tagset_passes():
    check_tagger(FixedByDefault)
    check_tagger(FixedInTheClass)
    check_tagger(broken(ByLength, train=classmethod(lambda cls, corpus: cls(("NOUN", "VERB")))))


def test_a_registered_tagger_must_survive_a_model_file(monkeypatch):
    monkeypatch.setattr(taggers, "_classes", {})

    @taggers.register("unsaved")
    @attrs.frozen
    class Unsaved(ByLength):
        measure: object = len

    with pytest.raises(ConformanceError, match="Unsaved must survive a model file"):
        check_tagger(Unsaved)


def in_place(self, counts):
    counts.table[:] += 1
    return counts.table / counts.totals


def drifting(self, counts):
    return postag.LaplaceSmoother(1 + next(CALLS)).smooth(counts)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("method", "rule"),
    [
        (lambda self, counts: counts.table + 1, "sum to 1"),
        (lambda self, counts: counts.table.T, "shape"),
        (lambda self, counts: counts.table / counts.totals, "never seen"),
        (lambda self, c: (c.table // 1 + 1) / (c.totals + c.n_outcomes), "not whole numbers"),
        (in_place, "read-only"),
        (drifting, "every time"),
    ],
)
def test_a_broken_smoother(method, rule):
    with pytest.raises(ConformanceError, match=f"Broken must .*{rule}"):
        check_smoother(broken(postag.Smoother, smooth=method))


def worst(self, lattice):
    return [min(column, key=column.get) for s in lattice.sentences() for column in s]


def as_one_sentence(self, lattice):
    return attrs.evolve(lattice, sentence_starts=[0, lattice.n_tokens]).best_path()


@pytest.mark.parametrize(
    ("method", "rule"),
    [
        (lambda self, lattice: lattice.best_path()[1:], "shape"),
        (lambda self, lattice: lattice.best_path() * 1.0, "float64"),
        (lambda self, lattice: np.zeros(lattice.n_tokens, int), "where the candidates are"),
        (lambda self, lattice: [s[0] for s in lattice.sentences()], "IndexError"),
        (as_one_sentence, "whatever else is in the lattice"),
        (worst, "far ahead"),
    ],
)
def test_a_broken_decoder(method, rule):
    with pytest.raises(ConformanceError, match=f"Broken must .*{rule}"):
        check_decoder(broken(postag.Decoder, decode=method))
