"""Between Arrow's arrays and postag's, with no Python object for a value. It needs pyarrow.

Arrays are built from buffers throughout, because `pyarrow.array` would import pandas.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from postag.arrays import Bytes, Mask, Offsets, read_only
from postag.errors import MissingExtraError
from postag.text.layer import UNTAGGED, Layer
from postag.text.packing import pack
from postag.text.strings import Strings
from postag.text.surface import NO_OFFSET

try:
    import pyarrow as pa
except ImportError:
    raise MissingExtraError.of("arrow") from None

lazy from postag.text.corpus import Corpus

_SURROGATE_LEAD, _SURROGATE_SECOND = 0xED, 0xA0
_REPLACEMENT_CHARACTER = "\ufffd".encode()


def table_of(corpus: Corpus) -> pa.Table:
    """What `Corpus.to_arrow` returns."""
    outline, surface, bounds = corpus.outline, corpus.surface, corpus.batch.sentence_starts
    if surface is None:
        starts = ends = _unknown_integers(corpus.n_tokens)
    else:
        starts, ends = (integer_array(edges, NO_OFFSET) for edges in surface.offsets.T)
    documents, sentences = outline.numbers_of_words(bounds)
    columns = {
        "document": integer_array(documents),
        "sentence": integer_array(sentences),
        "text": string_array(corpus.batch.written),
        "start": starts,
        "end": ends,
    }
    for name in corpus.layers:
        title = name  # A table that was read from a file may have a column "text" of its own.
        while title in columns or (title != name and title in corpus.layers):
            title = f"other {title}"
        columns[title] = _dictionary_array(corpus.layer(name))
    return pa.Table.from_arrays(list(columns.values()), list(columns))


def integer_array(values: NDArray[np.integer[Any]], missing: int | None = None) -> pa.Array:
    """An array that shares the memory of `values`. `missing` is the negative value for null."""
    values, validity = np.ascontiguousarray(values), None
    if missing is not None and values.min(initial=0) == missing:
        validity = pa.py_buffer(np.packbits(values != missing, bitorder="little"))
        values = np.maximum(values, 0)
    kind = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(kind, len(values), [validity, pa.py_buffer(values)])


def string_array(strings: Strings) -> pa.Array:
    """An array of `large_string`, whose offsets cannot overflow."""
    data, starts, ends = strings
    if len(starts) and np.array_equal(starts[1:], ends[:-1]):
        offsets = np.append(starts, ends[-1])
    else:
        data, offsets = pack(*strings, b"")
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(_without_surrogates(data))]
    return pa.Array.from_buffers(pa.large_string(), strings.size, buffers)


def list_array(values: pa.Array, starts: Offsets) -> pa.Array:
    """List `i` has the values from `starts[i]` up to `starts[i + 1]`."""
    return pa.LargeListArray.from_arrays(integer_array(starts), values)


def column_of(texts: Any) -> pa.ChunkedArray:
    """The Arrow form of a column of Arrow, pandas or Polars."""
    if hasattr(texts, "__arrow_c_stream__"):
        return texts if isinstance(texts, pa.ChunkedArray) else pa.chunked_array(texts)
    array = texts if isinstance(texts, pa.Array) else pa.array(texts)
    return array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array])


def slices_of(column: pa.ChunkedArray, size: int) -> Iterator[pa.ChunkedArray]:
    return (column.slice(first, size) for first in range(0, len(column), size))


def holds_strings(kind: pa.DataType) -> bool:
    """Whether each value of this type is a string, or is null."""
    if pa.types.is_dictionary(kind):
        return holds_strings(kind.value_type)
    return kind in (pa.string(), pa.large_string(), pa.string_view(), pa.null())


def holds_word_lists(kind: pa.DataType) -> bool:
    lists = pa.ListType, pa.LargeListType, pa.FixedSizeListType, pa.ListViewType
    return isinstance(kind, (*lists, pa.LargeListViewType)) and holds_strings(kind.value_type)


def strings_of(column: pa.ChunkedArray) -> Strings:
    """The values of a column that `holds_strings`, with an empty one for each null."""
    return Strings.concatenate([_strings_of_array(chunk) for chunk in column.chunks])


def word_lists_of(column: pa.ChunkedArray) -> tuple[pa.ChunkedArray, Offsets]:
    """All the words of a column that `holds_word_lists`, and how many each of its rows has."""
    words = pa.chunked_array([chunk.flatten() for chunk in column.chunks], column.type.value_type)
    return words, np.concatenate([_list_lengths(chunk) for chunk in column.chunks])


def nulls_of(array: pa.Array | pa.ChunkedArray) -> Mask:
    return np.asarray(array.is_null(), np.bool_)


def _list_lengths(array: pa.Array) -> Offsets:
    if isinstance(array, pa.FixedSizeListArray):
        lengths = np.full(len(array), array.type.list_size)
    elif isinstance(array, pa.ListViewArray | pa.LargeListViewArray):
        lengths = _integers_of(array.sizes)
    else:
        lengths = np.diff(_integers_of(array.offsets))
    return np.where(nulls_of(array), 0, lengths) if array.null_count else lengths


def _integers_of(array: pa.Array) -> Offsets:
    """The values of an array of int32 or int64, whatever stands at its nulls."""
    size = array.type.byte_width
    values = np.frombuffer(array.buffers()[1] or b"", f"i{size}", len(array), array.offset * size)
    return values.astype(np.int64)


def _strings_of_array(array: pa.Array) -> Strings:
    if not len(array):
        return Strings.of([])
    if isinstance(array, pa.DictionaryArray):
        array = array.dictionary.cast(pa.large_string()).take(array.indices)
    elif array.type not in (pa.string(), pa.large_string()):
        array = array.cast(pa.large_string())
    _, offset_buffer, data_buffer = array.buffers()
    size = 4 if array.type == pa.string() else 8
    edges = np.frombuffer(offset_buffer, f"i{size}", len(array) + 1, array.offset * size)
    data = read_only(np.frombuffer(data_buffer or b"", np.uint8)[edges[0] : edges[-1]])
    offsets = np.subtract(edges, edges[0], dtype=np.int64)
    # Arrow trusts the offsets that it is given, and kernels check no bounds.
    if offsets[-1] != len(data) or (edges[1:] < edges[:-1]).any():
        array.validate(full=True)
    starts, ends = offsets[:-1], offsets[1:]
    if array.null_count:
        ends = np.where(nulls_of(array), starts, ends)
    return Strings(data, starts, ends)


def _dictionary_array(layer: Layer) -> pa.Array:
    values = string_array(Strings.of(layer.values)).cast(pa.string())
    return pa.DictionaryArray.from_arrays(integer_array(layer.ids, UNTAGGED), values, safe=False)


def _unknown_integers(size: int) -> pa.Array:
    """An array of nulls. Its zeros take no memory until something reads them."""
    zeros = pa.py_buffer(np.zeros(size, np.int64))
    return pa.Array.from_buffers(pa.int64(), size, [zeros, zeros], null_count=size)


def _without_surrogates(data: Bytes) -> Bytes:
    """Python's strings may hold half of a UTF-16 pair, and Arrow's may not."""
    if data.max(initial=0) < _SURROGATE_LEAD:
        return data
    leads = np.flatnonzero(data[:-2] == _SURROGATE_LEAD)
    places = leads[data[leads + 1] >= _SURROGATE_SECOND]
    if len(places):
        data = data.copy()
        for step, byte in enumerate(_REPLACEMENT_CHARACTER):
            data[places + step] = byte
    return data
