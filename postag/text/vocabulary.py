"""Distinct strings, numbered."""

import attrs
import numpy as np

from postag.arrays import (
    Bytes,
    Ids,
    Offsets,
    frozen_bytes,
    frozen_offsets,
    require,
    require_starts,
)
from postag.frozen import PickledByArguments
from postag.text.folding import find_words
from postag.text.keys import KeyTable, find_strings, keys_of, number_keys, table_of
from postag.text.strings import Strings, decode


@attrs.frozen(eq=False, repr=False)
class Vocabulary(PickledByArguments):
    """Word `i` is `data[offsets[i]:offsets[i + 1]]`, less the separator at its end.

    In one that `folds`, the words are folded, and `find` folds the words that it is given.
    """

    data: Bytes = attrs.field(converter=frozen_bytes)
    offsets: Offsets = attrs.field(converter=frozen_offsets)
    folds: bool = attrs.field(default=False, validator=attrs.validators.instance_of(bool))
    table: KeyTable = attrs.field(init=False)

    @table.default
    def _index(self) -> KeyTable:
        require(self.data.ndim == 1, "a vocabulary's text must be flat")
        require_starts("a vocabulary's offsets", self.offsets, len(self.data), shortest=1)
        require(not self.data[self.offsets[1:] - 1].any(), "a vocabulary's words must be separated")
        decode(self.data)  # Raises a ValueError unless it is UTF-8.
        return table_of(keys_of(self.strings))

    @classmethod
    def of(cls, distinct: Strings, folds: bool = False) -> Vocabulary:
        packed = distinct.packed()
        return cls(packed.data, np.append(packed.starts, len(packed.data)), folds)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __repr__(self) -> str:
        return f"Vocabulary({len(self)} words)"

    @property
    def strings(self) -> Strings:
        return Strings(self.data, self.offsets[:-1].copy(), self.offsets[1:] - 1)

    def words(self) -> list[str]:
        return self.strings.tolist()

    def find(self, strings: Strings) -> Ids:
        """The id of each string, or -1."""
        if self.folds:
            return find_words(self.table, True, strings)[0]
        return find_strings(self.table, strings)


def number_strings(strings: Strings) -> tuple[Ids, Strings]:
    """Number strings in the order of first sight. Return their ids, and the distinct strings."""
    ids, keys = number_keys(keys_of(strings))
    places = np.empty(len(keys), np.int64)
    places[ids] = np.arange(len(ids))
    return ids, strings.take(places)
