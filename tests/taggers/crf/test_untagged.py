import pickle
import random
from collections import Counter
from itertools import pairwise

import attrs
import numpy as np
import pytest

import postag
from postag import CRFTagger
from postag.errors import InputTypeError, OptionError
from postag.storage import saved_bytes
from postag.taggers.crf import bigrams, scoring, untagged
from postag.taggers.crf.attributes import LOWERED, describe_all, no_classes
from postag.taggers.crf.features import score_keys
from postag.taggers.crf.templates import TEMPLATES, feature_keys
from postag.taggers.crf.word_clusters import N_CLUSTER_TEMPLATES, WordClusters, cluster_keys
from postag.text.strings import Strings

# A language in which only the word before it shows the tag of a word, and spelling shows nothing.
SPELLINGS = ["".join(random.Random(seed).choices("abcdefgh", k=7)) for seed in range(200)]
TAG_OF = {word: "NV"[index % 2] for index, word in enumerate(SPELLINGS)}
TAGGED, UNSEEN = SPELLINGS[:100], SPELLINGS[100:]
CORPUS = [[("so", "X"), (word, TAG_OF[word])] for word in TAGGED]
TEXT = 3 * [["the" if TAG_OF[word] == "N" else "we", word] for word in SPELLINGS]


@pytest.fixture(scope="module")
def tagger():
    return CRFTagger.train(CORPUS, untagged=iter(TEXT))


def n_right(model):
    return sum(model.tag(["so", word])[1] == TAG_OF[word] for word in UNSEEN)


def test_words_that_only_the_untagged_text_has_get_their_tags(tagger):
    assert n_right(CRFTagger.train(CORPUS)) < 70
    assert n_right(tagger) == 100
    assert tagger.word_counts.of_word(UNSEEN[0]) == {}


def test_what_was_learned_survives_saving_and_continuing(tagger, tmp_path):
    tagger.save(tmp_path / "model")
    assert n_right(postag.load(tmp_path / "model")) == 100
    assert n_right(pickle.loads(pickle.dumps(tagger))) == 100
    assert n_right(tagger.continued([[("oh", "NEW"), (TAGGED[0], "N")]])) == 100


def test_the_same_text_gives_the_same_file_however_it_is_cut(tagger, monkeypatch):
    monkeypatch.setattr(bigrams, "TOKENS_A_CHUNK", 50)
    assert saved_bytes(CRFTagger.train(CORPUS, untagged=TEXT)) == saved_bytes(tagger)


def test_it_goes_with_the_other_options():
    partly = [*CORPUS, [("so", None), (TAGGED[0], "N")]]
    model = CRFTagger.train(partly, untagged=TEXT, dev=CORPUS, lexicon={"wow": "I"})
    assert n_right(model) == 100
    assert model.tag(["wow"]) == ["I"]


@pytest.mark.parametrize("most_sums", [0, 1 << 21])
def test_scores_are_the_plain_sum_of_the_weights(sample, held_out, most_sums, monkeypatch):
    monkeypatch.setattr("postag.taggers.crf.scorer.MOST_SUMS", most_sums)
    model = CRFTagger.train(sample, untagged=2 * sample.words() + held_out.words())
    batch, scorer = postag.Batch.of([*held_out.words(), [], ["Hi"]]), model._scorer
    place = describe_all(scorer.classes, batch.strings), batch.sentence_starts
    keys = [feature_keys(TEMPLATES[index], *place) for index in range(model.weights.n_templates)]
    keys += [cluster_keys(scorer.clusters, index, *place) for index in range(N_CLUSTER_TEMPLATES)]
    expected = score_keys(scorer.features, np.column_stack(keys))
    assert scoring.score_batch(scorer, batch, thorough=True) == pytest.approx(expected, abs=1e-4)
    assert model._shortcut is not None
    assert [model.tag(words) for words in held_out.words()] == model.tag_many(held_out.words())


def pairs_of(counted):
    pairs = zip(counted.keys[counted.lefts], counted.keys[counted.rights], strict=True)
    return dict(zip(pairs, counted.pair_counts, strict=True))


def key_of(word):
    if word is None:
        return bigrams.OUTSIDE
    return describe_all(no_classes(folds=True), Strings.of([word]))[0, LOWERED]


def test_bigrams_are_counted_in_any_case(sample, monkeypatch):
    monkeypatch.setattr(bigrams, "TOKENS_A_CHUNK", 100)
    expected = Counter(
        pair for words in sample.words() for pair in pairwise(map(key_of, [None, *words, None]))
    )
    assert pairs_of(bigrams.Bigrams.of([[], *sample.words()])) == expected


def test_a_long_stream_keeps_only_its_common_words_and_pairs(monkeypatch):
    for name, limit in ("TOKENS_A_CHUNK", 60), ("MOST_WORDS", 50), ("MOST_PAIRS", 70):
        monkeypatch.setattr(bigrams, name, limit)
    counted = bigrams.Bigrams.of(["of", "the", str(number)] for number in range(1000))
    assert len(counted.keys) <= 50
    assert len(counted.lefts) <= 70
    assert pairs_of(counted)[key_of("of"), key_of("the")] == 1000


def test_a_tagged_word_gets_the_guess_of_a_regression_without_it():
    generator = np.random.default_rng(0)
    vectors, centres = generator.normal(size=(2, 12, 4)) / 2
    shares = generator.dirichlet(np.ones(3), 8)
    tags, estimates = untagged.guess_tags(vectors, centres, np.arange(8), shares)
    inputs = np.hstack([vectors, np.exp(untagged.SHARPNESS * (vectors @ centres.T - 1))])
    for word in range(12):
        others, mean = [other for other in range(8) if other != word], shares.mean(axis=0)
        products = inputs[others].T @ inputs[others] + untagged.RIDGE * np.eye(16)
        weights = np.linalg.solve(products, inputs[others].T @ (shares[others] - mean))
        expected = np.append(mean + inputs[word] @ weights, [0, 0])
        assert estimates[word] == pytest.approx(np.sort(expected)[:-4:-1], abs=1e-6)
        assert tags[word, 0] == expected.argmax()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ([], "it has 0 words"),
        ([[]], "it has 0 words"),
        (TEXT[:100], "it has 200 words, and it takes 300"),
        (500 * [["tout", "autre", "chose"]], "another language"),
    ],
)
def test_a_text_that_cannot_help_is_left_out(text, cause):
    with pytest.warns(UserWarning, match=f"the untagged text is left out: .*{cause}"):
        model = CRFTagger.train(CORPUS, untagged=text)
    assert saved_bytes(model) == saved_bytes(CRFTagger.train(CORPUS))


def test_one_word_and_one_tag_are_enough():
    assert CRFTagger.train([[("a", "X")]], untagged=[["a"], ["a"]]).tag(["b"]) == ["X"]


@pytest.mark.parametrize("text", ["text.txt", 3, ["a raw sentence"], CORPUS])
def test_anything_but_lists_of_words_is_refused(text):
    with pytest.raises(InputTypeError, match="list of"):
        CRFTagger.train(CORPUS, untagged=text)


def test_damaged_clusters_are_refused(tagger):
    with pytest.raises(ValueError, match="a row of clusters"):
        attrs.evolve(tagger.clusters, values=tagger.clusters.values[:, :3])
    with pytest.raises(ValueError, match="a row of clusters"):
        WordClusters(tagger.clusters.keys, tagger.clusters.values[1:])


@pytest.mark.filterwarnings("ignore:left out of the model")
def test_a_pipeline_passes_the_text_to_its_tagger():
    assert n_right(postag.Pipeline.train(CORPUS, untagged=iter(TEXT))) == 100
    with pytest.raises(OptionError, match="hmm is not trained with untagged text"):
        postag.Pipeline.train(CORPUS, tagger="hmm", untagged=TEXT)
    with pytest.raises(OptionError, match="has no option 'untagged'"):
        postag.train("most-frequent", CORPUS, untagged=TEXT)
