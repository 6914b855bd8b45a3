"""From many texts, raw or already split, to one corpus with a model's layers."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any, TypeAlias

import attrs
import numpy as np

from postag.arrays import rows_of
from postag.errors import InputTypeError
from postag.taggers.base import Tagger
from postag.taggers.layered import predicted_layers
from postag.text.batch import Batch, as_words
from postag.text.corpus import Corpus, Structure
from postag.text.outline import DOCUMENT, Outline
from postag.threads import ordered_map
from postag.tokenizers.base import CompiledTokenizer, Tokenizer

Text: TypeAlias = str | Sequence[str] | None
"""Raw text, the words of one sentence, or `None` for a text that is missing."""

GROUP_SIZE = 1 << 17  # Characters or words that are annotated together.

_BETWEEN = "\n\n"  # Nothing carries across a blank line in a compiled tokenizer.


def annotated(
    texts: Iterable[Text], tagger: Tagger, tokenizer: Tokenizer, layers: Sequence[str], workers: int
) -> Corpus:
    """A corpus with one document for each text, and with the first of `layers` as its main one."""

    def annotate(group: list[Text]) -> Corpus:
        if group and not isinstance(group[0], str):
            corpus = _of_sentences([words for words in group if words is not None])
        elif isinstance(tokenizer, CompiledTokenizer) or len(group) < 2:
            corpus = _of_raw_texts([str(text) for text in group], tokenizer)
        else:
            corpus = Corpus.concatenate([tokenizer.corpus(str(text)) for text in group])
        columns = predicted_layers(tagger, corpus.batch, layers)
        return attrs.evolve(corpus, columns=columns, main=layers[0])

    return Corpus.concatenate(list(ordered_map(annotate, _groups(texts), workers)))


def _groups(texts: Iterable[Any]) -> Iterator[list[Text]]:
    """Runs of raw texts or of word lists. There is always one, which may be empty."""
    group: list[Text] = []
    size = 0
    for number, given in enumerate(texts, 1):
        item = given.as_py() if hasattr(given, "as_py") else given  # A value of an Arrow column.
        # pandas has NaN or its own NA for a missing value.
        is_missing = (
            item is None
            or type(item).__name__ == "NAType"
            or (isinstance(item, float) and item != item)
        )
        if not (is_missing or isinstance(item, Iterable)) or isinstance(item, bytes):
            advice = "a text is a string, a list of words or None"
            raise InputTypeError(f"{advice}, and text {number} is {item!r:.40}")
        text = (
            "" if item is None or is_missing else item if isinstance(item, str) else as_words(item)
        )
        if group and (size > GROUP_SIZE or isinstance(text, str) != isinstance(group[0], str)):
            yield group
            group, size = [], 0
        group.append(text)
        size += len(text) + 1
    yield group


def _of_sentences(sentences: list[Sequence[str]]) -> Corpus:
    filled = np.flatnonzero(list(map(len, sentences)))
    outline = Outline(np.full(len(filled), DOCUMENT, np.uint8), filled, ("",) * len(sentences))
    return Corpus(Batch.of(list(filter(len, sentences))), structure=Structure(None, outline))


def _of_raw_texts(texts: list[str], tokenizer: Tokenizer) -> Corpus:
    """Split the texts in one call, and then count each word's offsets from its own text."""
    found = tokenizer.segment(_BETWEEN.join(texts))
    (surface, outline), bounds = found.structure(), found.words.sentence_starts
    assert surface is not None
    starts = np.array([0, *accumulate(len(text) + len(_BETWEEN) for text in texts)])
    documents = starts.searchsorted(surface.offsets[bounds[:-1], 0], "right") - 1
    offsets = surface.offsets - starts[documents][rows_of(bounds), None]
    opens = np.where(np.diff(documents, prepend=-1) > 0, np.uint8(DOCUMENT), outline.opens)
    structure = Structure(
        attrs.evolve(surface, offsets=offsets), Outline(opens, documents, ("",) * len(texts))
    )
    return Corpus(found.words, structure=structure)
