"""Counts of the words of a stream, and of the pairs that they make, in bounded memory."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from postag.arrays import Floats, Ids, Keys, Mask, Offsets, rows_of
from postag.progress import progress
from postag.taggers.crf import attributes as a
from postag.taggers.crf.templates import OUTSIDE
from postag.taggers.word_counts import add_up
from postag.text.batch import Batch, as_words
from postag.text.keys import number_keys
from postag.text.vocabulary import number_strings

TOKENS_A_CHUNK = 400_000
# Past either limit the rarer half is forgotten, which takes some ten million words of text.
MOST_WORDS = 500_000
MOST_PAIRS = 3_000_000

BOUNDARY = 0  # The number of the word that stands before and after each sentence.


class Bigrams(NamedTuple):
    """The word `lefts[p]` came before `rights[p]`, in any case, `pair_counts[p]` times."""

    keys: Keys
    suffixes: Keys
    counts: Floats
    inner_counts: Floats  # Of each word where it is not the first of its sentence,
    capital_counts: Floats  # and of those that are not in lower case.
    lefts: Ids
    rights: Ids
    pair_counts: Floats

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]]) -> Bigrams:
        """Read the sentences once."""
        total = cls._of_batch(Batch.of([]))
        with progress("Reading the untagged text") as advance:
            for batch in _batches(sentences):
                total = _merged([total, cls._of_batch(batch)])._bounded()
                advance(batch.n_tokens)
        return total

    @classmethod
    def _of_batch(cls, batch: Batch) -> Bigrams:
        """The counts, in which the forms of one word in different case are not yet merged."""
        ids, forms = number_strings(batch.strings)
        attributes = a.describe_all(a.no_classes(folds=True), forms)
        attributes = np.vstack([np.full(a.N_ATTRIBUTES, OUTSIDE), attributes])
        is_capital = np.array([False, *(form != form.lower() for form in forms.tolist())])
        # One boundary lies before each sentence, and one after the last.
        text = np.full(batch.n_tokens + batch.n_sentences + 1, BOUNDARY, np.int32)
        text[np.arange(batch.n_tokens) + rows_of(batch.sentence_starts) + 1] = ids + 1
        lefts, rights = text[:-1], text[1:]
        counts = np.bincount(rights, minlength=len(attributes)).astype(np.float64)
        inner = np.bincount(rights[lefts != BOUNDARY], minlength=len(counts)).astype(np.float64)
        words = attributes[:, a.LOWERED], attributes[:, a.SUFFIX_2]
        capitals = np.where(is_capital, inner, 0)
        return cls(*words, counts, inner, capitals, lefts, rights, np.ones(len(lefts)))

    def _bounded(self) -> Bigrams:
        kept_words, kept_pairs = _kept(self.counts, MOST_WORDS), _kept(self.pair_counts, MOST_PAIRS)
        kept_words[BOUNDARY] = True
        kept_pairs &= kept_words[self.lefts] & kept_words[self.rights]
        numbers = np.cumsum(kept_words, dtype=np.int32) - 1
        return Bigrams(
            self.keys[kept_words],
            self.suffixes[kept_words],
            self.counts[kept_words],
            self.inner_counts[kept_words],
            self.capital_counts[kept_words],
            numbers[self.lefts[kept_pairs]],
            numbers[self.rights[kept_pairs]],
            self.pair_counts[kept_pairs],
        )


def commonest(counts: Floats, n: int) -> Offsets:
    """The indices of the `n` highest counts, from the highest down. The earlier wins a tie."""
    return np.argsort(-counts, kind="stable")[:n]


def _kept(counts: Floats, limit: int) -> Mask:
    if len(counts) <= limit:
        return np.ones(len(counts), np.bool_)
    kept = np.zeros(len(counts), np.bool_)
    kept[commonest(counts, limit // 2)] = True
    return kept


def _merged(parts: Sequence[Bigrams]) -> Bigrams:
    joined = Bigrams(*map(np.concatenate, zip(*parts, strict=True)))
    numbers, keys = number_keys(joined.keys)
    suffixes = np.empty_like(keys)
    suffixes[numbers] = joined.suffixes
    sizes = [len(part.keys) for part in parts]
    shifts = np.repeat(np.cumsum(sizes) - sizes, [len(part.lefts) for part in parts])
    pairs = numbers[joined.lefts + shifts], numbers[joined.rights + shifts]
    (lefts, rights), pair_counts = add_up(pairs, joined.pair_counts)
    counts, inner, capitals = (
        np.bincount(numbers, column).astype(np.float64)
        for column in (joined.counts, joined.inner_counts, joined.capital_counts)
    )
    return Bigrams(keys, suffixes, counts, inner, capitals, lefts, rights, pair_counts)


def _batches(sentences: Iterable[Sequence[str]]) -> Iterator[Batch]:
    chunk, size = [], 0
    for sentence in filter(None, map(as_words, sentences)):
        chunk.append(sentence)
        size += len(sentence)
        if size >= TOKENS_A_CHUNK:
            yield Batch.of(chunk)
            chunk, size = [], 0
    yield Batch.of(chunk)
