"""One sentence a line, already split into words."""

from collections.abc import Sequence

import numpy as np

from postag._jit import kernel
from postag.arrays import Offsets
from postag.formats.base import WHITE_SPACE, Format
from postag.formats.chunk import Chunk
from postag.formats.joining import join_words
from postag.formats.positions import is_white_space, positions_of
from postag.text.batch import Batch
from postag.text.corpus import Corpus
from postag.text.strings import Strings

_LINE_END = ord("\n")


class TokensFormat(Format):
    """One sentence a line, with spaces between its words."""

    holds = frozenset()

    def read(self, chunk: Chunk) -> Corpus:
        words, starts = split_lines(chunk)
        return Corpus(Batch.of_strings(words, starts), origin=chunk.origin_of_lines(starts))

    def write(self, corpus: Corpus) -> bytes:
        return write_lines(self, corpus, [(corpus.batch.written, " ")])


def split_lines(chunk: Chunk) -> tuple[Strings, Offsets]:
    """The items between ASCII white space, and the first item of each line."""
    data = chunk.ended().array
    gaps = positions_of(is_white_space(data))
    starts, ends, line_starts = (np.empty(len(gaps) + 1, np.int64) for _ in range(3))
    n_items, n_lines = _find_items(Strings(data, starts, ends), gaps, line_starts)
    return Strings(data, starts[:n_items], ends[:n_items]), line_starts[: n_lines + 1].copy()


def write_lines(format: Format, corpus: Corpus, columns: Sequence[tuple[Strings, str]]) -> bytes:
    """One sentence a line, refusing words that `split_lines` would not find again."""
    batch = corpus.batch
    text = join_words(columns, batch.sentence_starts, "\n")
    # Counting the gaps is much faster than a look at every word.
    gaps = np.count_nonzero(np.frombuffer(text, np.uint8) <= ord(" "))
    expected = batch.n_tokens + np.count_nonzero(batch.lengths == 0)
    if gaps != expected or (batch.written.starts == batch.written.ends).any():
        format.check_words(corpus, WHITE_SPACE)
    return text


@kernel
def _find_items(items: Strings, gaps: Offsets, line_starts: Offsets) -> tuple[int, int]:
    """Fill in the items between the bytes `gaps`, and each line's first item. Count both."""
    data, starts, ends = items
    line_starts[0] = n_items = n_lines = start = 0
    for gap in gaps:
        # Storing at every gap, and counting only where it was right, is faster than a branch.
        starts[np.uint64(n_items)], ends[np.uint64(n_items)] = start, gap
        n_items += gap > start
        line_starts[np.uint64(n_lines + 1)] = n_items
        n_lines += data[np.uint64(gap)] == _LINE_END
        start = gap + 1
    return n_items, n_lines
