"""A user's own abbreviations, applied to what any tokenizer has found."""

import re
from collections.abc import Iterable
from functools import cached_property

import attrs
import numpy as np

from postag.arrays import Mask, Offsets, starts_of
from postag.errors import InputTypeError, OptionError
from postag.text.batch import Batch
from postag.text.keys import ABSENT
from postag.text.strings import Strings, normalize
from postag.text.vocabulary import Vocabulary
from postag.tokenizers.segmentation import PARAGRAPH_BREAK, Segmentation


@attrs.frozen(slots=False)
class Abbreviations:
    """Each of the `spellings` ends with a period."""

    spellings: tuple[str, ...] = ()

    def plus(self, entries: Iterable[str]) -> Abbreviations:
        """These and the `entries`. One that starts in lower case is also found with capitals."""
        if isinstance(entries, str):
            raise InputTypeError(f'pass a list of abbreviations, such as ["{entries[:20]}"]')
        spellings = set(self.spellings)
        for entry in entries:
            if not isinstance(entry, str):
                raise InputTypeError(f"an abbreviation is a string, not {entry!r:.40}")
            if not re.search(r"\w", entry):
                raise OptionError(f"{entry!r} is no abbreviation: it has no letter")
            word = " ".join(entry.split()).removesuffix(".") + "."
            for cased in (word, word[0].upper() + word[1:], word.upper()):
                for spaced in (cased, cased.replace(" ", "\xa0"), cased.replace(". ", ".")):
                    spellings |= {normalize("NFC", spaced), normalize("NFD", spaced)}
        return Abbreviations(tuple(sorted(spellings)))

    def applied(self, found: Segmentation) -> Segmentation:
        """Make each abbreviation one token, after which only a blank line ends the sentence."""
        (data, starts, ends), bounds = found.spans, found.words.sentence_starts
        firsts, lasts = self._occurrences(found)
        if not len(firsts):
            return found
        # These are the words after the first of each abbreviation, and the one that follows it.
        lengths = lasts - firsts
        inner = np.repeat(firsts + 1 - starts_of(lengths)[:-1], lengths) + np.arange(lengths.sum())
        following = [
            word
            for word in (lasts + 1).tolist()
            if word < len(starts)
            and not PARAGRAPH_BREAK.search(data.data, ends[word - 1], starts[word])
        ]
        bounds = bounds[~np.isin(bounds, [*inner.tolist(), *following])]
        is_merged = np.zeros(len(starts), np.bool_)
        is_merged[inner] = starts[inner] <= ends[inner - 1]  # "z. B." stays two tokens.
        return _merged(found, is_merged, bounds)

    def _occurrences(self, found: Segmentation) -> tuple[Offsets, Offsets]:
        """The first and the last word of each abbreviation in the text."""
        data, starts, ends = found.spans
        periods = np.flatnonzero(data[ends - 1] == ord("."))
        firsts, lasts = [periods[:0]], [periods[:0]]
        for length in np.unique(np.diff(self._vocabulary.offsets) - 1).tolist():
            first = starts.searchsorted(ends[periods] - length).clip(max=periods)
            fits = (ends[periods] - starts[first] == length) & ~found.joined[first]
            first, last = first[fits], periods[fits]
            is_listed = self._vocabulary.find(Strings(data, starts[first], ends[last])) != ABSENT
            firsts.append(first[is_listed])
            lasts.append(last[is_listed])
        return np.concatenate(firsts), np.concatenate(lasts)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary.of(Strings.of(self.spellings))


def _merged(found: Segmentation, is_merged: Mask, sentence_starts: Offsets) -> Segmentation:
    """Make each word that `is_merged` part of the word before it."""
    data, starts, ends = found.spans
    firsts = np.flatnonzero(~is_merged)
    lasts = np.append(firsts[1:], len(starts)) - 1
    written = spans = Strings(data, starts[firsts], ends[lasts])
    if found.words.written is not found.spans:  # Some words are not spelled as the text is.
        both = Strings.concatenate([found.words.written.take(firsts), spans])
        written = both.take(np.arange(len(firsts)) + len(firsts) * (lasts > firsts))
    words = Batch.of_strings(written, firsts.searchsorted(sentence_starts))
    return Segmentation(words, spans, found.joined[firsts])
