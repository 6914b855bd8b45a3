import json
import math
import unicodedata
from collections import Counter, defaultdict

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import postag
from postag.errors import InputError, InputTypeError
from postag.evaluation import Confusion, Score, evaluate, evaluate_predictions


def tagged(*lines):
    """Sentences from "word/TAG" text, in which a bare word has no tag."""
    return [[(*token.split("/"), None)[:2] for token in line.split()] for line in lines]


TRAIN = tagged("the/D can/N rusts/V", "dogs/N can/M run/V", "the/D can/N")
GOLD = tagged("the/D can/N rusts/V", "cats/N can/M purr/V", "", "dogs can/M")


@pytest.fixture
def evaluation():
    return evaluate(postag.train("most-frequent", TRAIN), GOLD)


def test_accuracy_by_kind_of_word(evaluation):
    assert evaluation.accuracy == 4 / 7
    assert evaluation.ambiguous == Score(1, 3)
    assert evaluation.unseen == Score(1, 2)
    assert evaluation.with_unseen == Score(1, 3)
    assert evaluation.without_unseen == Score(3, 4)
    assert evaluation.sentences == Score(1, 3)


def test_figures_by_tag_and_confusions(evaluation):
    noun = evaluation.by_tag["N"]
    assert (noun.precision, noun.recall, noun.f1) == (2 / 5, 1, 4 / 7)
    assert evaluation.by_tag["M"].precision == evaluation.by_tag["M"].f1 == 0
    assert evaluation.confusions() == [Confusion("M", "N", 2), Confusion("V", "N", 1)]


def test_a_gold_tag_that_training_lacks_is_wrong(toy):
    result = evaluate(postag.train("hmm", toy), tagged("the/D dog/ANIMAL"))
    assert result.accuracy == 0.5
    assert result.confusions() == [Confusion("ANIMAL", "N", 1)]


def test_a_group_without_words_is_null_in_json(toy):
    result = evaluate(postag.train("most-frequent", toy), toy)
    assert math.isnan(result.unseen.accuracy)
    data = json.loads(json.dumps(result.as_dict(), allow_nan=False))
    assert (data["accuracy"], data["unseen"]["accuracy"]) == (1, None)
    assert data["calibration_error"] is None


def test_a_tagger_that_keeps_no_word_counts(toy):
    @attrs.frozen
    class Nouns(postag.Tagger):
        tagset = ("N",)

        @classmethod
        def train(cls, corpus):
            return cls()

        def predict(self, batch):
            return [0] * batch.n_tokens

    with pytest.warns(UserWarning, match="never predicted, such as 'D'"):
        result = evaluate(Nouns(), toy)
    assert (result.accuracy, result.unseen, result.ambiguous) == (1 / 3, None, None)
    assert "Unseen" not in str(result)


@pytest.mark.parametrize(("gold", "cause"), [([[]], "no words"), (tagged("a b"), "no word has")])
def test_nothing_to_score(toy, gold, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(postag.train("most-frequent", toy), gold)


def test_sentences_in_place_of_a_tagger(toy):
    with pytest.raises(InputTypeError, match="evaluate_predictions"):
        evaluate(toy, toy)


def test_calibration_error_matches_its_definition_over_several_chunks(monkeypatch):
    tagger = postag.train("hmm-laplace", TRAIN, alpha=0.5)
    monkeypatch.setattr(postag.Tagger, "chunk_size", 2)
    bins = defaultdict(list)
    for sentence in GOLD:
        words = [word for word, _ in sentence]
        answers = zip(sentence, tagger.tag(words), tagger.marginals(words), strict=True)
        for (_, gold), tag, chances in answers:
            if gold is not None:
                bins[min(int(chances[tag] * 10), 9)].append(chances[tag] - (tag == gold))
    expected = sum(abs(sum(gaps)) for gaps in bins.values()) / 7
    assert evaluate(tagger, GOLD).calibration_error == pytest.approx(expected)


tags = st.sampled_from("ABC")
triples = st.lists(st.tuples(st.sampled_from("uvwxyz"), tags, tags), min_size=1, max_size=30)


@pytest.mark.filterwarnings("ignore:most gold words")
@given(triples, triples)
def test_ambiguous_words_match_plain_counting(train, test):
    seen = defaultdict(Counter)
    for word, tag, _ in train:
        seen[word][tag] += 1
    expected = []
    for word in {word for word, _, _ in test if len(seen[word]) > 1}:
        gold, guessed = zip(*((g, p) for w, g, p in test if w == word), strict=True)
        mistakes = sum(map(str.__ne__, gold, guessed, strict=True))
        expected.append((word, mistakes, len(gold), seen[word], Counter(gold), Counter(guessed)))
    result = evaluate_predictions(
        [[(w, p) for w, _, p in test]], [[t[:2] for t in test]], [[t[:2] for t in train]]
    )
    assert result.ambiguous_words() == sorted(expected, key=lambda e: (-e[1], -e[2], e[0]))


def test_another_tools_tags_may_be_missing_or_in_another_normal_form():
    predicted = tagged(unicodedata.normalize("NFD", "café/N a/X a"))
    result = evaluate_predictions(predicted, tagged("", "café/N a/X a/Y"))
    assert result.accuracy == 2 / 3
    assert result.confusions() == [Confusion("Y", "(no tag)", 1)]
    assert [word.word for word in result.ambiguous_words()] == ["a"]


@pytest.mark.parametrize(
    ("predicted", "cause"),
    [
        (["a/X c/X", "c/X"], "sentence 1: the prediction has 'c' where the gold corpus has 'b'"),
        (["a/X b/X c/X"], "has 'c' where the gold corpus has a new sentence with 'c'"),
        (["a/X b/X"], "sentence 2: the prediction has no more words"),
        (["a/X b/X", "c/X d/X"], "has 'd' where the gold corpus has no more words"),
        ([], "the prediction has no more words"),
        (["a b", "c"], "no word has a predicted tag"),
    ],
)
def test_predictions_out_of_step(predicted, cause):
    with pytest.raises(InputError, match=cause):
        evaluate_predictions(tagged(*predicted), tagged("a/X b/X", "c/X"))
