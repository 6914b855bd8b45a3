"""The lemmas that a word may have: what each edit rule makes of it, and those of its stems."""

from typing import NamedTuple

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Bytes, Ids, Mask, Offsets, read_only, starts_of
from postag.pipeline.lemmatizers.casing import AS_WRITTEN, LOWER_CASE, TITLE_CASE, Forms
from postag.pipeline.lemmatizers.known_lemmas import KnownLemmas
from postag.pipeline.lemmatizers.rules import (
    IDENTITY,
    RuleIndex,
    apply_rule,
    copy_string,
    rules_that_cut,
    size_of,
)
from postag.text.keys import ABSENT, find, key_of
from postag.text.strings import Strings

BY_STEM = -1
"""In place of a rule: the word starts with a known word or lemma, and may share its lemma."""

SHORTEST_STEM = 2  # In bytes.
USUAL_PROPOSALS, USUAL_BYTES = 32, 16  # Room for each word and lemma. More is made if need be.
_FULL = -1


class Proposals(NamedTuple):
    """Word `i` has the proposals from `starts[i]` up to `starts[i + 1]`, and at least one."""

    starts: Offsets
    cases: Ids
    cuts: Ids  # How many bytes are cut from the end of the word.
    rules: Ids
    lemmas: Strings

    def keeping(self, kept: Mask) -> Proposals:
        starts, lemmas = starts_of(kept)[self.starts], self.lemmas.take(np.flatnonzero(kept))
        return Proposals(starts, self.cases[kept], self.cuts[kept], self.rules[kept], lemmas)


class _Room(NamedTuple):
    """Proposal `p` has its lemma in `data[offsets[p]:offsets[p + 1]]`."""

    cases: Ids
    cuts: Ids
    rules: Ids
    offsets: Offsets
    data: Bytes


def propose(rules: RuleIndex, known: KnownLemmas, forms: Forms) -> Proposals:
    """Every lemma that is worth a score, for each word."""
    starts, size = np.zeros(forms[0].size + 1, np.int64), USUAL_PROPOSALS * (forms[0].size + 1)
    while True:
        cases, cuts, used = np.empty((3, size), np.int32)
        offsets, data = np.empty(size + 1, np.int64), np.empty(USUAL_BYTES * size, np.uint8)
        if _propose(rules, known, forms, starts, _Room(cases, cuts, used, offsets, data)):
            end = starts[-1]
            lemmas = Strings(read_only(data), offsets[:end], offsets[1 : end + 1])
            return Proposals(starts, cases[:end], cuts[:end], used[:end], lemmas)
        size *= 4


@kernel
def _propose(
    rules: RuleIndex, known: KnownLemmas, forms: Forms, starts: Offsets, room: _Room
) -> bool:
    """Fill in `starts` and the proposals. False if they need more room."""
    room.offsets[0] = 0
    for word in range(len(starts) - 1):
        starts[word + 1] = _propose_for_word(rules, known, forms, word, room, starts[word])
        if starts[word + 1] == _FULL:
            return False
    return True


@helper
def _propose_for_word(
    rules: RuleIndex, known: KnownLemmas, forms: Forms, word: int, room: _Room, size: int
) -> int:
    """Add to the `size` proposals so far. Return how many there are then, or `_FULL`."""
    for case in range(n_forms(forms, word)):
        data, start, end = forms[case].data, forms[case].starts[word], forms[case].ends[word]
        longest_lemma = end - start + 3 * rules.longest_affix
        for cut in range(end, max(end - rules.longest_affix, start) - 1, -1):
            if cut < end and data[cut] & 0xC0 == 0x80:  # This is inside a character.
                continue
            for place in rules_that_cut(rules, key_of(data, cut, end)):
                if not _has_room(room, size, longest_lemma):
                    return _FULL
                at, rule = room.offsets[size], rules.by_suffix[place]
                done = apply_rule(rules, rule, data, start, cut, room.data, at)
                if done > at or rule == IDENTITY:
                    size = _add(room, size, case, end - cut, rule, done)
            if case == LOWER_CASE and start + SHORTEST_STEM <= cut < end:
                lemma = find(known.by_stem, key_of(data, start, cut))
                if lemma != ABSENT:
                    if not _has_room(room, size, size_of(known.lemmas, lemma)):
                        return _FULL
                    done = copy_string(known.lemmas, lemma, room.data, room.offsets[size])
                    size = _add(room, size, case, end - cut, BY_STEM, done)
    return size


@helper
def _has_room(room: _Room, size: int, n_bytes: int) -> bool:
    return bool(size < len(room.rules) and room.offsets[size] + n_bytes <= len(room.data))


@helper
def _add(room: _Room, size: int, case: int, cut: int, rule: int, lemma_end: int) -> int:
    room.cases[size], room.cuts[size], room.rules[size] = case, cut, rule
    room.offsets[size + 1] = lemma_end
    return size + 1


@helper
def n_forms(forms: Forms, word: int) -> int:
    """How many of a word's forms count: 1 for "cat", 2 for "Cat", and 3 for "CAT"."""
    written = key_at(forms[AS_WRITTEN], word)
    if written == key_at(forms[LOWER_CASE], word):
        return 1
    return 2 if written == key_at(forms[TITLE_CASE], word) else 3


@helper
def key_at(strings: Strings, index: int) -> np.uint64:
    return key_of(strings.data, strings.starts[index], strings.ends[index])
