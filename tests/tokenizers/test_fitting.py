import re
from collections import Counter

import numpy as np
import pytest

import postag
from postag.text.strings import Strings
from postag.text.vocabulary import Vocabulary
from postag.tokenizers.base import tokenizers
from postag.tokenizers.fitting import rule_tokenizer_for


def name_for(words):
    counts = Counter(words)
    vocabulary, totals = (
        Vocabulary.of(Strings.of(list(counts))),
        np.array([*counts.values()], float),
    )
    return tokenizers.name_of(type(rule_tokenizer_for(vocabulary, totals)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I do n't know the man 's name", "english"),
        ("DO N’T PANIC", "english"),
        ("I don't know that it's the man 's name", "universal"),
        ("the dog runs", "universal"),
        ("hij werkt 's avonds", "universal"),
        ("", "universal"),
    ],
)
def test_english_needs_english_words_and_split_clitics(text, expected):
    assert name_for(text.split()) == expected


@pytest.mark.parametrize("name", ["en", "en-penn"])
def test_the_built_in_models_are_split_like_english(name):
    counts = postag.load(name).word_counts
    assert rule_tokenizer_for(counts.vocabulary, counts.word_totals) == tokenizers["english"]()


def test_of_the_treebanks_only_ewt_is_split_like_english(shared):
    paths = sorted(shared.glob("corpora/ud/*/dev.conllu"))
    names = {path.parent.name: name_for(postag.read_corpus(path).batch.words()) for path in paths}
    assert names.pop("english_ewt") == "english"
    assert set(names.values()) == {"universal"}


def test_brown_keeps_its_contractions_and_the_penn_treebank_splits_them(shared):
    brown = (shared / "corpora/course/brown-dev.txt").read_text("utf-8")
    assert name_for(re.findall(r"(\S+)=\S+", brown)) == "universal"
    trees = [path.read_text() for path in shared.glob("nltk_data/corpora/treebank/combined/*.mrg")]
    assert name_for(re.findall(r"([^\s()]+)\)", "".join(trees))) == "english"
