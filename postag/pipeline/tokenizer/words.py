"""From tokens to words. Most tokens are one word as they stand, and need no Python object."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, chain, pairwise

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Bytes, Ids, Keys, Mask, Offsets, read_only, starts_of
from postag.pipeline.tokenizer.affixes import AffixRule, apply_rules
from postag.pipeline.tokenizer.multiword import NO_RULE
from postag.text.batch import Batch
from postag.text.characters import SPACE, character_table, kind_of, read_character
from postag.text.keys import ABSENT, extend, key_of
from postag.text.strings import Strings, encode, nfc
from postag.tokenizers.base import Span
from postag.tokenizers.segmentation import Segmentation

CACHED_SPELLINGS = 1 << 14  # This many cover most multiword tokens of running text.
_PLAIN_SPACE, _NEXT_LINE = 0x20, 0x85


def words_of(tokens: Batch, chosen: Offsets, rules: Sequence[AffixRule]) -> Segmentation:
    """The words of tokens that lie in NFC text. `chosen[i]` has the rules that split token `i`."""
    written = tokens.strings
    special, keys = _special_tokens(character_table(), written, chosen)
    if not len(special):
        return Segmentation(tokens, written, np.zeros(written.size, np.bool_))

    cases = np.full(written.size, ABSENT)
    _, places, cases[special] = np.unique(keys, return_index=True, return_inverse=True)
    examples = special[places]
    own_rules = [tuple(rules[n] for n in row if n != NO_RULE) for row in chosen[examples].tolist()]
    spellings = map(_spelling, written.take(examples).tolist(), own_rules, strict=True)
    words, spans_of_words = zip(*spellings, strict=True)
    spans = np.array(list(chain.from_iterable(spans_of_words)))
    added = Strings.of(list(chain.from_iterable(words)))
    edges, joined, firsts = _expand(written, cases, starts_of(list(map(len, words))), added, spans)
    strings = Strings(read_only(np.concatenate([written.data, added.data])), edges[0], edges[1])
    batch = Batch(strings, strings, firsts[tokens.sentence_starts])
    return Segmentation(batch, Strings(written.data, edges[2], edges[3]), joined)


@lru_cache(CACHED_SPELLINGS)
def _spelling(token: str, rules: tuple[AffixRule, ...]) -> tuple[list[str], list[Span]]:
    """A token's words, and the bytes of it that each covers: all, unless it spells them out."""
    parts = token.split()
    words = apply_rules(token, rules) if len(parts) == 1 else [" ".join(parts)]
    if any(unicodedata.category(word[0]).startswith("M") for word in words[1:]):
        words = [token]  # A combining mark stays with its letter.
    if "".join(words) != token:
        return list(map(nfc, words)), [(0, len(encode(token)))] * len(words)
    return words, list(pairwise(accumulate((len(encode(word)) for word in words), initial=0)))


@kernel
def _special_tokens(characters: Ids, tokens: Strings, chosen: Offsets) -> tuple[Offsets, Keys]:
    """The tokens that have a rule, or white space that is not one plain space, with a key each.

    Equal tokens with equal rules have the same key: they are one case, which is spelled once.
    """
    data, starts, ends = tokens
    special, keys, size = np.empty(len(starts), np.int64), np.empty(len(starts), np.uint64), 0
    for token in range(len(starts)):
        start, end, prefix, suffix = starts[token], ends[token], chosen[token, 0], chosen[token, 1]
        if prefix != NO_RULE or suffix != NO_RULE or _has_odd_space(characters, data, start, end):
            special[size] = token
            keys[size] = extend(extend(key_of(data, start, end), prefix), suffix)
            size += 1
    return special[:size], keys[:size]


@helper
def _has_odd_space(characters: Ids, data: Bytes, start: int, end: int) -> bool:
    found, previous = False, 0
    while start < end:
        point, start = read_character(data, start, end)
        is_control = (point < _PLAIN_SPACE) | (point == _NEXT_LINE)
        is_white = is_control | (kind_of(characters, point) == SPACE)
        found |= is_white & ((point != _PLAIN_SPACE) | (previous == _PLAIN_SPACE))
        previous = point
    return found


@kernel
def _expand(
    tokens: Strings, cases: Offsets, case_starts: Offsets, added: Strings, spans: Offsets
) -> tuple[Offsets, Mask, Offsets]:
    """Put the words of each case, which are `added` after the text, in the place of its tokens.

    Return the starts and ends of the words and then of their spans, which words are joined to the
    one before, and each token's first word.
    """
    firsts = np.zeros(len(cases) + 1, np.int64)
    for token, case in enumerate(cases):
        size = 1 if case == ABSENT else case_starts[case + 1] - case_starts[case]
        firsts[token + 1] = firsts[token] + size
    edges, joined = np.empty((4, firsts[-1]), np.int64), np.zeros(firsts[-1], np.bool_)
    for token, case in enumerate(cases):
        start, word = tokens.starts[token], firsts[token]
        if case == ABSENT:
            edges[0, word] = edges[2, word] = start
            edges[1, word] = edges[3, word] = tokens.ends[token]
            continue
        for part in range(case_starts[case], case_starts[case + 1]):
            edges[0, word] = len(tokens.data) + added.starts[part]
            edges[1, word] = len(tokens.data) + added.ends[part]
            edges[2, word], edges[3, word] = start + spans[part, 0], start + spans[part, 1]
            joined[word] = word > firsts[token]
            word += 1
    return edges, joined, firsts
