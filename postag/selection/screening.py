"""Finding the sentences that nobody should annotate: repeats, symbols and other languages.

A tagger is least sure of exactly such text, so it would be picked first.
"""

import unicodedata
from itertools import pairwise

import numpy as np

from postag.arrays import Floats, Mask, Offsets, rows_of
from postag.selection.word_types import WordTypes
from postag.text.batch import names_of
from postag.text.strings import Strings

FEWEST_WORDS_WITH_LETTERS = 1 / 3  # Dialogue can be more than half punctuation.
FEWEST_CHARACTERS_IN_WORDS = 1 / 2

FEWEST_SENTENCES = 20  # A smaller pool does not show what its language is like.
TYPICAL_SHARE = 0.6  # So many of the sentences are taken to be in the pool's language.
FITS = 3

# A foreign sentence is less familiar than a typical one by this share, but by no fewer or more nats
# than the limits. On pairs of UD treebanks of all sizes, that parts even French from English.
GAP_SHARE = 0.35
GAP_LIMITS = (0.7, 1.15)
SHORTNESS = 0.7  # The gap for n words is 1 + SHORTNESS / n times as wide: a few words say little.


def are_repeats(types: WordTypes) -> Mask:
    """Whether each sentence repeats an earlier one, apart from punctuation and spaces."""
    bare = [
        spelling if spelling.isalnum() else "".join(filter(_is_in_word, spelling))
        for spelling in types.spellings
    ]
    words, seen = names_of(types.ids, bare), set[str]()
    repeats = np.zeros(len(types.lengths), np.bool_)
    for sentence, (start, end) in enumerate(pairwise(types.sentence_starts.tolist())):
        text = "".join(words[start:end])
        repeats[sentence] = text in seen
        seen.add(text)
    return repeats


def are_text(types: WordTypes) -> Mask:
    """Whether each sentence has enough words among its symbols and numbers."""
    sizes = np.fromiter(map(len, types.spellings), np.int64, len(types.spellings))
    n_words = types.sums(types.has_letter)
    n_characters = types.sums(np.where(types.has_letter, sizes, 0))
    return (
        (n_words > 0)
        & (n_words >= FEWEST_WORDS_WITH_LETTERS * types.lengths)
        & (n_characters >= FEWEST_CHARACTERS_IN_WORDS * types.sums(sizes))
    )


def are_foreign(types: WordTypes) -> Mask:
    """Whether each sentence, which must have a word with a letter, is spelled unlike the rest.

    A word's familiarity is the mean log count of its byte trigrams. The counts come from the most
    familiar sentences alone, so that a long foreign passage cannot vouch for itself.
    """
    n_sentences, n_types = len(types.lengths), len(types.spellings)
    if n_sentences < FEWEST_SENTENCES:
        return np.zeros(n_sentences, np.bool_)
    owners, trigrams = _trigrams_of(types)
    n_trigrams = np.maximum(np.bincount(owners, minlength=n_types), 1)
    is_typical = np.ones(n_sentences, np.bool_)
    for _ in range(FITS):
        counts = np.bincount(types.ids[np.repeat(is_typical, types.lengths)], minlength=n_types)
        logs = np.log(np.maximum(np.bincount(trigrams, counts[owners]), 1))
        of_words = np.bincount(owners, logs[trigrams], n_types) / n_trigrams
        familiarity = _means_without_lowest(types, of_words)
        is_typical = familiarity >= np.quantile(familiarity, 1 - TYPICAL_SHARE)
    typical = float(np.median(familiarity[is_typical]))
    gap = float(np.clip(GAP_SHARE * typical, *GAP_LIMITS))
    return familiarity < typical - gap * (1 + SHORTNESS / types.sums(types.has_letter))


def _trigrams_of(types: WordTypes) -> tuple[Offsets, Offsets]:
    """For each byte of each type with a letter: that type, and a number for the trigram there."""
    data, starts, _ = Strings.of(types.spellings).packed()
    owners, middle = rows_of(np.append(starts, len(data))), data.astype(np.int32)
    codes = np.roll(middle, 1) << 16 | middle << 8 | np.roll(middle, -1)
    is_counted = (data != 0) & types.has_letter[owners]
    return owners[is_counted], np.unique(codes[is_counted], return_inverse=True)[1]


def _means_without_lowest(types: WordTypes, values: Floats) -> Floats:
    """Each sentence's mean over its words with letters. It may have one odd word, like a name."""
    totals, n_words = types.sums(values), types.sums(types.has_letter)
    of_tokens = np.where(types.has_letter, values, np.inf)[types.ids]
    lowest = np.minimum.reduceat(of_tokens, types.sentence_starts[:-1])
    return np.where(n_words > 1, (totals - lowest) / np.maximum(n_words - 1, 1), totals)


def _is_in_word(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN"
