"""Which words of two tokenizations of one text are the same, by the rules of CoNLL 2018.

A token is identified by its span among the text's characters, white space aside. Words that are
tokens match if their spans do. Where multiword tokens overlap, their words match by spelling.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from operator import eq
from typing import NamedTuple

import numpy as np

from postag.arrays import Offsets, starts_of
from postag.errors import InputError
from postag.text.corpus import Corpus
from postag.text.strings import nfc
from postag.text.surface import Surface

Span = tuple[int, int]


class PlacedWord(NamedTuple):
    """A word in lower case, with the span of its token."""

    start: int
    end: int
    is_multiword: bool
    form: str


class Placed(NamedTuple):
    """The units of a corpus as spans of `characters`."""

    characters: str
    tokens: list[Span]
    sentences: list[Span]
    words: list[PlacedWord]

    @classmethod
    def of(cls, corpus: Corpus) -> Placed:
        surface = corpus.surface or Surface.spaced(corpus.batch.written)
        firsts = surface.token_starts
        tokens = list(map(_visible, surface.tokens.take(firsts[:-1]).tolist()))
        edges, sizes = starts_of(list(map(len, tokens))), np.diff(firsts)
        bounds = edges[firsts.searchsorted(np.unique(corpus.batch.sentence_starts))].tolist()
        columns = (np.repeat(array, sizes).tolist() for array in (edges[:-1], edges[1:], sizes > 1))
        forms = (_visible(word).lower() for word in corpus.batch.words())
        spans = list(pairwise(edges.tolist()))
        sentences = list(pairwise(bounds))
        return cls(
            "".join(tokens), spans, sentences, list(map(PlacedWord, *columns, forms, strict=True))
        )


def check_same_text(gold: Placed, predicted: Placed, corpus: Corpus) -> None:
    """Raise at the first word of `corpus`, the prediction, where the characters differ."""
    if gold.characters != predicted.characters:
        at = sum(takewhile(bool, map(eq, gold.characters, predicted.characters, strict=False)))
        word = min(sum(word.end <= at for word in predicted.words), corpus.n_tokens - 1)
        found, wanted = (side.characters[at : at + 20] for side in (predicted, gold))
        cause = f"the texts differ: the prediction has {found!r} where gold has {wanted!r}"
        raise InputError(cause, *(corpus.place_of(word) if word >= 0 else ()))


def aligned_words(
    gold: Sequence[PlacedWord], found: Sequence[PlacedWord]
) -> tuple[Offsets, Offsets]:
    """The indices of the gold words that have a match, and those of their matches."""
    pairs, left, right = [], 0, 0
    while left < len(gold) and right < len(found):
        if gold[left].is_multiword or found[right].is_multiword:
            lefts, rights = _overlapping(gold, found, left, right)
            common = _common_subsequence(
                [gold[i].form for i in lefts], [found[i].form for i in rights]
            )
            pairs += [(lefts[i], rights[j]) for i, j in common]
            left, right = lefts.stop, rights.stop
        elif gold[left][:2] == found[right][:2]:
            pairs.append((left, right))
            left, right = left + 1, right + 1
        elif gold[left].start <= found[right].start:
            left += 1
        else:
            right += 1
    matches = np.array(pairs, np.int64).reshape(-1, 2)
    return matches[:, 0], matches[:, 1]


def _overlapping(
    gold: Sequence[PlacedWord], found: Sequence[PlacedWord], left: int, right: int
) -> tuple[range, range]:
    """The words on each side within a multiword token, or a chain of them that overlap."""
    sides, places = (gold, found), [left, right]
    first = 0 if gold[left].is_multiword else 1
    opener, other = sides[first][places[first]], sides[1 - first][places[1 - first]]
    places[1 - first] += not other.is_multiword and other.start < opener.start
    starts, end = list(places), opener.end
    while True:
        heads = {
            side: sides[side][places[side]] for side in (0, 1) if places[side] < len(sides[side])
        }
        if not any(w.start < end if w.is_multiword else w.end <= end for w in heads.values()):
            return range(starts[0], places[0]), range(starts[1], places[1])
        side = min(heads, key=lambda side: heads[side].start)
        end = max(end, heads[side].end) if heads[side].is_multiword else end
        places[side] += 1


def _common_subsequence(first: list[str], second: list[str]) -> Iterator[tuple[int, int]]:
    """The places of a longest common subsequence. `longest[i][j]` is its length from there on."""
    longest = [[0] * (len(second) + 1) for _ in range(len(first) + 1)]
    for i in reversed(range(len(first))):
        for j in reversed(range(len(second))):
            with_both = longest[i + 1][j + 1] + 1 if first[i] == second[j] else 0
            longest[i][j] = max(with_both, longest[i + 1][j], longest[i][j + 1])
    i = j = 0
    while i < len(first) and j < len(second):
        if first[i] == second[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif longest[i][j] == longest[i + 1][j]:
            i += 1
        else:
            j += 1


def _visible(token: str) -> str:
    """A token without white space and invisible marks, which a tokenizer may leave out."""
    if token.isascii():
        return "".join(token.split())
    return "".join(c for c in nfc(token) if not (c.isspace() or unicodedata.category(c) == "Cf"))
