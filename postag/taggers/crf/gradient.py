"""The kernels of training: the gradient of one sentence, and an AdaGrad step along it.

    d log P(gold | words) / d weight = its count over the gold paths - its count over all paths

Both are expected counts from forward-backward: the first on the lattice with the annotated tags
fixed, so that a sentence may be tagged in part.
"""

from typing import NamedTuple

import numpy as np

from postag._jit import LANES, helper, kernel, prefetch
from postag.arrays import Floats, Ids, Offsets, Weights
from postag.lattice.candidates import Pruning, choose, room_for
from postag.lattice.forward_backward import backward, forward
from postag.lattice.viterbi import Graph, Trellis, candidates_of, fill, new_trellis
from postag.taggers.crf.rows import Rows, add_row, add_weight, address_of, expect_row, is_half_full
from postag.text.corpus import UNTAGGED
from postag.text.keys import ABSENT, extend

LONGEST_PIECE = 256  # A longer sentence is learned from in pieces, so that it takes many steps.


class Examples(NamedTuple):
    piece_starts: Offsets
    features: Ids  # A row for each token, padded with ABSENT.
    tags: Ids


class Model(NamedTuple):
    """The weights, and AdaGrad's sums of squared gradients: one a feature, one a transition."""

    rows: Rows
    feature_sums: Weights
    transitions: Floats
    transition_sums: Floats
    next_state: Ids


class Settings(NamedTuple):
    rate: float
    dropout: float  # The share of features that are hidden each time a token is read.
    margin: float  # Added to every wrong tag's score, so that the right one must win by as much.
    pruning: Pruning
    smallest_gradient: float  # Smaller ones are skipped, which spares most tokens any update.


class Scratch(NamedTuple):
    active: Ids  # Each token's features after dropout, then ABSENT.
    row: Weights
    gradient: Floats  # For each candidate.
    steps: Floats  # The gradient of each transition. All zero between pieces.
    sums: Floats


@kernel
def learn(model: Model, examples: Examples, order: Offsets, settings: Settings, seed: int) -> int:
    """Take a step for each piece in `order`, until the rows need room. Count those done."""
    n_tags = len(model.transitions) - 1
    room = LONGEST_PIECE * (min(settings.pruning.most, n_tags) + 1) + n_tags + 1
    starts, tags, scores = room_for(room, LONGEST_PIECE)
    graph = Graph(starts[:1], starts, tags, scores, model.transitions, model.next_state)
    trellis = new_trellis(graph, room)
    scratch = Scratch(
        np.empty((LONGEST_PIECE, examples.features.shape[1] + 1), np.int32),
        np.zeros(n_tags + LANES, np.float32)[:n_tags],
        np.empty(room),
        np.zeros(model.transitions.shape),
        np.empty((room, 3)),
    )
    for done, piece in enumerate(order):
        if is_half_full(model.rows):
            return done
        first, last = examples.piece_starts[piece], examples.piece_starts[piece + 1]
        gold = examples.tags[first:last]
        for token in range(last - first):
            noise = extend(extend(np.uint64(seed), first + token), 1)
            drop_out(examples.features[first + token], settings, noise, scratch.active[token])
            for feature in examples.features[first + token]:
                prefetch(model.rows.headers, feature)
        for token in range(last - first):
            for feature in examples.features[min(first + token + 1, last - 1)]:
                expect_row(model.rows, address_of(model.rows, np.uint32(max(feature, 0))))
            _score(model, scratch.active[token], gold[token], settings, scratch.row)
            starts[token + 1] = _choose(scratch.row, gold[token], settings, graph, starts[token])
        if starts[len(gold)] > len(gold):  # Otherwise the gold path is the only one.
            _differentiate(trellis, graph, gold, scratch)
            step_transitions(model, graph, len(gold), settings, scratch.steps)
            for token in range(len(gold)):
                step_features(model, graph, token, settings, scratch)
    return len(order)


@helper
def drop_out(features: Ids, settings: Settings, noise: np.uint64, active: Ids) -> int:
    """Copy the features that stay to `active`, followed by `ABSENT`, and count them."""
    threshold, size = np.uint64(settings.dropout * 2**32), 0
    for index in range(len(features)):
        noise = noise * np.uint64(6364136223846793005) + np.uint64(1)  # Knuth's generator.
        active[np.uint64(size)] = features[index]
        size += (noise >> np.uint64(32) >= threshold) & (features[index] != ABSENT)
    active[size] = ABSENT
    return size


@helper
def _score(model: Model, active: Ids, gold: int, settings: Settings, row: Weights) -> None:
    for tag in range(len(row)):
        row[tag] = 0
    if gold != UNTAGGED:
        row[gold] = -settings.margin
    for feature in active:
        if feature == ABSENT:
            break
        add_row(model.rows, address_of(model.rows, np.uint32(feature)), row, 0)


@helper
def _choose(row: Weights, gold: int, settings: Settings, graph: Graph, start: int) -> int:
    """The likely tags, and the right one."""
    end = choose(row, settings.pruning, graph.tags, graph.scores, start)
    missing = gold != UNTAGGED
    for candidate in range(start, end):
        missing &= graph.tags[candidate] != gold
    graph.tags[end], graph.scores[end] = gold, row[gold]
    return end + missing


@helper
def _differentiate(trellis: Trellis, graph: Graph, gold: Ids, scratch: Scratch) -> None:
    for candidate in range(graph.candidate_starts[len(gold)]):
        scratch.gradient[candidate] = 0
    for sign in (-1.0, 1.0):
        fill(trellis, graph, 0, len(gold), np.inf)
        forward(trellis, graph, 0, len(gold), scratch.sums)
        backward(trellis, graph, 0, len(gold), scratch.sums, sign, scratch.gradient, scratch.steps)
        for token in range(len(gold)):
            for candidate in candidates_of(graph, token):
                if gold[token] != UNTAGGED and graph.tags[candidate] != gold[token]:
                    graph.scores[candidate] = -np.inf


@helper
def step_transitions(
    model: Model, graph: Graph, length: int, settings: Settings, steps: Floats
) -> None:
    starts, boundary = graph.candidate_starts, len(steps) - 1
    for token in range(length + 1):
        for before in range(starts[token - 1], starts[token]) if token > 0 else range(1):
            previous = graph.tags[before] if token > 0 else boundary
            for after in range(starts[token], starts[token + 1]) if token < length else range(1):
                tag = graph.tags[after] if token < length else boundary
                gradient, steps[previous, tag] = steps[previous, tag], 0
                if abs(gradient) > settings.smallest_gradient:
                    model.transition_sums[previous, tag] += gradient**2
                    rate = settings.rate / np.sqrt(model.transition_sums[previous, tag])
                    model.transitions[previous, tag] += rate * gradient


@helper
def step_features(
    model: Model, graph: Graph, token: int, settings: Settings, scratch: Scratch
) -> None:
    squares = 0.0
    for candidate in candidates_of(graph, token):
        if abs(scratch.gradient[candidate]) > settings.smallest_gradient:
            squares += scratch.gradient[candidate] ** 2
    if squares == 0:
        return
    for feature in scratch.active[token]:
        if feature == ABSENT:
            break
        model.feature_sums[feature] += squares
        rate = settings.rate / np.sqrt(model.feature_sums[feature])
        for candidate in candidates_of(graph, token):
            if abs(scratch.gradient[candidate]) > settings.smallest_gradient:
                add_weight(
                    model.rows, feature, graph.tags[candidate], rate * scratch.gradient[candidate]
                )
