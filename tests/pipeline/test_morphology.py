import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, product

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import postag
from postag import storage
from postag.errors import InputError, OptionError
from postag.lattice import Candidates
from postag.pipeline.morphology import Morphology, model
from postag.pipeline.morphology.annotation import NOT_ANNOTATED
from postag.pipeline.morphology.features import N_INFIXES, _infix_keys
from postag.pipeline.morphology.gradient import Gold, _differentiate
from postag.pipeline.morphology.scoring import (
    SHORTLIST,
    UNSEEN_SHORTLIST,
    WITHIN,
    Scorer,
    best_tags,
    shortlists,
    state_of,
)
from postag.pipeline.morphology.tag_index import TagIndex
from postag.taggers.crf.rows import Rows
from postag.taggers.crf.weights import FeatureWeights
from postag.text.corpus import Corpus
from postag.text.keys import keys_of
from postag.text.strings import Strings

BOTH = ("xpos", "feats")
SINGULAR, PLURAL = "Number=Sing", "Number=Plur"


def corpus_of(*sentences):
    """Words are written as word/tag/xpos/feats, and what is left out is blank."""
    rows = [[[*token.split("/"), "", "", ""] for token in s.split()] for s in sentences]
    corpus = Corpus.of([[(word[0], word[1] or None) for word in row] for row in rows])
    for column, name in enumerate(BOTH, 2):
        corpus = corpus.with_layer(name, [word[column] or None for row in rows for word in row])
    return corpus


def predicted(morphology, *sentences):
    layers = morphology.predict(corpus_of(*sentences))
    return list(zip(*(layer.tolist() for layer in layers.values()), strict=True))


def english(xpos=True, feats=True):
    """The determiner "the" has the number of its noun."""
    endings = [("", "NN", SINGULAR), ("s", "NNS", PLURAL)]
    return [
        f"the/D/{'DT' * xpos}/{number * feats} {noun}{ending}/N/{tag * xpos}/{number * feats} "
        f"here/A/{'RB' * xpos}"
        for noun in ("dog", "cat", "bird", "tree", "car", "hat", "lamp", "pen")
        for ending, tag, number in endings
    ] * 2


@pytest.fixture(scope="module")
def toy_model():
    return Morphology.train(corpus_of(*english()), BOTH)


@pytest.fixture(scope="module")
def trained(sample):
    return Morphology.train(sample, BOTH)


def test_unseen_words_get_features_and_their_neighbours_agree(toy_model):
    assert toy_model.layers == BOTH
    assert predicted(toy_model, "the/D wugs/N here/A", "the/D wug/N") == [
        *[("DT", PLURAL), ("NNS", PLURAL), ("RB", None)],
        *[("DT", SINGULAR), ("NN", SINGULAR)],
    ]


def test_a_missing_or_unknown_main_tag_gives_no_values(toy_model):
    assert predicted(toy_model, "dogs/Z dogs", "", "dogs/N") == [
        *[(None, None)] * 2,
        ("NNS", PLURAL),
    ]
    assert predicted(toy_model) == []


def test_only_combinations_from_training_are_predicted(sample, held_out, trained):
    def combinations(corpus):
        return set(zip(*(corpus.layer(name).tolist() for name in ("upos", *BOTH)), strict=True))

    tags = np.random.default_rng(0).integers(len(sample.tagset), size=held_out.n_tokens)
    corpus = held_out.with_tags(tags.astype(np.int32), sample.tagset)
    for name, layer in trained.predict(corpus).items():
        corpus = corpus.with_layer(name, layer)
    assert combinations(corpus) <= combinations(sample)


def test_any_layer_can_be_the_main_one(sample, held_out):
    morphology = Morphology.train(sample.with_main("xpos"), ["upos"])
    found = morphology.predict(held_out.with_main("xpos"))["upos"]
    assert (found.ids_in(held_out.tagset) == held_out.tags).mean() > 0.9


@pytest.mark.parametrize(
    "gaps",
    [english(xpos=False), english(feats=False), english(False, False), ["the dogs// here"] * 9],
)
def test_gaps_are_not_learned_as_answers(gaps):
    morphology = Morphology.train(corpus_of(*gaps * 3, *english(), *gaps * 3), BOTH)
    expected = [("DT", PLURAL), ("NNS", PLURAL), ("RB", None)]
    assert predicted(morphology, "the/D dogs/N here/A") == expected
    assert len(morphology.tags) == 1 + 5


def test_a_word_teaches_the_layers_that_it_has():
    corpus = corpus_of(*english(), *[f"mice/N//{PLURAL}", f"bus/N//{SINGULAR}"] * 5)
    found = predicted(Morphology.train(corpus, BOTH), "mice/N", "bus/N")
    assert found == [("NNS", PLURAL), ("NN", SINGULAR)]


def test_a_short_sentence_may_really_have_no_features():
    corpus = corpus_of(*[f"dog/N/NN/{SINGULAR} etc/N/NN", "ok/N/NN"] * 5)
    found = predicted(Morphology.train(corpus, ["feats"]), "ok/N", "dog/N")
    assert found == [(None,), (SINGULAR,)]


def test_one_word_and_an_empty_layer_train():
    morphology = Morphology.train(corpus_of("hi/I/UH"), BOTH)
    assert predicted(morphology, "ho/I") == [("UH", None)]


def test_thousands_of_joint_tags_are_learned_by_their_parts():
    def token(stem, values):
        suffixes = "".join(chr(0x4E00 + 20 * slot + value) * 2 for slot, value in enumerate(values))
        return f"{stem}{suffixes}/N//" + "|".join(f"F{k}={v}" for k, v in enumerate(values))

    every = list(product(range(18), repeat=3))
    random.Random(0).shuffle(every)
    morphology = Morphology.train(corpus_of(*(token("ab", v) for v in every)), ["feats"])
    test = corpus_of(*(token("xyz", values) for values in every[:200]))
    found = morphology.predict(test)["feats"].ids_in(test.layer("feats").values)
    assert len(morphology.tags) == 1 + 18**3
    assert (found == test.layer("feats").ids).mean() > 0.95


def test_continuing_adds_tags_and_keeps_the_old(toy_model):
    corpus = corpus_of(*["ran/V/VBD/Tense=Past runs/V/VBZ/Tense=Pres both/D//Number=Dual"] * 9)
    found = predicted(toy_model.continued(corpus), "ran/V runs/V both/D", "the/D dogs/N")
    assert found == [
        *[("VBD", "Tense=Past"), ("VBZ", "Tense=Pres"), ("DT", "Number=Dual")],
        *[("DT", PLURAL), ("NNS", PLURAL)],
    ]
    assert predicted(toy_model, "ran/V") == [(None, None)]


def test_development_data_keeps_the_best_pass(sample, held_out, trained):
    chosen = Morphology.train(sample, BOTH, dev=held_out)
    assert chosen._n_correct(held_out) >= trained._n_correct(held_out) > 1.9 * held_out.n_tokens


def test_a_sentence_does_not_depend_on_its_batch(held_out, trained, monkeypatch):
    def xpos(corpus):
        return trained.predict(corpus)["xpos"].tolist()

    whole = xpos(held_out)
    with ThreadPoolExecutor(2) as pool:
        alone = pool.map(xpos, (held_out[i : i + 1] for i in range(len(held_out))))
    assert [value for sentence in alone for value in sentence] == whole
    monkeypatch.setattr(model, "CHUNK", 20)
    assert xpos(held_out) == whole


def test_copies_act_alike_and_training_repeats(sample, held_out, trained):
    saved = storage.saved_bytes(trained)
    assert storage.saved_bytes(Morphology.train(sample, BOTH)) == saved
    for copy in storage.load_bytes(saved, Morphology, "m"), pickle.loads(pickle.dumps(trained)):
        assert copy.predict(held_out)["xpos"].tolist() == trained.predict(held_out)["xpos"].tolist()


@pytest.mark.parametrize("field", ["table", "part_starts", "columns"])
@pytest.mark.parametrize("damage", [lambda a: a + 999, lambda a: a - 9, lambda a: a[1:]])
def test_damaged_arrays_are_refused(toy_model, field, damage):
    with pytest.raises(ValueError, match=r"must|one value"):
        attrs.evolve(toy_model.tags, **{field: damage(getattr(toy_model.tags, field))})


def test_weights_for_other_parts_are_refused(toy_model):
    with pytest.raises(ValueError, match="do not fit"):
        attrs.evolve(toy_model, weights=FeatureWeights.zero(2))


def test_wrong_arguments_are_explained():
    for layers in "xpos", [], ["tag"], ["xpos", "xpos"], ["gloss"]:
        with pytest.raises(OptionError, match="layer"):
            Morphology.train(corpus_of("hi/I/UH"), layers)
    with pytest.raises(InputError, match="no word has a value for 'tag'"):
        Morphology.train(corpus_of("hi//UH"), BOTH)


@pytest.mark.parametrize(("treebank", "floor"), [("hungarian_szeged", 94), ("tamil_ttb", 90)])
def test_accuracy_given_the_right_upos(shared, treebank, floor):
    folder = shared / "corpora" / "ud" / treebank
    train, dev = (postag.read_corpus(folder / f"{part}.conllu") for part in ("train", "dev"))
    found = Morphology.train(train, BOTH).predict(dev)["feats"].tolist()
    assert 100 * np.equal(found, dev.layer("feats").tolist()).mean() >= floor


class RandomModel:
    """One main tag with random parts and weights, and a slow way to score each path."""

    def __init__(self, seed, n_tags):
        self.random = rng = np.random.default_rng(seed)
        self.parts = [[0], *(rng.integers(9, size=rng.integers(1, 5)) for _ in range(n_tags))]
        starts = np.cumsum([0, *map(len, self.parts)])
        columns = np.concatenate(self.parts).astype(np.int32)
        starts.flags.writeable = columns.flags.writeable = False  # As in a trained model.
        index = TagIndex.of(np.array([-1] + [0] * n_tags), starts, columns)
        self.weights, self.steps = rng.normal(size=(5, 9)), rng.normal(0, 0.5, (10, 10))
        tags = np.tile(np.arange(9), 5)
        weights = FeatureWeights(
            np.arange(5, dtype="u8"), [9] * 5, tags, self.weights.ravel(), self.steps
        )
        self.scorer = Scorer(index, Rows.of(weights), self.steps)

    def features(self, n_tokens):
        return self.random.integers(-1, 5, (n_tokens, 3), np.int32)

    def score(self, features, tag):
        return sum(self.weights[f, part] for f in features if f >= 0 for part in self.parts[tag])

    def path_score(self, columns, path):
        pairs = (pair for a, b in pairwise(path) for pair in product(self.parts[a], self.parts[b]))
        return sum(map(dict.get, columns, path, strict=True)) + sum(
            self.steps[pair] for pair in pairs
        )


def near_the_best(scores, within, most):
    ranked = sorted(scores, key=scores.get, reverse=True)[:most]
    return {tag: scores[tag] for tag in ranked if scores[tag] >= scores[ranked[0]] - within}


def columns_of(lists):
    spans = pairwise(lists.starts)
    return [dict(zip(lists.tags[a:b], lists.scores[a:b], strict=True)) for a, b in spans]


@given(st.integers(0, 999), st.integers(1, 20), st.integers(1, 3))
def test_the_search_agrees_with_enumeration(seed, n_tags, length):
    slow = RandomModel(seed, n_tags)
    own, context, is_seen = slow.features(length), slow.features(length), np.arange(length) != 1
    lists = shortlists(slow.scorer, np.zeros(length, np.int32), is_seen, own)
    columns = []
    for token, found in enumerate(columns_of(lists)):
        within, _, most = SHORTLIST if is_seen[token] else UNSEEN_SHORTLIST
        scores = {tag: slow.score(own[token], tag) for tag in range(1, n_tags + 1)}
        best = sorted(near_the_best(scores, within, most).values())
        assert sorted(found.values()) == pytest.approx(best, abs=1e-4)
        assert found == pytest.approx({tag: scores[tag] for tag in found}, abs=1e-4)
        rescored = {tag: scores[tag] + slow.score(context[token], tag) for tag in found}
        columns.append(near_the_best(rescored, WITHIN, most))
    types, doubtful = np.arange(length, dtype=np.int32), np.diff(lists.starts) > 1
    path = best_tags(slow.scorer, lists, types, context[doubtful], np.array([0, 0, length]))
    highest = max(slow.path_score(columns, path) for path in product(*columns))
    assert slow.path_score(columns, path) == pytest.approx(highest, abs=1e-3)


@given(
    st.integers(0, 999), st.lists(st.sampled_from([0, 1, NOT_ANNOTATED]), min_size=1, max_size=4)
)
def test_the_gradient_agrees_with_enumeration(seed, values):
    slow, length = RandomModel(seed, 3), len(values)
    table = np.array([[-1, -1], [0, 0], [0, 1], [0, 1]], np.int32)
    table.flags.writeable = False
    gold = Gold(np.array([[0, value] for value in values], np.int32), np.ones(length, bool), table)
    tags = np.tile(np.array([1, 2, 3], np.int32), length)
    lists = Candidates(3 * np.arange(length + 1), tags, slow.random.normal(size=3 * length))
    paths = np.array(list(product([1, 2, 3], repeat=length)))
    odds = np.exp([slow.path_score(columns_of(lists), path) for path in paths])
    fits = ((table[paths, 1] == values) | np.equal(values, NOT_ANNOTATED)).all(axis=1)
    change = odds * fits / odds[fits].sum() - odds / odds.sum()
    by_tag, by_step = _differentiate(slow.scorer, lists, gold, 0, length)
    for token, a, b in product(range(length), range(3), range(3)):
        here = paths[:, token] == a + 1
        assert by_tag[3 * token + a] == pytest.approx(change[here].sum(), abs=1e-5)
        if token + 1 < length:
            expected = change[here & (paths[:, token + 1] == b + 1)].sum()
            assert by_step[state_of.py_func(3 * token + a), b] == pytest.approx(expected, abs=1e-5)


@given(st.lists(st.text("aé語🙂", max_size=14), max_size=4))
def test_infixes_agree_with_slices(words):
    for word, keys in zip(words, _infix_keys(Strings.of(words)), strict=True):
        infixes = [word[end - 3 : end] for end in range(len(word) - 1, 2, -1)][:N_INFIXES]
        assert keys[keys > 0].tolist() == keys_of(Strings.of(infixes)).tolist()
