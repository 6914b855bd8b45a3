"""The objects of JSON Lines: their members by key, as layers, and with new members put in."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from postag.arrays import Mask, Offsets, grouped, rows_of, starts_of, take_rows
from postag.formats.distinct import as_layer, matching
from postag.formats.joining import join_words, repeated
from postag.formats.json_values import ESCAPED, KEY, NULL, STRING, Nodes, has_surrogate
from postag.text.layer import UNTAGGED, Layer
from postag.text.strings import Strings
from postag.text.vocabulary import number_strings

# A value is `SOUND` if it has a string or null for each word. The others say why it has not.
SOUND, NOT_STRINGS, OTHER_LENGTH, HALF_CHARACTER = range(4)

encode_json = json.JSONEncoder(ensure_ascii=False).encode


class Members(NamedTuple):
    """The lines that have some key, in order, and the node of its value on each."""

    lines: Offsets
    values: Offsets

    def only(self, chosen: Mask) -> Members:
        return Members(self.lines[chosen], self.values[chosen])


NO_MEMBERS = Members(np.empty(0, np.int64), np.empty(0, np.int64))


class Edits(NamedTuple):
    """On each of `lines`, `prefix` and a text replace the bytes from a start to an end."""

    lines: Offsets
    starts: Offsets
    ends: Offsets
    prefix: str
    texts: Strings


class Records(NamedTuple):
    """Lines of JSON. Line `i` has the nodes from `roots[i]` on; `roots` stops at a faulty line."""

    lines: Strings
    nodes: Nodes
    roots: Offsets
    members: dict[str, Members]

    @classmethod
    def of(cls, lines: Strings) -> Records:
        nodes, roots = Nodes.of(lines)
        keys = np.flatnonzero((nodes.kinds[: roots[-1]] & KEY) > 0)
        numbers = roots.searchsorted(keys, "right") - 1
        is_outer = nodes.parents[keys] == roots[numbers]
        names, members = as_layer(nodes.strings(keys[is_outer])), {}
        everything = Members(numbers, keys + 1).only(is_outer)
        starts, order = grouped(names.ids)
        for index, name in enumerate(names.values):
            own = order[starts[index] : starts[index + 1]]
            numbers = everything.lines[own]
            # If a line repeats a key, its last value counts, as it does for `json.loads`.
            is_last = np.append(numbers[1:] != numbers[:-1], True)
            members[name] = Members(numbers, everything.values[own]).only(is_last)
        return cls(lines, nodes, roots, members)

    def items(self, lists: Members, bounds: Offsets) -> tuple[Offsets, Offsets]:
        """The word and the node of each item, in lists that have an item for each word."""
        starts, words = take_rows(bounds, lists.lines)
        return words, words + np.repeat(lists.values + 1 - bounds[lists.lines], np.diff(starts))

    def strings(self, items: Offsets) -> tuple[Strings, Mask]:
        """What these nodes stand for, and whether each has an escape for half of a character."""
        strings = self.nodes.strings(items)
        return strings, matching(strings, self.nodes.kinds[items] >= ESCAPED, has_surrogate)

    def layer(self, members: Members, bounds: Offsets) -> tuple[Layer, Offsets]:
        """The layer that these values make, and for each value `SOUND` or why it has no part."""
        flaws = np.where(
            self.nodes.sizes[members.values] == np.diff(bounds)[members.lines], SOUND, OTHER_LENGTH
        )
        flaws[~self.nodes.are_lists_of(members.values, STRING | NULL)] = NOT_STRINGS
        words, items = self.items(members.only(flaws == SOUND), bounds)
        is_filled = self.nodes.kinds[items] != NULL
        words, (strings, is_half) = words[is_filled], self.strings(items[is_filled])
        faulty = bounds.searchsorted(words[is_half], "right") - 1
        flaws[members.lines.searchsorted(faulty)] = HALF_CHARACTER
        ids = np.full(bounds[-1], UNTAGGED, np.int32)
        ids[words], distinct = number_strings(strings)
        names = distinct.normalized().tolist()
        return Layer(ids, tuple(names)).renamed(names), flaws

    def replacing(self, members: Members, texts: Strings) -> Edits:
        """Give these members the text that `texts` has for their line."""
        _, starts, ends = self.nodes.texts.take(members.values)
        return Edits(members.lines, starts, ends, "", texts.take(members.lines))

    def adding(self, key: str, chosen: Mask, texts: Strings) -> Edits:
        """Add a last member to each of the `chosen` lines that is not empty and lacks this key."""
        ends = np.zeros(self.lines.size, np.int64)
        for lines, values in self.members.values():
            ends[lines] = np.maximum(ends[lines], self.nodes.texts.ends[values])
        ends[self.members.get(key, NO_MEMBERS).lines] = 0
        lines = np.flatnonzero(chosen & (ends > 0))
        return Edits(lines, ends[lines], ends[lines], f", {encode_json(key)}: ", texts.take(lines))

    def edited(self, edits: Sequence[Edits]) -> bytes:
        """The lines with these edits. All their other text stays as it is."""
        data, line_starts, line_ends = self.lines
        size = self.lines.size
        edits = [*edits, Edits(np.arange(size), line_ends, line_ends, "\n", repeated("", size))]
        lines = np.concatenate([edit.lines for edit in edits])
        starts = np.concatenate([edit.starts for edit in edits])
        order = np.lexsort((starts, lines))
        ends = np.concatenate([edit.ends for edit in edits])[order]
        is_first = np.diff(lines[order], prepend=-1) > 0
        kept = Strings(
            data, np.where(is_first, line_starts[lines[order]], np.roll(ends, 1)), starts[order]
        )
        numbers = rows_of(starts_of([len(edit.lines) for edit in edits]))[order]
        prefixes = Strings.of([edit.prefix for edit in edits]).take(numbers)
        texts = Strings.concatenate([edit.texts for edit in edits]).take(order)
        return join_words([(kept, ""), (prefixes, ""), (texts, "")], np.array([0, len(order)]), "")
