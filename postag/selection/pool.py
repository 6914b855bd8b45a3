"""The text to choose from, whether it is given as files, a corpus or lists of words."""

import os
from collections.abc import Iterable, Sequence
from typing import cast

import attrs
import numpy as np

from postag.arrays import Offsets, starts_of
from postag.errors import InputTypeError
from postag.files import FilePath
from postag.formats.base import source_of
from postag.formats.builtin.conllu import ConlluFormat
from postag.formats.reading import Reader
from postag.formats.sources import Paths
from postag.formats.tables.headers import TAG_NAMES, plain
from postag.text.batch import Batch, as_words
from postag.text.corpus import CONFIDENCE, FEATS, SOURCE, Corpus, TaggedSentences

type Sentences = Paths | Iterable[Sequence[str]] | TaggedSentences
"""Files or folders, a corpus, or sentences of words or of `(word, tag)`."""


@attrs.frozen(eq=False)
class Pool:
    """The sentences stay in the `parts` that were read, since only a few need more than words."""

    parts: list[Corpus]
    batch: Batch

    @classmethod
    def of(cls, given: Sentences, reader: Reader) -> Pool:
        parts = _parts_of(given, reader)
        batches = [part.batch for part in parts]
        return cls(parts, batches[0] if len(batches) == 1 else Batch.concatenate(batches))

    @property
    def source(self) -> str | None:
        """The first file, for a message."""
        return self.parts[0].source if self.parts else None

    def take(self, sentences: Offsets) -> Corpus:
        """These sentences, which are in rising order, with their sources and without tags."""
        firsts = starts_of([len(part) for part in self.parts])
        groups = np.split(sentences, sentences.searchsorted(firsts[1:-1]))
        taken = [
            _without_tags(_with_sources(part.take(group - first), group))
            for part, first, group in zip(self.parts, firsts, groups, strict=False)
            if len(group)
        ]
        return Corpus.concatenate(taken)


def _parts_of(given: Sentences, reader: Reader) -> list[Corpus]:
    if isinstance(given, Corpus):
        return [given]
    if isinstance(given, bytes) or not isinstance(given, Iterable | os.PathLike):
        raise InputTypeError(f"pass files, a Corpus or lists of words, not {type(given).__name__}")
    items = [given] if isinstance(given, str | os.PathLike) else list(given)
    if all(isinstance(item, str | os.PathLike) for item in items):
        paths = cast(list[FilePath], items)
        _refuse_raw_text(paths)
        return [piece.read() for piece in reader.pieces(paths)]
    sentences = [as_words(cast(Sequence[str], item)) for item in items]
    first = next((item for sentence in sentences for item in sentence), "")
    if isinstance(first, tuple | list):
        return [Corpus.of(cast(TaggedSentences, sentences))]
    return [Corpus(Batch.of(sentences))]


def _refuse_raw_text(paths: list[FilePath]) -> None:
    for path in paths:
        if isinstance(path, str) and len(path.split()) > 2 and not os.path.lexists(path):
            advice = "if this is raw text, pass postag.annotate(text, model)"
            raise InputTypeError(f"there is no file {path[:60]!r}; {advice}")


def _with_sources(corpus: Corpus, numbers: Offsets) -> Corpus:
    """Note at each sentence's first word where it was read, or else its number in the pool."""
    if SOURCE in corpus.layers:
        return corpus
    notes: list[str | None] = [None] * corpus.n_tokens
    for token, number in zip(corpus.batch.sentence_starts.tolist(), numbers.tolist(), strict=False):
        path, line = corpus.place_of(token)
        notes[token] = f"{path}:{line}" if path else f"sentence {number + 1}"
    return corpus.with_layer(SOURCE, notes)


def _without_tags(corpus: Corpus) -> Corpus:
    """Old tags would compete with the new ones in training. Glosses and the like are kept."""
    columns = {
        name: corpus.layer(name)
        for name in corpus.layers
        if name not in (corpus.main, FEATS, CONFIDENCE)
        and plain(name) not in TAG_NAMES
        and corpus.layer(name).values
    }
    # The comments of CoNLL-U belong to one sentence. A table's layout fits only the whole table.
    verbatim = corpus.verbatim if isinstance(source_of(corpus), ConlluFormat) else None
    return attrs.evolve(corpus, columns=columns, verbatim=verbatim)
