"""One kind of annotation, such as tags or lemmas, for all the words of a corpus."""

from collections.abc import Hashable, Sequence
from functools import cached_property

import attrs
import numpy as np

from postag.arrays import Ids, Mask, Offsets, require_indices
from postag.text.batch import names_of
from postag.text.strings import Strings
from postag.text.vocabulary import number_strings

UNTAGGED = -1

NO_VALUE = "_"
"""What stands in a file for the value of a word that is not annotated."""


@attrs.frozen(eq=False, repr=False)
class Layer:
    """Word `i` has the value `values[ids[i]]`, or none if `ids[i]` is `UNTAGGED`."""

    ids: Ids
    values: tuple[str, ...]

    def __attrs_post_init__(self) -> None:
        require_indices("a layer's tags", self.ids, UNTAGGED, len(self.values))

    @classmethod
    def of(cls, values: Sequence[str | None]) -> Layer:
        """The layer with these values, one a word."""
        names = [value for value in dict.fromkeys(values) if value is not None]
        index = {None: UNTAGGED} | {name: number for number, name in enumerate(names)}
        ids = np.fromiter(map(index.get, values), np.int32, len(values))
        return cls(ids, tuple(names)).renamed(Strings.of(names).normalized().tolist())

    @classmethod
    def empty(cls, n_words: int) -> Layer:
        return cls(np.full(n_words, UNTAGGED, np.int32), ())

    @classmethod
    def concatenate(cls, parts: Sequence[Layer]) -> Layer:
        index: dict[str, int] = {}
        ids = []
        for part in parts:
            numbers = [index.setdefault(value, len(index)) for value in part.values]
            is_same = numbers == list(range(len(numbers)))
            ids.append(part.ids if is_same else np.array([*numbers, UNTAGGED], np.int32)[part.ids])
        return cls(np.concatenate(ids), tuple(index))

    @classmethod
    def of_combinations(cls, parts: Sequence[Layer], separator: str = "|") -> Layer:
        """Each word's values in these layers, joined. A word without the first has none."""
        first, *others = parts
        joint = first.compacted()
        for other in others:
            endings = [*(separator + value for value in other.values), ""]
            pairs = joint.ids.astype(np.int64) * len(endings) + other.ids % len(endings)
            distinct, ids = np.unique(np.maximum(pairs, UNTAGGED), return_inverse=True)
            names = [
                joint.values[pair // len(endings)] + endings[pair % len(endings)]
                if pair >= 0
                else None
                for pair in distinct.tolist()
            ]
            joint = cls(ids.astype(np.int32), ("",) * len(names)).renamed(names).compacted()
        return joint

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"Layer({len(self)} words, {len(self.values)} values)"

    @property
    def counts(self) -> Offsets:
        """How many words have each value."""
        return np.bincount(self.ids[self.ids != UNTAGGED], minlength=len(self.values))

    def tolist(self) -> list[str | None]:
        return names_of(self.ids, [*self.values, None])

    def ids_in(self, values: Sequence[str], absent: int = UNTAGGED) -> Ids:
        """The ids in another list of values, with `absent` for the values that it lacks."""
        return renumber(self.ids, self.values, values, absent)

    def renamed(self, names: Sequence[str | None]) -> Layer:
        """The layer with `names[i]` in the place of `values[i]`. Equal names become one value."""
        values = tuple(name for name in dict.fromkeys(names) if name is not None)
        return Layer(renumber(self.ids, names, values), values)

    def compacted(self) -> Layer:
        """The layer with only the values that occur, in the order of first sight."""
        values = tuple(self.values[i] for i in dict.fromkeys(self.ids.tolist()) if i != UNTAGGED)
        return Layer(self.ids_in(values), values)

    def where(self, chosen: Mask, other: Layer) -> Layer:
        """These values for the `chosen` words, and those of `other` for the rest."""
        if chosen.all():
            return self
        values = tuple(dict.fromkeys((*self.values, *other.values)))
        return Layer(np.where(chosen, self.ids, other.ids_in(values)), values)

    def take(self, words: Offsets) -> Layer:
        return Layer(self.ids[words], self.values).compacted()


@attrs.frozen(eq=False, repr=False, slots=False)
class Cells:
    """A layer as a file spells it. It costs no time until `decoded` is asked for."""

    strings: Strings

    def __len__(self) -> int:
        return self.strings.size

    @cached_property
    def decoded(self) -> Layer:
        """An empty cell and `NO_VALUE` are no value. NFC and NFD spellings are one value."""
        ids, distinct = number_strings(self.strings)
        names = distinct.normalized().tolist()
        known = [None if name.strip(" ") in ("", NO_VALUE) else name for name in names]
        return Layer(ids, tuple(names)).renamed(known)

    def take(self, words: Offsets) -> Cells:
        return Cells(self.strings.take(words))


type Column = Layer | Cells


def decoded(column: Column) -> Layer:
    return column.decoded if isinstance(column, Cells) else column


def concatenate_columns(parts: Sequence[Column]) -> Column:
    cells = [part.strings for part in parts if isinstance(part, Cells)]
    if len(cells) == len(parts):
        return Cells(Strings.concatenate(cells))
    return Layer.concatenate(list(map(decoded, parts)))


def renumber(
    ids: Ids, old: Sequence[Hashable], new: Sequence[Hashable], absent: int = UNTAGGED
) -> Ids:
    """Turn indices into `old` into indices into `new`. `UNTAGGED` stays as it is."""
    index = {name: position for position, name in enumerate(new)}
    return np.array([*(index.get(name, absent) for name in old), UNTAGGED], np.int32)[ids]
