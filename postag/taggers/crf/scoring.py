"""The kernels that add up a CRF's weights for each token.

    score(token, tag) = sum over the token's features f of weight(f, tag)

Most features depend on one word. What those of a common word give to each token around it is summed
ahead of time, so only rare words and the features of several words are looked up while tagging.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from postag._jit import (
    MOST_LANES,
    Box,
    add_lanes,
    expect_short_loops,
    helper,
    kernel,
    lanes_of,
    prefetch,
)
from postag.arrays import CACHE_LINE, Ids, Keys, Offsets, Weights, read_only
from postag.lattice.candidates import Candidates, Pruning, choose, has_rival, room_for
from postag.taggers.crf.attributes import N_ATTRIBUTES, Classes, classes_of, describe_all
from postag.taggers.crf.cascade import Stages, general_first
from postag.taggers.crf.features import QUEUE_SIZE, Features, Queue, drain, enqueue, new_queue
from postag.taggers.crf.rows import padded
from postag.taggers.crf.templates import (
    FARTHEST,
    OUTSIDE,
    REACH,
    TEMPLATES,
    TemplateTable,
    is_of_one_word,
)
from postag.taggers.crf.titles import in_titles, mark_titles
from postag.taggers.crf.weights import FeatureWeights
from postag.taggers.crf.word_clusters import (
    N_CLUSTER_TEMPLATES,
    ClusterTable,
    WordClusters,
    cluster_key,
    row_of,
)
from postag.taggers.shortcut import Search, best_path, words_in
from postag.taggers.word_counts import WordCounts
from postag.text.batch import Batch
from postag.text.keys import ABSENT, KeyTable, extend, find_strings, keys_of, table_of
from postag.text.strings import Strings

WINDOW = 2 * REACH + 1
MOST_SUMS = 1 << 21  # 8 MB of sums cover most running text, and take milliseconds to make.
# Sentences are scored in blocks whose scores stay in the processor's cache.
TOKENS_A_BLOCK, SCORES_A_BLOCK = 1 << 10, 1 << 17
AHEAD = 8  # A word's sums are fetched from memory so many places before they are needed.
MOST_LINES = 8  # The processor fetches the rest of a longer row by itself.

# The first two rows of the sums: a rare word gives nothing, and the outside gives its features.
RARE_WORD, NO_WORD, FIRST_COMMON_WORD = range(3)
NO_TOKEN = -1


class Scorer(NamedTuple):
    features: Features
    one_word: TemplateTable
    several_words: TemplateTable
    stages: Stages
    title_case: bool
    classes: Classes
    clusters: ClusterTable
    common_words: KeyTable
    contexts: Keys
    """For each common word, the attributes that the features of several words read."""
    sums: NDArray[Any]
    """For each common word, what it gives to each tag of each token of its window."""

    @classmethod
    def of(
        cls,
        weights: FeatureWeights,
        seen: WordCounts,
        scale: float,
        title_case: bool,
        cascade: bool,
        clusters: WordClusters | None,
    ) -> Scorer:
        features, classes = Features.of(weights, scale), classes_of(seen)
        templates, cluster_table = TEMPLATES[: weights.n_templates], ClusterTable.of(clusters)
        one_word = TemplateTable.of([t for t in templates if is_of_one_word(t)])
        several_words = TemplateTable.of(
            general_first(t for t in templates if not is_of_one_word(t))
        )
        stages = Stages.of(len(several_words.seeds), cascade, weights.step)

        by_frequency = np.argsort(-seen.word_totals, kind="stable")
        common = seen.vocabulary.strings.take(by_frequency[: MOST_SUMS // WINDOW // weights.n_tags])
        outside = np.full((FIRST_COMMON_WORD, N_ATTRIBUTES), OUTSIDE)
        attributes = np.vstack([outside, describe_all(classes, common)])
        sums = np.zeros(
            (len(attributes) + MOST_LANES, WINDOW * weights.n_tags), features.rows.pool.dtype
        )
        centres = np.arange(len(attributes)) * WINDOW + REACH
        targets = np.arange(len(attributes) * WINDOW) * weights.n_tags
        _add_words(features, one_word, cluster_table, attributes, centres, targets, sums.ravel())
        sums[RARE_WORD] = 0
        return cls(
            features,
            one_word,
            several_words,
            stages,
            title_case,
            classes,
            cluster_table,
            table_of(keys_of(common), FIRST_COMMON_WORD + np.arange(common.size)),
            read_only(attributes[:, : several_words.attributes.max() + 1].copy()),
            read_only(sums),
        )


class Layout(NamedTuple):
    """Sentences in one line of places, with empty ones between them that stand for the outside."""

    places: Offsets
    """For each token, its place."""
    words: Ids
    """For each place, the row of its word's sums."""
    targets: Offsets
    """For each place, where the scores of its token start, or `NO_TOKEN`."""
    rare_places: Offsets
    rare_attributes: Keys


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
    layout = _lay_out(scorer, words, sentence_starts, width)
    flat = np.zeros(len(layout.places) * width, scorer.sums.dtype)
    scores = flat.reshape((len(layout.places), width))

    contexts = np.empty((len(layout.words), scorer.contexts.shape[1]), np.uint64)
    _add_common_words(scorer, layout, flat, contexts)
    rare, rare_places = layout.rare_attributes, layout.rare_places
    if len(rare):
        one_word, clusters = scorer.one_word, scorer.clusters
        _add_words(features, one_word, clusters, rare, rare_places, layout.targets, flat)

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


@kernel
def _lay_out(scorer: Scorer, words: Strings, sentence_starts: Offsets, width: int) -> Layout:
    first, last = sentence_starts[0], sentence_starts[-1]
    block = Strings(words.data, words.starts[first:last], words.ends[first:last])
    ids = find_strings(scorer.common_words, block)
    if scorer.title_case:
        is_in_title = in_titles(scorer.classes.characters, words, sentence_starts)
    else:
        is_in_title = np.zeros(len(ids), np.bool_)

    n_places = len(ids) + FARTHEST * len(sentence_starts)
    rows, targets = np.full(n_places + AHEAD, NO_WORD, np.int32), np.full(n_places, NO_TOKEN)
    places, rare_places, starts, ends = np.empty((4, len(ids)), np.int64)
    n_rare = 0
    for sentence in range(len(sentence_starts) - 1):
        for index in range(sentence_starts[sentence], sentence_starts[sentence + 1]):
            token, rare = np.uint64(index - first), np.uint64(n_rare)
            place = np.uint64(index - first + FARTHEST * (sentence + 1))
            # The sums of a common word do not hold in a title.
            is_rare = (ids[token] == ABSENT) | is_in_title[token]
            rows[place] = RARE_WORD if is_rare else ids[token]
            prefetch(scorer.contexts, ids[token] * scorer.contexts.shape[1])
            places[token], targets[place] = place, (index - first) * width
            # These are written for every word and kept for a rare one, which spares a branch.
            rare_places[rare], is_in_title[rare] = place, is_in_title[token]
            starts[rare], ends[rare] = block.starts[token], block.ends[token]
            n_rare += is_rare
    attributes = describe_all(scorer.classes, Strings(words.data, starts[:n_rare], ends[:n_rare]))
    mark_titles(attributes, is_in_title)
    return Layout(places, rows, targets, rare_places[:n_rare], attributes)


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


@kernel
def _add_words(
    features: Features,
    templates: TemplateTable,
    clusters: ClusterTable,
    attributes: Keys,
    places: Offsets,
    targets: Offsets,
    scores: Weights,
) -> None:
    """Add the features of one word, for words with these attributes at these places."""
    expect_short_loops()
    queue, size = new_queue(len(templates.seeds) + N_CLUSTER_TEMPLATES), 0
    for word in range(len(places)):
        size = _enqueue_word(
            features, templates, clusters, attributes[word], places[word], targets, queue, size
        )
        if size >= QUEUE_SIZE:
            size = drain(features, queue, size, scores)
    drain(features, queue, size, scores)


@helper
def _enqueue_word(
    features: Features,
    templates: TemplateTable,
    clusters: ClusterTable,
    attributes: Keys,
    place: int,
    targets: Offsets,
    queue: Queue,
    size: int,
) -> int:
    for template in range(len(templates.seeds)):
        key, first = templates.seeds[template], np.uint64(templates.starts[template])
        for part in range(first, np.uint64(templates.starts[template + 1])):
            key = extend(key, attributes[np.uint64(templates.attributes[part])])
        target = targets[np.uint64(place - templates.offsets[first])]
        size = enqueue(features, queue, size, key, target)
    if len(clusters.values):
        row = row_of(clusters, attributes)
        for template in range(N_CLUSTER_TEMPLATES):
            key, offset = cluster_key(clusters, template, row, attributes)
            size = enqueue(features, queue, size, key, targets[np.uint64(place - offset)])
    return size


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
