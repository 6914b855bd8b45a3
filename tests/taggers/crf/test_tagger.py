import math

import attrs
import numpy as np
import pytest

import postag
from postag import CRFTagger
from postag.errors import OptionError, PluginError
from postag.lattice import Allowed
from postag.lattice.candidates import Pruning
from postag.taggers.crf import fitting, rows, scoring, trainer
from postag.taggers.crf.attributes import describe_all
from postag.taggers.crf.gradient import Settings
from postag.taggers.crf.templates import TEMPLATES, feature_keys
from postag.taggers.crf.word_features import added_keys


@pytest.fixture(scope="module")
def tagger(sample):
    return CRFTagger.train(sample)


def as_dict(weights):
    names = zip(weights.keys[weights.features].tolist(), weights.tags.tolist(), strict=True)
    return dict(zip(names, weights.values.tolist(), strict=True))


def attributes_at_tagging(tagger, batch):
    return describe_all(tagger._scorer.classes, batch.strings)


@pytest.mark.parametrize("most_sums", [0, 2000, 1 << 21])
def test_scores_are_the_plain_sum_of_the_weights(tagger, sample, held_out, most_sums, monkeypatch):
    tagger = tagger if most_sums else postag.distill(tagger, held_out.words(), sample)
    monkeypatch.setattr("postag.taggers.crf.scorer.MOST_SUMS", most_sums)
    batch, weights = postag.Batch.of([*held_out.words(), [], ["Hi"]]), as_dict(tagger.weights)
    attributes = attributes_at_tagging(tagger, batch)
    keys = [
        feature_keys(TEMPLATES[index], attributes, batch.sentence_starts)
        for index in range(tagger.weights.n_templates)
    ]
    expected = [
        [sum(weights.get((key, tag), 0) for key in token) for tag in range(len(tagger.tagset))]
        for token in np.transpose(keys).tolist()
    ]
    scorer = attrs.evolve(tagger, temperature=1.0)._scorer
    found = scoring.score_batch(scorer, batch, thorough=True)
    assert found == pytest.approx(np.array(expected), abs=1e-4)


@pytest.mark.parametrize("tags", [["D", "V", "N", "N"], ["D", None, "V", None]])
def test_the_gradient_matches_finite_differences(toy, tags, monkeypatch):
    start = attrs.evolve(CRFTagger.train(toy, passes=1, rate=0.02), temperature=1.0)
    gold = postag.Corpus.of([list(zip(["the", "cat", "runs", "far"], tags, strict=True))])

    # With so large a sum of squares, an AdaGrad step of this rate is the gradient itself.
    monkeypatch.setattr(trainer, "FIRST_SUM", 1e8)
    monkeypatch.setattr(
        trainer, "held_out_attributes", lambda c, _: attributes_at_tagging(start, c.batch)
    )
    learner, _ = fitting.prepare(start, gold)
    learner.run_pass(Settings(1e4, 0.0, 0.0, Pruning(math.inf, 1, 3), 0.0), lambda amount: None)
    before, after = start.weights, learner.weights()

    def log_probability(**changes):
        model = attrs.evolve(start, weights=attrs.evolve(before, **changes))
        lattice = postag.Lattice.of_table(gold.batch, model.scores(gold.batch), model.transitions)
        fixed = lattice.restrict(Allowed.of_corpus(gold, start.tagset))
        return fixed.log_totals()[0] - lattice.log_totals()[0]

    def slope(name, index, step=0.01):
        values = getattr(before, name)
        nudge = step * (np.arange(values.size) == index).reshape(values.shape)
        above, below = (log_probability(**{name: values + n}) for n in (nudge, -nudge))
        return (above - below) / (2 * step)

    moved = as_dict(after)
    steps = np.array([moved[name] - value for name, value in as_dict(before).items()])
    chosen = np.argsort(-abs(steps))[:200:5]
    assert abs(steps[chosen]).max() > 0.3
    assert [slope("values", index) for index in chosen] == pytest.approx(steps[chosen], abs=2e-3)
    steps = (after.transitions - before.transitions).ravel()
    assert [slope("transitions", index) for index in range(16)] == pytest.approx(steps, abs=2e-3)


def test_a_growing_pool_gives_the_same_weights(tagger, sample, monkeypatch):
    monkeypatch.setattr(rows, "SMALLEST_SPARE_POOL", 1 << 16)
    assert as_dict(CRFTagger.train(sample).weights) == as_dict(tagger.weights)


def test_it_beats_the_baseline(tagger, sample, held_out):
    baseline = postag.evaluate(postag.train("most-frequent", sample), held_out).accuracy
    assert postag.evaluate(tagger, held_out).accuracy > baseline + 0.05


def test_the_temperature_changes_confidence_and_not_tags(tagger, held_out):
    warmer, sentences = attrs.evolve(tagger, temperature=5.0), held_out.words()
    assert warmer.tag_many(sentences) == tagger.tag_many(sentences)
    sure, unsure = (max(model.marginals(sentences[0])[0].values()) for model in (tagger, warmer))
    assert unsure < sure


def test_development_data_stops_training_early(toy, monkeypatch):
    passes, run_pass = [], trainer.Trainer.run_pass
    monkeypatch.setattr(trainer.Trainer, "run_pass", lambda *a: passes.append(run_pass(*a)))
    assert CRFTagger.train(toy, dev=toy, passes=100).tag(["the", "dog"]) == ["D", "N"]
    assert len(passes) == 1 + fitting.PATIENCE


def test_a_corpus_without_sentence_breaks(sample, held_out):
    tagger = CRFTagger.train([[token for sentence in sample for token in sentence]])
    assert postag.evaluate(tagger, held_out).accuracy > 0.75


@attrs.frozen
class Multiple(postag.WordFeatures):
    of: int

    def features(self, word):
        return ["yes", "really"] if int(word) % self.of == 0 else ["no"]


def test_a_users_features():
    corpus = [[(str(n), "ab"[n % 7 == 0])] for n in range(300)]
    tagger, numbers = CRFTagger.train(corpus, features=[Multiple(7)]), range(5000, 5030)
    assert [tagger.tag([str(n)])[0] for n in numbers] == ["ab"[n % 7 == 0] for n in numbers]


def test_features_must_be_strings():
    class Careless(postag.WordFeatures):
        def features(self, word):
            return word

    with pytest.raises(PluginError, match="Careless"):
        added_keys(postag.Batch.of([["dog"]]), [Careless()], {})


def test_a_lexicon_limits_tags_and_may_add_one(toy):
    tagger = CRFTagger.train(toy, lexicon={"fox": {"V"}, "wow": "I", "dog": ["N", "V"]})
    assert tagger.tag(["the", "fox", "wow"]) == ["D", "V", "I"]
    assert tagger.marginals(["dog"])[0].keys() == {"N", "V"}
    assert tagger.tag(["fox"], fixed={0: "N"}) == ["N"]


@pytest.mark.parametrize(
    "options", [{"passes": 0}, {"rate": 0}, {"dropout": 1}, {"features": [str.lower]}]
)
def test_bad_options(toy, options):
    with pytest.raises(OptionError):
        CRFTagger.train(toy, **options)


@pytest.mark.parametrize("name", ["en", "en-penn"])
def test_the_fast_search_finds_the_best_path_of_the_whole_table(name, sample):
    model, batch = postag.load(name), sample.batch
    whole = postag.Lattice.of_table(batch, model.scores(batch), model.transitions)
    assert np.array_equal(model.tag_batch(batch), whole.best_path())
