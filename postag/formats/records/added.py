"""The fields that a record gains: lists with one item for each word of its text."""

import json
from functools import cached_property

import attrs
import numpy as np
lazy import pyarrow as pa

from postag.arrays import Ids, Offsets
from postag.text.corpus import CONFIDENCE, Corpus
from postag.text.layer import UNTAGGED
from postag.text.packing import pack
from postag.text.strings import Strings
from postag.text.surface import NO_OFFSET, Surface
from postag.text.vocabulary import number_strings

_quoted = json.encoder.encode_basestring


@attrs.frozen(eq=False, slots=False)
class AddedFields:
    """Document `i` of `corpus` is the text of record `i`. `prefix` starts each field's name."""

    corpus: Corpus
    prefix: str = ""

    @property
    def names(self) -> list[str]:
        names = ("words", *self.corpus.layers, "sentences", "starts", "ends")
        return [self.prefix + name for name in names]

    def as_json(self) -> list[list[str]]:
        """For each field, the JSON array of each record."""
        ids, words = number_strings(self.corpus.batch.written)
        columns = [self._json_arrays(ids, list(map(_quoted, words.tolist())))]
        for name in self.corpus.layers:
            layer = self.corpus.layer(name)
            values = layer.values if name == CONFIDENCE else map(_quoted, layer.values)
            columns.append(self._json_arrays(layer.ids, list(values)))
        for numbers in self._positions():
            # Only the numbers that occur are spelled. The last place is for `NO_OFFSET`.
            occurs = np.zeros(numbers.max(initial=0) + 2, np.bool_)
            occurs[numbers] = True
            places = np.append(np.cumsum(occurs[:-1]) - 1, -1)
            spellings = list(map(str, np.flatnonzero(occurs[:-1]).tolist()))
            columns.append(self._json_arrays(places[numbers], spellings))
        return columns

    def as_arrow(self) -> list[pa.Array]:
        """For each field, an array with a list for each record."""
        from postag.text import arrow

        columns = [arrow.string_array(self.corpus.batch.written)]
        for name in self.corpus.layers:
            layer = self.corpus.layer(name)
            values = arrow.string_array(Strings.of(layer.values))
            values = values.cast("float64") if name == CONFIDENCE else values
            columns.append(values.take(arrow.integer_array(layer.ids, UNTAGGED)))
        columns += [arrow.integer_array(numbers, NO_OFFSET) for numbers in self._positions()]
        return [arrow.list_array(column, self._record_starts) for column in columns]

    @cached_property
    def _record_starts(self) -> Offsets:
        """The first word of each record, and then the number of words."""
        outline = self.corpus.outline
        firsts = outline.documents.searchsorted(np.arange(len(outline.document_ids) + 1))
        return self.corpus.batch.sentence_starts[firsts]

    def _positions(self) -> list[Offsets]:
        """Each word's sentence, start and end."""
        corpus = self.corpus
        _, sentences = corpus.outline.numbers_of_words(corpus.batch.sentence_starts)
        offsets = (corpus.surface or Surface.spaced(corpus.batch.written)).offsets
        return [sentences, *offsets.T]

    def _json_arrays(self, ids: Ids | Offsets, spellings: list[str]) -> list[str]:
        """Word `i` has the value `spellings[ids[i]]`, or null if its id is -1."""
        data, offsets = pack(*Strings.of([*spellings, "null"]).take(ids), b",")
        edges = offsets[self._record_starts]
        items = Strings(data, edges[:-1].copy(), np.maximum(edges[1:] - 1, edges[:-1]))
        return [f"[{inside}]" for inside in items.tolist()]
