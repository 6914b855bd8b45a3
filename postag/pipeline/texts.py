"""From many texts, raw or already split, to a corpus with a model's layers."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from numbers import Integral
from typing import Any

import attrs
import numpy as np

from postag.errors import OptionError
from postag.pipeline.text_groups import Group, RawTexts, WordLists, groups_of, slices_of
from postag.taggers.base import Tagger
from postag.taggers.layered import chosen_layers, predicted_layers, tokenizer_of
from postag.text.corpus import Corpus, Structure
from postag.text.outline import DOCUMENT, Outline
from postag.threads import ordered_map
from postag.tokenizers.base import Tokenizer, tokenizers


@attrs.frozen
class Annotator:
    """Splits texts with `tokenizer`, and gives their words to `add_layers`.

    The texts are of any kind that `postag.annotate` takes, and each becomes one document.
    """

    tokenizer: Tokenizer
    add_layers: Callable[[Corpus], Corpus]

    @classmethod
    def of(
        cls, tagger: Tagger, layers: Sequence[str] | None, tokenizer: Tokenizer | str | None
    ) -> Annotator:
        """For these layers of a model, or all. The first becomes the main one."""
        splitter = tokenizers.instance(tokenizer or tokenizer_of(tagger))
        return cls(splitter, partial(_with_layers, tagger, chosen_layers(tagger, layers)))

    def corpus(self, texts: Any, workers: int = 1, n_before: int = 0) -> Corpus:
        """One corpus of all the texts, whose documents are numbered from `n_before`."""
        parts = list(ordered_map(self._annotated, groups_of(texts, n_before), workers))
        corpus = Corpus.concatenate(parts or [self._annotated(RawTexts("", np.zeros(1, np.int64)))])
        outline = attrs.evolve(corpus.outline, first_document=n_before)
        return attrs.evolve(corpus, structure=Structure(corpus.surface, outline))

    def stream(self, texts: Any, size: int, workers: int = 1) -> Iterator[Corpus]:
        """A corpus for every `size` texts, lazily. The documents are numbered throughout."""
        if not (isinstance(size, Integral) and size >= 1):
            raise OptionError(f"batch_size must be 1 or more, not {size!r}")

        def annotate(numbered: tuple[int, Any]) -> Corpus:
            number, part = numbered
            return self.corpus(part, n_before=number * size)

        return ordered_map(annotate, enumerate(slices_of(texts, size)), workers)

    def _annotated(self, group: Group) -> Corpus:
        return self.add_layers(_tokenized(group, self.tokenizer))


def _with_layers(tagger: Tagger, layers: Sequence[str], corpus: Corpus) -> Corpus:
    columns = predicted_layers(tagger, corpus.batch, layers)
    return attrs.evolve(corpus, columns=columns, main=layers[0])


def _tokenized(group: Group, tokenizer: Tokenizer) -> Corpus:
    """The words of a group, with a document for each of its texts."""
    if isinstance(group, WordLists):
        filled = np.flatnonzero(group.lengths)
        opens, ids = np.full(len(filled), DOCUMENT, np.uint8), ("",) * len(group.lengths)
        return Corpus(group.batch, structure=Structure(None, Outline(opens, filled, ids)))
    if not tokenizer.restarts_at_blank_lines and group.joined:
        return Corpus.concatenate([tokenizer.corpus(text) for text in group.texts()])
    found = tokenizer.segment(group.joined)
    return Corpus(found.words, structure=found.structure_of_texts(group.starts))
