"""The built-in tokenizers: `sketch` simplifies the text, then `words` and `sentences` cut it."""

from typing import ClassVar

import attrs
import numpy as np

from postag.arrays import Bytes, Mask, Offsets
from postag.text.batch import Batch
from postag.text.strings import Strings, encode
from postag.tokenizers.base import CompiledTokenizer
from postag.tokenizers.rules.lexicon import lexicon_of
from postag.tokenizers.rules.sentences import cut
from postag.tokenizers.rules.sketch import sketch_of
from postag.tokenizers.segmentation import Segmentation


@attrs.frozen
class UniversalTokenizer(CompiledTokenizer):
    """For any script with spaces. Words keep their hyphens and apostrophes."""

    splits_at_spaces = True
    _english: ClassVar[bool] = False

    def _compiled_segment(self, text: str) -> Segmentation:
        data = np.frombuffer(encode(text), np.uint8)
        sketch, offsets = sketch_of(data)
        starts, ends, joined, sentence_starts = cut_sketch(sketch, self._english)
        written = Strings(data, offsets[starts], offsets[ends])
        strings = written if text.isascii() else written.normalized()
        return Segmentation(Batch(strings, written, sentence_starts), written, joined)


@attrs.frozen
class EnglishTokenizer(UniversalTokenizer):
    """Adds the English Web Treebank's clitics, hyphens and abbreviations, in ASCII words only."""

    _english: ClassVar[bool] = True


def cut_sketch(sketch: Bytes, english: bool) -> tuple[Offsets, Offsets, Mask, Offsets]:
    """Where words start and end in a sketch, which are joined, and each sentence's first word."""
    starts, ends, firsts = np.empty((3, len(sketch)), np.int64)
    joined = np.empty(len(sketch), np.bool_)
    words, sentences = cut(sketch, lexicon_of(english), english, starts, ends, joined, firsts)
    return starts[:words], ends[:words], joined[:words], firsts[: sentences + 1].copy()
