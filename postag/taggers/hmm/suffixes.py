"""The model of unseen words that reads their spelling."""

from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from postag._jit import Box, kernel
from postag.arrays import (
    Floats,
    Ids,
    Keys,
    Offsets,
    frozen_floats,
    frozen_ids,
    frozen_weights,
    grouped,
    read_only,
)
from postag.lattice import Candidates
from postag.taggers.hmm.guessing import (
    ENTRY,
    LOWER_CASE,
    NO_CLUE,
    RARE,
    SPAN,
    Clues,
    Guesser,
    candidates_of_words,
    clues_of,
    known_candidates,
)
from postag.taggers.hmm.unseen import Emissions, KnownWords, UnseenWordModel
from postag.taggers.shortcut import Search, best_path, words_in
from postag.taggers.word_counts import WordCounts, add_up
from postag.text.batch import Batch
from postag.text.characters import character_table
from postag.text.keys import number_keys, table_of

NEGLIGIBLE = 1e-3  # Of a word's count: what smoothing must give a tag to make it a candidate.


@attrs.frozen
class SuffixModel(UnseenWordModel):
    """Guesses from a word's shape, suffixes and prefixes, and from its forms in another case.

    The same guess is mixed into the counts of rare words, which may not have shown all their tags.
    Only likely tags are candidates, so this is also the fastest model.
    """

    def learn(self, known: KnownWords) -> Emissions:
        seen = known.counts
        keys = clues_of(character_table(), seen.vocabulary.strings)
        clues = _count_clues(seen, keys)
        found = known_candidates(clues, keys, _smoothed(known), seen.word_totals)
        words = seen.vocabulary
        return GuessedEmissions(Guesser(words.table, words.folds, found.frozen(), clues))


@attrs.frozen
class GuessedEmissions:
    guesser: Guesser

    def __call__(self, batch: Batch) -> Candidates:
        return candidates_of_words(self.guesser, batch.strings)


@kernel
def tag_sentence(box: Box[tuple[Guesser, Search]], text: bytes, n_words: int) -> Ids:
    guesser, search = box.value
    return best_path(candidates_of_words(guesser, words_in(text, n_words)), search)


def _count_clues(seen: WordCounts, word_keys: Keys) -> Clues:
    keys, totals = word_keys[seen.words], seen.word_totals[seen.words]
    rare = totals <= max(RARE, totals.min())
    shown = (keys != NO_CLUE) & rare[:, None]
    shown[:, LOWER_CASE] = True
    entries, kinds = np.nonzero(shown)
    # A word has one vote on its affixes however often it occurs, and a few more on its own forms.
    weights = seen.counts[entries] / totals[entries] ** np.where(kinds == LOWER_CASE, 0.5, 1)
    numbers, distinct = number_keys(keys[shown])
    (clues, tags), counts = add_up((numbers, seen.tags[entries]), weights)
    starts, order = grouped(clues)
    prior = np.bincount(seen.tags[rare], seen.counts[rare], len(seen.tagset)) + NEGLIGIBLE
    return Clues(
        character_table(),
        table_of(distinct),
        _records(SPAN, starts[:-1], starts[1:], np.bincount(clues, counts)),
        _records(ENTRY, tags[order], counts[order]),
        frozen_weights(prior / prior.sum()),
        frozen_floats(np.where(seen.tag_totals > 0, seen.tag_totals, np.inf)),
    )


def _records(kind: np.dtype[Any], *columns: NDArray[Any]) -> NDArray[Any]:
    records = np.empty(len(columns[0]), kind)
    for name, column in zip(kind.names or (), columns, strict=True):
        records[name] = column
    return read_only(records)


def _smoothed(known: KnownWords) -> tuple[Offsets, Ids, Floats]:
    """Each word's tags, with their counts after smoothing, as a ragged array."""
    floor, parts = NEGLIGIBLE * known.counts.word_totals, []
    for first, counts, estimate in known.blocks():
        smoothed = (estimate * counts.totals)[:, :-1]
        tags, words = np.nonzero((counts.table[:, :-1] > 0) | (smoothed >= floor))
        parts.append((words, first + tags, smoothed[tags, words]))
    words, tags, smoothed = map(np.concatenate, zip(*parts, strict=True))
    starts, order = grouped(words)
    return starts, frozen_ids(tags[order]), smoothed[order]
