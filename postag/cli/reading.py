"""The options that say how to read files, as one `Reader`."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

from postag.cli import options
from postag.cli.printing import say

if TYPE_CHECKING:
    from postag.formats import Reader

_READER_FIELDS = ("format", "column", "word_column", "encoding", "tokenizer")


def with_reader(command: Callable[..., None]) -> Callable[..., None]:
    """Add the reading options to a command, which gets them, and any --tokenizer, as `reader`."""

    @options.format
    @options.column
    @options.word_column
    @options.encoding
    @wraps(command)
    def run(**arguments: Any) -> None:
        chosen = {name: arguments.pop(name, None) for name in _READER_FIELDS}
        command(reader=options.reader_of(**chosen), **arguments)

    return run


def gold_reader(reader: "Reader", tagset: Sequence[str], files: Sequence[str]) -> "Reader":
    """Unless --column says otherwise, read the CoNLL-U column that `postag tag` would fill."""
    import attrs

    from postag.formats.sources import expand
    from postag.formats.tagsets import column_for

    first = expand(files)[0]
    if reader.column or not Path(first).is_file():  # A pipe can be read only once.
        return reader
    head = next(attrs.evolve(reader, tagset=None).pieces(first))
    if head.format.name != "conllu":
        return reader
    column = column_for(tagset, head.read().tagset)
    if column != "upos":
        say(f"reading the {column} column, which suits the model's tags; --column names another")
    return attrs.evolve(reader, column=column)
