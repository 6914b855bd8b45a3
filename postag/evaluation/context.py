"""A word with its neighbours."""

from typing import NamedTuple

import numpy as np

from postag.evaluation.markup import shorten
from postag.text.corpus import Corpus

LONGEST_WORD = 40


class Context(NamedTuple):
    before: str
    word: str
    after: str

    @classmethod
    def of(cls, corpus: Corpus, token: int, reach: int) -> Context:
        """Up to `reach` words of the token's sentence on each side."""
        sentence, position = locate(corpus, token)
        start, end = token - position, int(corpus.batch.sentence_starts[sentence + 1])
        first, last = max(start, token - reach), min(end, token + reach + 1)
        words = [shorten(corpus.batch.written.at(i), LONGEST_WORD) for i in range(first, last)]
        before = ["…"] * (first > start) + words[: token - first]
        after = words[token - first + 1 :] + ["…"] * (last < end)
        return cls(" ".join(before), words[token - first], " ".join(after))

    def __str__(self) -> str:
        return f"{self.before} [{self.word}] {self.after}".strip()


def locate(corpus: Corpus, token: int) -> tuple[int, int]:
    """The sentence of a token, and its position there."""
    starts = corpus.batch.sentence_starts
    sentence = int(np.searchsorted(starts, token, side="right")) - 1
    return sentence, token - int(starts[sentence])


def place_name(path: str | None, line: int | None, sentence: int) -> str:
    return f"{path}:{line}" if path else f"sentence {sentence + 1}"
