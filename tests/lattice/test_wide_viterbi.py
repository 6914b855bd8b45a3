"""The search of a wide table, against the search that tries every step."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from postag.arrays import starts_of
from postag.lattice import Candidates, Lattice, Transitions
from postag.lattice.viterbi import best_paths
from postag.lattice.wide_viterbi import FEWEST_TAGS, is_wide_bigram_table

N_TAGS = FEWEST_TAGS + 3


@given(st.integers(0, 2**32), st.lists(st.integers(0, 6), min_size=1, max_size=3), st.booleans())
def test_it_finds_the_same_path_even_among_ties(seed, lengths, has_zeros):
    random = np.random.default_rng(seed)

    def scores(n_rows, n_columns):
        floors = np.log(random.choice([0.0 if has_zeros else 0.1, 0.2, 0.3], (n_rows, 1)))
        seen = np.log(random.integers(1, 10, (n_rows, n_columns)) / 10)
        return np.where(random.random(seen.shape) < 0.1, np.maximum(seen, floors), floors)

    with np.errstate(divide="ignore"):
        table, steps = scores(sum(lengths), N_TAGS), scores(N_TAGS + 1, N_TAGS + 1)
    lattice = Lattice(starts_of(lengths), Candidates.of_table(table), Transitions(steps))
    assert is_wide_bigram_table(lattice.graph)
    assert lattice.best_path().tolist() == best_paths(lattice.graph, np.inf).tolist()


def test_tags_in_another_order_take_the_usual_search():
    candidates = Candidates(np.array([0, N_TAGS]), np.arange(N_TAGS)[::-1], np.arange(N_TAGS) * 1.0)
    assert Lattice([0, 1], candidates, Transitions.flat(N_TAGS)).best_path().tolist() == [0]
