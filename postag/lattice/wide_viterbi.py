"""The exact Viterbi search for a bigram model in which each word may have any of hundreds of tags.

Most pairs of tags were never seen, so most of a row of transitions is one number, its floor. Steps
at the floor can only win from the node for which score + floor is highest. From any other node,
only the few steps that pass that sum need to be tried, and the paths are the same as if all were.
"""

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Floats, Ids, Offsets, grouped
from postag.lattice.viterbi import (
    IMPOSSIBLE,
    Graph,
    Trellis,
    best_ending,
    candidates_of,
    new_trellis,
    path_to,
    relax,
    start_trellis,
    trace_back,
)

FEWEST_TAGS = 64  # With fewer, trying every step takes no longer.
ROUNDING = 1e-12  # Scores that differ by less than this share may be equal but for rounding.


def is_wide_bigram_table(graph: Graph) -> bool:
    """Whether the model has many tags and bigrams alone, and each token has every tag, in order."""
    n_states, n_tags = len(graph.transitions), graph.transitions.shape[1] - 1
    n_tokens = len(graph.candidate_starts) - 1
    is_full = n_states == n_tags + 1 and len(graph.tags) == n_tokens * n_tags
    if n_tags < FEWEST_TAGS or not is_full:
        return False
    return bool((graph.tags.reshape(n_tokens, n_tags) == np.arange(n_tags, dtype=np.int32)).all())


def likely_steps(transitions: Floats) -> tuple[Floats, Offsets, Offsets]:
    """Each state's floor, and the tags that follow it with a higher score, best first."""
    to_tags = transitions[:, :-1]
    floors = np.maximum(to_tags.min(axis=1), IMPOSSIBLE)
    states, tags = np.divmod(np.flatnonzero(to_tags > floors[:, None]), to_tags.shape[1])
    order = np.lexsort((-to_tags[states, tags], states))
    return floors, grouped(states, len(floors))[0], tags[order]


@kernel
def best_paths_of_table(graph: Graph, floors: Floats, starts: Offsets, likely: Offsets) -> Ids:
    """`best_paths` without a beam, given what `likely_steps` returns."""
    path = np.empty(graph.sentence_starts[-1], np.int32)
    for sentence in range(len(graph.sentence_starts) - 1):
        first, last = graph.sentence_starts[sentence], graph.sentence_starts[sentence + 1]
        trellis = new_trellis(graph, (last - first + 1) * len(floors))
        _fill(trellis, graph, first, last, floors, starts, likely)
        trace_back(trellis, graph, best_ending(trellis, graph, last - first), path, first, last)
    return path


@helper
def _fill(
    trellis: Trellis,
    graph: Graph,
    first: int,
    last: int,
    floors: Floats,
    starts: Offsets,
    likely: Offsets,
) -> None:
    nodes = trellis.nodes
    start_trellis(trellis, graph)
    start, end = np.uint64(0), np.uint64(1)
    for token in range(first, last):
        highest, size = -np.inf, end
        for previous in range(start, end):
            highest = max(highest, nodes[previous]["score"] + floors[nodes[previous]["state"]])
        # A word's own score is part of the sums that are rounded, and may be as low as this.
        highest -= ROUNDING * (abs(highest) - IMPOSSIBLE)
        for previous in range(start, end):
            path = path_to(trellis, previous)
            # The first node makes the whole column, so that ties fall as in the usual search.
            if previous == start or path.score + floors[path.state] >= highest:
                for candidate in candidates_of(graph, token):
                    size, _ = relax(trellis, graph, path, candidate, end, size)
                continue
            for tag in likely[starts[path.state] : starts[path.state + np.uint32(1)]]:
                if path.score + graph.transitions[path.state, tag] < highest:
                    break
                size, _ = relax(
                    trellis, graph, path, graph.candidate_starts[token] + tag, end, size
                )
        start, end = end, size
        trellis.columns[token - first + 2] = end
