import pickle

import numpy as np
import pytest

import postag
from benchmarks.raw_text import read_gold, sentence_f1, token_f1
from postag import storage
from postag.errors import InputError
from postag.pipeline.tokenizer.english import LearnedEnglishTokenizer
from postag.pipeline.tokenizer.sentence_ends import _feature_places
from postag.tokenizers.base import tokenizers
from postag.tokenizers.rules import EnglishTokenizer
from postag.tokenizers.rules.features import N_WEIGHTS, THRESHOLD
from postag.tokenizers.rules.sentences import DOUBTFUL, OPENS
from postag.tokenizers.rules.sketch import sketch_of

PROSE = "Dr. Lee left at 5. It was late... Nobody, I think, came: The hall was empty. ok then"
LETTER = "Jo Lee 03/15/2001 04:03 PM Please call me."


@pytest.fixture(scope="module")
def dev(shared):
    return read_gold(shared / "corpora/ud/english_ewt/dev.conllu")


def corpus_of(text):
    return EnglishTokenizer().corpus(text)


def test_accuracy_on_ewt(english_learned, dev):
    assert token_f1(english_learned, dev) > 0.994
    assert sentence_f1(english_learned, dev, paragraphs=True) > 0.895


def test_it_finds_ends_without_a_stop(english_learned):
    assert [words[0] for words in english_learned.tokenize(LETTER)] == [
        "Jo",
        "03/15/2001",
        "Please",
    ]


def test_contractions_without_an_apostrophe():
    text = "im sure its a dog but i dont like its tail, its all-time low or IM as is my wont."
    assert " ".join(LearnedEnglishTokenizer().tokenize(text)[0]) == (
        "i m sure it s a dog but i do nt like its tail , its all - time low or IM as is my wont ."
    )


@pytest.mark.parametrize("text", ["Go", "We left, Jo said. It rained: 5 days.\n\nYes"])
def test_little_or_no_training_leaves_the_rules_in_force(text):
    expected = EnglishTokenizer().tokenize(PROSE)
    assert LearnedEnglishTokenizer().tokenize(PROSE) == expected
    assert LearnedEnglishTokenizer.train(corpus_of(text)).tokenize(PROSE) == expected


def test_continuing_with_a_small_contrary_corpus_undoes_nothing(english_learned, dev):
    before = english_learned.weights.copy()
    continued = english_learned.continued(corpus_of(f"{LETTER} " * 20))
    assert (english_learned.weights == before).all()
    assert (continued.weights != before).any()
    assert continued != english_learned
    assert sentence_f1(continued, dev, True) > sentence_f1(english_learned, dev, True) - 0.003


def test_it_is_small_and_survives_saving_and_pickling(english_learned, ewt, tmp_path):
    assert tokenizers["english-learned"] is LearnedEnglishTokenizer
    storage.save(english_learned, path := tmp_path / "t.postag")
    assert path.stat().st_size < 300_000
    assert path.read_bytes() == storage.saved_bytes(LearnedEnglishTokenizer.train(ewt))
    for copy in storage.load(path, postag.Tokenizer), pickle.loads(pickle.dumps(english_learned)):
        assert copy.tokenize(LETTER) == english_learned.tokenize(LETTER)
        assert not copy.weights.flags.writeable


def test_unsound_weights_and_corpora_are_refused(toy):
    with pytest.raises(ValueError, match="weights or none"):
        LearnedEnglishTokenizer(np.zeros(5))
    with pytest.raises(ValueError, match="NaN"):
        LearnedEnglishTokenizer(np.full(N_WEIGHTS, np.nan))
    with pytest.raises(InputError, match="where its spaces are"):
        LearnedEnglishTokenizer.train(postag.Corpus.of(toy))


def test_the_compiled_pass_sums_the_features_that_training_sees():
    tokenizer = LearnedEnglishTokenizer(np.random.default_rng(0).normal(size=N_WEIGHTS))
    sketch, _, _ = sketch_of(np.frombuffer(f"{PROSE} {LETTER} ".encode() * 5, np.uint8))
    starts, _, _, verdicts, firsts = tokenizer.cut_sketch(sketch)
    expected = [0]
    for token in range(1, len(starts)):
        opens = verdicts[token] & OPENS
        if verdicts[token] & DOUBTFUL:
            place = starts[expected[-1:]], starts[[token]], verdicts[[token]]
            features = _feature_places(sketch, tokenizer.lexicon, *place)
            opens = tokenizer.weights[features].sum() > THRESHOLD
        if opens:
            expected.append(token)
    assert (verdicts & DOUBTFUL).any()
    assert firsts[:-1].tolist() == expected
