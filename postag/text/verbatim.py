"""The text of a file that postag does not interpret, kept so that it can be written again."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import chain

import attrs
import numpy as np

from postag.arrays import Ids, Offsets
from postag.text.batch import Batch
from postag.text.layer import UNTAGGED, renumber
from postag.text.strings import Strings


@attrs.frozen(eq=False)
class Verbatim:
    """Comments, markup, brackets and the like: `before` each word, and `after` each sentence.

    `columns` has a cell for each word in columns such as HEAD and DEPREL. Only the format that read
    sentence `i` knows what the text means: `formats[read_by[i]]`, or none if that is `UNTAGGED`.
    """

    formats: tuple[Hashable, ...]
    read_by: Ids
    before: Strings
    after: Strings
    columns: Mapping[str, Strings] = attrs.Factory(dict)
    rest: bytes = b""
    """All the text, if it has no sentence to stand before or after."""

    @classmethod
    def of(
        cls,
        format: Hashable,
        before: Strings,
        after: Strings,
        columns: Mapping[str, Strings] | None = None,
        rest: bytes = b"",
    ) -> Verbatim:
        return cls((format,), np.zeros(after.size, np.int32), before, after, columns or {}, rest)

    @classmethod
    def absent(cls, batch: Batch) -> Verbatim:
        """For sentences that were not read from a file."""
        read_by = np.full(batch.n_sentences, UNTAGGED, np.int32)
        return cls((), read_by, blanks(batch.n_tokens), blanks(batch.n_sentences))

    @classmethod
    def concatenate(cls, parts: Sequence[Verbatim]) -> Verbatim:
        formats = tuple(dict.fromkeys(chain.from_iterable(part.formats for part in parts)))
        names = dict.fromkeys(chain.from_iterable(part.columns for part in parts))
        cells = {n: [p.columns.get(n) or blanks(p.before.size) for p in parts] for n in names}
        return cls(
            formats,
            np.concatenate([renumber(part.read_by, part.formats, formats) for part in parts]),
            Strings.concatenate([part.before for part in parts]),
            Strings.concatenate([part.after for part in parts]),
            {name: Strings.concatenate(pieces) for name, pieces in cells.items()},
        )

    @property
    def first_format(self) -> Hashable:
        """The format that read the first sentence, or `None`."""
        return (*self.formats, None)[self.read_by[0] if len(self.read_by) else 0]

    def take(self, sentences: Offsets, words: Offsets) -> Verbatim:
        columns = {name: cells.take(words) for name, cells in self.columns.items()}
        texts = self.before.take(words), self.after.take(sentences)
        return Verbatim(self.formats, self.read_by[sentences], *texts, columns)


def scattered(texts: Mapping[int, str], size: int) -> Strings:
    """So many strings, which are empty except at the places that `texts` has."""
    places = np.full(size, len(texts))
    places[list(texts)] = np.arange(len(texts))
    return Strings.of([*texts.values(), ""]).take(places)


def blanks(size: int) -> Strings:
    return Strings(Strings.of([]).data, np.zeros(size, np.int64), np.zeros(size, np.int64))
