"""The tokenizer of the built-in model `en`."""

from postag import Corpus, Tokenizer
from postag.pipeline.tokenizer.english import LearnedEnglishTokenizer


def train_tokenizer(train: Corpus, dev: Corpus) -> Tokenizer:
    """The English rules for words, with the sentence ends of `train`. It takes a few seconds."""
    return LearnedEnglishTokenizer.train(train, dev=dev)
