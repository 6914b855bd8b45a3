"""Texts as users hold them, cut into groups that are small enough to stay in the processor's cache.

A group holds either raw texts or lists of words. A missing text is an empty one of either kind.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.util import find_spec
from itertools import groupby, islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from postag.arrays import Bytes, Offsets, starts_of
from postag.errors import InputError, InputTypeError
from postag.text.batch import Batch, as_words, chunk_bounds
from postag.text.corpus import Corpus
from postag.text.packing import pack
from postag.text.strings import Strings, decode
from postag.tokenizers.segmentation import character_offsets

type Text = str | Sequence[str] | None
"""Raw text, the words of one sentence, or `None` for a text that is missing."""

GROUP_SIZE = 1 << 18  # About this many characters or words are annotated together.
TEXTS_AT_ONCE = 1 << 14  # This many texts are taken from the source, and then cut into groups.
BLANK_LINE = "\n\n"

_ADVICE = "a text is a string, a list of words or None"


class RawTexts(NamedTuple):
    """Text `i` starts at the character `starts[i]` of `joined`. A blank line ends each."""

    joined: str
    starts: Offsets

    def texts(self) -> list[str]:
        edges = pairwise(self.starts.tolist())
        return [self.joined[start : end - len(BLANK_LINE)] for start, end in edges]


class WordLists(NamedTuple):
    """List `i` has `lengths[i]` words. Those that have any are the sentences of `batch`."""

    batch: Batch
    lengths: Offsets


type Group = RawTexts | WordLists


class TextError(InputError):
    """A text that cannot be annotated. `number` counts the texts from 1."""

    def __init__(self, problem: str, number: int) -> None:
        super().__init__(f"text {number} {problem}")
        self.args = problem, number
        self.problem, self.number = problem, number


def slices_of(texts: Any, size: int) -> Iterator[Any]:
    """The texts, `size` at a time, as lists or as Arrow columns."""
    if isinstance(texts, str):
        return iter([[texts]])
    if _has_arrow_form(texts):
        from postag.text import arrow

        return arrow.slices_of(arrow.column_of(texts), size)
    if hasattr(texts, "tolist"):  # Much faster than to iterate over an array or a column.
        texts = texts.tolist()
    if isinstance(texts, list | tuple):
        return (texts[first : first + size] for first in range(0, len(texts), size))
    # A generator may fill the same list again, so each list is copied as it comes.
    copies = (item.copy() if type(item) is list else item for item in texts)
    return iter(lambda: list(islice(copies, size)), [])


def groups_of(texts: Any, n_before: int = 0) -> Iterator[Group]:
    """All the texts in order. A message counts `n_before` texts before the first."""
    for part in slices_of(texts, TEXTS_AT_ONCE):
        is_listed = isinstance(part, list | tuple)
        yield from (_groups_of_list if is_listed else _groups_of_column)(part, n_before)
        n_before += len(part)


def check_texts(texts: object) -> None:
    """Refuse what can be iterated over but gives no texts, such as a whole table."""
    is_table = hasattr(texts, "columns") or isinstance(texts, Mapping)  # Both give their keys.
    if is_table or isinstance(texts, bytes | Corpus) or not isinstance(texts, Iterable):
        advice = "pass a string or a list of texts" + ", such as one column" * is_table
        raise InputTypeError(f"{advice}, not {type(texts).__name__}")


def _has_arrow_form(texts: Any) -> bool:
    """A pandas column of objects has its Python strings already, and may mix kinds of text."""
    protocols = ("__arrow_c_stream__", "__arrow_c_array__", "__arrow_array__")
    return (
        any(hasattr(texts, name) for name in protocols)
        and str(getattr(texts, "dtype", "")).lower() != "object"
        and find_spec("pyarrow") is not None
    )


def _cuts(lengths: Offsets) -> Iterator[slice]:
    """Runs of texts with about `GROUP_SIZE` characters or words each."""
    bounds = chunk_bounds(starts_of(lengths + 1), GROUP_SIZE)
    return (slice(first, last) for first, last in pairwise(bounds))


def _groups_of_list(items: Sequence[Any], n_before: int) -> Iterator[Group]:
    kinds = set(map(type, items))
    if kinds <= {str, type(None)}:
        yield from _raw_groups(items if kinds == {str} else [item or "" for item in items])
    elif kinds <= {list, tuple}:
        yield from _word_groups(items)
    else:
        texts = [_text_of(item, number) for number, item in enumerate(items, n_before + 1)]
        # An empty text fits a run of either kind, so missing values never break a run.
        empty = next((text[:0] for text in texts if text), "")
        for is_raw, run in groupby((text or empty for text in texts), _is_raw):
            yield from (_raw_groups if is_raw else _word_groups)(list(run))


def _is_raw(text: object) -> bool:
    return isinstance(text, str)


def _text_of(item: Any, number: int) -> str | Sequence[str]:
    if isinstance(item, str):
        return item
    if hasattr(item, "as_py"):  # A value of an Arrow column.
        return _text_of(item.as_py(), number)
    # pandas has NaN or its own NA for a missing value.
    if (
        item is None
        or type(item).__name__ == "NAType"
        or (isinstance(item, float) and item != item)
    ):
        return ""
    if isinstance(item, bytes) or not isinstance(item, Iterable):
        raise InputTypeError(f"{_ADVICE}, and text {number} is {item!r:.40}")
    return as_words(item)  # type: ignore[arg-type]


def _raw_groups(texts: Sequence[Any]) -> Iterator[Group]:
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    for cut in _cuts(lengths):
        joined = BLANK_LINE.join([*texts[cut], ""])
        yield RawTexts(joined, starts_of(lengths[cut] + len(BLANK_LINE)))


def _word_groups(sentences: Sequence[Any]) -> Iterator[Group]:
    lengths = np.fromiter(map(len, sentences), np.int64, len(sentences))
    for cut in _cuts(lengths):
        yield WordLists(Batch.of(list(filter(len, sentences[cut]))), lengths[cut])


def _groups_of_column(column: Any, n_before: int) -> Iterator[Group]:
    from postag.text import arrow

    if arrow.holds_strings(column.type):
        yield from _raw_groups_of_strings(arrow.strings_of(column), n_before)
    elif arrow.holds_word_lists(column.type):
        words, lengths = arrow.word_lists_of(column)
        starts = starts_of(lengths)
        for cut in _cuts(lengths):
            own = words.slice(starts[cut.start], starts[cut.stop] - starts[cut.start])
            yield _word_group_of_column(own, lengths[cut], n_before + cut.start)
    elif column.null_count == len(column):  # pandas makes floats of a column with no values.
        yield from _raw_groups([""] * len(column))
    else:
        raise InputTypeError(f"{_ADVICE}, and this column holds {column.type}")


def _raw_groups_of_strings(texts: Strings, n_before: int) -> Iterator[Group]:
    for cut in _cuts(texts.ends - texts.starts):
        data, offsets = pack(*texts.take(cut), BLANK_LINE.encode())
        joined = _decoded(data, offsets, np.arange(cut.start, cut.stop) + n_before + 1)
        if len(joined) < len(data):
            offsets, _ = character_offsets(Strings(data, offsets, offsets))
        yield RawTexts(joined, offsets)


def _word_group_of_column(column: Any, lengths: Offsets, n_before: int) -> WordLists:
    from postag.text import arrow

    starts = starts_of(lengths)
    if column.null_count:
        number = starts.searchsorted(arrow.nulls_of(column).argmax(), "right")
        raise TextError("has a null among its words", n_before + int(number))
    words = arrow.strings_of(column)
    # Only a word that is not ASCII needs a closer look, and English has few.
    high_bytes = np.flatnonzero(words.data >= 0x80)
    if len(high_bytes) < words.size:
        places = words.ends.searchsorted(high_bytes, "right")
        places = places[np.diff(places, prepend=-1) > 0]
    else:
        places = np.arange(words.size)
    data, offsets = pack(*words.take(places), b" ")
    others = _decoded(data, offsets, starts.searchsorted(places, "right") + n_before)
    normalized = words if unicodedata.is_normalized("NFC", others) else words.normalized()
    return WordLists(Batch(normalized, words, starts_of(lengths[lengths > 0])), lengths)


def _decoded(data: Bytes, starts: Offsets, numbers: Offsets) -> str:
    """The bytes from `starts[i]` on are of text `numbers[i]`. Parquet's reader checks none."""
    try:
        return decode(data)
    except UnicodeDecodeError as error:
        number = numbers[starts.searchsorted(error.start, "right") - 1]
        raise TextError("is not UTF-8", int(number)) from None
