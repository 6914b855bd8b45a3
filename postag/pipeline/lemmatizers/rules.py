"""A table of edit rules, and the helper that applies one to a word."""

from collections.abc import Sequence
from typing import NamedTuple

import attrs
import numpy as np

from postag._jit import helper
from postag.arrays import Bytes, Ids, Offsets, frozen_ids, grouped, require, require_indices
from postag.frozen import PickledByArguments
from postag.pipeline.lemmatizers.derivation import Edit
from postag.text.keys import ABSENT, KeyTable, find
from postag.text.strings import Strings
from postag.text.vocabulary import Vocabulary, number_strings

OLD_PREFIX, NEW_PREFIX, OLD_INFIX, NEW_INFIX, OLD_SUFFIX, NEW_SUFFIX = range(len(Edit._fields))
IDENTITY = 0  # The rule that changes nothing.


class RuleIndex(NamedTuple):
    """Edit rules as kernels read them."""

    affixes: Strings
    affix_ids: KeyTable
    table: Ids
    starts: Offsets  # The rules that cut the suffix `a` are `by_suffix[starts[a]:starts[a + 1]]`.
    by_suffix: Offsets
    longest_affix: int


@attrs.frozen(eq=False, repr=False)
class EditRules(PickledByArguments):
    """A row of `table` has the fields of an `Edit`, as ids in `affixes`."""

    affixes: Vocabulary = attrs.field(validator=attrs.validators.instance_of(Vocabulary))
    table: Ids = attrs.field(converter=frozen_ids)
    index: RuleIndex = attrs.field(init=False)

    @index.default
    def _group_by_suffix(self) -> RuleIndex:
        require(self.table.shape[1:] == (len(Edit._fields),), "a rule needs all of its affixes")
        require_indices("the affixes of rules", self.table, 0, len(self.affixes))
        affixes = self.affixes.strings
        sizes = affixes.ends - affixes.starts
        require(len(self) and not sizes[self.table[IDENTITY]].any(), "no rule keeps the word")
        starts, order = grouped(self.table[:, OLD_SUFFIX], affixes.size)
        return RuleIndex(affixes, self.affixes.table, self.table, starts, order, int(sizes.max()))

    @classmethod
    def of(cls, edits: Sequence[Edit]) -> EditRules:
        """The rule `IDENTITY`, then each other edit once."""
        rules = dict.fromkeys([Edit(), *edits])
        ids, affixes = number_strings(Strings.of([affix for rule in rules for affix in rule]))
        return cls(Vocabulary.of(affixes), ids.reshape(len(rules), -1))

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        return f"EditRules({len(self)} rules)"


@helper
def rules_that_cut(rules: RuleIndex, suffix: np.uint64) -> range:
    """The places in `by_suffix` of the rules whose old suffix has this key."""
    affix = find(rules.affix_ids, suffix)
    return range(0) if affix == ABSENT else range(rules.starts[affix], rules.starts[affix + 1])


@helper
def apply_rule(
    rules: RuleIndex, rule: int, data: Bytes, start: int, end: int, out: Bytes, at: int
) -> int:
    """Edit `data[start:end]`, a word less the rule's old suffix, and write the lemma to `out[at:]`.

    Return where the lemma ends, which is `at` if the rule does not fit.
    """
    affixes, fields = rules.affixes, rules.table[rule]
    if not _starts_with(data, start, end, affixes, fields[OLD_PREFIX]):
        return at
    start += size_of(affixes, fields[OLD_PREFIX])
    infix = end
    while not _starts_with(data, infix, end, affixes, fields[OLD_INFIX]):
        infix -= 1
        if infix < start:
            return at
    at = copy_string(affixes, fields[NEW_PREFIX], out, at)
    at = _copy(data, start, infix, out, at)
    at = copy_string(affixes, fields[NEW_INFIX], out, at)
    at = _copy(data, infix + size_of(affixes, fields[OLD_INFIX]), end, out, at)
    return copy_string(affixes, fields[NEW_SUFFIX], out, at)


@helper
def size_of(strings: Strings, index: int) -> int:
    """The length of a string in bytes."""
    return int(strings.ends[np.uint64(index)] - strings.starts[np.uint64(index)])


@helper
def copy_string(strings: Strings, index: int, out: Bytes, at: int) -> int:
    """Write a string to `out[at:]`, and return where it ends."""
    start, end = strings.starts[np.uint64(index)], strings.ends[np.uint64(index)]
    return _copy(strings.data, start, end, out, at)


@helper
def _copy(data: Bytes, start: int, end: int, out: Bytes, at: int) -> int:
    while start < end:  # A `for` would be vectorised, which is slower for so few bytes.
        out[np.uint64(at)] = data[np.uint64(start)]
        start, at = start + 1, at + 1
    return at


@helper
def _starts_with(data: Bytes, start: int, end: int, affixes: Strings, affix: int) -> bool:
    first, size = affixes.starts[np.uint64(affix)], size_of(affixes, affix)
    if size > end - start:
        return False
    for step in range(size):
        if data[np.uint64(start + step)] != affixes.data[np.uint64(first + step)]:
            return False
    return True
