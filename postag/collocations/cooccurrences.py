"""Which words each sentence has: all that PMI needs, in memory that grows with the tokens."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import attrs
import numpy as np

from postag.arrays import Ids, Mask, Offsets, starts_of, take_rows
from postag.collocations.counting import (
    DROPPED,
    TagPair,
    batches_of,
    distinct_terms,
    number_words,
    sides_of,
)
from postag.collocations.reading import read_chunks, with_own_tags
from postag.collocations.scores import association, measure_of
from postag.collocations.search import best_pairs
from postag.errors import InputError, InputTypeError, OptionError
from postag.formats import Reader
from postag.formats.sources import Paths
from postag.frozen import PickledByArguments
from postag.taggers.streaming import for_model
from postag.text.batch import Batch
from postag.text.corpus import Corpus
from postag.text.strings import Strings, nfc
lazy from postag.taggers.base import Tagger
lazy from postag.tokenizers.base import Tokenizer

type Pair = tuple[float, str, str]


def _packed(spellings: Strings) -> Strings:
    return spellings.packed()  # Leaves the corpus's text behind.


@attrs.frozen(eq=False, repr=False)
class Cooccurrences(PickledByArguments):
    """The distinct terms of each sentence. Counts of parts of a corpus merge with `+`.

    A term is a word, and is numbered like `spellings`. When pairs join two different classes of
    tags, a word has two terms: `2 * word` in the first class, and `2 * word + 1` in the second.
    """

    spellings: Strings = attrs.field(converter=_packed)
    sentence_starts: Offsets
    terms: Ids
    n_sides: int = 1

    @classmethod
    def of(
        cls,
        sentences: Iterable[Sequence[str]],
        *,
        tagger: Tagger | None = None,
        tags: TagPair | None = None,
    ) -> Cooccurrences:
        """Count lists of words. With `tags=("ADJ", "NOUN")`, pairs are an adjective and a noun.

        Each of the two may also be a set of tags. A word counts only where `tagger` tags it so.
        """
        if tagger is not None and tags is None:
            raise OptionError('to restrict pairs, give a tagger and two tags, such as ("A", "N")')
        return cls._of_chunks(
            map(Corpus, batches_of(sentences)), sides_of(tags, tagger, True), tagger
        )

    @classmethod
    def read(
        cls,
        paths: Paths,
        format: str | None = None,
        encoding: str | None = None,
        *,
        tagger: Tagger | None = None,
        tags: TagPair | None = None,
        tokenizer: Tokenizer | None = None,
        default_tagger: Tagger | None = None,
    ) -> Cooccurrences:
        """Count files of raw or tokenized text, or any other format. Blank lines do not count.

        Raw text is split by `tokenizer`, or else as `tagger` splits it. Without a `tagger`, `tags`
        are the files' own; `default_tagger` tags those that have none, if it knows their language.
        """
        sides = sides_of(tags, tagger, needs_tagger=False)
        reader = Reader(format=format, encoding=encoding, tokenizer=tokenizer, needs_sentences=True)
        chunks = read_chunks(paths, for_model(reader, tagger) if tagger else reader)
        if sides and tagger is None:
            chunks = with_own_tags(chunks, set(sides), default_tagger)
        return cls._of_chunks(chunks, sides, tagger)

    @classmethod
    def _of_chunks(
        cls, chunks: Iterable[Corpus], sides: dict[str, int], tagger: Tagger | None
    ) -> Cooccurrences:
        n_sides = max(sides.values(), default=0) + 1

        def count(chunk: Corpus) -> Cooccurrences:
            batch = chunk.batch
            terms, spellings = number_words(batch.strings, batch.written)
            if sides:
                chunk = chunk.with_tags(tagger.tag_batch(batch), tagger.tagset) if tagger else chunk
                of_tag = [*(sides.get(tag, DROPPED) for tag in chunk.tagset), DROPPED]
                places = np.array(of_tag, np.int32)[chunk.tags]
                terms = np.where(places == DROPPED, DROPPED, terms * n_sides + places)
            starts, terms = distinct_terms(batch.sentence_starts, terms, spellings.size * n_sides)
            return cls(spellings, starts, terms, n_sides)

        return cls.concatenate(list(map(count, chunks)) or [count(Corpus(Batch.of([])))])

    @classmethod
    def concatenate(cls, parts: Sequence[Cooccurrences]) -> Cooccurrences:
        """The sum of many parts, faster than one `+` after another."""
        if len(parts) < 2:
            return parts[0] if parts else cls.of([])
        n_sides = parts[0].n_sides
        if any(part.n_sides != n_sides for part in parts):
            raise OptionError("counts can be merged only if they were made with the same tags")
        written = Strings.concatenate([part.spellings for part in parts])
        words, spellings = number_words(written.normalized(), written)
        renumbered = (words[:, None] * n_sides + np.arange(n_sides, dtype=np.int32)).ravel()
        shifts = starts_of([part.spellings.size * n_sides for part in parts])
        terms = [renumbered[shift:][part.terms] for part, shift in zip(parts, shifts, strict=False)]
        lengths = np.concatenate([np.diff(part.sentence_starts) for part in parts])
        return cls(spellings, starts_of(lengths), np.concatenate(terms), n_sides)

    def __add__(self, other: Cooccurrences) -> Cooccurrences:
        return Cooccurrences.concatenate([self, other])

    def __repr__(self) -> str:
        return f"Cooccurrences({self.n_sentences} sentences, {self.spellings.size} words)"

    @property
    def n_sentences(self) -> int:
        return len(self.sentence_starts) - 1

    def count(self, word: str, other: str | None = None) -> int:
        """How many sentences have this word, or both words."""
        one, two = self._term(word, 0), self._term(word if other is None else other, 1)
        combine = np.union1d if other is None else np.intersect1d
        return len(combine(self._sentences_of(one), self._sentences_of(two)))

    def score(self, first: str, second: str, score: str = "pmi") -> float:
        """How strongly two words go together. The PMI of words that never meet is `-inf`."""
        one, other = self._known(first, 0), self._known(second, 1)
        return self._score(measure_of(score), self.count(first, second), one, other)

    def vocabulary(self, min_count: int = 1) -> list[str]:
        """The words that are in at least `min_count` sentences, in sorted order."""
        return sorted(set(map(self._spell, self._frequent(min_count).tolist())), key=nfc)

    def top_pairs(
        self,
        n: int = 100,
        min_count: int = 2,
        score: str = "pmi",
        words: Iterable[str] | None = None,
    ) -> list[Pair]:
        """The `n` best pairs that share a sentence, as `(score, w1, w2)`.

        Both words are in `min_count` sentences or more, and among `words` if that is given. The
        words of a pair are in sorted order, or in that of `tags`; so are pairs of equal score.
        """
        terms = self._frequent(min_count)
        if words is not None:
            terms = terms[np.isin(terms, self._terms_of(words))]
        counted = self.sentence_starts, self.terms, self._counts
        best = best_pairs(*counted, self._sorted(terms), self._sides, measure_of(score), _size(n))
        return [(value, self._spell(first), self._spell(second)) for value, first, second in best]

    def partners(
        self, word: str, n: int = 10, min_count: int = 2, score: str = "pmi"
    ) -> list[tuple[float, str]]:
        """The `n` words that go best with `word`, as `(score, partner)`.

        With two classes of tags, `word` is taken in the class in which it is more frequent.
        """
        side = max(range(self.n_sides), key=lambda side: self._counts[self._term(word, side)])
        term, measure = self._known(word, side), measure_of(score)
        tokens = take_rows(self.sentence_starts, self._sentences_of(term))[1]
        shared = np.bincount(self.terms[tokens], minlength=len(self._counts))
        others = self._frequent(min_count)
        apart = others != term if self.n_sides == 1 else self._sides[others] != side
        scored = [
            (self._score(measure, int(shared[other]), term, other), self._spell(other))
            for other in self._sorted(others[apart & (shared[others] > 0)]).tolist()
        ]
        return sorted(scored, key=lambda partner: -partner[0])[: _size(n)]

    @cached_property
    def _counts(self) -> Offsets:
        """The sentences of each term, then a zero for the term -1, which is any unseen word."""
        return np.bincount(self.terms, minlength=self.spellings.size * self.n_sides + 1)

    @cached_property
    def _sides(self) -> Mask:
        return np.arange(len(self._counts)) % self.n_sides > 0

    @cached_property
    def _written(self) -> list[str]:
        return self.spellings.tolist()

    @cached_property
    def _normalized(self) -> list[str]:
        return self.spellings.normalized().tolist()

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self._normalized)}

    @cached_property
    def _sentences_by_term(self) -> tuple[Offsets, Ids]:
        lengths = np.diff(self.sentence_starts)
        sentences = np.repeat(np.arange(self.n_sentences, dtype=np.int32), lengths)
        return starts_of(self._counts), sentences[np.argsort(self.terms)]

    def _spell(self, term: int) -> str:
        return self._written[term // self.n_sides]

    def _term(self, word: str, side: int) -> int:
        number = self._numbers.get(nfc(word))
        return -1 if number is None else number * self.n_sides + side % self.n_sides

    def _terms_of(self, words: Iterable[str]) -> list[int]:
        if isinstance(words, str):
            raise InputTypeError(f"pass a list of words, not the string {words[:40]!r}")
        return [self._term(word, side) for word in words for side in range(self.n_sides)]

    def _known(self, word: str, side: int) -> int:
        term = self._term(word, side)
        if not self._counts[term]:
            raise InputError(f"{word!r} is not among the words counted")
        return term

    def _frequent(self, min_count: int) -> Offsets:
        return np.flatnonzero(self._counts >= max(min_count, 1))

    def _sorted(self, terms: Offsets) -> Offsets:
        words = [self._normalized[word] for word in (terms // self.n_sides).tolist()]
        terms = terms[sorted(range(len(words)), key=words.__getitem__)]
        return terms[np.argsort(self._sides[terms], kind="stable")]

    def _sentences_of(self, term: int) -> Ids:
        starts, sentences = self._sentences_by_term
        return sentences[starts[term] : starts[term + 1]]

    def _score(self, measure: int, both: int, first: int, second: int) -> float:
        counts = both, self._counts[first], self._counts[second], self.n_sentences
        return association(measure, *map(float, counts))


def top_pairs(
    sentences: Iterable[Sequence[str]],
    n: int = 100,
    min_count: int = 2,
    *,
    score: str = "pmi",
    tagger: Tagger | None = None,
    tags: TagPair | None = None,
) -> list[Pair]:
    """The `n` best `(score, w1, w2)` among the words that are in `min_count` sentences or more."""
    measure_of(score)  # A wrong name is refused before the counting.
    return Cooccurrences.of(sentences, tagger=tagger, tags=tags).top_pairs(n, min_count, score)


def _size(n: int) -> int:
    if n < 0:
        raise OptionError(f"the number of pairs must be 0 or more, not {n}")
    return n
