"""The built-in tokenizers: `sketch` simplifies the text, then `words` and `sentences` cut it."""

from typing import ClassVar

import attrs
import numpy as np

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

    _english: ClassVar[bool] = False

    def _compiled_segment(self, text: str) -> Segmentation:
        data = np.frombuffer(encode(text), np.uint8)
        sketch, offsets = sketch_of(data)
        starts, ends, firsts = np.empty((3, len(sketch)), np.int64)
        lexicon, joined = lexicon_of(self._english), np.empty(len(sketch), np.bool_)
        tokens, sentences = cut(sketch, lexicon, self._english, starts, ends, joined, firsts)
        written = Strings(data, offsets[starts[:tokens]], offsets[ends[:tokens]])
        strings = written if text.isascii() else written.normalized()
        words = Batch(strings, written, firsts[: sentences + 1].copy())
        return Segmentation(words, written, joined[:tokens])


@attrs.frozen
class EnglishTokenizer(UniversalTokenizer):
    """Adds the English Web Treebank's clitics, hyphens and abbreviations, in ASCII words only."""

    _english: ClassVar[bool] = True
