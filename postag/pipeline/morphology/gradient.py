"""The kernel of training: a sentence's gradient for its joint tags, handed on to their parts.

The parts then take the place of tags in the CRF's own AdaGrad step.
"""

from typing import NamedTuple

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Floats, Ids, Mask, Offsets, Weights
from postag.lattice.candidates import Candidates, room_for
from postag.lattice.forward_backward import forward_backward
from postag.lattice.viterbi import Graph
from postag.pipeline.morphology.annotation import NOT_ANNOTATED
from postag.pipeline.morphology.features import N_OWN
from postag.pipeline.morphology.scoring import (
    WIDTH,
    Scorer,
    add_features,
    graph_of,
    new_row,
    rescore,
    shortlist,
    state_of,
)
from postag.pipeline.morphology.tag_index import TagIndex, parts_of, score_tags, tags_of
from postag.taggers.crf.gradient import (
    LONGEST_PIECE,
    Examples,
    Model,
    Scratch,
    Settings,
    drop_out,
    step_features,
    step_transitions,
)
from postag.taggers.crf.rows import is_half_full
from postag.text.keys import extend

# A step between two tags has a weight for every pair of their parts. At the rate of the features,
# so many weights would drown them, and pruning, which sees only features, would go wrong.
TRANSITION_RATE = 0.15
WITHIN = 4.0  # Training keeps more rivals than tagging does, since it learns from them.
NEGLIGIBLE = 0.01  # Steps with a smaller gradient are not handed on to their parts.


class Gold(NamedTuple):
    """What is annotated for each token, beside the values of each joint tag."""

    annotation: Ids
    is_seen: Mask  # Whether the rest of the corpus has the word.
    table: Ids


@kernel
def learn(
    model: Model,
    examples: Examples,
    tags: TagIndex,
    gold: Gold,
    order: Offsets,
    settings: Settings,
    seed: int,
) -> int:
    """Take a step for each piece in `order`, until the rows need room. Count those done."""
    scorer, n_columns = Scorer(tags, model.rows, model.transitions), model.rows.n_tags
    lists = room_for(LONGEST_PIECE * WIDTH + len(gold.table), LONGEST_PIECE)
    sums = np.empty(len(tags.nodes) + 1, np.float32)
    # In this graph, a token's candidates are its parts, and their scores are their gradients.
    starts, columns, gradient = room_for(LONGEST_PIECE * n_columns, LONGEST_PIECE)
    parts = Graph(starts[:1], starts, columns, gradient, model.transitions, model.next_state)
    active = np.empty((LONGEST_PIECE, examples.features.shape[1] + 1), np.int32)
    steps = np.zeros(model.transitions.shape)
    scratch = Scratch(active, new_row(model.rows), gradient, steps, steps[:0])
    place_of_column = np.zeros(n_columns, np.int64)
    slower = Settings(TRANSITION_RATE * settings.rate, *settings[1:])
    for done, piece in enumerate(order):
        if is_half_full(model.rows):
            return done
        first, last = examples.piece_starts[piece], examples.piece_starts[piece + 1]
        for token in range(last - first):
            features, given = examples.features[first + token], gold.annotation[first + token]
            noise, start = extend(extend(np.uint64(seed), first + token), 1), lists.starts[token]
            n_own = drop_out(features[:N_OWN], settings, noise, active[token])
            add_features(model.rows, active[token, :n_own], scratch.row)
            scores = sums[score_tags(tags, given[0], scratch.row, sums)]
            end = shortlist(tags, given[0], gold.is_seen[first + token], scores, lists, start)
            right, end = _add_right_tag(tags, gold, given, scores, settings, lists, start, end)
            if end - start > 1:
                context = active[token, n_own:]
                size = drop_out(features[N_OWN:], settings, extend(noise, 1), context)
                add_features(model.rows, context[:size], scratch.row)
                end = rescore(tags, scratch.row, lists, start, end, WITHIN, right)
            lists.starts[token + 1] = end
        if lists.starts[last - first] > last - first:  # Otherwise the gold path is the only one.
            by_tag, by_step = _differentiate(scorer, lists, gold, first, last)
            _to_parts(tags, lists, by_tag, last - first, parts, place_of_column)
            _to_pairs_of_parts(tags, lists, by_step, last - first, steps)
            step_transitions(model, parts, last - first, slower, steps)
            for token in range(last - first):
                step_features(model, parts, token, settings, scratch)
    return len(order)


@helper
def _fits(gold: Gold, tag: int, given: Ids) -> bool:
    """Whether a joint tag agrees with all that is annotated."""
    fits = True
    for layer in range(len(given)):
        fits &= (given[layer] == NOT_ANNOTATED) | (given[layer] == gold.table[tag, layer])
    return fits


@helper
def _add_right_tag(
    tags: TagIndex,
    gold: Gold,
    given: Ids,
    scores: Weights,
    settings: Settings,
    lists: Candidates,
    start: int,
    end: int,
) -> tuple[int, int]:
    """Put the best tag that fits on a shortlist, and take the margin from all that fit.

    Return that tag and the shortlist's new end.
    """
    right, best, missing = 0, -np.inf, True
    for index, place in enumerate(tags_of(tags, given[0])):
        if scores[index] > best and _fits(gold, tags.tags[place], given):
            right, best = tags.tags[place], scores[index]
    lists.tags[end], lists.scores[end] = right, best - settings.margin
    for candidate in range(start, end):
        missing &= lists.tags[candidate] != right
        lists.scores[candidate] -= settings.margin * _fits(gold, lists.tags[candidate], given)
    return right, end + missing


@kernel
def _differentiate(
    scorer: Scorer, lists: Candidates, gold: Gold, first: int, last: int
) -> tuple[Floats, Floats]:
    """For each candidate and each step, its count over the gold paths less that over all paths."""
    graph = graph_of(scorer, lists, 0, last - first)
    all_steps, gold_steps = np.zeros(graph.transitions.shape), np.zeros(graph.transitions.shape)
    all_tags = forward_backward(graph, all_steps)[1]
    for token in range(last - first):
        for candidate in range(lists.starts[token], lists.starts[token + 1]):
            if not _fits(gold, lists.tags[candidate], gold.annotation[first + token]):
                graph.scores[candidate] = -np.inf
    gold_tags = forward_backward(graph, gold_steps)[1]
    return gold_tags - all_tags, gold_steps - all_steps


@helper
def _to_parts(
    tags: TagIndex,
    lists: Candidates,
    by_tag: Floats,
    length: int,
    parts: Graph,
    place_of_column: Offsets,
) -> None:
    """List each token's columns in `parts`, each with the gradient of the tags that have it."""
    for token in range(length):
        start = end = parts.candidate_starts[token]
        for candidate in range(lists.starts[token], lists.starts[token + 1]):
            for part in parts_of(tags, lists.tags[candidate]):
                column = tags.columns[part]
                place = place_of_column[column]
                if not (start <= place < end and parts.tags[place] == column):
                    place_of_column[column] = place = end
                    parts.tags[place], parts.scores[place] = column, 0.0
                    end += 1
                parts.scores[place] += by_tag[candidate]
        parts.candidate_starts[token + 1] = end


@helper
def _to_pairs_of_parts(
    tags: TagIndex, lists: Candidates, by_step: Floats, length: int, steps: Floats
) -> None:
    """Add the gradient of each step between two joint tags to every pair of their parts."""
    for token in range(1, length):
        for previous in range(lists.starts[token - 1], lists.starts[token]):
            for candidate in range(lists.starts[token], lists.starts[token + 1]):
                gradient = by_step[state_of(previous), candidate - lists.starts[token]]
                if abs(gradient) > NEGLIGIBLE:
                    for before in parts_of(tags, lists.tags[previous]):
                        for after in parts_of(tags, lists.tags[candidate]):
                            steps[tags.columns[before], tags.columns[after]] += gradient
