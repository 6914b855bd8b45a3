"""The kernels that score joint tags, and choose the best ones for a sentence.

    score(joint tag) = sum over its parts p, and the token's features f, of weight(f, p)
    score(step from one joint tag to the next) = sum over their parts p, q of transition(p, q)

A word's own features make a shortlist. Its context rescores that, and Viterbi picks the best path.
"""

from typing import NamedTuple

import numpy as np

from postag._jit import LANES, expect_short_loops, helper, kernel, prefetch
from postag.arrays import Floats, Ids, Mask, Offsets, Weights
from postag.lattice.candidates import Candidates, Pruning, choose, room_for
from postag.lattice.viterbi import Graph, best_paths
from postag.pipeline.morphology.tag_index import TagIndex, parts_of, score_tag, score_tags, tags_of
from postag.taggers.crf.rows import Rows, add_row, address_of, expect_row
from postag.text.corpus import UNTAGGED
from postag.text.keys import ABSENT

# Chosen on the development data of seven UD treebanks.
SHORTLIST = Pruning(within=6.0, fewest=1, most=12)
# Context chooses among many tags for a word such as "put", but seldom overturns the few best
# guesses for a word that training never saw.
UNSEEN_SHORTLIST = Pruning(within=3.0, fewest=1, most=4)
WITHIN = 2.5  # Transitions seldom overturn a larger lead, once the context is counted.
WIDTH = SHORTLIST.most + 1  # Training adds the right tag to a shortlist that lacks it.


class Scorer(NamedTuple):
    tags: TagIndex
    rows: Rows
    transitions: Floats


@kernel
def shortlists(scorer: Scorer, mains: Ids, is_seen: Mask, features: Ids) -> Candidates:
    """The likely joint tags of words with these main tags and these features of their own."""
    expect_short_loops()
    n_tags = len(scorer.tags.tags)
    lists = room_for(len(mains) * WIDTH + n_tags, len(mains))
    row, sums = new_row(scorer.rows), np.empty(len(scorer.tags.nodes) + 1, np.float32)
    for word, main in enumerate(mains):
        _expect_features(scorer.rows, features, word)
        add_features(scorer.rows, features[word], row)
        scores, start = sums[score_tags(scorer.tags, main, row, sums)], lists.starts[word]
        lists.starts[word + 1] = shortlist(scorer.tags, main, is_seen[word], scores, lists, start)
    return lists


@kernel
def best_tags(
    scorer: Scorer, lists: Candidates, words: Ids, features: Ids, sentence_starts: Offsets
) -> Ids:
    """The joint tag of each token. Token `i` has the shortlist `words[i]` of `lists`.

    `features` has the context of each token whose shortlist is longer than one.
    """
    expect_short_loops()
    kept = room_for(len(words) * WIDTH, len(words))
    _add_context(scorer, lists, words, features, new_row(scorer.rows), kept)
    tags = np.empty(len(words), np.int32)
    for sentence in range(len(sentence_starts) - 1):
        first, last = sentence_starts[sentence], sentence_starts[sentence + 1]
        for token, rank in enumerate(best_paths(graph_of(scorer, kept, first, last), np.inf)):
            tags[first + token] = kept.tags[kept.starts[first + token] + rank]
    return tags


@helper
def _add_context(
    scorer: Scorer, lists: Candidates, words: Ids, features: Ids, row: Weights, kept: Candidates
) -> None:
    """Copy each token's shortlist to `kept`, and rescore it if it leaves a choice."""
    doubtful = 0
    for token, word in enumerate(words):
        start = end = kept.starts[token]
        for candidate in range(lists.starts[word], lists.starts[word + 1]):
            kept.tags[end], kept.scores[end] = lists.tags[candidate], lists.scores[candidate]
            end += 1
        if end - start > 1:
            _expect_features(scorer.rows, features, doubtful)
            add_features(scorer.rows, features[doubtful], row)
            end = rescore(scorer.tags, row, kept, start, end, WITHIN, UNTAGGED)
            doubtful += 1
        kept.starts[token + 1] = end


@kernel
def graph_of(scorer: Scorer, lists: Candidates, first: int, last: int) -> Graph:
    """The lattice of one sentence, which needs no table of all pairs of joint tags.

    Its tags are ranks in a token's shortlist, and each candidate is a state of its own.
    """
    expect_short_loops()
    offset, end = lists.starts[first], lists.starts[last]
    sentence_starts, n_states = np.zeros(2, np.int64), state_of(end - offset)
    sentence_starts[1] = last - first
    graph = Graph(
        sentence_starts,
        lists.starts[first : last + 1] - offset,
        np.empty(end - offset, np.int32),
        lists.scores[offset:end],
        np.zeros((n_states, WIDTH + 1)),
        np.empty((n_states, WIDTH + 1), np.int32),
    )
    _link(scorer, lists.tags[offset:end], graph)
    return graph


@helper
def _link(scorer: Scorer, tags: Ids, graph: Graph) -> None:
    """Fill in the ranks and the steps of a sentence whose candidates are these joint tags."""
    starts = graph.candidate_starts
    for token in range(len(starts) - 1):
        before = range(starts[token - 1], starts[token]) if token else range(-1, 0)
        # A step that every path takes needs no score.
        has_choice = token > 0 and starts[token + 1] - starts[token - 1] > 2
        for candidate in range(starts[token], starts[token + 1]):
            graph.tags[candidate] = rank = candidate - starts[token]
            for previous in before:
                graph.next_state[state_of(previous), rank] = state_of(candidate)
                if has_choice:
                    step = _step_score(scorer, tags[previous], tags[candidate])
                    graph.transitions[state_of(previous), rank] = step


@helper
def state_of(candidate: int) -> int:
    """The states of candidates follow that of the sentence boundary, which is "candidate" -1."""
    return WIDTH + 1 + candidate


@kernel
def new_row(rows: Rows) -> Weights:
    """Room for a score for each column of parts."""
    return np.zeros(rows.n_tags + LANES, np.float32)


@helper
def _expect_features(rows: Rows, features: Ids, item: int) -> None:
    """Start to fetch from memory what the items after this one will need."""
    for column in range(features.shape[1]):
        prefetch(rows.headers, features[min(item + 4, len(features) - 1), column])
        feature = features[min(item + 2, len(features) - 1), column]
        if len(rows.headers):
            expect_row(rows, address_of(rows, np.uint32(max(feature, 0))))


@helper
def add_features(rows: Rows, features: Ids, row: Weights) -> None:
    """Make `row` the sum of these features' weights."""
    for column in range(len(row)):
        row[column] = 0
    for feature in features:
        if feature != ABSENT:
            add_row(rows, address_of(rows, np.uint32(feature)), row, 0)


@helper
def shortlist(
    tags: TagIndex, main: int, is_seen: bool, scores: Weights, lists: Candidates, start: int
) -> int:
    """Write the best joint tags from `start`, and return their end. `scores` follows `tags_of`."""
    pruning = SHORTLIST if is_seen else UNSEEN_SHORTLIST
    end = choose(scores, pruning, lists.tags, lists.scores, start)
    for candidate in range(start, end):
        lists.tags[candidate] = tags.tags[tags_of(tags, main).start + lists.tags[candidate]]
    return end


@helper
def rescore(
    tags: TagIndex,
    row: Weights,
    lists: Candidates,
    start: int,
    end: int,
    within: float,
    spared: int,
) -> int:
    """Add `row` to a shortlist, drop its unlikely tags except `spared`, and return its new end."""
    best, size = -np.inf, start
    for candidate in range(start, end):
        lists.scores[candidate] += score_tag(tags, lists.tags[candidate], row)
        best = max(best, lists.scores[candidate])
    for candidate in range(start, end):
        tag, score = lists.tags[candidate], lists.scores[candidate]
        lists.tags[size], lists.scores[size] = tag, score
        size += score >= best - within or tag == spared
    return size


@helper
def _step_score(scorer: Scorer, previous: int, tag: int) -> float:
    score = 0.0
    for part in parts_of(scorer.tags, previous):
        score += score_tag(scorer.tags, tag, scorer.transitions[scorer.tags.columns[part]])
    return score
