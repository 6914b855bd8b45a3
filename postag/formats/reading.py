"""From files to chunks, batches and corpora."""

import codecs
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import attrs
import numpy as np

from postag.collector import collector_paused
from postag.errors import InputError, OptionError, PluginError
from postag.files import FilePath
from postag.formats.base import Chunk, Format, formats
from postag.formats.detection import (
    HEAD_SIZE,
    SEPARATORS,
    UNTAGGED_FORMATS,
    detect,
    untagged_format,
)
from postag.formats.sources import BLOCK_SIZE, Paths, count_lines, expand, read_blocks, shown
from postag.text.batch import Batch
from postag.text.corpus import Corpus

if TYPE_CHECKING:
    from postag.text.tokenizer import Tokenizer


class Piece(NamedTuple):
    """A chunk, and the format that reads it."""

    format: Format
    chunk: Chunk

    def read(self) -> Corpus:
        """The sentences, with an empty one for an empty line in formats of one sentence a line."""
        try:
            with collector_paused():
                return Corpus.of(self.format.read(self.chunk))
        except (ValueError, LookupError, TypeError) as error:
            if isinstance(error, InputError | OptionError):
                raise
            place = f"{self.chunk.path} from line {self.chunk.line} on"
            raise PluginError(
                f"the format {self.format.name} failed on {place}: {error}"
            ) from error


@attrs.frozen(kw_only=True)
class Reader:
    """How to read files. Whatever is `None` follows from each file."""

    format: str | None = None
    column: str | None = attrs.field(default=None, converter=attrs.converters.optional(str))
    word_column: str | None = attrs.field(default=None, converter=attrs.converters.optional(str))
    encoding: str | None = None
    tokenizer: "Tokenizer | None" = None
    tagset: tuple[str, ...] | None = ()
    """Tags that tell a tagged file from plain text, or `None` if the files are surely tagged."""

    def __attrs_post_init__(self) -> None:
        if self.format is not None:
            formats[self.format]  # An unknown name is refused before any input is awaited.

    def build(self, name: str) -> Format:
        cls = formats[name]
        return cls(column=self.column, word_column=self.word_column, tokenizer=self.tokenizer)

    def pieces(self, paths: Paths | Chunk, size: int = BLOCK_SIZE) -> Iterator[Piece]:
        """Chunks of about `size` bytes, or of what a pipe has brought so far."""
        if isinstance(paths, Chunk):
            yield Piece(self._format_of(paths.path, paths, None, b""), paths)
            return
        for path in expand(paths):
            yield from self._pieces_of(path, size)

    def corpus(self, paths: Paths) -> Corpus:
        """All the tagged sentences of some files."""
        parts = []
        for piece in attrs.evolve(self, tagset=None).pieces(paths, 16 * BLOCK_SIZE):
            if self.format is None and "tags" not in piece.format.holds:
                _refuse_untagged(piece.chunk)
            piece.format.require_tags(piece.chunk)
            parts.append(piece.read())
        corpus = Corpus.concatenate(parts)
        bounds = corpus.batch.sentence_starts
        starts = bounds[np.append(True, bounds[1:] > bounds[:-1])]  # Blank lines are no sentences.
        return attrs.evolve(corpus, batch=attrs.evolve(corpus.batch, sentence_starts=starts))

    def _pieces_of(self, path: FilePath, size: int) -> Iterator[Piece]:
        name, line, head = shown(path), 1, b""
        format: Format | None = None
        blocks: list[bytes] = []
        waiting, enough, has_bom = 0, min(HEAD_SIZE, size), False
        for block in read_blocks(path, self.encoding, size, shows_bom=True):
            if block is codecs.BOM_UTF8:
                has_bom = True
                continue
            blocks.append(block)
            waiting += len(block)
            if block and waiting < enough:
                continue
            data = b"".join(blocks)
            chunk = Chunk(data[: data.rfind(b"\n") + 1], name, line, has_bom)
            cut = 0
            if chunk.data and (format or self.format or not chunk.data.isspace()):
                fitted = self._format_of(path, chunk, format, head)
                is_over = fitted.ends_at_pause and not block and len(chunk.data) == len(data)
                cut = len(data) if is_over else fitted.cut(chunk)
            if cut:
                format, chunk = fitted, chunk._replace(data=chunk.data[:cut])
                head += chunk.data[: HEAD_SIZE - len(head)]
                line += count_lines(chunk.data)
                yield Piece(format, chunk)
            blocks, waiting = [data[cut:]], len(data) - cut
            # Doubling spares a long sentence from being searched again for each block.
            enough = max(2 * waiting, format.chunk_size if format else 0)
        rest = Chunk(b"".join(blocks), name, line, has_bom)
        if rest.data or format is None:
            yield Piece(self._format_of(path, rest, format, head), rest)

    def _format_of(self, path: FilePath, chunk: Chunk, known: Format | None, head: bytes) -> Format:
        """The format of a chunk. Those before it were in `known`, and started with `head`."""
        if known is None:
            name = self.format or detect(path, chunk, self.tagset)
            if self.tokenizer and not self.format and name in UNTAGGED_FORMATS:
                name = "text"
            return self.build(name).fitted(chunk)
        # The first lines of a slow pipe may have had no punctuation to tell the two apart.
        if not self.format and len(head) < HEAD_SIZE and known.name == "tokens":
            return self.build(
                untagged_format((head + chunk.data)[:HEAD_SIZE].decode(errors="ignore"))
            )
        return known


def read_corpus(
    path: Paths,
    format: str | None = None,
    column: str | int | None = "upos",
    encoding: str | None = None,
    *,
    word_column: str | int | None = None,
) -> Corpus:
    """The tagged sentences of a file, a folder, "-" for standard input, or a list of these.

    The format follows from each file's extension or first lines. `column` and `word_column` choose
    by name or number, in formats that have columns.
    """
    reader = Reader(format=format, column=column, word_column=word_column, encoding=encoding)
    return reader.corpus(path)


def read_batches(
    paths: Paths,
    format: str | None = None,
    encoding: str | None = None,
    tokenizer: "Tokenizer | None" = None,
) -> Iterator[Batch]:
    """The words of files in any format, lazily. An empty line gives an empty sentence."""
    reader = Reader(format=format, encoding=encoding, tokenizer=tokenizer)
    return (piece.read().batch for piece in reader.pieces(expand(paths)))


def _refuse_untagged(chunk: Chunk) -> None:
    for number, line in chunk.lines():
        for item in line.split():
            if not any(mark in item[1:-1] for mark in SEPARATORS):
                advice = "name the format with --format or format=: word/TAG, conll, tokens, ..."
                raise chunk.error(f"{item[:40]!r} has no tag; {advice}", number)
