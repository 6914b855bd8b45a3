"""What the classifier sees when it judges whether a rule should split a token.

Model files hold these keys, so a feature may be added but never changed.
"""

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Bytes, Ids, Keys, Offsets
from postag.pipeline.tokenizer.folding import extend_folded, read_towards
from postag.pipeline.tokenizer.proposals import AS_PART, AS_WORD, Proposals, RuleIndex
from postag.text.keys import ABSENT, EMPTY_KEY, KeyTable, extend, find
from postag.text.strings import Strings

SHARE = 0  # How many quarters of the token's sightings the rule split, or else UNSEEN.
KNOWN = 1  # Whether the token and the stem are known words, whatever the rule.
RULE = 2  # This feature and the rest have weights of their own for each rule.
TOKEN = 3
KNOWN_STEM = 4
STEM_LENGTH = 5
PREVIOUS, NEXT = 6, 8  # Each is two features: that token of the sentence, and its ending.
STEM_LETTERS = 10  # The first of five features: the stem's 1 to 5 characters next to the cut.
N_FEATURES = 15

QUARTERS = 4
UNSEEN = QUARTERS + 1
LONGEST_STEM = 12  # In bytes. Longer stems are not told apart by their length.
ENDING_LENGTH = 2  # In characters. An ending hints at the part of speech.
OFTEN = 3  # A word that was seen this often is surely one.


@kernel
def split_features(
    index: RuleIndex,
    seen: KeyTable,
    tokens: Strings,
    sentence_starts: Offsets,
    keys: Keys,
    proposals: Proposals,
) -> Keys:
    """For each proposal, a key for each feature. `keys` are the tokens' `folded_keys`."""
    data, starts, ends = tokens
    features, sentence = np.empty((len(proposals.tokens), N_FEATURES), np.uint64), 0
    for number, row in enumerate(features):
        token, rule, cut = proposals.tokens[number], proposals.rules[number], proposals.cuts[number]
        key, rule_key = keys[token], index.keys[rule]
        sightings = find(seen, key)
        stem = _stem_key(index, rule, data, starts[token], cut, ends[token])
        known = extend(EMPTY_KEY, sightings != ABSENT)
        for word in (key + AS_WORD, stem + AS_WORD, stem + AS_PART):
            count = find(seen, word)
            known = extend(known, (count > 0) + (count >= OFTEN))
        share = QUARTERS * find(seen, key + rule_key) // sightings
        row[SHARE], row[KNOWN] = UNSEEN if sightings == ABSENT else share, known
        row[RULE], row[TOKEN] = sightings != ABSENT, key
        row[KNOWN_STEM] = find(seen, stem + AS_WORD) != ABSENT

        while sentence_starts[sentence + 1] <= token:
            sentence += 1
        first, last = sentence_starts[sentence], sentence_starts[sentence + 1]
        for other, feature in (token - 1, PREVIOUS), (token + 1, NEXT):
            row[feature] = row[feature + 1] = EMPTY_KEY
            if first <= other < last:
                row[feature] = keys[other]
                row[feature + 1] = _ending(index.folds, data, starts[other], ends[other])

        far_end, letters = starts[token] if index.is_suffix[rule] else ends[token], EMPTY_KEY
        row[STEM_LENGTH] = min(abs(far_end - cut), LONGEST_STEM)
        for feature in range(STEM_LETTERS, N_FEATURES):
            if cut != far_end:
                letters, cut = read_towards(far_end, letters, index.folds, data, cut)
            row[feature] = letters
        for feature in range(N_FEATURES):
            row[feature] = _feature_key(feature, rule_key, row[feature])
    return features


@kernel
def share_keys() -> Keys:
    """The key of the feature `SHARE` for each of its values."""
    keys = np.empty(UNSEEN + 1, np.uint64)
    for share in range(len(keys)):
        keys[share] = _feature_key(SHARE, EMPTY_KEY, np.uint64(share))
    return keys


@helper
def _feature_key(feature: int, rule_key: np.uint64, value: np.uint64) -> np.uint64:
    return extend(extend(rule_key if feature >= RULE else EMPTY_KEY, feature), value)


@helper
def _ending(folds: Ids, data: Bytes, start: int, end: int) -> np.uint64:
    key = EMPTY_KEY
    for _ in range(ENDING_LENGTH):
        if end != start:
            key, end = read_towards(start, key, folds, data, end)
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
