"""Work on data frames. It needs pandas and pyarrow, which Dask's own data frames need too."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from postag.api import load
from postag.errors import InputTypeError, OptionError
from postag.files import FilePath
from postag.formats.records.added import AddedFields
from postag.integrations.dask.shipping import packed, unpacked
from postag.pipeline.texts import Annotator
from postag.taggers.base import Tagger
from postag.tokenizers.base import Tokenizer


def annotate(
    frame: Any,
    text_field: str,
    model: Tagger | FilePath = "en",
    layers: Sequence[str] | None = None,
    *,
    tokenizer: Tokenizer | str | None = None,
    prefix: str = "",
) -> Any:
    """A lazy Dask DataFrame with the rows and columns of `frame`, and the words of each row's text.

    The new columns are those of `postag tag --text-field`: `words`, one for each layer,
    `sentences`, `starts` and `ends`, each a list with an item for each word. Their names start with
    `prefix`. A column of such a name in `frame`, or none called `text_field`, is an `OptionError`.
    """
    if not (hasattr(frame, "map_partitions") and hasattr(frame, "columns")):
        raise InputTypeError(f"pass a Dask DataFrame, not {type(frame).__name__}")
    if text_field not in frame.columns:
        choices = ", ".join(map(repr, frame.columns))
        raise OptionError(f"there is no column {text_field!r}; choose from {choices}")
    annotator = Annotator.of(model if isinstance(model, Tagger) else load(model), layers, tokenizer)
    for name in AddedFields(annotator.corpus([]), prefix).names:
        if name in frame.columns:
            raise OptionError(f"there is a column {name!r} already; pass a prefix for the new ones")
    empty = _with_words(frame._meta, annotator, text_field, prefix)
    return frame.map_partitions(_annotate, packed(annotator), text_field, prefix, meta=empty)


def _annotate(part: Any, annotator: bytes, text_field: str, prefix: str) -> Any:
    return _with_words(part, unpacked(annotator), text_field, prefix)


def _with_words(part: Any, annotator: Annotator, text_field: str, prefix: str) -> Any:
    added = AddedFields(annotator.corpus(part[text_field]), prefix)
    columns = map(import_module("pandas").arrays.ArrowExtensionArray, added.as_arrow())
    return part.assign(**dict(zip(added.names, columns, strict=True)))
