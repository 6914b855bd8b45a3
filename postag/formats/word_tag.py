"""`word/TAG` and its relatives: one sentence a line, each item split at its last separator."""

import warnings
from typing import ClassVar, Self

import attrs
import numpy as np

from postag._jit import kernel
from postag.arrays import Ids, Offsets
from postag.formats.base import NO_TAG, WHITE_SPACE, Chunk, Format, NBest, n_best_of, without_no_tag
from postag.formats.splicing import join_lines
from postag.formats.tokens import split_lines, write_lines
from postag.text.batch import Batch
from postag.text.corpus import UNTAGGED, Corpus
from postag.text.strings import Strings

SOUND_ITEMS_A_FLAW = 100  # MASC's worst file has one flaw in a few hundred items.


@attrs.frozen(kw_only=True)
class SlashFormat(Format):
    """One sentence a line, as in `Time/NOUN flies/VERB`."""

    holds = frozenset({"tags", "n_best"})
    separator: ClassVar[str] = "/"
    published_flaws: ClassVar[tuple[str, ...]] = ()
    """What items lack here and there in the corpora that are published in this format."""

    forgiven: tuple[str, ...] = ()

    def fitted(self, head: Chunk) -> Self:
        if not self.published_flaws:
            return self
        words, tags = self._halves(split_lines(head)[0])
        n_flaws = np.count_nonzero((words.starts == words.ends) | (tags.starts == tags.ends))
        is_corpus = max(int(n_flaws), 1) * SOUND_ITEMS_A_FLAW <= words.size
        return attrs.evolve(self, forgiven=self.published_flaws if is_corpus else ())

    def read(self, chunk: Chunk) -> Corpus:
        items, sentence_starts, origin = split_lines(chunk)
        words, tags = self._halves(items)
        no_tag = tags.starts == tags.ends
        faulty = np.flatnonzero(no_tag | (words.starts == words.ends)).tolist()
        for item in faulty:
            lacking = "tag" if no_tag[item] else "word"
            flaw = chunk.error(f"{items.at(item)[:40]!r} has no {lacking}", origin.lines[item])
            if lacking not in self.forgiven:
                unknown = f", or word{self.separator}{NO_TAG}" * (self.separator != NO_TAG)
                advice = f"each item must be {self.name}{unknown}"
                raise chunk.error(f"{flaw.cause}; {advice}", origin.lines[item])
            if item == faulty[0]:
                warnings.warn(f"{flaw}; such items ({len(faulty)}) are kept so", stacklevel=1)
        batch = Batch.of_strings(words, sentence_starts)
        return without_no_tag(Corpus.of_strings(batch, tags, origin))

    def write(self, corpus: Corpus) -> bytes:
        text = write_lines(self, corpus, *self._endings(corpus))
        lists = n_best_of(corpus)
        return text if lists is None else self._write_n_best(corpus, lists)

    def retag(self, chunk: Chunk, corpus: Corpus) -> bytes:
        if n_best_of(corpus) is not None:
            return self.write(corpus)
        return join_lines(corpus.batch, *self._endings(corpus))

    def _halves(self, items: Strings) -> tuple[Strings, Strings]:
        data, starts, ends = items
        cuts = np.empty(items.size, np.int64)
        _find_last(items, ord(self.separator), cuts)
        return Strings(data, starts, cuts), Strings(data, np.minimum(cuts + 1, ends), ends)

    def _endings(self, corpus: Corpus) -> tuple[list[str], Ids]:
        names = self.tag_names(corpus, WHITE_SPACE + self.separator)
        choices = corpus.tags
        if choices.min(initial=0) == UNTAGGED:
            if self.separator == NO_TAG:
                raise self.refusal("a word without a tag", corpus, int(choices.argmin()))
            choices = choices % len(names)
        return [self.separator + name for name in names], choices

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


@kernel
def _find_last(items: Strings, separator: int, cuts: Offsets) -> None:
    """Where each item has its last separator, or else its end."""
    data, starts, ends = items
    for index in range(len(cuts)):
        position = ends[index] - 1
        while position >= starts[index] and data[np.uint64(position)] != separator:
            position -= 1
        cuts[index] = position if position >= starts[index] else ends[index]
