"""Finding the edit rules that turn words into their lemmas."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from postag.pipeline.lemmatizers.casing import CHANGES_OF_CASE, lowered

LONGEST_WORD = 60  # Comparing takes quadratic time, and longer words teach no morphology.
SHORTEST_STEM = 2  # One character in common, away from the start, is mostly chance.


class Edit(NamedTuple):
    """Replace a word's prefix and suffix, and the last `old_infix` between them.

    "gesungen" becomes "singen" by `Edit("ge", "", "u", "i", "", "")`.
    """

    old_prefix: str = ""
    new_prefix: str = ""
    old_infix: str = ""
    new_infix: str = ""
    old_suffix: str = ""
    new_suffix: str = ""


def commonest_edits(words: Sequence[str], lemmas: Sequence[str]) -> dict[Edit, int]:
    """An edit for each different pair: of those that fit it, the one that fits most other pairs.

    The result counts the pairs of each edit that changes something, the commonest first.
    """
    pairs = dict.fromkeys(zip(words, lemmas, strict=True))
    choices = [_edits(*pair) for pair in pairs if max(map(len, pair)) <= LONGEST_WORD]
    votes = Counter(edit for edits in choices for edit in edits)
    chosen = Counter(max(edits, key=votes.__getitem__) for edits in choices)
    return {edit: count for edit, count in chosen.most_common() if any(edit)}


def _edits(word: str, lemma: str) -> list[Edit]:
    """Some edits that give the lemma once the word's case is changed, the simplest first."""
    if word != lowered(word):
        forms = [change(word) for change in CHANGES_OF_CASE]
        word = max(forms, key=lambda form: _shared(form, lemma))
    kept = _shared(word, lemma)
    edits = [Edit(old_suffix=word[kept:], new_suffix=lemma[kept:])]
    if kept < min(len(word), len(lemma)):
        edits += _edits_around_stem(word, lemma, kept)
    return edits


def _edits_around_stem(word: str, lemma: str, kept: int) -> Iterator[Edit]:
    """Keep the longest common substring, alone or with another to its left or right."""
    stem = _longest_match(word, lemma, 0, 0)
    if stem.size < SHORTEST_STEM:
        return
    if stem.size > kept:
        yield Edit(word[: stem.word], lemma[: stem.lemma], "", "", *stem.rest(word, lemma))
    left = _longest_match(word[: stem.word], lemma[: stem.lemma], 0, 0)
    right = _longest_match(word, lemma, stem.word + stem.size, stem.lemma + stem.size)
    for first, second in (left, stem), (stem, right):
        start = first.word + first.size
        old, new = word[start : second.word], lemma[first.lemma + first.size : second.lemma]
        is_last = word.rfind(old, first.word, second.word + second.size) == start
        if first.size and second.size and old and is_last:
            yield Edit(
                word[: first.word], lemma[: first.lemma], old, new, *second.rest(word, lemma)
            )


class _Match(NamedTuple):
    """Where a common substring starts in a word and in its lemma."""

    word: int
    lemma: int
    size: int

    def rest(self, word: str, lemma: str) -> tuple[str, str]:
        return word[self.word + self.size :], lemma[self.lemma + self.size :]


def _longest_match(word: str, lemma: str, word_start: int, lemma_start: int) -> _Match:
    """The first of the longest common substrings from these places on."""
    start = place = size = 0
    for position in range(word_start, len(word)):
        while position + size < len(word):
            found = lemma.find(word[position : position + size + 1], lemma_start)
            if found < 0:
                break
            start, place, size = position, found, size + 1
    return _Match(start, place, size)


def _shared(word: str, lemma: str) -> int:
    """The length of the common prefix."""
    size = min(len(word), len(lemma))
    while word[:size] != lemma[:size]:
        size -= 1
    return size
