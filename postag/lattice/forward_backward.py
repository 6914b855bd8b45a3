"""Sums over all paths: likelihoods, marginals and expected counts."""

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Floats
from postag.lattice.viterbi import (
    FIRST_NODES,
    Graph,
    Trellis,
    best_ending,
    boundary_of,
    candidates_of,
    ended_score,
    fill,
    new_trellis,
    state_after,
    step_score,
)

FORWARD, UNSCALED, POSTERIOR = range(3)  # The columns of `sums`, which has a row for each node.
NEGLIGIBLE = -50.0  # A path so far behind changes no digit of a sum.


@kernel
def forward_backward(graph: Graph, expected_steps: Floats) -> tuple[Floats, Floats]:
    """The log of each sentence's total, and the probability of each candidate."""
    log_totals, marginals = np.empty(len(graph.sentence_starts) - 1), np.zeros(len(graph.tags))
    trellis, sums = new_trellis(graph, FIRST_NODES), np.empty((FIRST_NODES, 3))
    for sentence in range(len(log_totals)):
        first, last = graph.sentence_starts[sentence], graph.sentence_starts[sentence + 1]
        while not fill(trellis, graph, first, last, np.inf):
            trellis, sums = new_trellis(graph, 4 * len(sums)), np.empty((4 * len(sums), 3))
        log_totals[sentence] = forward(trellis, graph, first, last, sums)
        backward(trellis, graph, first, last, sums, 1.0, marginals, expected_steps)
    return log_totals, marginals


@helper
def forward(trellis: Trellis, graph: Graph, first: int, last: int, sums: Floats) -> float:
    """The forward algorithm on a filled trellis. Returns the log of the sum over all paths.

        forward(i, next_state[s, t]) = sum over s of forward(i-1, s) * transition(s, t) * word(i, t)

    Each value is kept as a multiple of the node's best path, and each column is scaled so that its
    largest is 1. Nothing then underflows, however long or unlikely the sentence is.
    """
    columns = trellis.columns
    sums[0, FORWARD], log_scale = 1.0, 0.0
    for position in range(last - first):
        for node in _open_column(trellis, position + 1):
            sums[node, UNSCALED] = 0.0
        for previous in _column(trellis, position):
            for candidate in candidates_of(graph, first + position):
                node, share = _follow(trellis, graph, previous, candidate)
                sums[node, UNSCALED] += sums[previous, FORWARD] * share
        largest = 0.0
        for node in _column(trellis, position + 1):
            largest = max(largest, sums[node, UNSCALED])
        for node in _column(trellis, position + 1):
            sums[node, FORWARD] = max(sums[node, UNSCALED] / largest, 1e-300)
        log_scale += np.log(largest) if largest != 1 else 0.0

    best, total = ended_score(trellis, graph, best_ending(trellis, graph, last - first)), 0.0
    for node in range(columns[last - first], columns[last - first + 1]):
        sums[node, POSTERIOR] = sums[node, FORWARD] * np.exp(
            ended_score(trellis, graph, node) - best
        )
        total += sums[node, POSTERIOR]
    for node in _column(trellis, last - first):
        sums[node, POSTERIOR] /= total
    return best + log_scale + float(np.log(total))


@helper
def backward(
    trellis: Trellis,
    graph: Graph,
    first: int,
    last: int,
    sums: Floats,
    weight: float,
    marginals: Floats,
    expected_steps: Floats,
) -> None:
    """After `forward`, add `weight` times the probability of each candidate and each step.

    A node hands its probability back to the steps that reach it, in proportion to what each gave
    to its forward sum. An empty `expected_steps` is left alone.
    """
    nodes, counting = trellis.nodes, len(expected_steps) > 0
    if counting:
        for node in _column(trellis, last - first):
            expected_steps[nodes[node]["state"], boundary_of(graph)] += (
                weight * sums[node, POSTERIOR]
            )
    for position in range(last - first - 1, -1, -1):
        for node in _open_column(trellis, position + 1):
            marginals[nodes[node]["candidate"]] += weight * sums[node, POSTERIOR]
            sums[node, POSTERIOR] /= sums[node, UNSCALED]
        for previous in _column(trellis, position):
            posterior = 0.0
            for candidate in candidates_of(graph, first + position):
                node, share = _follow(trellis, graph, previous, candidate)
                step = sums[previous, FORWARD] * share * sums[node, POSTERIOR]
                posterior += step
                if counting:
                    expected_steps[nodes[previous]["state"], graph.tags[candidate]] += weight * step
            sums[previous, POSTERIOR] = posterior


@helper
def _column(trellis: Trellis, position: int) -> range:
    return range(np.uint64(trellis.columns[position]), np.uint64(trellis.columns[position + 1]))


@helper
def _open_column(trellis: Trellis, position: int) -> range:
    """The nodes of a column, made ready for `_follow` to find."""
    for node in _column(trellis, position):
        trellis.node_of_state[trellis.nodes[node]["state"]] = node
    return _column(trellis, position)


@helper
def _follow(trellis: Trellis, graph: Graph, previous: int, candidate: int) -> tuple[int, float]:
    """The node that a step leads to, and how its best path compares with that node's best."""
    source = trellis.nodes[previous]
    node = trellis.node_of_state[state_after(graph, source["state"], candidate)]
    if trellis.nodes[node]["previous"] == previous:
        return node, 1.0
    score = source["score"] + step_score(graph, source["state"], candidate)
    shortfall = score - trellis.nodes[node]["score"]
    return node, np.exp(shortfall) if shortfall > NEGLIGIBLE else 0.0
