"""From corpora and bytes to files."""

import codecs
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import pairwise

import attrs
import numpy as np

from postag.collector import collector_paused
from postag.errors import OutputError, PluginError
from postag.files import FilePath, check_writable, replacing
from postag.formats.base import Format, Write, source_of
from postag.formats.detection import named_for_output
from postag.formats.reading import Reader
from postag.formats.sources import (
    STANDARD_STREAM,
    is_redirected_to,
    needs_bom,
    through_compression,
)
from postag.text.batch import chunk_bounds
from postag.text.corpus import Corpus, TaggedSentences
from postag.text.strings import encode

DEFAULT_FORMAT = "word/TAG"
CHUNK_TOKENS = 1 << 20


def write_corpus(
    corpus: TaggedSentences, path: FilePath, format: str | None = None, column: str | None = None
) -> None:
    """Write a corpus in the format that the extension names, or else as `word/TAG`.

    All that the format can hold is written. `column` is the field of CoNLL-U for the main layer.
    """
    whole = Corpus.of(corpus)
    writer = Reader(column=column).build(format or named_for_output(path) or DEFAULT_FORMAT)
    if source := source_of(whole):
        writer = attrs.evolve(writer.for_source(source), column=column)
    writer = writer.for_corpora([whole])
    cuts = {*chunk_bounds(whole.batch.sentence_starts, CHUNK_TOKENS)}
    if whole.verbatim:  # A part comes from one kind of file.
        cuts.update((np.flatnonzero(np.diff(whole.verbatim.read_by)) + 1).tolist())
    with writing(path) as raw, document(writer, raw, path) as write:
        for first, last in pairwise(sorted(cuts)) if len(cuts) > 2 else [(0, len(whole))]:
            part = whole if last - first == len(whole) else whole[first:last]
            with collector_paused():
                write(as_bytes(attrs.evolve(writer, n_written=first).write(part), writer))


def write_table(rows: Iterable[Iterable[object]], path: FilePath) -> None:
    """Write a report's rows as CSV or a workbook if the extension says so, and else as TSV."""
    from postag.formats.tables.base import TableFormat

    name = named_for_output(path)
    table = Reader().build(name if name in ("csv", "xlsx") else "tsv")
    assert isinstance(table, TableFormat)
    with writing(path) as raw, document(attrs.evolve(table, columns=()), raw, path) as write:
        cells = ([" ".join(str(value or "").split()) for value in row] for row in rows)
        write(table.lines_of([list(map(table.cell_for, row)) for row in cells]).data.tobytes())


@contextmanager
def writing(path: FilePath, inputs: Iterable[str] = ()) -> Iterator[Write]:
    """Yield a function that writes to "-", or to a file that is replaced only at the end."""
    with ExitStack() as stack:
        if path == STANDARD_STREAM:
            for name in inputs:
                if is_redirected_to(name, [sys.stdout]):
                    raise OutputError(
                        f"{name}: is the output and also the input; name another file"
                    )
            sys.stdout.flush()
            file = plain = sys.stdout.buffer
        else:
            check_writable(
                path, ["/dev/stdin" if name == STANDARD_STREAM else name for name in inputs]
            )
            file = stack.enter_context(replacing(path))
            plain = stack.enter_context(through_compression(file, path, "wb"))

        at_start = True

        def write(data: bytes) -> None:
            nonlocal at_start
            is_marked = at_start and needs_bom(data) and data != codecs.BOM_UTF8
            plain.write(codecs.BOM_UTF8 + data if is_marked else data)
            at_start &= not data
            file.flush()

        yield write


@contextmanager
def document(
    writer: Format, raw: Write, path: FilePath, inputs: Sequence[str] = ()
) -> Iterator[Write]:
    """Yield a function for the body of a file, and write what comes before and after that."""
    is_file = path != STANDARD_STREAM or is_redirected_to("/dev/stdout", [sys.stdout])
    with writer.sink(raw, inputs) as write:
        if writer.has_bom or (writer.has_bom is None and is_file):
            write(codecs.BOM_UTF8)
        write(encode(writer.header()))
        yield write
        write(encode(writer.footer()))


def as_bytes(text: str | bytes, writer: Format) -> bytes:
    """What a format wrote, which may be a plug-in's work."""
    if not isinstance(text, str | bytes):
        raise PluginError(f"the format {writer.name} must write str or bytes, not {text!r:.40}")
    return text if isinstance(text, bytes) else encode(text)
