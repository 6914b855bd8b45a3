"""From raw text to sentences of tokens, each a substring with its offsets."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, repeat
from typing import NamedTuple, TypeAlias

import numpy as np

from postag.arrays import Offsets, require, require_indices, starts_of
from postag.collector import collector_paused
from postag.errors import InputTypeError, PluginError
from postag.registry import Registry
from postag.text.batch import Batch
from postag.text.strings import Strings, encode

Span: TypeAlias = tuple[int, int]


class Token(NamedTuple):
    """A tagged token, whose `text` is the input's `[start:end]`."""

    text: str
    tag: str
    start: int
    end: int


class Tokenizer(ABC):
    """Cuts raw text into sentences and tokens. A subclass writes `spans`."""

    @abstractmethod
    def spans(self, text: str) -> Iterable[Iterable[Span]]:
        """For each sentence, the `(start, end)` of each token: in order, and not overlapping."""

    def tokenize(self, text: str) -> list[list[str]]:
        """The sentences of `text`, as lists of substrings."""
        batch = self.batch(text)
        return batch.split(batch.written.tolist())

    def batch(self, text: str) -> Batch:
        """The sentences of `text`, with `written` pointing into its UTF-8."""
        if not isinstance(text, str):
            raise InputTypeError(
                f"raw text must be one string, not {type(text).__name__}; "
                "tagger.tag(words) takes a list of words"
            )
        return self._batch(text)

    def _batch(self, text: str) -> Batch:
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
        return Batch.of_strings(written, starts_of([len(s) for s in sentences if s]))

    def _broken(self, problem: str) -> PluginError:
        return PluginError(
            f"{type(self).__name__}.spans must give sentences of (start, end) pairs: {problem}"
        )


tokenizers: Registry[Tokenizer] = Registry(
    "tokenizers",
    Tokenizer,
    {
        "english": "postag.text.rules:EnglishTokenizer",
        "universal": "postag.text.rules:UniversalTokenizer",
    },
)


@cache
def default_tokenizer() -> Tokenizer:
    return tokenizers["english"]()


def tokens_of(batch: Batch, tags: Sequence[str]) -> list[list[Token]]:
    """The sentences of a tokenizer's batch, given one tag a token."""
    fields = zip(batch.written.tolist(), tags, *character_offsets(batch), strict=True)
    with collector_paused():  # `tuple.__new__` skips the Python function behind `Token(...)`.
        return batch.split(list(map(tuple.__new__, repeat(Token), fields)))


def character_offsets(batch: Batch) -> tuple[list[int], list[int]]:
    """Where the tokens of a tokenizer's batch start and end, counted in characters."""
    data, starts, ends = batch.written
    inner_bytes = (data & 0xC0 == 0x80).nonzero()[0]
    if len(inner_bytes):
        starts = starts - inner_bytes.searchsorted(starts)
        ends = ends - inner_bytes.searchsorted(ends)
    return starts.tolist(), ends.tolist()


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
