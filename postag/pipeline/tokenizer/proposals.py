"""The rules that might split each token."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from postag._jit import kernel
from postag.arrays import Ids, Keys, Mask, Offsets
from postag.pipeline.tokenizer.affixes import AffixRule
from postag.pipeline.tokenizer.folding import fold_table, folded_keys, read_towards
from postag.text.keys import ABSENT, EMPTY_KEY, KeyTable, extend, find, keys_of, table_of
from postag.text.strings import Strings

# In the dictionary, a token's key counts its sightings. That key plus one of these counts those as
# a token that was split, as a word, or as a word of a split token. That key plus a rule's key
# counts the times that the rule split the token.
AS_MULTIWORD, AS_WORD, AS_PART = np.uint64(1), np.uint64(2), np.uint64(3)

# A general rule is tried on unseen tokens. It split several different tokens in training, or its
# affix is too long to match by chance. So the rule for French "du" is not tried on "perdu".
FEWEST_TOKENS = 2
LONG_AFFIX = 5

LONGEST_TOKEN = 200  # In bytes. A longer one is never split, which keeps the time linear.

_PREFIX_MARK, _SUFFIX_MARK = b"<>"


class RuleIndex(NamedTuple):
    """Sorted rules as kernels read them. From `affix_keys` on, there is one entry a rule.

    `trie` numbers each affix by its first rule. The beginnings of affixes have higher numbers.
    """

    folds: Ids
    trie: KeyTable
    affix_keys: Keys
    keys: Keys
    is_suffix: Mask
    is_general: Mask
    stem_parts: Strings

    @classmethod
    def of(cls, uses: Mapping[AffixRule, int]) -> RuleIndex:
        """`uses` has, for each rule in order, the number of different tokens that it split."""
        # An affix is read from the end of the token inwards.
        affixes = [">" + r.affix[::-1] if r.is_suffix else "<" + r.affix for r in uses]
        beginnings = [affix[:length] for affix in affixes for length in range(1, len(affix))]
        trie_keys = folded_keys(Strings.of(affixes + beginnings))
        names = [f"{affix} {rule.replacement}" for affix, rule in zip(affixes, uses, strict=True)]
        is_general = [n >= FEWEST_TOKENS or len(r.affix) >= LONG_AFFIX for r, n in uses.items()]
        return cls(
            fold_table(),
            table_of(trie_keys),
            trie_keys[: len(uses)],
            keys_of(Strings.of(names)),
            np.array([rule.is_suffix for rule in uses], np.bool_),
            np.array(is_general, np.bool_),
            Strings.of([rule.stem_part for rule in uses]),
        )


class Proposals(NamedTuple):
    """The rule `rules[i]` might split the token `tokens[i]`, at the byte `cuts[i]`."""

    tokens: Offsets
    rules: Offsets
    cuts: Offsets


def propose(index: RuleIndex, seen: KeyTable, tokens: Strings, keys: Keys) -> Proposals:
    """For a token in the dictionary, the rules that split it. For another, the general rules.

    `keys` are the tokens' `folded_keys`.
    """
    found = np.empty((3, tokens.size), np.int64)
    while (size := _match(index, seen, tokens, keys, found)) > found.shape[1]:
        found = np.empty((3, size), np.int64)
    return Proposals(found[0, :size], found[1, :size], found[2, :size])


@kernel
def _match(index: RuleIndex, seen: KeyTable, tokens: Strings, keys: Keys, found: Offsets) -> int:
    """Count the proposals, and write as many as fit into the columns of `found`."""
    data, starts, ends = tokens
    size = 0
    for token, key in enumerate(keys):
        start, end = starts[token], ends[token]
        is_seen = find(seen, key) != ABSENT
        if end - start > LONGEST_TOKEN or (is_seen and find(seen, key + AS_MULTIWORD) == ABSENT):
            continue
        for is_suffix in (False, True):
            affix = extend(EMPTY_KEY, _SUFFIX_MARK if is_suffix else _PREFIX_MARK)
            cut, far_end = (end, start) if is_suffix else (start, end)
            rule = find(index.trie, affix)
            while rule != ABSENT:
                while rule < len(index.keys) and index.affix_keys[rule] == affix:
                    if is_seen:
                        fits = find(seen, key + index.keys[rule]) != ABSENT
                    else:
                        fits = index.is_general[rule] and cut != far_end
                    if fits and size < found.shape[1]:
                        found[0, size], found[1, size], found[2, size] = token, rule, cut
                    size, rule = size + fits, rule + 1
                if cut == far_end:
                    break
                affix, cut = read_towards(far_end, affix, index.folds, data, cut)
                rule = find(index.trie, affix)
    return size
