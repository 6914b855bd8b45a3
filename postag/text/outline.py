"""The documents and paragraphs that the sentences of a corpus belong to."""

from collections.abc import Sequence

import attrs
import numpy as np

from postag.arrays import Bytes, Offsets, starts_of

SENTENCE, PARAGRAPH, DOCUMENT = range(3)


@attrs.frozen(eq=False)
class Outline:
    """Sentence `i` is in the document `document_ids[documents[i]]`, whose id may be empty.

    `opens[i]` is the largest unit that starts with it: `SENTENCE`, `PARAGRAPH` or `DOCUMENT`. The
    first sentence of a chunk of a file may go on with a paragraph of the chunk before.
    """

    opens: Bytes
    documents: Offsets
    document_ids: tuple[str, ...]

    @classmethod
    def of(cls, opens: Bytes, ids: Sequence[str]) -> "Outline":
        """`ids` has one id for each sentence that opens a document."""
        is_open = len(opens) > 0 and opens[0] != DOCUMENT
        documents = np.cumsum(opens == DOCUMENT) - (not is_open)
        return cls(opens, documents, ("",) * int(is_open) + tuple(ids))

    @classmethod
    def flat(cls, n_sentences: int) -> "Outline":
        """One document, of which nothing is known."""
        return cls(np.zeros(n_sentences, np.uint8), np.zeros(n_sentences, np.int64), ("",))

    @classmethod
    def concatenate(cls, parts: Sequence["Outline"]) -> "Outline":
        shifts = starts_of([len(part.document_ids) for part in parts])
        return cls(
            np.concatenate([part.opens for part in parts]),
            np.concatenate([p.documents + shift for p, shift in zip(parts, shifts, strict=False)]),
            tuple(name for part in parts for name in part.document_ids),
        )

    def take(self, sentences: Offsets) -> "Outline":
        """A sentence opens a unit here if the sentence taken before it was in another."""
        opens = np.zeros(len(sentences), np.uint8)
        for unit in (PARAGRAPH, DOCUMENT):
            numbers = np.cumsum(self.opens >= unit)[sentences]
            before: Offsets = numbers[:1] - (self.opens[sentences[:1]] >= unit)
            opens[np.diff(numbers, prepend=before) != 0] = unit
        kept, documents = np.unique(self.documents[sentences], return_inverse=True)
        return Outline(opens, documents, tuple(self.document_ids[i] for i in kept.tolist()))
