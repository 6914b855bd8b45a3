"""Raw text."""

import re

import numpy as np

from postag.formats.base import Chunk, Format
from postag.formats.tokens import untagged
from postag.text.batch import Batch
from postag.text.corpus import Corpus
from postag.text.tokenizer import default_tokenizer

LONGEST_PARAGRAPH = 1 << 17  # In bytes. One that is longer is cut at a line end.

_LAST_PARAGRAPH = re.compile(rb".*\n[ \t]*\n", re.DOTALL)
_LAST_FULL_STOP = re.compile(rb".*[^ ][a-z]{3} ?[.!?] *\n(?=[A-Z])", re.DOTALL)


class TextFormat(Format):
    """Raw text, which a tokenizer splits into sentences and words."""

    holds = frozenset()
    sentence_end = b"\n\n"
    ends_at_pause = True

    def read(self, chunk: Chunk) -> Corpus:
        batch = (self.tokenizer or default_tokenizer()).batch(chunk.text)
        line_ends = np.flatnonzero(chunk.array[:-1] == ord("\n"))
        firsts = np.concatenate([[0], batch.written.starts.searchsorted(line_ends)])
        line_starts = np.append(firsts, batch.n_tokens) if chunk.data else firsts
        bounds, blank = batch.sentence_starts, line_starts[1:][np.diff(line_starts) == 0]
        blank = blank[bounds[bounds.searchsorted(blank)] == blank]  # Those between sentences.
        batch = Batch(batch.strings, batch.written, np.sort(np.append(bounds, blank)))
        return untagged(batch, chunk.origin_of_lines(line_starts))

    def cut(self, chunk: Chunk) -> int:
        end = super().cut(chunk)
        if len(chunk.data) - end <= LONGEST_PARAGRAPH:
            return end
        tail = len(chunk.data) - LONGEST_PARAGRAPH // 8
        found = _LAST_PARAGRAPH.match(chunk.data, tail) or _LAST_FULL_STOP.match(chunk.data, tail)
        return found.end() if found else len(chunk.data)
