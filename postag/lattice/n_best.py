"""The n best paths of each sentence.

Every path is a better one with one more detour: it shares that path's end, steps back to another
node, and goes on by the Viterbi pointers. So each path found offers its own detours, and the best
on offer is the next path.
"""

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Floats, Ids, Offsets
from postag.lattice.forward_backward import forward
from postag.lattice.viterbi import (
    FIRST_NODES,
    IMPOSSIBLE,
    Graph,
    Nodes,
    Trellis,
    ended_score,
    fill,
    new_trellis,
    state_after,
    step_score,
    trace_back,
)

DETOUR = np.dtype(
    [
        ("score", np.float64),  # Of the whole path.
        ("node", np.int64),
        ("column", np.int64),  # The node's.
        ("parent", np.int64),  # The rank of the path whose end it shares.
    ]
)


@kernel
def n_best_paths(graph: Graph, n: int) -> tuple[Offsets, Ids, Floats]:
    """How many paths each sentence has, all their tags in a row, and each one's probability."""
    n_sentences = len(graph.sentence_starts) - 1
    counts, probabilities = np.zeros(n_sentences, np.int64), np.empty(n * n_sentences)
    tags, detours = np.empty(n * graph.sentence_starts[-1], np.int32), np.empty(n, DETOUR)
    trellis, sums = new_trellis(graph, FIRST_NODES), np.empty((FIRST_NODES, 3))
    n_paths = n_tags = 0
    for sentence in range(n_sentences):
        first, last = graph.sentence_starts[sentence], graph.sentence_starts[sentence + 1]
        while not fill(trellis, graph, first, last, np.inf):
            trellis, sums = new_trellis(graph, 4 * len(sums)), np.empty((4 * len(sums), 3))
        log_total = forward(trellis, graph, first, last, sums)
        counts[sentence] = _search(trellis, graph, last - first, detours, tags[n_tags:])
        for rank in range(counts[sentence]):
            probabilities[n_paths + rank] = min(np.exp(detours[rank]["score"] - log_total), 1.0)
        n_paths += counts[sentence]
        n_tags += counts[sentence] * (last - first)
    return counts, tags[:n_tags], probabilities[:n_paths]


@helper
def _search(trellis: Trellis, graph: Graph, length: int, detours: Nodes, tags: Ids) -> int:
    """Rank one sentence's paths in `detours`, write out their tags, and count them."""
    nodes, columns = trellis.nodes, trellis.columns
    size = rank = 0
    for node in range(columns[length], columns[length + 1]):
        size = _offer(detours, 0, size, ended_score(trellis, graph, node), node, length, 0)
    # A path with one more impossible step than the best is no path.
    while rank < size and detours[rank]["score"] > detours[0]["score"] + IMPOSSIBLE / 2:
        path, start = detours[rank], rank * length
        node = path["node"]
        trace_back(trellis, graph, node, tags, start, start + path["column"])
        for position in range(path["column"], length):
            tags[start + position] = tags[path["parent"] * length + position]
        for column in range(path["column"] - 1, 0, -1):
            here = nodes[node]
            for other in range(columns[column], columns[column + 1]):
                state = nodes[other]["state"]
                reaches = state_after(graph, state, here["candidate"]) == here["state"]
                if reaches and other != here["previous"]:
                    arrival = nodes[other]["score"] + step_score(graph, state, here["candidate"])
                    score = path["score"] + (arrival - here["score"])
                    size = _offer(detours, rank + 1, size, score, other, column, rank)
            node = int(np.int64(here["previous"]))
        rank += 1
    return rank


@helper
def _offer(
    detours: Nodes, taken: int, size: int, score: float, node: int, column: int, parent: int
) -> int:
    """Sort a detour in among those not yet taken, if it is good enough. Return their new end."""
    if size == len(detours) and (taken == size or score <= detours[size - 1]["score"]):
        return size
    place = min(size, len(detours) - 1)
    while place > taken and detours[place - 1]["score"] < score:
        detours[place] = detours[place - 1]
        place -= 1
    detours[place]["score"], detours[place]["node"] = score, node
    detours[place]["column"], detours[place]["parent"] = column, parent
    return min(size + 1, len(detours))
