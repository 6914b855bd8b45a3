"""The Viterbi algorithm. Its trellis is also what the sums and the n-best search walk over."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from postag._jit import expect_short_loops, helper, kernel
from postag.arrays import Floats, Ids, Offsets

IMPOSSIBLE = -1e7
"""What a step of probability zero costs in a search: so much that the best path has the fewest
such steps, and little enough that the rest of its score still counts. Lower scores are
raised to it."""

FIRST_NODES = 256  # Room for a usual sentence. A trellis that proves too small is made again.

NODE = np.dtype(
    [
        ("score", np.float64),  # Of the best path to this node.
        ("candidate", np.int64),  # The last step of every path to this node.
        ("previous", np.uint32),  # The node before this one on the best path.
        ("state", np.uint32),
    ]
)
type Nodes = NDArray[Any]


class Graph(NamedTuple):
    """The arrays of a `Lattice`."""

    sentence_starts: Offsets
    candidate_starts: Offsets
    tags: Ids
    scores: Floats
    transitions: Floats
    next_state: Ids


class Trellis(NamedTuple):
    """One sentence. The nodes from `columns[i]` up to `columns[i + 1]` are the states that its
    first `i` words can lead to."""

    nodes: Nodes
    columns: Offsets
    node_of_state: NDArray[np.uint32]  # In the column at hand. Other entries mean nothing.


class Path(NamedTuple):
    """The best path to a node."""

    node: int
    state: int
    score: float


@kernel
def best_paths(graph: Graph, beam: float) -> Ids:
    """The tag of each token on the best path of its sentence."""
    expect_short_loops()
    path = np.empty(graph.sentence_starts[-1], np.int32)
    trellis = new_trellis(graph, FIRST_NODES)
    for sentence in range(len(graph.sentence_starts) - 1):
        first, last = graph.sentence_starts[sentence], graph.sentence_starts[sentence + 1]
        while not fill(trellis, graph, first, last, beam):
            trellis = new_trellis(graph, 4 * len(trellis.nodes))
        trace_back(trellis, graph, best_ending(trellis, graph, last - first), path, first, last)
    return path


@kernel
def new_trellis(graph: Graph, n_nodes: int) -> Trellis:
    return Trellis(
        np.empty(n_nodes, NODE),
        np.empty(n_nodes + 2, np.int64),
        np.empty(len(graph.transitions), np.uint32),
    )


@helper
def fill(trellis: Trellis, graph: Graph, first: int, last: int, beam: float) -> bool:
    """Fill the trellis for the tokens from `first` up to `last`. False if it is too small.

        score(i, next_state[s, t]) = max over s of score(i - 1, s) + transition(s, t) + word(i, t)

    A node more than `beam` below the best of its column is not continued.
    """
    nodes, columns, _ = trellis
    start_trellis(trellis, graph)
    start, end, best = np.uint64(0), np.uint64(1), 0.0
    for token in range(np.uint64(first), np.uint64(last)):
        threshold, best, size = best - beam, -np.inf, end
        candidates = candidates_of(graph, token)
        for previous in range(start, end):
            path = path_to(trellis, previous)
            if path.score < threshold:
                continue
            if size == end:  # No path has come before, so each step reaches a state of its own.
                if size + np.uint64(len(candidates)) > len(nodes):
                    return False
                for candidate in candidates:
                    best = max(best, _put(trellis, graph, size, path, candidate))
                    size += np.uint64(1)
                continue
            for candidate in candidates:
                if size == len(nodes):
                    return False
                size, score = relax(trellis, graph, path, candidate, end, size)
                best = max(best, score)
        start, end = end, size
        columns[token - np.uint64(first) + np.uint64(2)] = end
    return True


@helper
def start_trellis(trellis: Trellis, graph: Graph) -> None:
    """Make the first column, whose one node is the sentence boundary."""
    trellis.nodes[0]["score"], trellis.nodes[0]["state"] = 0.0, boundary_of(graph)
    trellis.columns[0], trellis.columns[1] = 0, 1


@helper
def path_to(trellis: Trellis, node: int) -> Path:
    return Path(node, trellis.nodes[node]["state"], trellis.nodes[node]["score"])


@helper
def relax(
    trellis: Trellis, graph: Graph, path: Path, candidate: int, start: np.uint64, end: np.uint64
) -> tuple[np.uint64, float]:
    """Continue a path with a candidate, and keep it if it is the best so far to its state.

    The new column has the nodes from `start` up to `end`, and room for one more. This returns where
    it ends now, and the longer path's score.
    """
    nodes, target = trellis.nodes, state_after(graph, path.state, candidate)
    node = np.uint64(trellis.node_of_state[target])
    if not (start <= node < end and nodes[node]["state"] == target):
        return end + np.uint64(1), _put(trellis, graph, end, path, candidate)
    score = path.score + step_score(graph, path.state, candidate)
    if score > nodes[node]["score"]:
        _put(trellis, graph, node, path, candidate)
    return end, score


@helper
def _put(trellis: Trellis, graph: Graph, node: np.uint64, path: Path, candidate: int) -> float:
    """Make `node` the end of this path and one more candidate, and return its score."""
    score = path.score + step_score(graph, path.state, candidate)
    target, record = state_after(graph, path.state, candidate), trellis.nodes[node]
    record["score"], record["state"] = score, target
    record["candidate"], record["previous"] = candidate, path.node
    trellis.node_of_state[target] = node
    return score


@helper
def best_ending(trellis: Trellis, graph: Graph, length: int) -> int:
    """The last node of the best path."""
    best, best_score = trellis.columns[length], -np.inf
    for node in range(trellis.columns[length], trellis.columns[length + 1]):
        score = ended_score(trellis, graph, node)
        if score > best_score:
            best, best_score = node, score
    return int(best)


@helper
def trace_back(trellis: Trellis, graph: Graph, node: int, path: Ids, start: int, end: int) -> None:
    """Write the tags of the best path to `node` into `path[start:end]`."""
    for position in range(end - 1, start - 1, -1):
        record = trellis.nodes[np.uint64(node)]
        path[np.uint64(position)] = graph.tags[np.uint64(record["candidate"])]
        node = int(np.int64(record["previous"]))


# Unsigned indices spare these inner loops the test for a negative one.


@helper
def candidates_of(graph: Graph, token: int | np.integer) -> range:
    starts = graph.candidate_starts
    index = np.uint64(token)
    return range(np.uint64(starts[index]), np.uint64(starts[index + np.uint64(1)]))


@helper
def step_score(graph: Graph, state: int, candidate: int) -> float:
    transition: float = graph.transitions[state, np.uint32(graph.tags[candidate])]
    word: float = graph.scores[candidate]
    return max(transition, IMPOSSIBLE) + max(word, IMPOSSIBLE)


@helper
def state_after(graph: Graph, state: int, candidate: int) -> np.uint32:
    return np.uint32(graph.next_state[state, np.uint32(graph.tags[candidate])])


@helper
def ended_score(trellis: Trellis, graph: Graph, node: int) -> float:
    """The score of the best path that ends the sentence at `node`."""
    record = trellis.nodes[node]
    ending: float = max(graph.transitions[record["state"], boundary_of(graph)], IMPOSSIBLE)
    return float(record["score"]) + ending


@helper
def boundary_of(graph: Graph) -> int:
    return int(graph.transitions.shape[1]) - 1


@kernel
def whole_trellis(graph: Graph, first: int, last: int) -> Trellis:
    trellis = new_trellis(graph, FIRST_NODES)
    while not fill(trellis, graph, first, last, np.inf):
        trellis = new_trellis(graph, 4 * len(trellis.nodes))
    return trellis
