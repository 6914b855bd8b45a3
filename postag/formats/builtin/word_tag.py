"""`word/TAG` and its relatives: one sentence a line, each item split at its last separator."""

import re
import warnings
from typing import ClassVar, Self

import attrs
import numpy as np

from postag._jit import eight_bytes, kernel
from postag.arrays import Offsets, rows_of
from postag.formats.base import WHITE_SPACE, Format, is_tag_without
from postag.formats.builtin.tokens import split_lines, write_lines
from postag.formats.chunk import Chunk
from postag.formats.joining import join_words, spelled
from postag.formats.positions import positions_of
from postag.formats.word_lines import MARKUP, ends_at_stops, starts_after_stops
from postag.text.batch import Batch
from postag.text.corpus import TAG, UNTAGGED, Corpus, NBest
from postag.text.layer import NO_VALUE, Cells
from postag.text.strings import Strings

SOUND_ITEMS_A_FLAW = 100  # MASC's worst file has one flaw in a few hundred items.

_ONES, _LOW_BITS = np.uint64(0x0101010101010101), np.uint64(0x7F7F7F7F7F7F7F7F)

# A pattern that starts with "<" is found many times faster than one that starts with "^".
_MARKUP_AT_LINE_END = re.compile(rf"{MARKUP}[ \t]*$".encode(), re.MULTILINE)


@attrs.frozen(kw_only=True)
class SlashFormat(Format):
    """One sentence a line, as in `Time/NOUN flies/VERB`, or else one such item a line."""

    holds = frozenset({"tags", "n_best"})
    separator: ClassVar[str] = "/"
    published_flaws: ClassVar[tuple[str, ...]] = ()
    """What items lack here and there in the corpora that are published in this format."""

    forgiven: tuple[str, ...] = ()
    has_markup: bool = False
    has_word_lines: bool = False
    at_stops: bool = False
    """Whether sentences end at final punctuation, in a file with one item a line."""

    def extras(self, writer: Format) -> str:
        return "markup" * self.has_markup

    def fitted(self, head: Chunk) -> Self:
        text = _without_markup(head)
        items, line_starts = split_lines(text)
        words, tags = self._halves(items)
        n_flaws = np.count_nonzero((words.starts == words.ends) | (tags.starts == tags.ends))
        is_corpus = max(int(n_flaws), 1) * SOUND_ITEMS_A_FLAW <= words.size
        fitted = attrs.evolve(
            self, forgiven=self.published_flaws if is_corpus else (), has_markup=text is not head
        )
        if np.diff(line_starts).max(initial=0) > 1:
            return fitted
        # Each line has one item. They form sentences if punctuation or blank lines group them.
        blocks = np.diff(np.append(_after_gaps(line_starts), words.size))
        first = words.take(slice(blocks[0] if len(blocks) else 0)).tolist()
        at_stops = ends_at_stops(first, is_closed=len(blocks) > 1)
        is_grouped = (len(blocks) > 1 or fitted.has_markup) and words.size >= 2 * len(blocks) > 0
        return attrs.evolve(
            fitted, has_word_lines=at_stops or is_grouped, at_stops=at_stops, is_settled=False
        )

    def cut(self, chunk: Chunk, is_paused: bool = False) -> int:
        if not self.has_word_lines:
            return super().cut(chunk)
        return int(self._sentences(chunk)[-1][:-1].max(initial=0))

    def read(self, chunk: Chunk) -> Corpus:
        items, lines, sentence_starts, sentence_ends = self._sentences(chunk)
        words, tags = self._halves(items)
        no_tag = tags.starts == tags.ends
        faulty = np.flatnonzero(no_tag | (words.starts == words.ends)).tolist()
        for item in faulty:
            lacking = "tag" if no_tag[item] else "word"
            flaw = chunk.error(f"{items.at(item)[:40]!r} has no {lacking}", lines[item])
            if lacking not in self.forgiven:
                unknown = f", or word{self.separator}{NO_VALUE}" * (self.separator != NO_VALUE)
                advice = f"each item must be {self.name}{unknown}"
                raise chunk.error(f"{flaw.cause}; {advice}", lines[item])
            if item == faulty[0]:
                warnings.warn(f"{flaw}; such items ({len(faulty)}) are kept so", stacklevel=1)
        verbatim = chunk.around(items, sentence_starts, sentence_ends, self)
        batch = Batch.of_strings(words, sentence_starts)
        return Corpus(batch, {TAG: Cells(tags)}, origin=chunk.origin(lines), verbatim=verbatim)

    def write(self, corpus: Corpus) -> bytes:
        self.check_values(corpus, corpus.main, is_tag_without(WHITE_SPACE + self.separator))
        verbatim, words = self.verbatim_of(corpus), (corpus.batch.written, self.separator)
        if corpus.n_best is not None:
            self.check_words(corpus, WHITE_SPACE)
            return self._write_n_best(corpus, corpus.n_best)
        if verbatim:
            tags = spelled(corpus.columns[corpus.main])
            columns, bounds = (
                [(verbatim.before, ""), words, (tags, "")],
                corpus.batch.sentence_starts,
            )
            return join_words(columns, bounds, verbatim.after) + verbatim.rest
        if self.separator == NO_VALUE and corpus.tags.min(initial=0) == UNTAGGED:
            raise self.refusal("a word without a tag", corpus, int(corpus.tags.argmin()))
        return write_lines(self, corpus, [words, (spelled(corpus.layer(corpus.main)), " ")])

    def _sentences(self, chunk: Chunk) -> tuple[Strings, Offsets, Offsets, Offsets]:
        """The items and their lines, and each sentence's first item and last byte."""
        text = _without_markup(chunk)
        found, starts = split_lines(text)
        items, lines = found._replace(data=chunk.array), rows_of(starts)
        line_ends = np.append(positions_of(chunk.array[:-1] == ord("\n")) + 1, len(chunk.data))
        if self.has_word_lines:
            firsts = _after_gaps(starts)
            if self.at_stops:
                stops = starts_after_stops(self._halves(items)[0])
                firsts = np.union1d(firsts, np.flatnonzero(stops))
            starts = np.append(firsts, items.size)
        elif self.has_markup or text is not chunk:  # Lines without words are no empty sentences.
            starts = np.unique(starts)
        else:
            return items, lines + chunk.line, starts, line_ends[: len(starts) - 1]
        # The line after a sentence's last word is its own if it is blank or closes the sentence.
        last = lines[starts[1:] - 1]
        following = np.append(lines, len(line_ends))[starts[1:]]
        return items, lines + chunk.line, starts, line_ends[np.minimum(last + 1, following - 1)]

    def _halves(self, items: Strings) -> tuple[Strings, Strings]:
        data, starts, ends = items
        cuts = np.empty(items.size, np.int64)
        _find_last(items, ord(self.separator), cuts)
        return Strings(data, starts, cuts), Strings(data, np.minimum(cuts + 1, ends), ends)

    def _write_n_best(self, corpus: Corpus, lists: list[NBest]) -> bytes:
        """A line for each path, after its probability; a blank line ends a sentence's list."""
        lines = []
        for words, paths in zip(corpus.words(), lists, strict=True):
            for tags, probability in paths if words else ():
                items = map(self.separator.join, zip(words, tags, strict=True))
                lines.append(f"{probability:.4g}\t{' '.join(items)}\n")
            lines.append("\n")
        return "".join(lines).encode()


class EqualsFormat(SlashFormat):
    """One sentence a line, as in `Time=NOUN flies=VERB`."""

    separator = "="
    published_flaws = ("word",)


class UnderscoreFormat(SlashFormat):
    """One sentence a line, as in `Time_NOUN flies_VERB`."""

    separator = "_"
    published_flaws = ("word", "tag")


def _without_markup(chunk: Chunk) -> Chunk:
    """The chunk with spaces for its lines of markup: the same object if it has none."""
    data, blanked = chunk.data, None
    for found in _MARKUP_AT_LINE_END.finditer(data) if b">" in data else ():
        start, end = found.span()
        if not data[data.rfind(b"\n", 0, start) + 1 : start].strip():
            blanked = blanked or bytearray(data)
            blanked[start:end] = b" " * (end - start)
    return chunk._replace(data=bytes(blanked)) if blanked else chunk


def _after_gaps(line_starts: Offsets) -> Offsets:
    """The items that come first, or after a line without items."""
    return np.flatnonzero(np.diff(rows_of(line_starts), prepend=-2) > 1)


@kernel
def _find_last(items: Strings, separator: int, cuts: Offsets) -> None:
    """Where each item has its last separator, or else its end."""
    data, starts, ends = items
    pattern = _ONES * np.uint64(separator)
    for index in range(len(cuts)):
        start, end = starts[index], ends[index]
        position = end - 1
        if end >= 8:  # Most tags are short, so look at the last 8 bytes at once.
            other = eight_bytes(data, end - 8) ^ pattern
            found = ~(((other & _LOW_BITS) + _LOW_BITS) | other | _LOW_BITS)  # 0x80 at a separator.
            for shift in (8, 16, 32):
                found |= found >> np.uint64(shift)
            position = end - 9 + int(np.int64((found >> np.uint64(7)) * _ONES >> np.uint64(56)))
        while position >= start and data[np.uint64(position)] != separator:
            position -= 1
        cuts[index] = position if position >= start else end
