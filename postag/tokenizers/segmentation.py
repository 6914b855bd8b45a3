"""What a tokenizer finds in a text: the words, and where each of them is written."""

import re
from typing import NamedTuple

import numpy as np

from postag._jit import kernel
from postag.arrays import Bytes, Mask, Offsets
from postag.text.batch import Batch
from postag.text.corpus import Structure
from postag.text.outline import DOCUMENT, PARAGRAPH, SENTENCE, Outline
from postag.text.strings import Strings
from postag.text.surface import SpelledOut, Surface, tokens_around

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

    def with_line_ends(self) -> Segmentation:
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
        surface, documents = self._surface(np.array([0, len(self.spans.data) + 1]))
        units = np.zeros(len(documents), np.uint8)
        # Sentences before the first word are empty lines.
        first = self.words.sentence_starts.searchsorted(0, "right") - 1
        units[first : first + 1] = opens
        return Structure(surface, Outline(self._with_paragraphs(units), documents, (name,)))

    def structure_of_texts(self, text_starts: Offsets) -> Structure:
        """The same for a document at each of these characters. The last number is the end."""
        surface, documents = self._surface(text_starts)
        units = (np.diff(documents, prepend=-1) > 0) * np.uint8(DOCUMENT)
        ids = ("",) * (len(text_starts) - 1)
        return Structure(surface, Outline(self._with_paragraphs(units), documents, ids))

    def _surface(self, text_starts: Offsets) -> tuple[Surface, Offsets]:
        """The surface, with offsets from the start of each text, and each sentence's text."""
        (_, starts, ends), bounds = self.spans, self.words.sentence_starts
        is_spelled_out = self.spans is self.words.written
        tokens = (
            SpelledOut(self.spans) if is_spelled_out else tokens_around(self.spans, self.joined)
        )
        space_after = np.append(starts[1:] > ends[:-1], True)[: len(ends)]
        offsets, texts = np.empty((2, len(starts)), np.int64), np.empty(len(bounds) - 1, np.int64)
        _place_in_texts(*character_offsets(self.spans), bounds, text_starts, offsets, texts)
        return Surface(tokens, self.joined, space_after, offsets.T), texts

    def _with_paragraphs(self, units: Bytes) -> Bytes:
        """Mark the sentences that follow a blank line, unless they open more than a paragraph."""
        (data, starts, ends), bounds = self.spans, self.words.sentence_starts
        sentences = np.flatnonzero((units == SENTENCE) & (np.diff(bounds) > 0) & (bounds[:-1] > 0))
        gap_starts, gap_ends = ends[bounds[sentences] - 1], starts[bounds[sentences]]
        is_wide = gap_ends - gap_starts > 1  # One byte is no paragraph break.
        gaps = (column[is_wide].tolist() for column in (sentences, gap_starts, gap_ends))
        for sentence, start, end in zip(*gaps, strict=True):
            if PARAGRAPH_BREAK.search(data.data, start, end):
                units[sentence] = PARAGRAPH
        return units


def character_offsets(spans: Strings) -> tuple[Offsets, Offsets]:
    """Where some spans of a UTF-8 text start and end, counted in characters. They are in order."""
    data, starts, ends = spans
    inner_bytes = (data & 0xC0 == 0x80).nonzero()[0]
    if len(inner_bytes):
        return _in_characters(starts, inner_bytes), _in_characters(ends, inner_bytes)
    return starts, ends


@kernel
def _in_characters(offsets: Offsets, inner_bytes: Offsets) -> Offsets:
    """Take from each offset the number of bytes before it that start no character."""
    characters, passed = np.empty(len(offsets), np.int64), 0
    for index in range(len(offsets)):
        while passed < len(inner_bytes) and inner_bytes[passed] < offsets[index]:
            passed += 1
        characters[index] = offsets[index] - passed
    return characters


@kernel
def _place_in_texts(
    starts: Offsets,
    ends: Offsets,
    sentence_starts: Offsets,
    text_starts: Offsets,
    offsets: Offsets,
    texts: Offsets,
) -> None:
    """Find the text of each sentence, and count its words' offsets from the start of that."""
    text, last_text = 0, len(text_starts) - 2
    for sentence in range(len(texts)):
        first, end = sentence_starts[sentence], sentence_starts[sentence + 1]
        while first < end and text < last_text and starts[first] >= text_starts[text + 1]:
            text += 1
        texts[sentence], origin = text, text_starts[text]
        for word in range(np.uint64(first), np.uint64(end)):
            offsets[0, word], offsets[1, word] = starts[word] - origin, ends[word] - origin
