"""The lattice: every way to tag a batch, with its score."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import attrs
import numpy as np
from numpy.typing import ArrayLike

from postag._jit import helper, kernel
from postag.arrays import (
    Floats,
    Ids,
    Offsets,
    frozen_ids,
    frozen_offsets,
    require,
    require_indices,
    require_starts,
)
from postag.errors import LimitError, OptionError
from postag.lattice.allowed import Allowed
from postag.lattice.candidates import Candidates
from postag.lattice.forward_backward import forward_backward
from postag.lattice.n_best import n_best_paths
from postag.lattice.transitions import LARGEST_SCORE, Transitions
from postag.lattice.viterbi import (
    IMPOSSIBLE,
    Graph,
    best_paths,
    boundary_of,
    candidates_of,
    whole_trellis,
)
from postag.lattice.wide_viterbi import best_paths_of_table, is_wide_bigram_table, likely_steps
from postag.text.batch import Batch, names_of

MOST_PATHS = 100_000


class Paths(NamedTuple):
    """Sentence `i` has `counts[i]` paths, best first. `tags` holds them all, one after another."""

    counts: Offsets
    tags: Ids
    probabilities: Floats

    def lists(self, tagset: Sequence[str], lengths: Offsets) -> list[list[tuple[list[str], float]]]:
        """For each sentence of these lengths, each path's tags and probability."""
        tags, chances = iter(names_of(self.tags, tagset)), iter(self.probabilities.tolist())
        return [
            [(list(islice(tags, length)), next(chances)) for _ in range(count)]
            for length, count in zip(lengths.tolist(), self.counts.tolist(), strict=True)
        ]


class Cell(NamedTuple):
    """The best path that gives a token some tag: its log score so far, and the tag before."""

    score: float
    previous: int


def _frozen(candidates: Candidates) -> Candidates:
    return Candidates(*candidates).frozen()


@attrs.frozen(eq=False)
class Lattice:
    """A path takes one candidate for each token of a sentence. Its log score is the sum of those
    candidates' scores and of its transitions, from the boundary to the boundary."""

    sentence_starts: Offsets = attrs.field(converter=frozen_offsets)
    candidates: Candidates = attrs.field(converter=_frozen)
    transitions: Transitions

    def __attrs_post_init__(self) -> None:
        starts, tags, scores = self.candidates
        require(tags.ndim == 1 and tags.shape == scores.shape, "each candidate needs one score")
        flat = starts.ndim == self.sentence_starts.ndim == 1
        if not (
            flat and _is_sound(self.graph, np.zeros(self.transitions.n_tags, np.int64))
        ):  # One fast pass; the slow ones name the fault.
            require_starts("candidate starts", starts, len(tags), shortest=1)
            require_starts("sentence starts", self.sentence_starts, len(starts) - 1)
            require_indices("candidate tags", tags, 0, self.transitions.n_tags)
            raise ValueError("a candidate's score is NaN or too large, or a token has a tag twice")

    @classmethod
    def _unchecked(cls, batch: Batch, candidates: Candidates, transitions: Transitions) -> Lattice:
        """For candidates that a built-in kernel has made from a model, which was itself checked."""
        lattice = object.__new__(cls)
        values = frozen_offsets(batch.sentence_starts), candidates.frozen(), transitions
        for field, value in zip(attrs.fields(cls), values, strict=True):
            object.__setattr__(lattice, field.name, value)
        return lattice

    @classmethod
    def of_table(
        cls, batch: Batch, scores: ArrayLike, transitions: Transitions | None = None
    ) -> Lattice:
        """From the log scores `scores[token, tag]`, with every tag a candidate."""
        table = np.asarray(scores)
        candidates = Candidates.of_table(table)
        transitions = transitions or Transitions.flat(table.shape[1])
        return cls(batch.sentence_starts, candidates, transitions)

    @property
    def n_tokens(self) -> int:
        return len(self.candidates.starts) - 1

    @property
    def graph(self) -> Graph:
        transitions = self.transitions
        return Graph(
            self.sentence_starts, *self.candidates, transitions.scores, transitions.next_state
        )

    def sentences(self) -> Iterator[list[dict[int, float]]]:
        """A simple view: for each token of each sentence, the score of each candidate tag."""
        starts, tags, scores = (array.tolist() for array in self.candidates)
        for first, last in pairwise(self.sentence_starts.tolist()):
            spans = pairwise(starts[first : last + 1])
            yield [dict(zip(tags[a:b], scores[a:b], strict=True)) for a, b in spans]

    def restrict(self, allowed: Allowed) -> Lattice:
        return attrs.evolve(self, candidates=self.candidates.restrict(allowed))

    def tempered(self, temperature: float) -> Lattice:
        """Every score divided by `temperature`: the same best path, held more or less firmly."""
        candidates = self.candidates._replace(scores=self.candidates.scores / temperature)
        transitions = Transitions(self.transitions.scores / temperature, self.transitions.pairs)
        return Lattice(self.sentence_starts, candidates, transitions)

    def best_path(self, beam: float = np.inf) -> Ids:
        """One tag a token. Where every path is impossible, it has the fewest impossible steps."""
        require(beam >= 0, "a beam cannot be negative")
        if beam == np.inf and is_wide_bigram_table(self.graph):
            return best_paths_of_table(self.graph, *likely_steps(self.transitions.scores))
        return best_paths(self.graph, float(beam))

    def marginals(self) -> Floats:
        """For each candidate, the probability that its token has its tag."""
        return forward_backward(self.graph, np.empty((0, 0)))[1]

    def expectations(self) -> tuple[Floats, Floats, Floats]:
        """Each sentence's log total, the marginals, and how often each transition is expected."""
        steps = np.zeros(self.transitions.scores.shape)
        return *forward_backward(self.graph, steps), steps

    def log_totals(self) -> Floats:
        """The log of the sum over each sentence's paths: for an HMM, its likelihood."""
        totals = forward_backward(self.graph, np.empty((0, 0)))[0]
        if (totals < IMPOSSIBLE / 2).any():
            totals[np.isneginf(self.path_scores(self.best_path()))] = -np.inf
        return totals

    def path_scores(self, path: ArrayLike) -> Floats:
        """The log score that each sentence has with these tags."""
        tags = frozen_ids(path)
        require(tags.shape == (self.n_tokens,), "a path needs one tag a token")
        require_indices("a path's tags", tags, 0, self.transitions.n_tags)
        return _path_scores(self.graph, tags)

    def n_best(self, n: int) -> Paths:
        """Up to `n` paths a sentence, each with its probability given the words."""
        if not (isinstance(n, int | np.integer) and n >= 1):
            raise OptionError(f"the number of paths must be a whole number from 1 up, not {n!r}")
        if n > MOST_PATHS:
            choices = np.append(0, np.log(np.diff(self.candidates.starts)).cumsum())
            if np.diff(choices[self.sentence_starts]).max(initial=0) > np.log(MOST_PATHS):
                raise LimitError(f"the limit is {MOST_PATHS:,} paths a sentence, not {n:,}")
        return Paths(*n_best_paths(self.graph, min(int(n), MOST_PATHS)))

    def trellis(self, sentence: int = 0) -> list[dict[int, Cell]]:
        """The Viterbi table of one sentence: for each token, a cell for each candidate tag."""
        first, last = self.sentence_starts[sentence : sentence + 2].tolist()
        nodes, columns, _ = whole_trellis(self.graph, first, last)
        table = []
        for start, end in pairwise(columns[1 : last - first + 2]):
            cells: dict[int, Cell] = {}
            for node in sorted(nodes[start:end], key=lambda node: -node["score"]):
                before = self.transitions.history(int(nodes[node["previous"]]["state"]))[-1]
                score = float(node["score"]) if node["score"] > IMPOSSIBLE / 2 else -np.inf
                cells.setdefault(int(self.candidates.tags[node["candidate"]]), Cell(score, before))
            table.append(cells)
        return table


@kernel
def _is_sound(graph: Graph, last_use: Offsets) -> bool:
    """`last_use` starts as a zero for each tag."""
    sentence_starts, starts, tags, scores, _, _ = graph
    if not (_rises(starts, len(tags), 1) and _rises(sentence_starts, len(starts) - 1, 0)):
        return False
    token = 0
    for candidate in range(len(tags)):
        token += candidate == starts[token]
        tag = tags[candidate]
        if not (0 <= tag < len(last_use) and scores[candidate] < LARGEST_SCORE):
            return False
        if last_use[tag] == token:
            return False
        last_use[tag] = token
    return True


@helper
def _rises(starts: Offsets, total: int, shortest: int) -> bool:
    rising = len(starts) > 0 and starts[0] == 0 and starts[len(starts) - 1] == total
    for index in range(1, len(starts)):
        rising &= (starts[index] <= total) & (starts[index] >= starts[index - 1] + shortest)
    return bool(rising)


@kernel
def _path_scores(graph: Graph, path: Ids) -> Floats:
    totals = np.zeros(len(graph.sentence_starts) - 1)
    for sentence in range(len(totals)):
        state = boundary = boundary_of(graph)
        for token in range(graph.sentence_starts[sentence], graph.sentence_starts[sentence + 1]):
            score = -np.inf
            for candidate in candidates_of(graph, token):
                if graph.tags[candidate] == path[token]:
                    score = graph.scores[candidate]
            totals[sentence] += graph.transitions[state, path[token]] + score
            state = graph.next_state[state, path[token]]
        totals[sentence] += graph.transitions[state, boundary]
    return totals
