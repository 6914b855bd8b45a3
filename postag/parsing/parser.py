"""The CKY parser."""

import math
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, islice, pairwise
from typing import Any

import attrs
import numpy as np

from postag.errors import InputTypeError, LimitError, OptionError
from postag.frozen import PickledByArguments
from postag.lattice import Candidates
from postag.parsing.chart import NO_ITEM, Chart
from postag.parsing.derivations import best_derivation, derivations, tree_of
from postag.parsing.grammar import Grammar
from postag.parsing.lexicon import WordScorer
from postag.parsing.outlook import Outlook
from postag.parsing.refinement import plain_label
from postag.parsing.sums import COUNTING, INSIDE, Chains, sum_of
from postag.parsing.tables import Tables
from postag.parsing.tree import Tree
from postag.progress import progress
from postag.taggers.base import Tagger
from postag.text.batch import Batch
from postag.threads import ordered_map

BEAM = 10.0  # In nats. On development trees, exact search is no more accurate.
MOST_WORDS = 300  # Time is cubic. The Penn Treebank's longest sentence has 249 words.
MOST_TREES = 10_000
SPARE = 1000  # Derivations tried for each tree wanted: in a refined grammar, some give the same.
CHUNK_WORDS = 512  # Enough to share the tagger's cost, and few enough to share among threads.


@attrs.frozen
class Parse:
    """A tree and the natural log of its probability."""

    tree: Tree
    log_probability: float
    _count: Callable[[], int | float] = attrs.field(eq=False, repr=False)

    @cached_property
    def count(self) -> int | float:
        """The exact number of parses of the sentence, or `math.inf` if one has a unary cycle."""
        return self._count()

    def __iter__(self) -> Iterator[Any]:
        return iter((self.tree, self.log_probability, self.count))


type _Parsed = tuple[list[str], Parse | None]


@attrs.frozen(eq=False)
class CKYParser(PickledByArguments):
    """Parses with a grammar. It never changes, so threads can share it.

    Word scores come from `tagger`: by default the grammar's own, if it has one. A grammar from
    `Grammar.train` is searched with a beam unless `exact` is set; any other always exactly.
    """

    grammar: Grammar = attrs.field()
    tagger: Tagger | None = attrs.field(kw_only=True)
    exact: bool = attrs.field(default=False, kw_only=True)

    @tagger.default
    def _own_tagger(self) -> Tagger | None:
        return getattr(self.grammar, "tagger", None)

    @grammar.validator
    def _check_grammar(self, _: object, grammar: object) -> None:
        if not isinstance(grammar, Grammar):
            raise InputTypeError(f"pass a Grammar, from Grammar.read(path), not {grammar!r:.40}")

    def parse(self, words: Sequence[str]) -> Parse | None:
        """The most probable tree, or None if the grammar cannot derive the sentence."""
        batch = _one_sentence(words)
        return self._best(list(words), self._lexicon.candidates(batch))

    def parse_many(
        self, sentences: Iterable[Sequence[str]], workers: int = 1
    ) -> list[Parse | None]:
        """One result a sentence. One that is too long gets None and a warning."""
        batch, parses = Batch.of(sentences), []
        with progress("Parsing", batch.n_sentences) as advance:
            for _, parse in self.parse_batches([batch], workers):
                parses.append(parse)
                advance(1)
        return parses

    def parse_batches(self, batches: Iterable[Batch], workers: int = 1) -> Iterator[_Parsed]:
        """The words and the parse of each sentence, lazily and in order."""
        chunks = (chunk for batch in batches for chunk in batch.chunks(CHUNK_WORDS))
        return chain.from_iterable(ordered_map(self._parse_chunk, chunks, workers))

    def n_best(self, words: Sequence[str], n: int) -> list[Parse]:
        """Up to `n` different trees, the most probable first."""
        if n < 1:
            raise OptionError(f"the number of trees must be 1 or more, not {n}")
        if n > MOST_TREES and self.count(words) > MOST_TREES:
            raise LimitError(f"the limit is {MOST_TREES:,} trees a sentence, not {n:,}")
        chart, found = self._exact_chart(words), dict[Tree, float]()
        for score, derivation in islice(derivations(chart), SPARE * n) if chart else ():
            found.setdefault(tree_of(derivation, self._labels, words), score)
            if len(found) == n:
                break
        count = partial(self.count, tuple(words))
        return [Parse(tree, score, count) for tree, score in found.items()]

    def count(self, words: Sequence[str]) -> int | float:
        """The exact number of parses, or `math.inf` if one has a unary cycle."""
        chart = self._exact_chart(words)
        return sum_of(chart, COUNTING, self._counted_chains) if chart else 0

    def inside(self, words: Sequence[str]) -> float:
        """The natural log of the sentence's probability: the sum over all its parses."""
        chart = self._exact_chart(words)
        return float(sum_of(chart, INSIDE, self._weighed_chains)) if chart else -math.inf

    def _parse_chunk(self, batch: Batch) -> list[_Parsed]:
        fitting = batch.take(np.flatnonzero(batch.lengths <= MOST_WORDS))
        starts, symbols, scores = self._lexicon.candidates(fitting)
        spans = pairwise(fitting.sentence_starts.tolist())
        parsed: list[_Parsed] = []
        for words in batch.split(batch.written.tolist()):
            if len(words) > MOST_WORDS:
                warnings.warn(_too_long(len(words)), stacklevel=2)
                parsed.append((words, None))
            else:
                first, last = next(spans)
                tags = Candidates(starts[first : last + 1], symbols, scores)
                parsed.append((words, self._best(words, tags)))
        return parsed

    def _best(self, words: list[str], candidates: Candidates) -> Parse | None:
        prunes = self.grammar.refined and not self.exact
        chart = self._chart(words, candidates, [BEAM, 2 * BEAM] if prunes else [])
        if chart is None:
            return None
        tree = tree_of(best_derivation(chart), self._labels, words)
        return Parse(tree, float(chart.items.scores[chart.root]), partial(self.count, words))

    def _exact_chart(self, words: Sequence[str]) -> Chart | None:
        return self._chart(words, self._lexicon.candidates(_one_sentence(words)), [])

    def _chart(self, words: Sequence[str], tags: Candidates, beams: list[float]) -> Chart | None:
        """The first chart with a parse: by each beam, by none, and then with unlikely tags too."""
        if not (len(words) and np.diff(tags.starts).all()):
            return None
        for beam in chain((self._outlook.beam(tags, width) for width in beams), [None]):
            if (chart := Chart.fill(self._tables, tags, beam)).root != NO_ITEM:
                return chart
        if self._lexicon.guesses:
            tags = self._lexicon.candidates(Batch.of([words]), widely=True)
            if (chart := Chart.fill(self._tables, tags)).root != NO_ITEM:
                return chart
        return None

    @cached_property
    def _tables(self) -> Tables:
        return Tables.of(self.grammar.rules, self.grammar.start)

    @cached_property
    def _labels(self) -> list[str | None]:
        """What a tree shows for each symbol."""
        refined = self.grammar.refined
        return [plain_label(label) if label and refined else label for label in self._tables.labels]

    @cached_property
    def _outlook(self) -> Outlook:
        return Outlook.of(self._tables, self._labels)

    @cached_property
    def _lexicon(self) -> WordScorer:
        return WordScorer(self._tables, self.tagger, self._labels)

    @cached_property
    def _counted_chains(self) -> Chains:
        return Chains.of(self._tables.unary, COUNTING)

    @cached_property
    def _weighed_chains(self) -> Chains:
        return Chains.of(self._tables.unary, INSIDE)


def _one_sentence(words: Sequence[str]) -> Batch:
    batch = Batch.of([words])
    if batch.n_tokens > MOST_WORDS:
        raise LimitError(_too_long(batch.n_tokens))
    return batch


def _too_long(n_words: int) -> str:
    return f"a sentence of {n_words:,} words is not parsed; the limit is {MOST_WORDS}"
