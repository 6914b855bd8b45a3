"""Any tokenizer, with what a user knows about the text: its abbreviations and its lines."""

from collections.abc import Iterable

import attrs
import numpy as np

from postag.text.batch import Batch
from postag.text.strings import Strings, encode
from postag.tokenizers.abbreviations import Abbreviations
from postag.tokenizers.base import CompiledTokenizer, Tokenizer
from postag.tokenizers.segmentation import Segmentation

_LINE_FEED, _CARRIAGE_RETURN = b"\n\r"


@attrs.frozen
class AdjustedTokenizer(CompiledTokenizer):
    """What `with_abbreviations` and `with_sentence_per_line` of a tokenizer return."""

    base: Tokenizer
    abbreviations: Abbreviations = attrs.Factory(Abbreviations)
    sentence_per_line: bool = False

    @property
    def restarts_at_blank_lines(self) -> bool:
        return self.base.restarts_at_blank_lines

    def with_abbreviations(self, abbreviations: Iterable[str]) -> Tokenizer:
        return attrs.evolve(self, abbreviations=self.abbreviations.plus(abbreviations))

    def with_sentence_per_line(self) -> Tokenizer:
        return attrs.evolve(self, sentence_per_line=True)

    def _compiled_segment(self, text: str) -> Segmentation:
        return self._line_by_line(text) if self.sentence_per_line else self._whole(text)

    def _whole(self, text: str) -> Segmentation:
        found = self.base.segment(text)
        return self.abbreviations.applied(found) if self.abbreviations.spellings else found

    def _line_by_line(self, text: str) -> Segmentation:
        """Each line is split with a blank line after it, so that no other changes its tokens."""
        data = np.frombuffer(encode(text), np.uint8)
        line_ends = np.flatnonzero((data == _LINE_FEED) | (data == _CARRIAGE_RETURN))
        found = self._whole(text.replace("\n", "\n\n").replace("\r", "\r\r"))

        added = line_ends + np.arange(len(line_ends))
        _, starts, ends = found.spans
        lines = added.searchsorted(starts)
        spans = Strings(data, starts - lines, ends - added.searchsorted(ends))
        bounds = np.append(np.flatnonzero(np.diff(lines, prepend=-1)), len(lines))
        written = spans if found.spans is found.words.written else found.words.written
        is_normal = found.words.strings is found.words.written
        words = Batch(written if is_normal else found.words.strings, written, bounds)
        return Segmentation(words, spans, found.joined)
