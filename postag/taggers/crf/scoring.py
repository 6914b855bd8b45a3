"""The kernels that add up a CRF's weights for each token.

    score(token, tag) = sum over the token's features f of weight(f, tag)

Common words give their sums, rare words their features, and the cascade those of several words.
"""

import numpy as np

from postag._jit import (
    Box,
    add_lanes,
    expect_short_loops,
    helper,
    kernel,
    lanes_of,
    prefetch,
)
from postag.arrays import CACHE_LINE, Ids, Keys, Offsets, Weights
from postag.lattice.candidates import Candidates, Pruning, choose, has_rival, room_for
from postag.taggers.crf.cascade import Stages
from postag.taggers.crf.features import QUEUE_SIZE, Features, Queue, drain, enqueue, new_queue
from postag.taggers.crf.layout import Layout, lay_out
from postag.taggers.crf.one_word import add_words
from postag.taggers.crf.rows import padded
from postag.taggers.crf.scorer import WINDOW, Scorer
from postag.taggers.crf.templates import (
    REACH,
    TemplateTable,
)
from postag.taggers.shortcut import Search, best_path, words_in
from postag.text.batch import Batch
from postag.text.keys import extend
from postag.text.strings import Strings

# Sentences are scored in blocks whose scores stay in the processor's cache.
TOKENS_A_BLOCK, SCORES_A_BLOCK = 1 << 10, 1 << 17
AHEAD = 8  # A word's sums are fetched from memory so many tokens before they are needed.
MOST_LINES = 8  # The processor fetches the rest of a longer row by itself.


def score_batch(scorer: Scorer, batch: Batch, thorough: bool = False) -> Weights:
    """`scores[token, tag]`: the weights of the token's features, summed.

    Unless it is `thorough`, a token whose best tag is far ahead is spared its remaining features.
    """
    if thorough:
        scorer = scorer._replace(stages=Stages.single(len(scorer.several_words.seeds), np.inf))
    return _score_table(scorer, batch.strings, batch.sentence_starts)


@kernel
def _score_table(scorer: Scorer, words: Strings, sentence_starts: Offsets) -> Weights:
    n_tags, unit, first = scorer.features.rows.n_tags, np.float32(scorer.features.unit), 0
    table = np.empty((len(words.starts), n_tags), np.float32)
    while first < len(sentence_starts) - 1:
        last = _end_of_block(sentence_starts, first, n_tags)
        scores = _score_block(scorer, words, sentence_starts[first : last + 1])
        for token in range(len(scores)):
            for tag in range(n_tags):
                table[sentence_starts[first] + token, tag] = scores[token, tag] * unit
        first = last
    return table


@kernel
def likely_tags(
    scorer: Scorer, words: Strings, sentence_starts: Offsets, pruning: Pruning
) -> Candidates:
    """The scores of `score_batch` after pruning, with no table of them all in between."""
    expect_short_loops()
    n_tags, n_tokens, first = scorer.features.rows.n_tags, len(words.starts), 0
    found = room_for(n_tokens * min(pruning.most, n_tags) + n_tags, n_tokens)
    starts, tags, kept = found
    unit = np.float32(scorer.features.unit)
    pruning = Pruning(pruning.within / scorer.features.unit, pruning.fewest, pruning.most)
    while first < len(sentence_starts) - 1:
        last = _end_of_block(sentence_starts, first, n_tags)
        scores = _score_block(scorer, words, sentence_starts[first : last + 1])
        _prune_block(scores, n_tags, pruning, found, sentence_starts[first])
        first = last
    for candidate in range(starts[-1]):
        kept[candidate] = np.float32(kept[candidate]) * unit
    return Candidates(starts, tags[: starts[-1]], kept[: starts[-1]])


@kernel
def tag_sentence(box: Box[tuple[tuple[Scorer, Pruning], Search]], text: bytes, n_words: int) -> Ids:
    (scorer, pruning), search = box.value
    words = words_in(text, n_words)
    sentence_starts = np.zeros(2, np.int64)
    sentence_starts[1] = len(words.starts)
    return best_path(likely_tags(scorer, words, sentence_starts, pruning), search)


@helper
def _end_of_block(sentence_starts: Offsets, first: int, n_tags: int) -> int:
    last, limit = first + 1, sentence_starts[first] + min(TOKENS_A_BLOCK, SCORES_A_BLOCK // n_tags)
    while last < len(sentence_starts) - 1 and sentence_starts[last + 1] <= limit:
        last += 1
    return last


@helper
def _prune_block(
    scores: Weights, n_tags: int, pruning: Pruning, found: Candidates, first_token: int
) -> None:
    end = found.starts[first_token]
    for token in range(len(scores)):
        end = choose(scores[token, :n_tags], pruning, found.tags, found.scores, end)
        found.starts[np.uint64(first_token + token + 1)] = end


@kernel
def _score_block(scorer: Scorer, words: Strings, sentence_starts: Offsets) -> Weights:
    """The scores of these sentences, in the features' unit. Each row is widened to whole lanes."""
    expect_short_loops()
    features, n_tags = scorer.features, scorer.features.rows.n_tags
    width = padded(n_tags, scorer.sums)
    layout = lay_out(scorer, words, sentence_starts, width)
    flat = np.zeros(len(layout.places) * width, scorer.sums.dtype)
    scores = flat.reshape((len(layout.places), width))

    contexts = np.empty((len(layout.words), scorer.contexts.shape[1]), np.uint64)
    _add_common_words(scorer, layout, flat, contexts)
    rare, rare_places = layout.rare_attributes, layout.rare_places
    if len(rare):
        one_word, clusters = scorer.one_word, scorer.clusters
        add_words(features, one_word, clusters, rare, rare_places, layout.targets, flat)

    unsure, n_unsure = layout.places, len(layout.places)
    queue, keys = new_queue(n_unsure), np.empty(n_unsure, np.uint64)
    for stage in range(len(scorer.stages.leads)):
        lead, size = scorer.stages.leads[stage], 0
        n_unsure = _keep_unsure(flat, n_tags, lead, layout.targets, unsure[:n_unsure])
        for template in range(scorer.stages.starts[stage], scorer.stages.starts[stage + 1]):
            _fill_keys(scorer.several_words, template, contexts, unsure[:n_unsure], keys)
            size = _enqueue_all(features, keys, unsure[:n_unsure], layout.targets, queue, size)
            if size >= QUEUE_SIZE:
                size = drain(features, queue, size, flat)
        if size:
            drain(features, queue, size, flat)
    return scores


@helper
def _add_common_words(scorer: Scorer, layout: Layout, scores: Weights, contexts: Keys) -> None:
    """Add the sums of the words in each token's window, and fill in the context of each place."""
    sums, n_tags = scorer.sums, scorer.features.rows.n_tags
    for place in range(np.uint64(0), np.uint64(len(layout.targets))):
        for column in range(contexts.shape[1]):
            contexts[place, column] = scorer.contexts[np.uint32(layout.words[place]), column]
    for rare in range(len(layout.rare_places)):
        for column in range(contexts.shape[1]):
            contexts[layout.rare_places[rare], column] = layout.rare_attributes[rare, column]

    a_line = CACHE_LINE // sums.itemsize
    n_lines = min(sums.shape[1] // a_line + 2, MOST_LINES)
    for token in range(len(layout.places)):
        place = layout.places[token]
        coming = layout.words[np.uint64(layout.places[min(token + AHEAD, len(layout.places) - 1)])]
        for line in range(n_lines):
            prefetch(sums, coming * sums.shape[1] + line * a_line)
        target = layout.targets[np.uint64(place)]
        for tag in range(0, n_tags, lanes_of(scores)):
            for slot in range(WINDOW):  # The token is in this slot of its neighbour's window.
                word = layout.words[np.uint64(place + REACH - slot)]
                add_lanes(scores, target + tag, sums, word * sums.shape[1] + slot * n_tags + tag)


@helper
def _keep_unsure(
    scores: Weights, n_tags: int, lead: float, targets: Offsets, places: Offsets
) -> int:
    """Move the places where the best tag lacks this lead to the front, and count them."""
    count = 0
    for place in places:
        target = targets[np.uint64(place)]
        places[np.uint64(count)] = place
        count += has_rival(scores[np.uint64(target) : np.uint64(target + n_tags)], lead)
    return count


@helper
def _fill_keys(
    templates: TemplateTable, template: int, contexts: Keys, places: Offsets, keys: Keys
) -> None:
    """Write the key that a template of several words has at each of these places."""
    for index in range(len(places)):
        keys[index] = templates.seeds[template]
    for part in range(templates.starts[template], templates.starts[template + 1]):
        offset, attribute = templates.offsets[part], np.uint64(templates.attributes[part])
        for index in range(len(places)):
            value = contexts[np.uint64(places[index] + offset), attribute]
            keys[index] = extend(keys[index], value)


@helper
def _enqueue_all(
    features: Features, keys: Keys, places: Offsets, targets: Offsets, queue: Queue, size: int
) -> int:
    for index in range(len(places)):
        size = enqueue(features, queue, size, keys[index], targets[np.uint64(places[index])])
    return size
