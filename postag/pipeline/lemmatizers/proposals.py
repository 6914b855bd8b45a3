"""The lemmas that a word may have: what each edit rule makes of it, and those of its stems."""

from typing import NamedTuple

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Bytes, Ids, Mask, Offsets, read_only, starts_of
from postag.pipeline.lemmatizers.casing import AS_WRITTEN, LOWER_CASE, TITLE_CASE, Forms
from postag.pipeline.lemmatizers.known_lemmas import KnownLemmas
from postag.pipeline.lemmatizers.rules import IDENTITY, RuleIndex, apply_rule, copy_string, size_of
from postag.text.keys import ABSENT, find, key_of
from postag.text.strings import Strings

BY_STEM = -1
"""In place of a rule: the word starts with a known word or lemma, and may share its lemma."""

SHORTEST_STEM = 2  # In bytes.
USUAL_PROPOSALS, USUAL_BYTES = 32, 16  # Room for each word and lemma. More is made if need be.


class Proposals(NamedTuple):
    """Word `i` has the proposals from `starts[i]` up to `starts[i + 1]`, and at least one."""

    starts: Offsets
    cases: Ids
    cuts: Ids  # How many bytes are cut from the end of the word.
    rules: Ids
    lemmas: Strings

    def keeping(self, kept: Mask) -> "Proposals":
        starts, lemmas = starts_of(kept)[self.starts], self.lemmas.take(np.flatnonzero(kept))
        return Proposals(starts, self.cases[kept], self.cuts[kept], self.rules[kept], lemmas)


def propose(rules: RuleIndex, known: KnownLemmas, forms: Forms) -> Proposals:
    """Every lemma that is worth a score, for each word."""
    starts, room = np.zeros(forms[0].size + 1, np.int64), USUAL_PROPOSALS * (forms[0].size + 1)
    while True:
        ways, offsets = np.empty((3, room), np.int32), np.empty(room + 1, np.int64)
        data = np.empty(USUAL_BYTES * room, np.uint8)
        if _propose(rules, known, forms, starts, ways, offsets, data):
            size = starts[-1]
            lemmas = Strings(read_only(data), offsets[:size], offsets[1 : size + 1])
            return Proposals(starts, ways[0, :size], ways[1, :size], ways[2, :size], lemmas)
        room *= 4


@kernel
def _propose(
    rules: RuleIndex,
    known: KnownLemmas,
    forms: Forms,
    starts: Offsets,
    ways: Ids,
    offsets: Offsets,
    out: Bytes,
) -> bool:
    """Fill in the proposals, with a case, a cut and a rule in `ways`. False if they need room."""
    size = offsets[0] = 0
    for word in range(len(starts) - 1):
        for case in range(n_forms(forms, word)):
            data, start, end = forms[case].data, forms[case].starts[word], forms[case].ends[word]
            for cut in range(end, max(end - rules.longest_affix, start) - 1, -1):
                if cut < end and data[cut] & 0xC0 == 0x80:  # This is inside a character.
                    continue
                suffix = find(rules.affix_ids, key_of(data, cut, end))
                first, last = rules.starts[suffix], rules.starts[suffix + 1]
                for place in range(first, last if suffix != ABSENT else first):
                    at, rule = offsets[size], rules.by_suffix[place]
                    if size == ways.shape[1] or at + cut - start + 3 * rules.longest_affix > len(
                        out
                    ):
                        return False
                    offsets[size + 1] = apply_rule(rules, rule, data, start, cut, out, at)
                    ways[0, size], ways[1, size], ways[2, size] = case, end - cut, rule
                    size += offsets[size + 1] > at or rule == IDENTITY
                if case == LOWER_CASE and start + SHORTEST_STEM <= cut < end:
                    at, lemma = offsets[size], find(known.by_stem, key_of(data, start, cut))
                    if lemma != ABSENT:
                        if size == ways.shape[1] or at + size_of(known.lemmas, lemma) > len(out):
                            return False
                        offsets[size + 1] = copy_string(known.lemmas, lemma, out, at)
                        ways[0, size], ways[1, size], ways[2, size] = case, end - cut, BY_STEM
                        size += 1
        starts[word + 1] = size
    return True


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
