"""From files to files, a chunk at a time: converted, or changed on the way."""

import codecs
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Protocol, TypeGuard

import attrs

from postag.errors import OptionError
from postag.escaping import visible
from postag.files import FilePath
from postag.formats.base import Chunk, Format
from postag.formats.detection import named_for_output
from postag.formats.reading import Piece, Reader
from postag.formats.sources import (
    STANDARD_STREAM,
    Paths,
    expand,
    extension_of,
    total_size,
)
from postag.formats.writing import DEFAULT_FORMAT, as_bytes, writing
from postag.progress import progress
from postag.text.corpus import Corpus
from postag.text.strings import encode
from postag.threads import ordered_map

if TYPE_CHECKING:
    from postag.formats.table import TableFormat

# What a result is written as, where the input's own format cannot hold it.
_FALLBACKS = (DEFAULT_FORMAT, "tsv", "jsonl")


class Change(Protocol):
    """What is done to each chunk on its way, with the tags and the scores that it may get."""

    @property
    def tagset(self) -> Sequence[str]: ...
    @property
    def scores(self) -> Sequence[str]: ...
    def __call__(self, corpus: Corpus) -> Corpus: ...


def convert(
    paths: Paths, output: FilePath, to: str | None = None, reader: Reader | None = None
) -> None:
    """Write files again as one, in the format `to` or the one that `output`'s extension names."""
    if not (to or named_for_output(output)):
        raise OptionError("name the format to write with --to or to=")
    rewrite(paths, output, reader or Reader(), to)


def rewrite(
    paths: Paths | Chunk,
    output: FilePath,
    reader: Reader,
    to: str | Format | None = None,
    change: Change | None = None,
    workers: int = 1,
) -> None:
    """Stream files to `output`. Each worker reads, changes and writes whole chunks."""
    files = [] if isinstance(paths, Chunk) else expand(paths)
    reader = attrs.evolve(reader, tagset=tuple(change.tagset)) if change else reader
    pieces = reader.pieces(paths if isinstance(paths, Chunk) else files)
    with writing(output, files) as write, progress("Working", total_size(files)) as advance:
        is_shown = output == STANDARD_STREAM and sys.stdout.isatty()
        is_styled = isinstance(to, Format) and to.is_styled
        # The input's own extension asks for its format: a .conll file may hold CoNLL-U.
        if to is None and set(map(extension_of, files)) != {extension_of(output)}:
            to = named_for_output(output)
        for size, data in _rewritten(pieces, reader, to, change, workers, len(files)):
            write(_for_a_terminal(data) if is_shown and not is_styled else data)
            if not is_shown:
                advance(size)


def _rewritten(
    pieces: Iterator[Piece],
    reader: Reader,
    to: str | Format | None,
    change: Change | None,
    workers: int,
    n_files: int,
) -> Iterator[tuple[int, bytes]]:
    """For each piece, how many bytes it had, and its output."""
    writer = reader.build(to) if isinstance(to, str) else to
    first = next(pieces, None)
    if first is None:
        return
    # From one kind of table to another, all columns go along.
    into = writer if n_files <= 1 and _are_sheets(first.format, writer) else None
    writer = _writer_for(first, reader, first.format if into else writer, change)
    header = writer.header(change.scores if change else ())
    # A table keeps its own header and columns only if it is alone, since several may differ.
    retagged = type(writer) if n_files <= 1 or not header else None
    if _is_table(writer) and type(first.format) is retagged:
        if change and not (reader.format or reader.column):
            writer.check_replaceable(first.chunk, change.tagset)
        if first.chunk.has_bom:  # Without it, Excel misreads all but ASCII.
            yield 0, codecs.BOM_UTF8

    def work(piece: Piece) -> tuple[Piece, bytes]:
        format, chunk = piece
        if not change and "tags" in writer.holds:
            format.require_tags(chunk)
        if type(format) is retagged:
            same_file = chunk.path == first.chunk.path
            format = writer if same_file else attrs.evolve(format, column=writer.column)
        else:
            _report_other_columns(piece)
        corpus = Piece(format, chunk).read()
        corpus = change(corpus) if change else corpus
        if _is_table(format) and _is_table(into):
            return piece, encode(format.retag(chunk, corpus, into))
        text = format.retag(chunk, corpus) if type(format) is retagged else writer.write(corpus)
        return piece, as_bytes(text, writer)

    if type(first.format) is not retagged:
        yield 0, encode(header)
    tail = b""
    for piece, data in ordered_map(work, chain([first], pieces), workers):
        if piece.chunk.line == 1 and tail and data:  # The file before may have stopped short.
            missing = len(writer.sentence_end) - (len(tail) - len(tail.rstrip(b"\n")))
            data = b"\n" * (0 if tail.endswith(writer.sentence_end) else missing) + data
        tail = (tail + data[-16:])[-16:]
        yield len(piece.chunk.data), data


def _writer_for(
    first: Piece, reader: Reader, wanted: Format | None, change: Change | None
) -> Format:
    needed = {"tags", *change.scores} if change else set()
    fallbacks = (format for format in map(reader.build, _FALLBACKS) if needed <= format.holds)
    writer = wanted or (first.format if needed <= first.format.holds else next(fallbacks))
    if not needed <= writer.holds:
        lacking = " or ".join(sorted(needed - writer.holds)).replace("n_best", "n-best lists")
        raise OptionError(f"{writer.name} cannot hold {lacking}; try {next(fallbacks).name}")
    if type(writer) is not type(first.format):
        tagset = change.tagset if change else first.read().tagset
        return writer.for_tags(tagset, None, change is not None)
    return first.format.for_tags(change.tagset, first.chunk, True) if change else first.format


def _is_table(format: Format | None) -> "TypeGuard[TableFormat]":
    return format is not None and format.is_table


def _are_sheets(source: Format, target: Format | None) -> bool:
    """Whether these are two kinds of table, with a header to take from one to the other."""
    if not (_is_table(source) and _is_table(target)):
        return False
    return bool(source.layout.header) and target.has_header and type(source) is not type(target)


def _report_other_columns(piece: Piece) -> None:
    format, chunk = piece
    if _is_table(format) and chunk.line == 1 and format.layout.others:
        names = ", ".join(map(repr, format.layout.others))
        note = f"only words and tags are written, and these columns are left out: {names}"
        warnings.warn(f"{chunk.path}: {note}", stacklevel=1)


def _for_a_terminal(data: bytes) -> bytes:
    text = data.decode(errors="surrogateescape")
    return re.sub(r"[^\t\n]+", lambda cell: visible(cell[0]), text).encode()
