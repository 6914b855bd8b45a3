"""Tagging one sentence in a single compiled call.

A sentence takes about a microsecond to tag, and ten more to wrap in a `Batch` and a `Lattice`. So
the built-in taggers also chain their usual kernels inside one more, with nothing in between.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from postag._jit import bind, kernel
from postag.arrays import Floats, Ids
from postag.decoders.base import Decoder
from postag.decoders.viterbi import ViterbiDecoder
from postag.lattice import Candidates, Transitions
from postag.lattice.viterbi import Graph, best_paths
from postag.text.strings import SEPARATOR, Strings, nfc, split_spans


class Search(NamedTuple):
    transitions: Floats
    next_state: Ids
    beam: float


class Shortcut:
    """`function` is a kernel of a boxed `(model, search)`, the joined words and their number."""

    __slots__ = ("_call", "_function", "_tagset", "_value")

    def __init__(self, function: Callable[..., Ids], value: object, tagset: Sequence[str]) -> None:
        self._function, self._value, self._tagset = function, value, tagset
        self._call: Callable[[bytes, int], Ids] | None = None

    @classmethod
    def of(
        cls,
        function: Callable[..., Ids],
        model: Any,
        transitions: Transitions,
        decoder: Decoder,
        tagset: Sequence[str],
    ) -> Shortcut | None:
        if type(decoder) is not ViterbiDecoder:
            return None
        search = Search(transitions.scores, transitions.next_state, decoder.width)
        return cls(function, (model, search), tagset)

    def tag(self, words: Sequence[str]) -> list[str]:
        """The tags, or none at all for anything unusual, which must go the long way."""
        if type(words) is not list and type(words) is not tuple:
            return []
        try:
            text = SEPARATOR.join(words)
            data = (text if text.isascii() else nfc(text)).encode()
        except TypeError, UnicodeError:
            return []
        if self._call is None:
            self._call = bind(self._function, self._value, b"", 0)
        tagset = self._tagset
        return [tagset[tag] for tag in self._call(data, len(words)).tolist()]


@kernel
def words_in(text: bytes, n_words: int) -> Strings:
    """The words between separators, or none if there are not `n_words` of them."""
    spans = np.empty((2, n_words), np.int64)
    data = np.frombuffer(text, np.uint8)
    found = n_words if split_spans(data, spans[0], spans[1]) else 0
    return Strings(data, spans[0][:found], spans[1][:found])


@kernel
def best_path(candidates: Candidates, search: Search) -> Ids:
    sentence_starts = np.zeros(2, np.int64)
    sentence_starts[1] = len(candidates.starts) - 1
    starts, tags, scores = candidates
    graph = Graph(sentence_starts, starts, tags, scores, search.transitions, search.next_state)
    return best_paths(graph, search.beam)
