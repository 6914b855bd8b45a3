"""Joint tags as kernels read them: by main tag, and with their parts in a trie.

Tags of one main tag have most of their parts in common. In a trie, such as

    Number=Sing ─┬─ Case=Nom ── (the tag "NOUN Case=Nom|Number=Sing" itself)
                 └─ Case=Acc ── (the tag "NOUN Case=Acc|Number=Sing" itself)

each node adds one weight to its parent's sum, so a tag costs two or three additions, not ten.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from postag._jit import helper
from postag.arrays import Ids, Offsets, Weights, grouped, starts_of
from postag.text.corpus import UNTAGGED


class TagIndex(NamedTuple):
    """The ragged arrays have a row for each main tag, after a first row for `UNTAGGED`."""

    part_starts: Offsets
    columns: Ids
    tag_starts: Offsets
    tags: Ids
    node_starts: Offsets
    nodes: Ids  # A parent and a column. A trie ends with its leaves, in the order of `tags`.

    @classmethod
    def of(cls, mains: Ids, part_starts: Offsets, columns: Ids) -> TagIndex:
        """Joint tag `j` has the main tag `mains[j]`, and at least one part."""
        tag_starts, tags = grouped(mains - UNTAGGED)
        listed = columns.tolist()
        parts = [listed[start:end] for start, end in pairwise(part_starts.tolist())]
        tries = [_trie([parts[tag] for tag in tags[a:b]]) for a, b in pairwise(tag_starts)]
        node_starts, nodes = starts_of(list(map(len, tries))), np.vstack(tries, dtype=np.int32)
        return cls(part_starts, columns, tag_starts, tags.astype(np.int32), node_starts, nodes)


def _trie(tags: Sequence[Sequence[int]]) -> list[tuple[int, int]]:
    """The nodes after the root. A tag's commonest part is at the top, and its first is the leaf."""
    counts = Counter(chain.from_iterable(tags))
    rank = {column: rank for rank, (column, _) in enumerate(counts.most_common())}
    nodes: dict[tuple[int, int], int] = {}
    leaves = []
    for own, *shared in tags:
        node = 0
        for column in sorted(shared, key=rank.__getitem__):
            node = nodes.setdefault((node, column), len(nodes) + 1)
        leaves.append((node, own))
    return [*nodes, *leaves]


@helper
def tags_of(index: TagIndex, main: int) -> range:
    """The places in `tags` of a main tag's joint tags."""
    return range(index.tag_starts[main - UNTAGGED], index.tag_starts[main - UNTAGGED + 1])


@helper
def parts_of(index: TagIndex, tag: int) -> range:
    """The places in `columns` of a joint tag's parts."""
    starts, place = index.part_starts, np.uint64(tag)
    return range(np.uint64(starts[place]), np.uint64(starts[place + np.uint64(1)]))


@helper
def score_tag(index: TagIndex, tag: int, row: Weights) -> float:
    """The sum of `row` over a joint tag's parts."""
    score = np.float32(0)
    for part in parts_of(index, tag):
        score += row[np.uint32(index.columns[part])]
    return float(score)


@helper
def score_tags(index: TagIndex, main: int, row: Weights, sums: Weights) -> slice:
    """The same for each of `tags_of` a main tag. Return the part of `sums` that has the scores.

    `sums` needs room for every node and the root.
    """
    nodes = index.nodes[index.node_starts[main - UNTAGGED] : index.node_starts[main - UNTAGGED + 1]]
    sums[0] = 0
    for node in range(len(nodes)):
        sums[node + 1] = sums[np.uint32(nodes[node, 0])] + row[np.uint32(nodes[node, 1])]
    return slice(len(nodes) + 1 - len(tags_of(index, main)), len(nodes) + 1)
