"""Sentences of words, laid out flat."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set, Sized
from itertools import chain, pairwise

import attrs
import numpy as np
from numpy.typing import ArrayLike

from postag.arrays import Ids, Offsets, starts_of, take_rows
from postag.errors import InputTypeError
from postag.text.strings import SEPARATOR, Strings


@attrs.frozen(eq=False)
class Batch:
    """Sentence `i` has the tokens from `sentence_starts[i]` up to `sentence_starts[i + 1]`.

    Models read `strings`, which is in NFC. `written` is the same words as they came.
    """

    strings: Strings
    written: Strings
    sentence_starts: Offsets

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]]) -> Batch:
        """The batch of some lists of words."""
        listed = sentences if isinstance(sentences, list) else list(sentences)
        lengths = lengths_of(listed)
        starts = starts_of(lengths)
        try:
            joined = SEPARATOR.join(
                map(SEPARATOR.join, listed if lengths.all() else filter(len, listed))
            )
        except TypeError:
            raise _not_words(listed) from None
        written = Strings.of_joined(joined, int(starts[-1]), chain.from_iterable(listed))
        if written.size != starts[-1]:  # Something's `len` is not the number of its items.
            raise _not_words(listed)
        return cls(written if joined.isascii() else written.normalized(), written, starts)

    @classmethod
    def of_strings(cls, written: Strings, sentence_starts: Offsets) -> Batch:
        """The batch of words that already lie in a buffer, as a reader finds them."""
        return cls(written.normalized(), written, sentence_starts)

    @classmethod
    def concatenate(cls, batches: Sequence[Batch]) -> Batch:
        lengths = np.concatenate([np.empty(0, np.int64), *(batch.lengths for batch in batches)])
        written = Strings.concatenate([batch.written for batch in batches])
        if all(batch.strings is batch.written for batch in batches):
            return cls(written, written, starts_of(lengths))
        return cls.of_strings(written, starts_of(lengths))

    @property
    def n_tokens(self) -> int:
        return len(self.strings.starts)

    @property
    def n_sentences(self) -> int:
        return len(self.sentence_starts) - 1

    @property
    def lengths(self) -> Offsets:
        return np.diff(self.sentence_starts)

    def words(self) -> list[str]:
        """Every token, in NFC."""
        return self.strings.tolist()

    def sentences(self) -> list[list[str]]:
        """Every sentence, in NFC."""
        return self.split(self.words())

    def split[Item](self, items: list[Item]) -> list[list[Item]]:
        """Cut a list with one item a token into one list a sentence."""
        return [items[start:end] for start, end in pairwise(self.sentence_starts.tolist())]

    def tokens_of(self, sentences: ArrayLike) -> Offsets:
        """The index of every token of these sentences."""
        return take_rows(self.sentence_starts, sentences)[1]

    def take(self, sentences: ArrayLike) -> Batch:
        starts, tokens = take_rows(self.sentence_starts, sentences)
        return Batch(self.strings.take(tokens), self.written.take(tokens), starts)

    def chunks(self, size: int) -> Iterator[Batch]:
        """Runs of whole sentences, of about `size` tokens each."""
        return (chunk for chunk, _ in self.placed_chunks(size))

    def placed_chunks(self, size: int) -> Iterator[tuple[Batch, slice]]:
        """The same, each with the place of its tokens among those of the whole."""
        if self.n_tokens <= size:
            yield self, slice(0, self.n_tokens)
            return
        for first, last in pairwise(chunk_bounds(self.sentence_starts, size)):
            starts = self.sentence_starts[first : last + 1]
            tokens = slice(starts[0], starts[-1])
            words = self.strings.take(tokens), self.written.take(tokens)
            yield Batch(*words, starts - starts[0]), tokens


def lengths_of(sentences: Sequence[Sequence[str]]) -> Offsets:
    if not all(map(_can_hold_words, set(map(type, sentences)))):
        raise _not_words(sentences)
    return np.fromiter(map(len, sentences), np.int64, len(sentences))


def as_words(sentence: Sequence[str]) -> Sequence[str]:
    """A copy of a sentence, for a source that fills the same list again."""
    if type(sentence) is not list and not _can_hold_words(type(sentence)):
        raise _not_words([sentence])
    return tuple(sentence)


def chunk_bounds(sentence_starts: Offsets, size: int) -> list[int]:
    """The sentences at which to cut, first and last included, for about `size` tokens a piece."""
    cuts = np.searchsorted(sentence_starts, np.arange(size, sentence_starts[-1], size))
    cuts = cuts[sentence_starts[cuts] < sentence_starts[-1]]  # Leave no piece without tokens.
    return sorted({0, *cuts.tolist(), len(sentence_starts) - 1})


def names_of[Item](ids: Ids, names: Sequence[Item]) -> list[Item]:
    """`[names[i] for i in ids]`, several times faster."""
    named: list[Item] = np.fromiter(names, object, len(names)).take(ids).tolist()
    return named


def _can_hold_words(kind: type) -> bool:
    if kind is list:
        return True
    is_table = hasattr(kind, "columns")  # A data frame gives its columns' names as its items.
    return issubclass(kind, Sized) and not (issubclass(kind, str | Set | Mapping) or is_table)


def _not_words(sentences: Iterable[object]) -> InputTypeError:
    advice = 'pass each sentence as a list of strings, such as ["Time", "flies"]'
    for sentence in sentences:
        if isinstance(sentence, str):
            return InputTypeError(
                f"{advice}, not the string {sentence[:40]!r}; postag.tag(text) takes raw text"
            )
        if not (isinstance(sentence, Iterable) and _can_hold_words(type(sentence))):
            return InputTypeError(f"{advice}, not {type(sentence).__name__}")
        for word in sentence:
            if not isinstance(word, str):
                return InputTypeError(f"{advice}; one holds {word!r:.40}")
    return InputTypeError(advice)
