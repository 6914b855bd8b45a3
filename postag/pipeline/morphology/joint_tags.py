"""Joint tags, which give a word a value in every layer, and the parts that they share."""

import re
import zlib
from collections import Counter
from collections.abc import Sequence

import attrs
import numpy as np

from postag.arrays import (
    Ids,
    Mask,
    Offsets,
    frozen_ids,
    frozen_offsets,
    require,
    require_indices,
    require_starts,
    starts_of,
)
from postag.frozen import PickledByArguments
from postag.pipeline.morphology.annotation import NOT_ANNOTATED, annotation_of
from postag.pipeline.morphology.tag_index import TagIndex
from postag.pipeline.word_types import number_rows
from postag.text.corpus import UNTAGGED, Corpus
from postag.text.layer import Layer

# The commonest parts each have a column of weights. The others are hashed into a few more, so
# that a row of weights stays short however many joint tags there are.
OWN_COLUMNS, SHARED_COLUMNS = 192, 64

_SEPARATORS = re.compile(r"[|+]")  # As in "Case=Nom|Number=Sing" and "NNG+JKS".


@attrs.frozen(eq=False, repr=False)
class JointTags(PickledByArguments):
    """Joint tag `j` has the value `values[k][table[j, k]]` in layer `k`; layer 0 is the main one.

    Its parts have the weights in `columns[part_starts[j]:part_starts[j + 1]]`, and `parts` names
    those that have a column to themselves. Joint tag 0, for an unknown main tag, has no values.
    """

    layers: tuple[str, ...]
    values: tuple[tuple[str, ...], ...]
    table: Ids = attrs.field(converter=frozen_ids)
    parts: tuple[str, ...]
    part_starts: Offsets = attrs.field(converter=frozen_offsets)
    columns: Ids = attrs.field(converter=frozen_ids)
    index: TagIndex = attrs.field(init=False)

    @index.default
    def _group_by_main_tag(self) -> TagIndex:
        for names in (self.layers, self.parts, *self.values):
            require(all(isinstance(name, str) for name in names), "names must be strings")
        shape = len(self.part_starts) - 1, len(self.layers) + 1
        require(self.table.shape == shape and shape[1] == len(self.values), "one value a layer")
        for ids, values in zip(self.table.T, self.values, strict=True):
            require_indices("the values of joint tags", ids, UNTAGGED, len(values))
        require(self.columns.ndim == 1, "the columns of parts must be flat")
        require_starts("the starts of parts", self.part_starts, len(self.columns), shortest=1)
        require_indices("the columns of parts", self.columns, 0, OWN_COLUMNS + SHARED_COLUMNS)
        mains = self.table[:, 0]
        require(len(np.unique(mains)) == len(self.values[0]) + 1, "a main tag has no joint tag")
        return TagIndex.of(mains, self.part_starts, self.columns)

    @classmethod
    def empty(cls, layers: Sequence[str]) -> JointTags:
        """Only the joint tag that has no values. Its one part is itself."""
        table = np.full((1, len(layers) + 1), UNTAGGED)
        return cls(tuple(layers), ((),) * table.size, table, ("",), [0, 1], [0])

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        return f"JointTags({len(self) - 1} tags of {', '.join(self.layers)})"

    @property
    def n_columns(self) -> int:
        return int(self.columns.max(initial=0)) + 1

    def mains_of(self, corpus: Corpus) -> Ids:
        """Each word's main tag, or `UNTAGGED` if it is not among these."""
        return corpus.tags_in(self.values[0])

    def annotation_of(self, corpus: Corpus) -> Ids:
        """For each word, a row like those of `table`, in which a value may be `NOT_ANNOTATED`."""
        return annotation_of(corpus, self.layers, self.values)

    def settled_by(self, annotation: Ids) -> Ids:
        """For each word, the one joint tag that fits its annotation, or else `UNTAGGED`."""
        numbers, firsts = number_rows(list(annotation.T))
        choices = (_fitting(self.table, row) for row in annotation[firsts])
        return np.array([tags[0] if len(tags) == 1 else UNTAGGED for tags in choices], np.int32)[
            numbers
        ]

    def layers_of(self, tags: Ids) -> dict[str, Layer]:
        """The layers of words that have these joint tags."""
        return {
            name: Layer(self.table[:, number].take(tags), self.values[number])
            for number, name in enumerate(self.layers, 1)
        }

    def extended(self, corpus: Corpus) -> JointTags:
        """These joint tags, followed by those that are new in the corpus."""
        values = []
        for name, known in zip((corpus.main, *self.layers), self.values, strict=True):
            found = corpus.layer(name).compacted().values if name in corpus.layers else ()
            values.append(tuple(dict.fromkeys([*known, *found])))
        annotation = annotation_of(corpus, self.layers, values)
        numbers, firsts = number_rows(list(annotation.T))
        new, counts = _new_joint_tags(self.table, annotation[firsts], np.bincount(numbers))
        parts_of_new = [_parts_of(row, values) for row in new.tolist()]
        totals: Counter[str] = Counter()
        for parts, count in zip(parts_of_new, counts.tolist(), strict=True):
            totals.update(dict.fromkeys(parts, count))
        by_frequency = (part for part, _ in totals.most_common())
        owners = tuple(dict.fromkeys([*self.parts, *by_frequency]))[:OWN_COLUMNS]
        column_of = {part: _shared_column(part) for part in totals}
        column_of |= {part: column for column, part in enumerate(owners)}
        columns = [column_of[part] for parts in parts_of_new for part in parts]
        return JointTags(
            self.layers,
            tuple(values),
            np.vstack([self.table, new]),
            owners,
            starts_of([*np.diff(self.part_starts), *map(len, parts_of_new)]),
            [*self.columns, *columns],
        )


def _fitting(table: Ids, row: Ids) -> Offsets:
    """The joint tags that agree with all that a row of annotation says."""
    alike = np.flatnonzero(table[:, 0] == row[0])
    fits: Mask = ((table[alike] == row) | (row == NOT_ANNOTATED)).all(axis=1)
    return alike[fits]


def _new_joint_tags(known: Ids, rows: Ids, counts: Offsets) -> tuple[Ids, Offsets]:
    """The joint tags to add so that each row of annotation fits one, and their rows' counts.

    A row that is open in some layer, and fits none, takes its main tag's commonest value there.
    """
    seen, votes = np.vstack([known, rows]), np.append(np.ones(len(known)), counts)
    table, size, added = seen.copy(), len(known), []
    for row in np.lexsort((-counts, (rows == NOT_ANNOTATED).sum(axis=1))):  # The fullest first.
        if len(_fitting(table[:size], rows[row])):
            continue
        table[size] = rows[row]
        for layer in np.flatnonzero(rows[row] == NOT_ANNOTATED):
            alike = (seen[:, 0] == rows[row, 0]) & (seen[:, layer] != NOT_ANNOTATED)
            totals = np.bincount(seen[alike, layer] - UNTAGGED, votes[alike], minlength=1)
            table[size, layer] = totals.argmax() + UNTAGGED
        added.append(row)
        size += 1
    return table[len(known) : size], counts[added]


def _parts_of(row: Sequence[int], values: Sequence[Sequence[str]]) -> list[str]:
    """The joint tag itself, and each piece of its value in each layer."""
    main, *others = (
        known[i] if i != UNTAGGED else "" for i, known in zip(row, values, strict=True)
    )
    parts = ["\t".join([main, *others])]
    for layer, value in enumerate(others):
        pieces = _SEPARATORS.split(value)
        parts += [f"{layer}:{piece}" for piece in pieces]
        if "+" in value:  # These are morphemes in order, and it matters which are at the ends.
            parts += [f"{layer}:{pieces[0]}+", f"{layer}:+{pieces[-1]}"]
    return list(dict.fromkeys(parts))


def _shared_column(part: str) -> int:
    return OWN_COLUMNS + zlib.crc32(part.encode("utf-8", "surrogatepass")) % SHARED_COLUMNS
