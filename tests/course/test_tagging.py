import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import postag
from benchmarks.course import plain_viterbi
from postag import course
from postag.errors import InputError, InputTypeError, OptionError


def wrapped(*lines):
    pairs = ([tuple(token.split("/")) for token in line.split()] for line in lines)
    return [[("START", "START"), *sentence, ("END", "END")] for sentence in pairs]


TOY = wrapped("dog/NN barks/VBZ")


def load(shared, name):
    return course.load_dataset(shared / "corpora" / "course" / f"{name}.txt")


@pytest.fixture(scope="module")
def brown(shared):
    return load(shared, "brown-training"), load(shared, "brown-test")


def test_load_dataset(tmp_path):
    path = tmp_path / "corpus.txt"
    path.write_bytes(b"\xef\xbb\xbfThe=DET And=or=CONJ ==IN\r\n\r\nSTART=NOUN")
    assert course.load_dataset(path) == [
        [("START", "START"), ("the", "DET"), ("and/or", "CONJ"), ("/", "IN"), ("END", "END")],
        [("START", "START"), ("start", "NOUN"), ("END", "END")],
    ]
    assert course.strip_tags(TOY) == [["START", "dog", "barks", "END"]]


def test_brown_as_loaded(brown):
    train, test = brown
    assert (len(test), len(train[0]), train[0][9]) == (9912, 27, ("investigation", "NOUN"))


def test_baseline_on_brown(brown):
    train, gold = brown
    predicted = course.baseline(course.strip_tags(gold), train)
    accuracy, _, _ = course.evaluate_accuracies(predicted, gold)
    scores = accuracy, *course.specialword_accuracies(train, predicted, gold)
    assert [round(score, 4) for score in scores] == [0.9387, 0.9019, 0.6782]
    report = course.analyze_ambiguous_words(train, predicted, gold)
    assert [entry["word"] for entry in report] == ["to", "that", "her", "as", "more"]
    assert report[2] == {
        "word": "her",
        "train_gold_tag_counts": {"DET": 1220, "PRON": 632},
        "test_pred_tag_counts": {"DET": 826},
        "test_gold_tag_counts": {"DET": 491, "PRON": 335},
    }


def test_viterbi_on_brown(brown):
    train, gold = brown
    predicted = course.viterbi(course.strip_tags(gold), train)
    accuracy, _, _ = course.evaluate_accuracies(predicted, gold)
    scores = accuracy, *course.specialword_accuracies(train, predicted, gold)
    assert scores == pytest.approx((0.9380, 0.9381, 0.2490), abs=0.002)


def test_viterbi_is_the_plain_algorithm_on_unseen_words_too(brown):
    train, test = brown[0][:5000], course.strip_tags(brown[1][:150])
    assert course.viterbi(test, train) == plain_viterbi(test, train)


def test_viterbi_traces_back(shared):
    train, gold = load(shared, "synthetic-training"), load(shared, "synthetic-dev")
    assert (
        course.evaluate_accuracies(course.viterbi(course.strip_tags(gold), train), gold)[0] >= 0.9
    )


def test_viterbi_agrees_with_its_steps_and_with_plain_python(pytestconfig):
    data = pytestconfig.rootpath / "data"
    train, gold = (
        [[("START", "START"), *s, ("END", "END")] for s in postag.read_corpus(data / name)]
        for name in ("train.conllu", "test.conllu")
    )
    test = course.strip_tags(gold)
    tag_counts, trans_counts, emit_counts, tagset, vocab = course.collect_hmm_counts(train)
    trans = course.compute_transition_logprobs(trans_counts, tagset)
    emit, unknown = course.compute_emission_logprobs(emit_counts, tag_counts, vocab)
    predicted = course.viterbi(test, train)
    assert predicted == plain_viterbi(test, train)
    for words, pairs in zip(test, predicted, strict=True):
        assert course.viterbi_decode(words, tagset, trans, emit, unknown) == [t for _, t in pairs]


def test_the_steps_of_the_baseline():
    train = wrapped("run/V run/N dog/N", "cat/N")
    by_word, tags = course.compute_word_tag_counts(train)
    assert by_word["run"] == Counter(V=1, N=1)
    assert tags == Counter(START=2, V=1, N=3, END=2)
    assert course.get_most_frequent_tag(tags) == "N"
    assert [course.predict_baseline_tag(word, by_word, "?") for word in ("run", "x")] == ["V", "?"]
    assert course.baseline([["run", "x"], []], train) == [[("run", "V"), ("x", "N")], []]
    with pytest.raises(InputError):
        course.get_most_frequent_tag(Counter())


def test_the_steps_of_the_hmm():
    tag_counts, trans_counts, emit_counts, tagset, vocab = course.collect_hmm_counts(TOY)
    assert tagset == ["END", "NN", "START", "VBZ"]
    assert vocab == ["END", "START", "barks", "dog"]
    assert trans_counts == {"START": {"NN": 1}, "NN": {"VBZ": 1}, "VBZ": {"END": 1}}
    assert emit_counts["NN"] == {"dog": 1}
    trans = course.compute_transition_logprobs(trans_counts, tagset)
    emit, unknown = course.compute_emission_logprobs(emit_counts, tag_counts, vocab)
    assert trans["START", "NN"] == pytest.approx(-2.99992500e-05, abs=1e-13)
    assert trans["END", "NN"] == pytest.approx(math.log(1 / 4))
    assert emit["NN", "dog"] == pytest.approx(-3.99988000e-05, abs=1e-13)
    assert unknown["NN"] == pytest.approx(math.log(1e-5 / (1 + 5e-5)))
    assert emit["NN", "barks"] == pytest.approx(unknown["NN"])

    def decode(text):
        return course.viterbi_decode(text.split(), tagset, trans, emit, unknown)

    assert decode("START dog barks END") == ["START", "NN", "VBZ", "END"]
    assert decode("fox") == ["NN"]
    assert decode("") == []


def test_emissions_divide_by_the_count_of_the_tag():
    emit, unknown = course.compute_emission_logprobs({"N": {"a": 1, "b": 2}}, {"N": 3}, ["a"], 1)
    assert emit == pytest.approx({("N", "a"): math.log(2 / 5)})
    assert unknown == pytest.approx({"N": math.log(1 / 5)})
    with pytest.raises(InputError, match="more of 'N'"):
        course.compute_emission_logprobs({"N": {"a": 2}}, {"N": 1}, ["a"])
    with pytest.raises(InputTypeError, match="a Counter for each tag"):
        course.compute_transition_logprobs({("N", "N"): 1}, ["N"])


def test_scores_leave_out_start_and_end():
    train = wrapped("a/X a/Y b/X b/Y c/X c/Y d/X d/Y e/X")
    gold = wrapped("d/X c/X b/X b/X a/Y e/X new/Y")
    predicted = wrapped("d/X c/X b/X b/X a/X e/X new/X")
    accuracy, correct, wrong = course.evaluate_accuracies(predicted, gold)
    assert accuracy == 5 / 7
    assert correct == {"b": {"X": 2}, "c": {"X": 1}, "d": {"X": 1}, "e": {"X": 1}}
    assert wrong == {"a": {"Y": 1}, "new": {"Y": 1}}
    assert course.evaluate_accuracies(gold, gold)[::2] == (1, {})
    assert course.specialword_accuracies(train, predicted, gold) == (4 / 5, 0)
    report = course.analyze_ambiguous_words(train, predicted, gold, k=9)
    assert [entry["word"] for entry in report] == ["a", "b", "c", "d"]
    with pytest.raises(InputError, match="out of step"):
        course.evaluate_accuracies(TOY, gold)


def test_maximum_likelihood():
    train = [[("a", "N"), ("b", "V")], [("a", "N"), ("c", "N")]]
    matrix, tags = course.compute_tag_trans_probs(train)
    assert tags == ["N", "V"]
    assert matrix == pytest.approx(np.array([[1 / 3, 1 / 3], [0, 0]]))
    assert [course.emission_probs(train, word, "N") for word in "abz"] == [2 / 3, 0, 0]
    with pytest.raises(OptionError, match="choose from N, V"):
        course.emission_probs(train, "a", "X")


def test_maximum_likelihood_on_the_treebank(shared):
    files = sorted((shared / "nltk_data/corpora/treebank/combined").glob("*.mrg"))
    sentences = list(postag.read_corpus(files))
    train = sentences[:3131]
    tags = [[tag for _, tag in sentence] for sentence in train]
    determiners = sum(row.count("DT") for row in tags)
    before_nouns = sum(list(pairwise(row)).count(("DT", "NN")) for row in tags)
    matrix, labels = course.compute_tag_trans_probs(train)
    assert (len(sentences), "-NONE-" in labels) == (3914, True)
    found = matrix[labels.index("DT"), labels.index("NN")]
    assert found == pytest.approx(before_nouns / determiners)
    the = sum(sentence.count(("the", "DT")) for sentence in train)
    assert course.emission_probs(train, "the", "DT") == pytest.approx(the / determiners)


def test_one_unseen_word_does_not_spoil_an_unsmoothed_sentence(toy):
    assert postag.train("hmm-mle", toy).tag(["the", "fox", "runs"]) == ["D", "N", "V"]


def test_the_ice_cream_hmm():
    hmm = postag.HMMTagger.of_probabilities(
        start={"hot": 0.8, "cold": 0.2},
        transitions={"hot": {"hot": 0.6, "cold": 0.4}, "cold": {"hot": 0.5, "cold": 0.5}},
        emissions={"hot": {"1": 0.2, "2": 0.4, "3": 0.4}, "cold": {"1": 0.5, "2": 0.4, "3": 0.1}},
    )
    likelihood = math.exp(hmm.log_likelihood(["3", "1", "3"]))
    [(path, share)] = hmm.n_best(["3", "1", "3"], 1)
    assert path == hmm.tag(["3", "1", "3"]) == ["hot", "cold", "hot"]
    assert (likelihood, share * likelihood) == pytest.approx((0.028562, 0.0128))
