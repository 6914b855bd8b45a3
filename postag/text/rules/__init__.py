"""The built-in tokenizers: `sketch` simplifies the text, then `words` and `sentences` cut it."""

from typing import ClassVar

import attrs
import numpy as np

from postag.text.batch import Batch
from postag.text.rules.lexicon import lexicon_of
from postag.text.rules.sentences import cut
from postag.text.rules.sketch import sketch_of
from postag.text.strings import Strings, encode
from postag.text.tokenizer import Span, Tokenizer, character_offsets


@attrs.frozen
class UniversalTokenizer(Tokenizer):
    """For any script with spaces. Words keep their hyphens and apostrophes."""

    _english: ClassVar[bool] = False

    def spans(self, text: str) -> list[list[Span]]:
        batch = self._compiled_batch(text)
        return batch.split(list(zip(*character_offsets(batch), strict=True)))

    def _batch(self, text: str) -> Batch:
        overridden = type(self).spans is not UniversalTokenizer.spans
        return super()._batch(text) if overridden else self._compiled_batch(text)

    def _compiled_batch(self, text: str) -> Batch:
        data = np.frombuffer(encode(text), np.uint8)
        sketch, offsets = sketch_of(data)
        starts, ends, firsts = np.empty((3, len(sketch)), np.int64)
        lexicon = lexicon_of(self._english)
        tokens, sentences = cut(sketch, lexicon, self._english, starts, ends, firsts)
        written = Strings(data, offsets[starts[:tokens]], offsets[ends[:tokens]])
        strings = written if text.isascii() else written.normalized()
        return Batch(strings, written, firsts[: sentences + 1].copy())


@attrs.frozen
class EnglishTokenizer(UniversalTokenizer):
    """Adds the English Web Treebank's clitics, hyphens and abbreviations, in ASCII words only."""

    _english: ClassVar[bool] = True
