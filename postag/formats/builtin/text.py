"""Raw text."""

import re
from functools import partial
from pathlib import PurePath

import numpy as np

from postag.formats.base import Format
from postag.formats.chunk import Chunk
from postag.text.batch import Batch
from postag.text.corpus import Corpus
from postag.text.outline import DOCUMENT, PARAGRAPH, SENTENCE
from postag.tokenizers.base import Tokenizer, default_tokenizer
from postag.tokenizers.segmentation import PARAGRAPH_BREAK

LONGEST_PARAGRAPH = 1 << 17  # In bytes. One that is longer is cut between two sentences.
CONTEXT = 1 << 12  # Bytes of a paragraph's end that are tokenized to find where to cut it.

# A sentence at the end of a pause is complete if it ends before each of these.
_CONTINUATIONS = ("and so on\n", "Smith went on\n", "12 went on\n")


class TextFormat(Format):
    """Raw text, which a tokenizer splits into sentences and words. A file is one document."""

    holds = frozenset()
    sentence_end = b"\n\n"

    def read(self, chunk: Chunk) -> Corpus:
        found = self._tokenizer.segment(chunk.text)
        words = found.words
        line_ends = np.flatnonzero(chunk.array[:-1] == ord("\n"))
        firsts = np.concatenate([[0], found.spans.starts.searchsorted(line_ends)])
        line_starts = np.append(firsts, words.n_tokens) if chunk.data else firsts
        bounds, blank = words.sentence_starts, line_starts[1:][np.diff(line_starts) == 0]
        blank = blank[bounds[bounds.searchsorted(blank)] == blank]  # Those between sentences.
        words = Batch(words.strings, words.written, np.sort(np.append(bounds, blank)))
        gap = chunk.before + chunk.data[: found.spans.starts[0] if words.n_tokens else None]
        opens = PARAGRAPH if PARAGRAPH_BREAK.search(gap) else SENTENCE
        opens = opens if chunk.before.strip() else DOCUMENT
        name = "" if chunk.path in ("standard input", "--text") else PurePath(chunk.path).name
        structure = partial(found._replace(words=words).structure, name, opens)
        return Corpus(words, origin=chunk.origin_of_lines(line_starts), structure=structure)

    def cut(self, chunk: Chunk, is_paused: bool = False) -> int:
        """Only where the tokenizer ends a sentence, and splits both sides as it does the whole."""
        end = super().cut(chunk)
        if end == len(chunk.data) or not (is_paused or len(chunk.data) - end > LONGEST_PARAGRAPH):
            return end
        start = max(end, chunk.data.rfind(b"\n", 0, max(len(chunk.data) - CONTEXT, 0)) + 1)
        tail = chunk.data[start:]
        found = self._tokenizer.segment(tail.decode())
        for place in [len(tail), *found.spans.starts[found.words.sentence_starts[-2:0:-1]][:8]]:
            if tail[place - 1 : place].isspace():
                place = len(tail[:place].rstrip())
                place += len(re.match(rb"[^\S\n]*\n?", tail[place:])[0])  # type: ignore[index]
                if self._splits_alike(tail[:place].decode(), tail[place:].decode()):
                    return start + place
        return end

    @property
    def _tokenizer(self) -> Tokenizer:
        return self.tokenizer or default_tokenizer()

    def _splits_alike(self, first: str, second: str) -> bool:
        tokenize = self._tokenizer.tokenize
        alone, endings = tokenize(first), [second + more for more in _CONTINUATIONS]
        return all(tokenize(first + ending) == alone + tokenize(ending) for ending in endings)
