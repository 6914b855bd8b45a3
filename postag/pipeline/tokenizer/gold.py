"""The raw text of a treebank, rebuilt from its tokens, with the right label for each atom."""

import unicodedata
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from postag.arrays import Ids, Mask, Offsets, rows_of, starts_of
from postag.errors import InputError
from postag.pipeline.tokenizer.atoms import (
    GAP,
    INSIDE,
    NO_GAP,
    PARAGRAPH_GAP,
    SENTENCE_END,
    SPACE_GAP,
    TOKEN_END,
    Atoms,
    atoms_of,
)
from postag.text.batch import Batch
from postag.text.corpus import Corpus
from postag.text.outline import SENTENCE
from postag.text.strings import Strings, encode

_WHITE_SPACE = (b"", b" ", b"\n\n")  # For NO_GAP, SPACE_GAP and PARAGRAPH_GAP.
_CLOSING = frozenset(".,;:!?…%。，、！？،؛؟۔।॥")  # Unicode has no category for these.


class LabelledText(NamedTuple):
    """Atoms with their right labels, and the tokens that those make.

    Token `i` is the `words` from `word_starts[i]` up to `word_starts[i + 1]`.
    """

    atoms: Atoms
    labels: Ids
    tokens: Batch
    words: Strings
    word_starts: Offsets


class GoldText(NamedTuple):
    """Tokens in NFC, each with the gap after it. `word_starts` has each one's first word."""

    tokens: Batch
    gaps: Offsets
    words: Strings
    word_starts: Offsets

    @classmethod
    def of(cls, corpus: Corpus) -> GoldText:
        surface = corpus.surface
        if surface is None or not surface.has_spacing.any():
            raise InputError(
                "a tokenizer learns from text that says where its spaces are, "
                "such as CoNLL-U with SpaceAfter=No or '# text' lines",
                corpus.source,
            )
        if not surface.has_spacing.all():  # Files of several kinds were read together.
            sentences = rows_of(corpus.batch.sentence_starts)[surface.has_spacing]
            return cls.of(corpus.take(np.unique(sentences)))
        word_starts = surface.token_starts
        sentence_starts = word_starts.searchsorted(corpus.batch.sentence_starts)
        gaps = np.where(surface.space_after[word_starts[1:] - 1], SPACE_GAP, NO_GAP)
        gaps[sentence_starts[:-1][corpus.outline.opens != SENTENCE] - 1] = PARAGRAPH_GAP
        tokens = Batch.of_strings(surface.tokens.take(word_starts[:-1]), np.unique(sentence_starts))
        return cls(tokens, gaps, corpus.batch.strings, word_starts)

    def folds(self, n_folds: int) -> list[GoldText]:
        """About so many runs of whole sentences, or fewer if there are few sentences."""
        parts = self.tokens.placed_chunks(self.tokens.n_tokens // n_folds + 1)
        return [
            GoldText(tokens, self.gaps[at], self.words, self.word_starts[at.start : at.stop + 1])
            for tokens, at in parts
        ]

    def respaced(self) -> GoldText:
        """The same tokens, spaced in a way that the treebank may not show but other text has.

        Punctuation touches its word. Every other sentence ends a paragraph, and a space follows
        the rest, except those like headings, which end a paragraph with no punctuation.
        """
        gaps = self.gaps.copy()
        opens, closes = _paired_punctuation(self.tokens)
        gaps[opens | np.roll(closes, -1)] = NO_GAP
        last = self.tokens.sentence_starts[1:] - 1
        is_heading = (self.gaps[last] == PARAGRAPH_GAP) & ~closes[last]
        gaps[last] = np.where(is_heading, PARAGRAPH_GAP, SPACE_GAP)
        gaps[last[::2]] = PARAGRAPH_GAP
        return self._replace(gaps=gaps)

    def labelled(self) -> LabelledText:
        """Tokens that meet inside an atom, as in "alot", become one token of several words."""
        pairs = zip(self.tokens.words(), self.gaps.tolist(), strict=True)
        pieces = [encode(token) + _WHITE_SPACE[gap] for token, gap in pairs]
        data = np.frombuffer(b"".join(pieces), np.uint8)
        atoms, starts = atoms_of(data), starts_of(list(map(len, pieces)))[:-1]

        # The token that holds each atom's last byte, and the one that holds the next atom's first.
        owners = starts.searchsorted(atoms.ends) - 1
        following = np.append(starts.searchsorted(atoms.starts[1:], "right") - 1, len(starts))
        sentences = np.append(rows_of(self.tokens.sentence_starts), -1)
        labels = np.where(following > owners, TOKEN_END, INSIDE).astype(np.int32)
        labels[sentences[following] != sentences[owners]] = SENTENCE_END
        labels[atoms.attributes[:, GAP] == PARAGRAPH_GAP] = SENTENCE_END
        word_starts = self.word_starts[np.append(0, owners[labels != INSIDE] + 1)]
        return LabelledText(atoms, labels, atoms.tokens(data, labels), self.words, word_starts)


def _paired_punctuation(tokens: Batch) -> tuple[Mask, Mask]:
    """Which tokens are punctuation that leans on the next token, and which on the one before."""
    opens, closes = np.zeros((2, tokens.n_tokens), np.bool_)
    written = tokens.words()
    for first, last in pairwise(tokens.sentence_starts.tolist()):
        in_quotes = False
        for index in range(first, last):
            token = written[index]
            category = unicodedata.category(token) if len(token) == 1 else ""
            if token == '"':
                in_quotes = not in_quotes
                opens[index] = in_quotes and index < last - 1
                closes[index] = not opens[index]
            else:
                opens[index] = category in ("Ps", "Pi")
                closes[index] = category in ("Pe", "Pf") or _CLOSING.issuperset(token)
    return opens, closes
