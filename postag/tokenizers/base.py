"""From raw text to sentences of tokens, each a substring with its offsets."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from typing import ClassVar, NamedTuple, Self

import numpy as np

from postag.arrays import Offsets, require, require_indices, starts_of
from postag.errors import InputTypeError, PluginError
from postag.registry import Registry
from postag.text.batch import Batch
from postag.text.corpus import Corpus
from postag.text.strings import Strings, encode
from postag.tokenizers.segmentation import Segmentation, character_offsets

type Span = tuple[int, int]


class Token(NamedTuple):
    """A tagged token, whose `text` is the input's `[start:end]`."""

    text: str
    tag: str
    start: int
    end: int


class Tokenizer(ABC):
    """Cuts raw text into sentences and tokens. A subclass writes `spans`."""

    splits_at_spaces: ClassVar[bool] = False
    """Whether it splits a text of letters and spaces at its spaces, and does nothing more."""

    @property
    def restarts_at_blank_lines(self) -> bool:
        """Whether nothing carries across a blank line, so that many texts can be split as one."""
        return False

    @abstractmethod
    def spans(self, text: str) -> Iterable[Iterable[Span]]:
        """For each sentence, the `(start, end)` of each token: in order, and not overlapping."""

    @classmethod
    def train(cls, corpus: Corpus, *, dev: Corpus | None = None) -> Self:
        """A tokenizer that splits text as `corpus` is split. One that follows rules ignores it.

        `dev` is held-out text of the same kind, for a tokenizer that has choices to make.
        """
        return cls()

    def continued(self, corpus: Corpus, *, dev: Corpus | None = None) -> Self:
        """A tokenizer that has also learned from `corpus`. One that follows rules is unchanged."""
        return self

    def with_abbreviations(self, abbreviations: Iterable[str]) -> Tokenizer:
        """This tokenizer, but each of these, such as "approx.", is one token with its period.

        No sentence ends after one, except at a blank line. The last period may be left out of an
        entry, and one that starts in lower case is also found with capitals.
        """
        from postag.tokenizers.adjusted import AdjustedTokenizer

        return AdjustedTokenizer(self).with_abbreviations(abbreviations)

    def with_sentence_per_line(self) -> Tokenizer:
        """This tokenizer, but each line that has a token is exactly one sentence."""
        from postag.tokenizers.adjusted import AdjustedTokenizer

        return AdjustedTokenizer(self).with_sentence_per_line()

    def tokenize(self, text: str) -> list[list[str]]:
        """The sentences of `text`, as lists of substrings."""
        pieces, _ = self.segment(text).substrings()
        return pieces.split(pieces.written.tolist())

    def batch(self, text: str) -> Batch:
        """The words of `text`, as a tagger takes them."""
        return self.segment(text).words

    def corpus(self, text: str) -> Corpus:
        """The words of `text` as one document, with their tokens, offsets and paragraphs."""
        found = self.segment(text)
        return Corpus(found.words, structure=found.structure)

    def segment(self, text: str) -> Segmentation:
        """The words of `text`, and where each lies in it."""
        if not isinstance(text, str):
            raise InputTypeError(
                f"raw text must be one string, not {type(text).__name__}; "
                "tagger.tag(words) takes a list of words"
            )
        return self._segment(text)

    def _segment(self, text: str) -> Segmentation:
        found = self.spans(text)
        if not isinstance(found, Iterable):
            raise self._broken(f"it gave {found!r:.40}")
        sentences = [list(s) if isinstance(s, Iterable) else [s] for s in found]
        try:
            edges = _checked_edges(list(chain.from_iterable(sentences)), len(text))
        except ValueError as error:
            raise self._broken(str(error)) from None
        data = np.frombuffer(encode(text), np.uint8)
        if len(data) != len(text):
            edges = np.append(np.flatnonzero(data & 0xC0 != 0x80), len(data))[edges]
        written = Strings(data, edges[0::2].copy(), edges[1::2].copy())
        words = Batch.of_strings(written, starts_of([len(s) for s in sentences if s]))
        return Segmentation(words, written, np.zeros(written.size, np.bool_))

    def _broken(self, problem: str) -> PluginError:
        return PluginError(
            f"{type(self).__name__}.spans must give sentences of (start, end) pairs: {problem}"
        )


tokenizers: Registry[Tokenizer] = Registry(
    "tokenizers",
    Tokenizer,
    {
        "english": "postag.tokenizers.rules:EnglishTokenizer",
        "english-learned": "postag.pipeline.tokenizer.english:LearnedEnglishTokenizer",
        "learned": "postag.pipeline.tokenizer.learned:LearnedTokenizer",
        "universal": "postag.tokenizers.rules:UniversalTokenizer",
    },
)


@cache
def default_tokenizer() -> Tokenizer:
    return tokenizers["english"]()


class CompiledTokenizer(Tokenizer):
    """A tokenizer that works on arrays. A subclass writes `_compiled_segment`."""

    @abstractmethod
    def _compiled_segment(self, text: str) -> Segmentation: ...

    @property
    def restarts_at_blank_lines(self) -> bool:
        return type(self).spans is CompiledTokenizer.spans

    def spans(self, text: str) -> list[list[Span]]:
        pieces, _ = self._compiled_segment(text).substrings()
        starts, ends = character_offsets(pieces.written)
        return pieces.split(list(zip(starts.tolist(), ends.tolist(), strict=True)))

    def _segment(self, text: str) -> Segmentation:
        overridden = type(self).spans is not CompiledTokenizer.spans
        return super()._segment(text) if overridden else self._compiled_segment(text)


def _checked_edges(spans: Sequence[object], length: int) -> Offsets:
    """The start and end of each span, in one flat array."""
    for span in spans:
        match span:
            case (int() | np.integer(), int() | np.integer()):
                pass
            case _:
                raise ValueError(f"one sentence holds {span!r:.40}")
    edges = np.array(spans).ravel()
    require_indices("offsets", edges, 0, length + 1)
    steps = np.diff(edges := edges.astype(np.int64))
    require((steps[0::2] > 0).all(), "a token must end after it starts")
    require((steps[1::2] >= 0).all(), "tokens must be in order and must not overlap")
    return edges
