"""The features of one word: its own, and those that it gives to the tokens around it."""

import numpy as np

from postag._jit import (
    expect_short_loops,
    helper,
    kernel,
)
from postag.arrays import Keys, Offsets, Weights
from postag.taggers.crf.features import QUEUE_SIZE, Features, Queue, drain, enqueue, new_queue
from postag.taggers.crf.templates import (
    TemplateTable,
)
from postag.taggers.crf.word_clusters import (
    N_CLUSTER_TEMPLATES,
    ClusterTable,
    cluster_key,
    row_of,
)
from postag.text.keys import extend


@kernel
def add_words(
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
