"""The interface of a lemmatizer."""

import re
from abc import ABC, abstractmethod
from typing import Self

from postag.errors import OptionError, PluginError
from postag.frozen import PickledByArguments
from postag.pipeline.word_types import number_types
from postag.registry import Registry
from postag.text.corpus import Corpus
from postag.text.layer import NO_VALUE, Layer

_TAB_OR_LINE_END = re.compile("[\t-\r\x1c-\x1e\x85\u2028\u2029]")


class Lemmatizer(ABC, PickledByArguments):
    """A trained model that gives each word its dictionary form. It never changes.

    A subclass is a frozen attrs class with a `train` and a `lemma`.
    """

    __slots__ = ()

    @classmethod
    @abstractmethod
    def train(cls, corpus: Corpus) -> Self:
        """Learn from the words, the main layer and the layer "lemma", which may have gaps."""

    @abstractmethod
    def lemma(self, word: str, tag: str | None) -> str:
        """The lemma of a word with this main tag, or with none.

        A lemma is not empty, and holds no tab or line end. `lemmatize` passes only words that are
        in NFC and keep those rules, so the word itself is always a valid answer.
        """

    def lemmatize(self, corpus: Corpus) -> Layer:
        """The lemma of every word. `lemma` is called once for each different word and tag."""
        types, firsts = number_types(corpus.batch.strings, [corpus.tags])
        words = as_valid_lemmas(corpus.batch.strings.take(firsts).tolist())
        tags = Layer(corpus.tags[firsts], corpus.tagset).tolist()
        lemmas = list(map(self.lemma, words, tags, strict=True))
        for word, lemma in zip(words, lemmas, strict=True):
            if not (isinstance(lemma, str) and lemma) or _TAB_OR_LINE_END.search(lemma):
                raise PluginError(
                    f"{type(self).__name__} gave the lemma {lemma!r:.40} for {word!r:.40}; "
                    "a lemma is a string that is not empty and has no tab or line end"
                )
        distinct = Layer.of(lemmas)
        return Layer(distinct.ids[types], distinct.values)

    def continued(self, corpus: Corpus) -> Self:
        """A new lemmatizer that has also learned from `corpus`."""
        raise OptionError(f"{type(self).__name__} cannot go on training; train a new one")


def as_valid_lemmas(words: list[str]) -> list[str]:
    """The words with a space for each tab or line end, and `NO_VALUE` for an empty word.

    If none has to change, the result is the same list.
    """
    if all(words) and not _TAB_OR_LINE_END.search("".join(words)):
        return words
    return [_TAB_OR_LINE_END.sub(" ", word) or NO_VALUE for word in words]


lemmatizers: Registry[Lemmatizer] = Registry(
    "lemmatizers",
    Lemmatizer,
    {"edit-rules": "postag.pipeline.lemmatizers.edit_rules:EditRuleLemmatizer"},
)
