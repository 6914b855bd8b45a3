"""Every query of a lattice, against the enumeration of all its paths."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from postag.arrays import starts_of
from postag.decoders.posterior import PosteriorDecoder
from postag.decoders.viterbi import ViterbiDecoder
from postag.errors import LimitError, OptionError
from postag.lattice import Allowed, Candidates, Lattice, Transitions
from postag.lattice.candidates import Pruning
from postag.text.batch import Batch


@st.composite
def lattices(draw, zeros=False):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    n_tags, order = draw(st.integers(1, 4)), draw(st.sampled_from([1, 2]))
    lengths = draw(st.lists(st.integers(0, 5), min_size=1, max_size=3))
    every_pair = np.array(list(itertools.product(range(n_tags + 1), range(n_tags))))
    pairs = every_pair[random.random(len(every_pair)) < (0.6 if order == 2 else 0)]

    def scores(*shape):
        return np.where(zeros * random.random(shape) > 0.7, -np.inf, 3 * random.normal(size=shape))

    tags = [random.permutation(n_tags)[: random.integers(n_tags) + 1] for _ in range(sum(lengths))]
    flat = [tag for token in tags for tag in token]
    candidates = Candidates(starts_of([len(token) for token in tags]), flat, scores(len(flat)))
    transitions = Transitions(scores(n_tags + 1 + len(pairs), n_tags + 1), pairs)
    return Lattice(starts_of(lengths), candidates, transitions)


def steps_of(transitions, path):
    """The (state, tag) of each step, from the definition of a state and not from `next_state`."""
    boundary, pairs = transitions.boundary, [tuple(pair) for pair in transitions.pairs.tolist()]
    history = [None, boundary, *path]
    for first, second, tag in zip(history, history[1:], [*path, boundary], strict=False):
        remembered = (first, second) in pairs
        yield boundary + 1 + pairs.index((first, second)) if remembered else second, tag


def enumerate_paths(lattice):
    """For each sentence, the probability of each path, best first, and the log of their total.

    Only the paths with the fewest impossible steps are kept.
    """
    for sentence in lattice.sentences():
        found = {}
        for path in itertools.product(*sentence):
            terms = [token[tag] for token, tag in zip(sentence, path, strict=True)]
            terms += [lattice.transitions.scores[s] for s in steps_of(lattice.transitions, path)]
            found[path] = terms.count(-math.inf), sum(term for term in terms if term > -math.inf)
        fewest = min(zeros for zeros, _ in found.values())
        scores = {path: score for path, (zeros, score) in found.items() if zeros == fewest}
        total = np.logaddexp.reduce(list(scores.values()))
        ranked = sorted(scores, key=scores.get, reverse=True)
        yield {p: math.exp(scores[p] - total) for p in ranked}, -math.inf if fewest else total


def brute_marginals(lattice):
    return [
        {tag: sum(p for path, p in paths.items() if path[position] == tag) for tag in token}
        for (paths, _), sentence in zip(enumerate_paths(lattice), lattice.sentences(), strict=True)
        for position, token in enumerate(sentence)
    ]


any_lattice = lattices() | lattices(zeros=True)


@given(any_lattice)
def test_viterbi_finds_the_best_path(lattice):
    tags = ViterbiDecoder().decode(lattice).tolist()
    spans = itertools.pairwise(lattice.sentence_starts)
    for (paths, _), (first, last) in zip(enumerate_paths(lattice), spans, strict=True):
        assert paths[tuple(tags[first:last])] == pytest.approx(max(paths.values()))


@given(lattices())
def test_a_wide_beam_is_exact_and_a_narrow_one_gives_a_path(lattice):
    best = lattice.best_path()
    assert ViterbiDecoder(beam=200).decode(lattice).tolist() == best.tolist()
    narrow = lattice.path_scores(ViterbiDecoder(beam=0).decode(lattice))
    assert np.isfinite(narrow).all()
    assert (narrow <= lattice.path_scores(best) + 1e-9).all()


@given(any_lattice)
def test_forward_sums_all_paths(lattice):
    assert lattice.log_totals() == pytest.approx([total for _, total in enumerate_paths(lattice)])


@given(any_lattice)
def test_marginals(lattice):
    expected = [p for token in brute_marginals(lattice) for p in token.values()]
    assert lattice.marginals() == pytest.approx(expected, abs=1e-6)


@given(lattices())
def test_posterior_decoding(lattice):
    expected = [max(token, key=token.get) for token in brute_marginals(lattice)]
    assert PosteriorDecoder().decode(lattice).tolist() == expected


@given(any_lattice)
def test_expected_transitions(lattice):
    expected = np.zeros(lattice.transitions.scores.shape)
    for paths, _ in enumerate_paths(lattice):
        for path, probability in paths.items():
            for step in steps_of(lattice.transitions, path):
                expected[step] += probability
    assert lattice.expectations()[2] == pytest.approx(expected, abs=1e-6)


@given(any_lattice, st.integers(1, 40))
def test_n_best(lattice, n):
    counts, tags, probabilities = (iter(array.tolist()) for array in lattice.n_best(n))
    for paths, _ in enumerate_paths(lattice):
        count, length = next(counts), len(next(iter(paths)))
        found = [tuple(itertools.islice(tags, length)) for _ in range(count)]
        best = pytest.approx(list(paths.values())[:n], abs=1e-6)
        assert len(set(found)) == count
        assert [paths[path] for path in found] == best
        assert list(itertools.islice(probabilities, count)) == best


@given(lattices(), st.integers(0, 1000))
def test_restricting_keeps_allowed_candidates_or_supplies_them(lattice, seed):
    random, n_tags = np.random.default_rng(seed), lattice.transitions.n_tags
    masks = (random.random((n_tags, n_tags)) < 0.3) | np.eye(n_tags, dtype=bool)
    rows = random.integers(-1, n_tags, lattice.n_tokens).astype(np.int32)
    before = itertools.chain(*lattice.sentences())
    after = itertools.chain(*lattice.restrict(Allowed(rows, masks)).sentences())
    for old, new, row in zip(before, after, rows, strict=True):
        kept = {tag: score for tag, score in old.items() if row < 0 or masks[row, tag]}
        assert new == (kept or dict.fromkeys(np.flatnonzero(masks[row]), 0.0))


@given(lattices())
def test_the_trellis_holds_the_best_score_of_each_prefix(lattice):
    sentence = next(lattice.sentences())
    for length, cells in enumerate(lattice.trellis(), 1):
        best = {}
        for path in itertools.product(*sentence[:length]):
            steps = list(steps_of(lattice.transitions, path))[:-1]
            score = sum(lattice.transitions.scores[step] for step in steps)
            score += sum(token[tag] for token, tag in zip(sentence, path, strict=False))
            best[path[-1]] = max(score, best.get(path[-1], -math.inf))
        assert {tag: cell.score for tag, cell in cells.items()} == pytest.approx(best)


@given(st.integers(0, 1000), st.floats(0, 4), st.integers(1, 4), st.integers(0, 4))
def test_pruning(seed, within, fewest, more):
    table = np.random.default_rng(seed).normal(size=(3, 6)).astype(np.float32)
    starts, tags, scores = Candidates.of_table(table, Pruning(within, fewest, fewest + more))
    for row, (start, end) in zip(table, itertools.pairwise(starts), strict=True):
        count = np.clip((row >= float(row.max()) - within).sum(), fewest, fewest + more)
        assert set(tags[start:end]) == set(np.argsort(-row)[:count])
        assert scores[start:end].tolist() == row[tags[start:end]].tolist()


def test_marginals_of_a_million_tokens_sum_to_one():
    random, batch = np.random.default_rng(0), Batch.of([["a"] * 1_000_000])
    transitions = Transitions.bigram(random.normal(size=(2, 2)))
    lattice = Lattice.of_table(batch, random.normal(size=(batch.n_tokens, 2)) - 20, transitions)
    assert np.allclose(lattice.marginals().reshape(-1, 2).sum(axis=1), 1)
    assert np.isfinite(lattice.log_totals()).all()


@pytest.mark.parametrize(
    ("sentence_starts", "starts", "tags", "scores", "message"),
    [
        ([0, 1], [0, 1], [2], [0.0], "candidate tags"),
        ([0, 1], [0, 1], [-1], [0.0], "candidate tags"),
        ([0, 1], [0, 1], [0], [math.nan], "NaN"),
        ([0, 1], [0, 2], [0, 0], [0.0, 0.0], "twice"),
        ([0, 2], [0, 0, 1], [0], [0.0], "candidate starts"),
        ([0, 2], [0, 1], [0], [0.0], "sentence starts"),
        ([], [0, 1], [0], [0.0], "sentence starts"),
        ([0, 1], [0, 1], [0], [], "one score"),
    ],
)
def test_an_unsound_lattice_is_refused(sentence_starts, starts, tags, scores, message):
    with pytest.raises(ValueError, match=message):
        Lattice(sentence_starts, Candidates(starts, tags, scores), Transitions.flat(2))


def test_the_number_of_paths_has_limits():
    short, long = (Lattice.of_table(Batch.of([["a"] * n]), np.zeros((n, 2))) for n in (3, 30))
    assert short.n_best(10**9).counts.tolist() == [8]
    with pytest.raises(LimitError, match="100,000"):
        long.n_best(10**9)
    with pytest.raises(OptionError):
        short.n_best(0)
