"""The built-in tokenizers: `sketch` simplifies the text, then `words` and `sentences` cut it."""

from typing import ClassVar, NamedTuple

import attrs
import numpy as np

from postag.arrays import Bytes, Mask, Offsets, Weights, frozen_weights
from postag.text.batch import Batch
from postag.text.keys import KeyTable
from postag.text.strings import Strings, encode
from postag.tokenizers.base import CompiledTokenizer
from postag.tokenizers.rules.features import N_FEATURES
from postag.tokenizers.rules.lexicon import lexicon_of
from postag.tokenizers.rules.sentences import cut
from postag.tokenizers.rules.sketch import sketch_of
from postag.tokenizers.segmentation import Segmentation

NO_WEIGHTS = frozen_weights([])


class Cuts(NamedTuple):
    """Each word's span in a sketch and the rules' verdict on it, and each sentence's first word."""

    starts: Offsets
    ends: Offsets
    joined: Mask
    verdicts: Bytes
    sentence_starts: Offsets


@attrs.frozen
class UniversalTokenizer(CompiledTokenizer):
    """For any script with spaces. Words keep their hyphens and apostrophes."""

    splits_at_spaces = True
    _word_lists: ClassVar[tuple[str, ...]] = ("universal",)

    @property
    def lexicon(self) -> KeyTable:
        """The table of its word lists."""
        return lexicon_of(self._word_lists)

    def cut_sketch(self, sketch: Bytes) -> Cuts:
        """The words and sentences of a text that `sketch_of` has redrawn."""
        lexicon, english = self.lexicon, "english" in self._word_lists
        size, places = len(sketch), np.empty(N_FEATURES, np.uint64)
        spans = np.empty((3, size), np.int64)
        joined, verdicts = np.empty(size, np.bool_), np.empty(size, np.uint8)
        n, sentences = cut(
            sketch, lexicon, english, self._weights(), places, spans, joined, verdicts
        )
        firsts = spans[2, : sentences + 1].copy()
        return Cuts(spans[0, :n], spans[1, :n], joined[:n], verdicts[:n], firsts)

    def _weights(self) -> Weights:
        """The weights of a classifier for the sentence ends that the rules are unsure of."""
        return NO_WEIGHTS

    def _compiled_segment(self, text: str) -> Segmentation:
        data = np.frombuffer(encode(text), np.uint8)
        sketch, byte_starts, byte_ends = sketch_of(data)
        starts, ends, joined, _, sentence_starts = self.cut_sketch(sketch)
        written = Strings(data, byte_starts[starts], byte_ends[ends])
        strings = written if text.isascii() else written.normalized()
        return Segmentation(Batch(strings, written, sentence_starts), written, joined)


@attrs.frozen
class EnglishTokenizer(UniversalTokenizer):
    """Adds the English Web Treebank's clitics, hyphens and abbreviations, in ASCII words only."""

    _word_lists: ClassVar[tuple[str, ...]] = ("universal", "english")
