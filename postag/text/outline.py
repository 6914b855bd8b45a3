"""The documents and paragraphs that the sentences of a corpus belong to."""

from collections.abc import Sequence
from functools import reduce
from operator import iadd

import attrs
import numpy as np

from postag._jit import kernel
from postag.arrays import Bytes, Offsets, starts_of

SENTENCE, PARAGRAPH, DOCUMENT = range(3)

_WORDS_AT_ONCE = 16  # Most sentences take one step, so the loop is predictable.


@attrs.frozen(eq=False)
class Outline:
    """Sentence `i` is in the document `document_ids[documents[i]]`, whose id may be empty.

    `opens[i]` is the largest unit that starts with it: `SENTENCE`, `PARAGRAPH` or `DOCUMENT`. The
    first sentence of a chunk of a file may go on with a paragraph of the chunk before.
    """

    opens: Bytes
    documents: Offsets
    document_ids: tuple[str, ...]
    first_document: int = 0
    """The number of the first document, if this is one part of a stream."""

    @classmethod
    def of(cls, opens: Bytes, ids: Sequence[str]) -> Outline:
        """`ids` has one id for each sentence that opens a document."""
        is_open = len(opens) > 0 and opens[0] != DOCUMENT
        documents = np.cumsum(opens == DOCUMENT) - (not is_open)
        return cls(opens, documents, ("",) * int(is_open) + tuple(ids))

    @classmethod
    def flat(cls, n_sentences: int) -> Outline:
        """One document, of which nothing is known."""
        return cls(np.zeros(n_sentences, np.uint8), np.zeros(n_sentences, np.int64), ("",))

    @classmethod
    def concatenate(cls, parts: Sequence[Outline]) -> Outline:
        shifts = starts_of([len(part.document_ids) for part in parts])
        return cls(
            np.concatenate([part.opens for part in parts]),
            np.concatenate([p.documents + shift for p, shift in zip(parts, shifts, strict=False)]),
            tuple(reduce(iadd, (part.document_ids for part in parts), list[str]())),
            parts[0].first_document,
        )

    def numbers_of_words(self, sentence_starts: Offsets) -> tuple[Offsets, Offsets]:
        """For each word, the number of its document, and that of its sentence in the document."""
        documents, sentences = np.empty((2, sentence_starts[-1] + _WORDS_AT_ONCE), np.int64)
        counts = np.zeros(len(self.document_ids), np.int64)
        _number_words(
            sentence_starts, self.documents, self.first_document, counts, documents, sentences
        )
        return documents[:-_WORDS_AT_ONCE], sentences[:-_WORDS_AT_ONCE]

    def take(self, sentences: Offsets) -> Outline:
        """A sentence opens a unit here if the sentence taken before it was in another."""
        opens = np.zeros(len(sentences), np.uint8)
        for unit in (PARAGRAPH, DOCUMENT):
            numbers = np.cumsum(self.opens >= unit)[sentences]
            before: Offsets = numbers[:1] - (self.opens[sentences[:1]] >= unit)
            opens[np.diff(numbers, prepend=before) != 0] = unit
        kept, documents = np.unique(self.documents[sentences], return_inverse=True)
        return Outline(opens, documents, tuple(self.document_ids[i] for i in kept.tolist()))


@kernel
def _number_words(
    sentence_starts: Offsets,
    document_of: Offsets,
    first_document: int,
    counts: Offsets,
    documents: Offsets,
    sentences: Offsets,
) -> None:
    """What a step writes past the end of a sentence, the next sentence overwrites."""
    for sentence in range(len(document_of)):
        document = document_of[sentence]
        number = counts[document]
        counts[document] += 1
        for first in range(
            sentence_starts[sentence], sentence_starts[sentence + 1], _WORDS_AT_ONCE
        ):
            for step in range(_WORDS_AT_ONCE):
                documents[np.uint64(first + step)] = first_document + document
            for step in range(_WORDS_AT_ONCE):
                sentences[np.uint64(first + step)] = number
