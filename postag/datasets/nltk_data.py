"""The tagged corpora that NLTK publishes."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from postag.datasets.base import Dataset, Splits
from postag.datasets.source import Source
from postag.errors import DatasetError
from postag.formats import read_corpus
from postag.text.corpus import Corpus, TaggedSentence

PUBLISHER = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora"


def _source(name: str, pattern: str) -> Source:
    return Source(name, f"{PUBLISHER}/{name}.zip", pattern)


class Brown(Dataset):
    """The Brown corpus with its own tags, split by the last digit of each file's number."""

    @property
    def source(self) -> Source:
        return _source("brown", r"c[a-z]\d\d")

    def read(self, files: list[Path]) -> Splits:
        def part(digits: str) -> Corpus:
            chosen = [file for file in files if file.name[-1] in digits]
            return read_corpus(chosen, "word/TAG") if chosen else Corpus.of([])

        return Splits(train=part("012345"), dev=part("67"), test=part("89"))


class Treebank(Dataset):
    """The Penn Treebank sample, traces included: the first 80% of sentences, and the rest."""

    @property
    def source(self) -> Source:
        return _source("treebank", r"combined/wsj_\d+\.mrg")

    def read(self, files: list[Path]) -> Splits:
        corpus = read_corpus(files, "trees")
        cut = len(corpus) * 4 // 5
        return Splits(train=corpus[:cut], test=corpus[cut:])


class CoNLL2000(Dataset):
    """The part-of-speech column of the chunking task of CoNLL-2000, with its own split."""

    @property
    def source(self) -> Source:
        return _source("conll2000", r"(train|test)\.txt")

    def read(self, files: list[Path]) -> Splits:
        if len(files) != 2:
            raise DatasetError(f"{files[0].parent}: needs both train.txt and test.txt")
        test, train = (read_corpus(file, "conll", column=2) for file in files)
        return Splits(train=train, test=test)


class MASC(Dataset):
    """MASC with Penn tags. Of every ten files, the ninth is for development and the tenth tests."""

    @property
    def source(self) -> Source:
        return _source("masc_tagged", r"(spoken|written)/(.*/)?[^./][^/]*\.txt")

    def read(self, files: list[Path]) -> Splits:
        train = [file for index, file in enumerate(files) if index % 10 < 8]
        return Splits(train=_masc(train), dev=_masc(files[8::10]), test=_masc(files[9::10]))


def _masc(files: Sequence[Path]) -> Corpus:
    return Corpus.of(_masc_sentences(files) if files else [])


def _masc_sentences(files: Sequence[Path]) -> Iterator[TaggedSentence]:
    """The corpus has a few dozen words without a tag and tags without a word. The words stay, not
    annotated, and the bare tags go, where the reader of `word_TAG` would keep an empty word."""
    for tokens in read_corpus(files, "tokens").words():
        parts = ((token, *token.rpartition("_")) for token in tokens)
        sentence = [
            (word, tag) if separator and tag else (token, None)
            for token, word, separator, tag in parts
            if word or not (separator and tag)
        ]
        if sentence:
            yield sentence
