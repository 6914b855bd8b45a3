"""The symbols that can stand above each word, scored by the grammar or by a tagger."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import cycle

import numpy as np

from postag.arrays import Floats, Ids, rows_of, starts_of, take_rows
from postag.errors import OptionError
from postag.lattice import Candidates
from postag.parsing.outlook import frequencies
from postag.parsing.tables import Tables
from postag.taggers.base import Tagger
from postag.text.batch import Batch

UNSEEN = "unseen word"  # No token has a space, so no word of a text is taken for a class.

GUESS_WEIGHT = 0.5  # A word's spelling counts like this many sightings of the word itself.
LEAST_SHARE = 3e-4  # Of a word's best tag. Less likely tags cost time and add no accuracy.
TRUST = 0.6  # Below 1, because the grammar looks at a word's neighbours again.
DOUBT = 0.1  # No tag is lost because the tagger rules it out.
STRAY = 1e-8  # The chance of a symbol that no word of the class has had.

# How the Penn Treebank spells what people type. A straight quote opens and closes in turn.
PENN_SPELLINGS = {
    **dict.fromkeys("([{", ("-LRB-",)),
    **dict.fromkeys(")]}", ("-RRB-",)),
    **{f"’{ending}": (f"'{ending}",) for ending in ("", "s", "d", "m", "ll", "re", "ve")},
    "n’t": ("n't",),
    **{"“": ("``",), "”": ("''",), '"': ("``", "''"), "‘": ("`",), "—": ("--",), "…": ("...",)},
}


def word_classes(word: str, is_first: bool) -> list[str]:
    """The terminals that stand for a word that the grammar lacks, the most telling one first.

    Saved grammars hold these names, so they may never change.
    """
    shape = (
        "a" if word.islower() else "A" if word.isupper() else "Aa" if word[:1].isupper() else "?"
    )
    shape += "^" * (is_first and shape[0] == "A") + "9" * any(map(str.isdigit, word))
    general = f"{UNSEEN} {shape}{'-' * ('-' in word)}"
    endings = [word[-n:].lower() for n in (3, 2, 1) if len(word) > n + 1 and word[-n:].isalpha()]
    return [*(f"{general} -{ending}" for ending in endings), general, UNSEEN]


class WordScorer:
    """A word's score is its rule's probability, P(word | symbol).

    With a tagger or with classes of unseen words, it is P(symbol | word) P(word) / P(symbol)
    instead: a tagger knows the first of these better, because it sees the whole sentence.
    """

    def __init__(self, tables: Tables, tagger: Tagger | None, plain: Sequence[str | None]) -> None:
        """`plain` has each symbol's label as a tree shows it."""
        lexical = tables.lexical
        self._numbers, self._tagger = tables.words, tagger
        # One more row, with no rule, for unknown words.
        starts = np.append(lexical.starts, lexical.starts[-1]).astype(np.int64)
        self._rules = Candidates(starts, lexical.parents.astype(np.int32), lexical.scores)
        self._unknown = len(tables.words)
        self.guesses = len(lexical.parents) > 0 and (tagger is not None or UNSEEN in tables.words)
        self._penn_spellings = {
            typed: spellings
            for typed, spellings in PENN_SPELLINGS.items()
            if self.guesses and typed not in tables.words and spellings[0] in tables.words
        }
        if not self.guesses:
            return
        self._class_of = lru_cache(1 << 14)(self._find_class)
        self._symbols, self._columns = np.unique(self._rules.tags, return_inverse=True)
        self._joint = np.exp(lexical.scores) * frequencies(tables)[lexical.parents]
        self._totals = np.bincount(rows_of(starts), self._joint, self._unknown + 1)
        self._sighting = float(np.median(self._totals[:-1]))  # Half of all words are seen once.
        self._priors = np.bincount(self._columns, self._joint)
        if tagger is not None:
            self._tags = _tags_of(self._symbols, tagger, tables.labels, plain)

    def candidates(self, batch: Batch, widely: bool = False) -> Candidates:
        """With `widely`, no symbol is left out for being unlikely."""
        if self._penn_spellings and not self._penn_spellings.keys().isdisjoint(batch.words()):
            batch = Batch.of(list(map(self._respelled, batch.sentences())))
        words = batch.words()
        rows = np.array([self._numbers.get(word, self._unknown) for word in words], np.int64)
        if not self.guesses:
            return self._rules.take(rows)
        firsts = set(batch.sentence_starts.tolist())
        classes = [self._class_of(word, token in firsts) for token, word in enumerate(words)]
        guesses = _normalized(self._counts(np.array(classes, np.int64)) + STRAY * self._priors)
        shares = _normalized(self._counts(rows) + GUESS_WEIGHT * self._sighting * guesses)
        if self._tagger is not None:
            shares = self._tagged(self._tagger, batch, shares)
        least = 0 if widely else LEAST_SHARE * shares.max(axis=1, keepdims=True, initial=0)
        tokens, columns = np.nonzero(shares > least)
        counts = np.maximum(self._totals[rows], self._sighting)
        scores = np.log(shares[tokens, columns] * counts[tokens] / self._priors[columns])
        starts = starts_of(np.bincount(tokens, minlength=len(words)))
        return Candidates(starts, self._symbols[columns], scores)

    def _respelled(self, words: list[str]) -> list[str]:
        turns = {typed: cycle(spellings) for typed, spellings in self._penn_spellings.items()}
        return [next(turns[word]) if word in turns else word for word in words]

    def _find_class(self, word: str, is_first: bool) -> int:
        known = (name for name in word_classes(word, is_first) if name in self._numbers)
        return self._numbers.get(next(known, UNSEEN), self._unknown)

    def _counts(self, rows: np.ndarray) -> Floats:
        """How often each of these words is expected under each symbol."""
        starts, rules = take_rows(self._rules.starts, rows)
        table = np.zeros((len(rows), len(self._symbols)))
        table[rows_of(starts), self._columns[rules]] = self._joint[rules]
        return table

    def _tagged(self, tagger: Tagger, batch: Batch, shares: Floats) -> Floats:
        """Move each tag towards the tagger's probability. Its symbols keep their proportions."""
        lattice = tagger.query_lattice(batch)
        marginals = np.zeros((batch.n_tokens, len(tagger.tagset) + 1))
        marginals[lattice.candidates.tokens, lattice.candidates.tags] = lattice.marginals()
        cells = np.arange(batch.n_tokens)[:, None] * marginals.shape[1] + self._tags
        totals = np.bincount(cells.ravel(), shares.ravel(), marginals.size)
        # A symbol that the tagger has no tag for keeps what the grammar gives it.
        marginals[:, -1] = totals.reshape(marginals.shape)[:, -1]
        ratios = marginals.ravel()[cells] / totals[cells]
        return _normalized(shares * (ratios + DOUBT) ** TRUST)


def _normalized(table: Floats) -> Floats:
    normalized: Floats = table / table.sum(axis=1, keepdims=True)
    return normalized


def _tags_of(
    symbols: Ids, tagger: Tagger, labels: Sequence[str | None], plain: Sequence[str | None]
) -> Ids:
    """The tagger's tag for each symbol: its label, or its plain label, or one past the last."""
    numbers: dict[str | None, int] = {tag: number for number, tag in enumerate(tagger.tagset)}
    none = len(numbers)
    readings = [[numbers.get(names[s], none) for s in symbols] for names in (labels, plain)]
    tags = min(readings, key=lambda tags: tags.count(none))
    if 2 * tags.count(none) > len(tags) and 2 * len(set(tags) - {none}) < len(numbers):
        ours = ", ".join(list(dict.fromkeys(str(plain[s]) for s in symbols if plain[s]))[:5])
        theirs = ", ".join(tagger.tagset[:5])
        raise OptionError(f"the tagger's tags ({theirs}) are not the grammar's ({ours})")
    return np.array(tags, np.int32)
