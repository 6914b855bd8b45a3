"""How often each key was seen in training."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import attrs
import numpy as np

from postag.arrays import Keys, Offsets, frozen_keys, frozen_offsets, require, require_indices
from postag.frozen import PickledByArguments
from postag.text.keys import KeyTable, number_keys, table_of

LARGEST_COUNT = 1 << 48


@attrs.frozen(eq=False, repr=False, slots=False)
class KeyCounts(PickledByArguments):
    """The key `keys[i]` was seen `counts[i]` times."""

    keys: Keys = attrs.field(converter=frozen_keys, default=())
    counts: Offsets = attrs.field(converter=frozen_offsets, default=())

    def __attrs_post_init__(self) -> None:
        require(self.keys.ndim == 1 and self.keys.shape == self.counts.shape, "one count a key")
        require_indices("the counts of keys", self.counts, 1, LARGEST_COUNT)

    @cached_property
    def table(self) -> KeyTable:
        """The table in which the number of a key is its count."""
        return table_of(self.keys, self.counts.copy())

    def plus(self, parts: Sequence[Keys]) -> KeyCounts:
        """These counts, with one more for each key in `parts`."""
        numbers, keys = number_keys(np.concatenate([self.keys, *parts]))
        counts = np.bincount(numbers[len(self.keys) :], minlength=len(keys))
        counts[numbers[: len(self.keys)]] += self.counts
        return KeyCounts(keys, counts)

    def leaving_out_each(self, parts: Sequence[Keys]) -> Iterator[KeyCounts]:
        """For each part, these counts plus all the other parts.

        A model that learned with a dictionary of its own training text would find every word in
        it, and trust it too much. So each part of that text is read with the counts of the rest.
        """
        for index in range(len(parts)):
            yield self.plus([*parts[:index], *parts[index + 1 :]])
