"""From files to a file, a chunk at a time: read, add a layer if asked to, and write."""

import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Protocol

import attrs
import numpy as np

from postag.errors import OptionError, OutputError
from postag.escaping import visible
from postag.files import FilePath
from postag.formats.base import Format
from postag.formats.chunk import Chunk
from postag.formats.detection import named_by_extension, named_for_output
from postag.formats.reading import Piece, Reader
from postag.formats.sources import STANDARD_STREAM, Paths, expand, extension_of, total_size
from postag.formats.writing import DEFAULT_FORMAT, as_bytes, document, writing
from postag.progress import progress
from postag.text.corpus import Corpus
from postag.threads import ordered_map

# What a result is written as, where the input's own format cannot hold it.
_FALLBACKS = (DEFAULT_FORMAT, "tsv", "jsonl")

Step = Callable[[Corpus], Corpus]


class Change(Protocol):
    """What is done to each chunk on its way."""

    @property
    def needs(self) -> frozenset[str]:
        """What the output's format must hold."""

    def for_file(self, head: Corpus, reader: Reader, writer: Format) -> Step:
        """The step for each chunk of the file that starts with `head`."""


class _Job(NamedTuple):
    piece: Piece
    step: Step
    head: Corpus | None
    """The piece's corpus, if it is the first of its file and so has been read already."""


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
    with writing(output, files) as raw, progress("Working", total_size(files)) as advance:
        # The input's own extension asks for its format: a .conll file may hold CoNLL-U.
        is_same = set(map(extension_of, files)) == {extension_of(output)}
        if to is None and not (is_same and (change or extension_of(output) != "conllu")):
            to = named_for_output(output)
        # In `postag tag . | gzip > z.gz`, z.gz is empty now and would later be read as input.
        files = [f for f in files if not Path(f).is_file() or Path(f).stat().st_size] or files[:1]
        pieces = reader.pieces(paths if isinstance(paths, Chunk) else files)
        first = next(pieces, None)
        if first is None:
            return
        writer = _writer_for(first.format, reader, to, change, output)
        jobs = _jobs(chain([first], pieces), reader, writer, change, is_chosen=to is not None)
        job = next(jobs)
        samples = [job.step(job.head or job.piece.read())]
        if len(files) > 1 and writer.has_columns:
            heads = (next(reader.pieces(file)) for file in files[1:] if Path(file).is_file())
            with warnings.catch_warnings(action="ignore"):
                others = _jobs(heads, reader, writer, change, is_chosen=to is not None)
                samples += [step(head[:1]) for _, step, head in others if head]
        writer, job = writer.for_corpora(samples), _Job(job.piece, _unchanged, samples[0])
        is_shown = output == STANDARD_STREAM and sys.stdout.isatty()
        with document(writer, raw, output, files) as write:
            for size, data in _written(chain([job], jobs), writer, workers):
                write(for_a_terminal(data) if is_shown and not writer.is_styled else data)
                if not is_shown:
                    advance(size)


def _writer_for(
    source: Format, reader: Reader, to: str | Format | None, change: Change | None, output: FilePath
) -> Format:
    needed = change.needs if change else frozenset()
    fallbacks = (format for format in map(reader.build, _FALLBACKS) if needed <= format.holds)
    if to is None and not source.is_text and not named_by_extension(output):
        to = "csv"
    writer = reader.build(to) if isinstance(to, str) else to
    writer = writer or (source if needed <= source.holds else next(fallbacks))
    if not needed <= writer.holds:
        lacking = " or ".join(sorted(needed - writer.holds)).replace("n_best", "n-best lists")
        raise OptionError(f"{writer.name} cannot hold {lacking}; try {next(fallbacks).name}")
    return writer.for_source(source)


def _jobs(
    pieces: Iterable[Piece], reader: Reader, writer: Format, change: Change | None, is_chosen: bool
) -> Iterator[_Job]:
    """Each piece with the step for its file. `is_chosen` says that the user named the writer."""
    step: Step = _unchanged
    for piece in pieces:
        head = None if piece.chunk.before else piece.read()
        if head is not None:
            if change:
                step = change.for_file(head, reader, writer)
            elif "tags" in writer.holds:
                piece.format.require_tags(piece.chunk.head())
            if "tags" in writer.holds and (lost := _left_out(step(head[:0]), head, piece, writer)):
                note = f"{piece.chunk.path}: {writer.name} has no place for its {', '.join(lost)}"
                if not is_chosen and (change is None or change.needs == {"tags"}):
                    raise OutputError(f"{note}; name the output's format with --to")
                warnings.warn(note, stacklevel=1)
        yield _Job(piece, step, head)


def _left_out(result: Corpus, head: Corpus, piece: Piece, writer: Format) -> list[str]:
    """What a file has, and its result will lack."""
    if type(piece.format) is type(writer):
        return []
    others = [name for name in head.layers if name != result.main and "layers" not in writer.holds]
    lost = [name for name in others if head.layer(name).values]
    return [*lost, *filter(None, [piece.format.extras(writer)])]


def _written(jobs: Iterable[_Job], writer: Format, workers: int) -> Iterator[tuple[int, bytes]]:
    """For each job, how many bytes it had, and its output."""

    def numbered() -> Iterator[tuple[_Job, Future[int], Future[int]]]:
        """A worker learns the number of its first sentence from the worker before it."""
        before = Future[int]()
        before.set_result(0)
        for job in jobs:
            yield job, before, (before := Future[int]())

    def work(task: tuple[_Job, Future[int], Future[int]]) -> tuple[Piece, bytes]:
        (piece, step, head), before, after = task
        n_sentences = 0
        try:
            corpus = piece.read() if head is None else head
            n_sentences = int(np.count_nonzero(corpus.batch.lengths))
        finally:
            after.set_result(before.result() + n_sentences)
        own, result = attrs.evolve(writer, n_written=before.result()), step(corpus)
        text = (
            own.retag(piece.chunk, result) if type(piece.format) is type(own) else own.write(result)
        )
        return piece, as_bytes(text, own)

    tail = b""
    for piece, data in ordered_map(work, numbered(), workers):
        if not piece.chunk.before and data:  # The file before may have stopped short.
            data = writer.missing_end(tail) + data
        tail = (tail + data[-16:])[-16:]
        yield len(piece.chunk.data), data


def _unchanged(corpus: Corpus) -> Corpus:
    return corpus


def for_a_terminal(data: bytes) -> bytes:
    text = data.decode(errors="surrogateescape")
    return re.sub(r"[^\t\n]+", lambda cell: visible(cell[0]), text).encode()
