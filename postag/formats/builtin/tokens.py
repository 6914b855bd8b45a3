"""One sentence a line, already split into words."""

from collections.abc import Sequence

import numpy as np

from postag._jit import kernel
from postag.arrays import Bytes, Offsets
from postag.formats.base import WHITE_SPACE, Format
from postag.formats.chunk import Chunk
from postag.formats.joining import join_words
from postag.text.batch import Batch
from postag.text.corpus import Corpus
from postag.text.strings import Strings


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
    data = chunk.array
    edges, line_edges = np.empty(len(data) + 2, np.int64), np.empty(len(data) + 2, np.int64)
    n_edges, n_lines = _find_edges(data, edges, line_edges)
    items = Strings(data, edges[0:n_edges:2].copy(), edges[1:n_edges:2].copy())
    return items, line_edges[: n_lines + 1] // 2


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
def _find_edges(data: Bytes, edges: Offsets, line_edges: Offsets) -> tuple[int, int]:
    """List where items start and end, and how many such edges lie before each line."""
    one = np.uint64(1)
    n_edges, n_lines, was_space = np.uint64(0), np.uint64(0), True
    line_edges[0] = 0
    for position in range(len(data)):
        byte = data[position]
        is_space = (byte == 32) | ((byte >= 9) & (byte <= 13))
        edges[n_edges] = position  # Written at every byte, which is faster than a branch.
        n_edges += np.uint64(is_space != was_space)
        was_space = is_space
        if byte == 10:
            n_lines += one
            line_edges[n_lines] = n_edges
    if len(data) and data[len(data) - 1] != 10:
        edges[n_edges] = len(data)
        n_edges += np.uint64(not was_space)
        n_lines += one
        line_edges[n_lines] = n_edges
    return int(np.int64(n_edges)), int(np.int64(n_lines))
