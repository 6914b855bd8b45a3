"""How the words of a corpus stand in raw text: their tokens, and the spaces between those."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import attrs
import numpy as np

from postag.arrays import Mask, Offsets
from postag.text.packing import pack
from postag.text.strings import Strings

NO_OFFSET = -1


class SpelledOut(NamedTuple):
    """Stands for tokens that are just their words run together, as `don't` is."""

    words: Strings


@attrs.frozen(eq=False, slots=False)
class Surface:
    """Each array has one entry a word. A token is what is written, and may be several words.

    For the French token `du`, the words `de` and `le` both have `du` in `tokens`, and only `le` is
    `joined` to the word before it. `space_after` is false inside a token.

    `offsets[i]` is where word `i` starts and ends in its document, in characters, or `NO_OFFSET`
    if it was not read from raw text. A word that is not spelled out there has its token's offsets.
    """

    _tokens: Strings | SpelledOut
    joined: Mask
    space_after: Mask
    offsets: Offsets = attrs.field()
    has_spacing: Mask = attrs.field(kw_only=True)
    """False where the source does not say where the spaces were, and has one after every token."""

    @has_spacing.default
    def _is_all_known(self) -> Mask:
        return np.ones(len(self.joined), np.bool_)

    @offsets.default
    def _no_offsets(self) -> Offsets:
        return np.full((len(self.joined), 2), NO_OFFSET, np.int64)

    @classmethod
    def spaced(cls, words: Strings) -> Surface:
        """Every word is a token, with a space after it."""
        joined = np.zeros(words.size, np.bool_)
        return cls(words, joined, ~joined, has_spacing=joined)

    @classmethod
    def concatenate(cls, parts: Sequence[Surface], words: Strings) -> Surface:
        """`words` are those of all the parts."""
        is_spelled_out = all(isinstance(part._tokens, SpelledOut) for part in parts)
        return cls(
            SpelledOut(words) if is_spelled_out else Strings.concatenate([p.tokens for p in parts]),
            np.concatenate([part.joined for part in parts]),
            np.concatenate([part.space_after for part in parts]),
            # The starts stay in one run of memory and the ends in another, as Arrow needs them.
            np.concatenate(
                [part.offsets for part in parts], out=np.empty((2, words.size), np.int64).T
            ),
            has_spacing=np.concatenate([part.has_spacing for part in parts]),
        )

    @cached_property
    def tokens(self) -> Strings:
        """The token of each word."""
        if isinstance(self._tokens, Strings):
            return self._tokens
        data, offsets = pack(*self._tokens.words, b"")
        return tokens_around(Strings(data, offsets[:-1], offsets[1:]), self.joined)

    @property
    def token_starts(self) -> Offsets:
        """The first word of each token, and then the number of words."""
        return np.append(np.flatnonzero(~self.joined), len(self.joined))

    def take(self, words: Offsets) -> Surface:
        arrays = self.joined[words], self.space_after[words], self.offsets[words]
        return Surface(self.tokens.take(words), *arrays, has_spacing=self.has_spacing[words])


def tokens_around(spans: Strings, joined: Mask) -> Strings:
    """For the span of each word, the span from its token's first word to its last."""
    tokens, firsts = np.cumsum(~joined) - 1, np.flatnonzero(~joined)
    lasts = np.append(firsts[1:], len(joined)) - 1
    return Strings(spans.data, spans.starts[firsts[tokens]], spans.ends[lasts[tokens]])
