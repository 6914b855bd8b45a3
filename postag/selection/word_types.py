"""Words as numbered types, without the differences of spelling that teach a tagger nothing."""

import re
from typing import NamedTuple

import numpy as np

from postag.arrays import Floats, Ids, Mask, Offsets, take_rows
from postag.text.batch import Batch
from postag.text.keys import ODD_MULTIPLIER, number_keys
from postag.text.layer import Layer
from postag.text.vocabulary import number_strings

_DIGITS = re.compile(r"\d+")
_has_letter = re.compile(r"[^\W\d_]").search


class WordTypes(NamedTuple):
    """Token `i` is of the type `spellings[ids[i]]`: in lower case, and with 0 for any number."""

    ids: Ids
    sentence_starts: Offsets
    spellings: tuple[str, ...]
    has_letter: Mask
    """For each type."""

    @classmethod
    def of(cls, batch: Batch) -> WordTypes:
        ids, distinct = number_strings(batch.strings)
        words = distinct.tolist()
        # Digits beside letters stay, since they may mark tones.
        folded = [word.lower() if _has_letter(word) else _DIGITS.sub("0", word) for word in words]
        types = Layer(ids, tuple(words)).renamed(folded)
        has_letter = np.array([bool(_has_letter(word)) for word in types.values], np.bool_)
        return cls(types.ids, batch.sentence_starts, types.values, has_letter)

    @property
    def lengths(self) -> Offsets:
        return np.diff(self.sentence_starts)

    def take(self, sentences: Offsets) -> WordTypes:
        starts, tokens = take_rows(self.sentence_starts, sentences)
        return self._replace(ids=self.ids[tokens], sentence_starts=starts)

    def sums(self, values: Floats | Offsets | Mask) -> Floats:
        """For each sentence, the sum over its tokens of `values`, which has one value a type."""
        running = np.append(0.0, values[self.ids].cumsum())
        return np.diff(running[self.sentence_starts])

    def before(self, values: Ids) -> Ids:
        """For each token, the value of the token before it plus one, or 0 if it is the first."""
        shifted = np.roll(values, 1) + 1
        shifted[self.sentence_starts[:-1][self.lengths > 0]] = 0
        return shifted

    def after(self, values: Ids) -> Ids:
        """For each token, the value of the token after it plus one, or 0 if it is the last."""
        shifted = np.roll(values, -1) + 1
        shifted[self.sentence_starts[1:][self.lengths > 0] - 1] = 0
        return shifted

    def paired_with(self, values: Ids) -> Ids:
        """For each token, a number for its type together with its value."""
        codes = self.ids.astype(np.uint64) << np.uint64(32) | values.astype(np.uint64)
        return number_keys((codes * ODD_MULTIPLIER).byteswap())[0]
