"""The interface of a dataset."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Self

import attrs

from postag.datasets.source import Source
from postag.errors import OptionError
from postag.files import FilePath
from postag.registry import Registry
from postag.text.corpus import Corpus, TaggedSentences


def _corpus(sentences: TaggedSentences) -> Corpus:
    return Corpus.of(sentences)


@attrs.frozen
class Splits:
    """The parts of a dataset. Not every dataset has one for development."""

    train: Corpus = attrs.field(converter=_corpus)
    test: Corpus = attrs.field(converter=_corpus)
    dev: Corpus | None = attrs.field(default=None, converter=attrs.converters.optional(_corpus))


class Dataset(ABC):
    """Says where a corpus is published, and how its files are read and split."""

    @classmethod
    def of(cls, variant: str, column: str | None) -> Self:
        """The dataset that `load` was asked for. `variant` is what follows a colon in the name."""
        if variant or column is not None:
            choice = f"the variant {variant!r}" if variant else "a choice of tag column"
            raise OptionError(f"{datasets.name_of(cls) or cls.__name__} does not have {choice}")
        return cls()

    @property
    @abstractmethod
    def source(self) -> Source: ...

    @abstractmethod
    def read(self, files: list[Path]) -> Splits:
        """Read the source's files, which come in sorted order."""


datasets: Registry[Dataset] = Registry(
    "datasets",
    Dataset,
    {
        "brown": "postag.datasets.nltk_data:Brown",
        "conll2000": "postag.datasets.nltk_data:CoNLL2000",
        "masc": "postag.datasets.nltk_data:MASC",
        "treebank": "postag.datasets.nltk_data:Treebank",
        "ud": "postag.datasets.universal:UniversalDependencies",
    },
)


def load(name: str, folder: FilePath | None = None, *, column: str | None = None) -> Splits:
    """A dataset such as "brown", "ud:English-EWT" or, in one release, "ud:English-EWT@2.15".

    It is looked for in `folder`, in `$POSTAG_DATA` and on NLTK's data path, and else downloaded.
    `column` chooses among UD's tags.
    """
    dataset = find(name, column=column)
    return dataset.read(dataset.source.files(folder))


def find(name: str, *, column: str | None = None) -> Dataset:
    """The `Dataset` that a name stands for. Nothing is read or downloaded."""
    family, _, variant = name.partition(":")
    return datasets[family].of(variant, column)
