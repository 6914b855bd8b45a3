"""The rules that might split each token, and the features by which they are judged.

Model files hold these keys, so a feature may be added but never changed.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Bytes, Ids, Keys, Mask, Offsets
from postag.pipeline.tokenizer.affixes import AffixRule
from postag.pipeline.tokenizer.folding import extend_folded, fold_table, folded_keys, read_folded
from postag.text.batch import Batch
from postag.text.characters import previous_character, read_character
from postag.text.keys import ABSENT, EMPTY_KEY, KeyTable, extend, find, keys_of, table_of
from postag.text.strings import Strings

# A token's key counts the times that it was seen. Added to it, these count something else, and so
# does a rule's key: the times that the rule split it.
AS_MULTIWORD, AS_WORD, AS_PART = np.uint64(1), np.uint64(2), np.uint64(3)

FEWEST_TOKENS = 2  # A rule that split only one token in training is not tried on others.
LONGEST_TOKEN = 200  # In bytes. A longer one is never split.
SHARES = 4  # The share of a token's sightings in which a rule split it is rounded to quarters.
N_FEATURES = 17
_STEM_LETTERS = 5
_PREFIX_MARK, _SUFFIX_MARK = b"<>"


class RuleIndex(NamedTuple):
    """Sorted rules as kernels read them. Each array but the first two has one entry a rule."""

    folds: Ids
    first_rules: KeyTable  # For the key of an affix, the first of the rules that have it.
    affix_keys: Keys
    keys: Keys
    is_suffix: Mask
    is_general: Mask
    stem_parts: Strings

    @classmethod
    def of(cls, rules: Mapping[AffixRule, int]) -> "RuleIndex":
        """`rules` has the number of different tokens that each rule split."""
        # An affix is read from the end of the token inwards.
        affixes = [">" + r.affix[::-1] if r.is_suffix else "<" + r.affix for r in rules]
        affix_keys = folded_keys(Strings.of(affixes))
        names = [f"{affix} {rule.replacement}" for affix, rule in zip(affixes, rules, strict=True)]
        return cls(
            fold_table(),
            table_of(affix_keys),
            affix_keys,
            keys_of(Strings.of(names)),
            np.array([rule.is_suffix for rule in rules], np.bool_),
            np.array([count >= FEWEST_TOKENS for count in rules.values()], np.bool_),
            Strings.of([rule.stem_part for rule in rules]),
        )


class Proposals(NamedTuple):
    """The rule `rules[i]` might split the token `tokens[i]`, and has the features `keys[i]`."""

    tokens: Offsets
    rules: Offsets
    keys: Keys


def propose(index: RuleIndex, seen: KeyTable, tokens: Batch) -> Proposals:
    """For a token in `seen`, the rules that have split it. For another, the general rules."""
    keys, matches = folded_keys(tokens.strings), np.empty((tokens.n_tokens, 3), np.int64)
    while (size := _match(index, seen, tokens.strings, keys, matches)) > len(matches):
        matches = np.empty((size, 3), np.int64)
    features = _describe(index, seen, tokens.strings, tokens.sentence_starts, keys, matches[:size])
    return Proposals(matches[:size, 0], matches[:size, 1], features)


@kernel
def _match(index: RuleIndex, seen: KeyTable, tokens: Strings, keys: Keys, matches: Offsets) -> int:
    """Count the matches. As many as fit are written down: the token, the rule, and the cut."""
    data, starts, ends = tokens
    size = 0
    for token, key in enumerate(keys):
        start, end = starts[token], ends[token]
        is_seen = find(seen, key) != ABSENT
        if end - start > LONGEST_TOKEN or (is_seen and find(seen, key + AS_MULTIWORD) == ABSENT):
            continue
        for is_suffix in (False, True):
            affix = extend(EMPTY_KEY, _SUFFIX_MARK if is_suffix else _PREFIX_MARK)
            cut, limit = (end, start) if is_suffix else (start, end)
            while True:
                rule = find(index.first_rules, affix)
                while ABSENT < rule < len(index.keys) and index.affix_keys[rule] == affix:
                    if (
                        find(seen, key + index.keys[rule]) != ABSENT
                        if is_seen
                        else index.is_general[rule] and cut != limit
                    ):
                        if size < len(matches):
                            matches[size, 0], matches[size, 1], matches[size, 2] = token, rule, cut
                        size += 1
                    rule += 1
                if cut == limit:
                    break
                affix, cut = _read_towards(limit, affix, index.folds, data, cut)
    return size


@kernel
def _describe(
    index: RuleIndex,
    seen: KeyTable,
    tokens: Strings,
    sentence_starts: Offsets,
    keys: Keys,
    matches: Offsets,
) -> Keys:
    data, starts, ends = tokens
    features, sentence = np.empty((len(matches), N_FEATURES), np.uint64), 0
    for match, row in enumerate(features):
        token, rule, cut = matches[match, 0], matches[match, 1], matches[match, 2]
        start, end, key, rule_key = starts[token], ends[token], keys[token], index.keys[rule]
        while sentence_starts[sentence + 1] <= token:
            sentence += 1
        before = keys[token - 1] if token > sentence_starts[sentence] else EMPTY_KEY
        after = keys[token + 1] if token + 1 < sentence_starts[sentence + 1] else EMPTY_KEY
        sightings, splits = find(seen, key), find(seen, key + rule_key)
        stem = _stem_key(index, rule, data, start, cut, end)
        known = _magnitude(find(seen, stem + AS_WORD)) * 8 + _magnitude(find(seen, stem + AS_PART))
        first = read_character(data, start, end)[0]
        is_capital = first != read_folded(index.folds, data, start, end)[0]
        far_end = start if index.is_suffix[rule] else end

        row[0] = SHARES * splits // sightings if sightings != ABSENT else SHARES + 1
        row[1] = extend(rule_key, sightings != ABSENT)
        row[2] = extend(key, rule_key)
        row[3] = extend(extend(EMPTY_KEY, known), sightings != ABSENT)
        row[4] = extend(rule_key, known > 0)
        row[5] = extend(rule_key, before)
        row[6] = extend(rule_key, after)
        row[7] = extend(rule_key, is_capital)
        row[8] = extend(rule_key, min(abs(far_end - cut), 12))
        row[9] = extend(rule_key, _edge(index.folds, data, far_end, cut))
        row[10] = extend(
            rule_key,
            _edge(index.folds, data, ends[token - 1], starts[token - 1])
            if before != EMPTY_KEY
            else before,
        )
        row[11] = extend(
            rule_key,
            _edge(index.folds, data, ends[token + 1], starts[token + 1])
            if after != EMPTY_KEY
            else after,
        )
        letters = rule_key
        for column in range(N_FEATURES - _STEM_LETTERS, N_FEATURES):
            if cut != far_end:
                letters, cut = _read_towards(far_end, letters, index.folds, data, cut)
            row[column] = letters
        for column in range(N_FEATURES):
            row[column] = extend(extend(EMPTY_KEY, column), row[column])
    return features


@helper
def _read_towards(
    limit: int, key: np.uint64, folds: Ids, data: Bytes, position: int
) -> tuple[np.uint64, int]:
    """Step over one character, forwards or backwards, and add it to `key`."""
    if limit > position:
        point, position = read_folded(folds, data, position, limit)
        return extend(key, point), position
    start = previous_character(data, limit, position)
    return extend(key, read_folded(folds, data, start, position)[0]), start


@helper
def _edge(folds: Ids, data: Bytes, position: int, limit: int) -> np.uint64:
    """The key of the first two characters on the way from `position` to `limit`."""
    key = EMPTY_KEY
    for _ in range(2):
        if position != limit:
            key, position = _read_towards(limit, key, folds, data, position)
    return key


@helper
def _stem_key(
    index: RuleIndex, rule: int, data: Bytes, start: int, cut: int, end: int
) -> np.uint64:
    """The key of the word that is left when the rule has split the others off."""
    parts, part_starts, part_ends = index.stem_parts
    is_suffix = index.is_suffix[rule]
    key = extend_folded(EMPTY_KEY, index.folds, data, start, cut if is_suffix else start)
    key = extend_folded(key, index.folds, parts, part_starts[rule], part_ends[rule])
    return extend_folded(key, index.folds, data, end if is_suffix else cut, end)


@helper
def _magnitude(count: int) -> int:
    return (count >= 1) + (count >= 3)


@kernel
def share_keys() -> Keys:
    keys = np.empty(SHARES + 2, np.uint64)
    for share in range(len(keys)):
        keys[share] = extend(extend(EMPTY_KEY, 0), share)
    return keys
