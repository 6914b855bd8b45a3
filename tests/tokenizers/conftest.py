import pytest

import postag
from postag.pipeline.tokenizer.english import LearnedEnglishTokenizer


@pytest.fixture(scope="session")
def ewt(shared):
    return postag.read_corpus(shared / "corpora/ud/english_ewt/train.conllu")


@pytest.fixture(scope="session")
def english_learned(ewt):
    return LearnedEnglishTokenizer.train(ewt)
