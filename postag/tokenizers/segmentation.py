"""What a tokenizer finds in a text: the words, and where each of them is written."""

import re
from typing import NamedTuple

import numpy as np

from postag.arrays import Mask, Offsets
from postag.text.batch import Batch
from postag.text.corpus import Structure
from postag.text.outline import DOCUMENT, PARAGRAPH, Outline
from postag.text.strings import Strings
from postag.text.surface import Surface

PARAGRAPH_BREAK = re.compile(rb"(?:\r\n?+|\n)(?:[ \t\v\f]|\xc2\xa0)*+[\r\n]|\xe2\x80\xa9")
"""A blank line or U+2029, in UTF-8."""

_IS_STOP = np.isin(np.arange(256), list(b".!?"))
_IS_DIGIT = np.isin(np.arange(256), list(b"0123456789"))


class Segmentation(NamedTuple):
    """Word `i` is written at `spans[i]`, in the UTF-8 of the whole text.

    A word that is `joined` is in the same token as the word before it. The words of `don't` have
    a span each. Those of `du`, which does not spell `de le`, both have the span of the token.
    """

    words: Batch
    spans: Strings
    joined: Mask

    def substrings(self) -> tuple[Batch, Offsets | None]:
        """The different spans as sentences. If some words share one, also each one's first word."""
        if self.spans is self.words.written:
            return self.words, None
        firsts = np.flatnonzero(np.diff(self.spans.starts, prepend=-1))
        pieces, bounds = self.spans.take(firsts), firsts.searchsorted(self.words.sentence_starts)
        is_shared = len(firsts) < self.spans.size
        return Batch(pieces, pieces, bounds), np.append(
            firsts, self.spans.size
        ) if is_shared else None

    def with_line_ends(self) -> "Segmentation":
        """End a sentence at each `.`, `!` or `?` that is a token and the last one of its line.

        What the next line holds then makes no difference, so a pipe need not wait for it. A
        period after a number or after one or two bytes is left alone: it may mark an abbreviation.
        """
        (data, starts, ends), bounds = self.spans, self.words.sentence_starts
        following = starts.searchsorted(np.flatnonzero((data == 10) | (data == 13)))
        last = following[following > 0] - 1
        is_stop = (ends[last] - starts[last] == 1) & _IS_STOP[data[starts[last]]]
        word = np.maximum(last - 1, 0)
        is_short = (ends[word] - starts[word] <= 2) | _IS_DIGIT[data[ends[word] - 1]]
        added = last[is_stop & ~(is_short & (data[starts[last]] == ord(".")))] + 1
        added = np.unique(added[bounds[bounds.searchsorted(added)] != added])
        bounds = np.insert(bounds, bounds.searchsorted(added), added)
        return self._replace(words=Batch(self.words.strings, self.words.written, bounds))

    def structure(self, name: str = "", opens: int = DOCUMENT) -> Structure:
        """The text's tokens and paragraphs. It `opens` the document `name`, or a smaller unit."""
        (data, starts, ends), bounds = self.spans, self.words.sentence_starts
        token_starts = np.append(np.flatnonzero(~self.joined), len(starts))
        sizes = np.diff(token_starts)
        edges = starts[token_starts[:-1]], ends[token_starts[1:] - 1]
        tokens = Strings(data, *(np.repeat(edge, sizes) for edge in edges))
        space_after = np.append(starts[1:], len(data) + 1)[: len(ends)] > ends
        offsets = np.column_stack(character_offsets(self.spans))

        units = np.zeros(len(bounds), np.uint8)
        firsts = np.unique(bounds[(bounds > 0) & (bounds < len(starts))])
        firsts = firsts[starts[firsts] - ends[firsts - 1] > 1]  # One byte is no paragraph break.
        gaps = zip(firsts.tolist(), ends[firsts - 1].tolist(), starts[firsts].tolist(), strict=True)
        openers = [word for word, *gap in gaps if PARAGRAPH_BREAK.search(data.data, *gap)]
        units[bounds.searchsorted(openers, "right") - 1] = PARAGRAPH
        first = bounds.searchsorted(0, "right") - 1  # Sentences before it are empty lines.
        units[first] = max(units[first], opens)
        outline = Outline(units[:-1], np.zeros(len(bounds) - 1, np.int64), (name,))
        return Structure(Surface(tokens, self.joined, space_after, offsets), outline)


def character_offsets(spans: Strings) -> tuple[Offsets, Offsets]:
    """Where some spans of a UTF-8 text start and end, counted in characters."""
    data, starts, ends = spans
    inner_bytes = (data & 0xC0 == 0x80).nonzero()[0]
    if len(inner_bytes):
        starts = starts - inner_bytes.searchsorted(starts)
        ends = ends - inner_bytes.searchsorted(ends)
    return starts, ends
