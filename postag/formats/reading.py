"""From files to chunks, batches and corpora."""

import codecs
import sys
from collections.abc import Iterator
from typing import NamedTuple

import attrs
import numpy as np

from postag.collector import collector_paused
from postag.errors import InputError, OptionError, PluginError
from postag.formats.base import Format, formats
from postag.formats.chunk import HEAD_SIZE, Chunk
from postag.formats.detection import BARE_LINES, SEPARATORS, detect, named_by_extension
from postag.formats.sources import BLOCK_SIZE, STANDARD_STREAM, Paths, count_lines, expand, shown
from postag.text.batch import Batch
from postag.text.corpus import UPOS, XPOS, Corpus
lazy from postag.tokenizers.base import Tokenizer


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
    tokenizer: Tokenizer | None = None
    """What splits raw text. To name one is to say that an untagged file is not split yet."""

    model_tokenizer: Tokenizer | None = None
    """What splits raw text if `tokenizer` is `None`."""

    tagset: tuple[str, ...] | None = ()
    """Tags that tell a tagged file from plain text, or `None` if the files are surely tagged."""

    needs_sentences: bool = False
    """Whether to take each line for a sentence, in a text that has no punctuation to end them."""

    def __attrs_post_init__(self) -> None:
        if self.format is not None:
            formats[self.format]  # An unknown name is refused before any input is awaited.

    def build(self, name: str) -> Format:
        cls, tokenizer = formats[name], self.tokenizer or self.model_tokenizer
        return cls(column=self.column, word_column=self.word_column, tokenizer=tokenizer)

    def pieces(self, paths: Paths | Chunk, size: int = BLOCK_SIZE) -> Iterator[Piece]:
        """Chunks of about `size` bytes, or of what a pipe has brought so far."""
        if isinstance(paths, Chunk):
            yield Piece(self._formats_of(paths)[0], paths.ended())
            return
        for path in expand(paths):
            yield from self._pieces_of(path, size)

    def corpus(self, paths: Paths) -> Corpus:
        """All the tagged sentences of some files."""
        parts = []
        for path in expand(paths):
            blocks = list(self._blocks(path, BLOCK_SIZE))
            data = b"".join(block for block in blocks if block is not codecs.BOM_UTF8)
            chunk = Chunk(data, shown(path), has_bom=codecs.BOM_UTF8 in blocks[:1])
            [format] = attrs.evolve(self, tagset=None)._formats_of(chunk)
            if self.format is None and "tags" not in format.holds:
                _refuse_untagged(chunk)
            format.require_tags(chunk.head())
            corpus = Piece(format, chunk._replace(data=data + format.missing_end(data))).read()
            lengths = corpus.batch.lengths  # Blank lines are no sentences.
            parts.append(corpus if lengths.all() else corpus.take(np.flatnonzero(lengths)))
        # A treebank file with an empty UPOS column must not have its XPOS taken for UPOS.
        if any(part.main == UPOS for part in parts):
            parts = [p.with_main(UPOS) if p.main == XPOS and UPOS in p.layers else p for p in parts]
        return Corpus.concatenate(parts)

    @property
    def _bare_lines(self) -> int | None:
        """How many lines without punctuation show that a file has one sentence a line."""
        if self.model_tokenizer and not self.model_tokenizer.splits_at_spaces:
            return None
        return 2 if self.needs_sentences else BARE_LINES

    def _blocks(self, path: str, size: int) -> Iterator[bytes]:
        named = formats[self.format or named_by_extension(path) or "tokens"]
        return named.blocks(path, self.encoding, size)

    def _pieces_of(self, path: str, size: int) -> Iterator[Piece]:
        is_typed = path == STANDARD_STREAM and sys.stdin is not None and sys.stdin.isatty()
        chunk, blocks, waiting, enough = Chunk(b"", shown(path)), list[bytes](), 0, 2 * HEAD_SIZE
        format: Format | None = None
        options: list[Format] = []
        head = b""  # What has been passed on while the format was not settled.
        for block in self._blocks(path, size):
            if block is codecs.BOM_UTF8:
                chunk = chunk._replace(has_bom=True)
                continue
            blocks.append(block)
            waiting += len(block)
            if block and waiting < enough:
                continue
            data, cut = b"".join(blocks), 0
            chunk = chunk._replace(data=data[: data.rfind(b"\n") + 1])
            if chunk.data and (format or self.format or head or not chunk.data.isspace()):
                start = chunk._replace(data=head + chunk.data, line=1)
                is_whole = is_typed or len(start.head().data) < len(start.data)
                options = [format] if format else self._formats_of(start, is_whole)
                cut = _agreed_cut(options, chunk, not block, is_whole or bool(format))
                cut = len(chunk.data) if is_typed and not options[0].holds else cut
            if cut:
                piece = Piece(options[0], chunk._replace(data=data[:cut]))
                format = piece.format if len(options) == 1 else None
                head += b"" if format else piece.chunk.data
                yield piece
                text = chunk.before + piece.chunk.data[-HEAD_SIZE:]
                before = text[max(len(text.rstrip()) - 1, 0) :][:HEAD_SIZE]
                chunk = chunk._replace(
                    line=chunk.line + count_lines(piece.chunk.data), before=before
                )
            blocks, waiting = [data[cut:]], len(data) - cut
            # Doubling spares a long sentence from being searched again for each block.
            enough = max(2 * waiting, format.chunk_size if format else 0)
        rest = chunk._replace(data=b"".join(blocks))
        if rest.data or not rest.before:
            start = rest._replace(data=head + rest.data, line=1)
            yield Piece(format or self._formats_of(start)[0], rest.ended())

    def _formats_of(self, start: Chunk, is_whole: bool = True) -> list[Format]:
        """The format of a file that starts so, and any other that more of it might still show."""
        head = start.head()
        if self.format:
            return [self.build(self.format).fitted(head)]
        names = detect(head, self.tagset, is_whole, self._bare_lines)
        if self.tokenizer and "tokens" in names:
            names = ["text"]
        return [self.build(name).fitted(head) for name in names]


def read_corpus(
    path: Paths,
    format: str | None = None,
    column: str | int | None = None,
    encoding: str | None = None,
    *,
    word_column: str | int | None = None,
) -> Corpus:
    """The sentences of a file, a folder, "-" for standard input, or a list of these.

    The format follows from each file's extension or first lines. The corpus has every layer of the
    files. `column` chooses the main one, and `word_column` the words, by name or number.
    """
    reader = Reader(format=format, column=column, word_column=word_column, encoding=encoding)
    return reader.corpus(path)


def read_batches(
    paths: Paths,
    format: str | None = None,
    encoding: str | None = None,
    tokenizer: Tokenizer | None = None,
) -> Iterator[Batch]:
    """The words of files in any format, lazily. An empty line gives an empty sentence."""
    reader = Reader(format=format, encoding=encoding, tokenizer=tokenizer)
    return (piece.read().batch for piece in reader.pieces(expand(paths)))


def _agreed_cut(options: list[Format], chunk: Chunk, is_paused: bool, is_whole: bool) -> int:
    """Where a chunk can be cut so that the result does not depend on the lines still to come."""
    if not (options and (is_whole or options[0].is_settled)):
        return 0
    cut = min(format.cut(chunk, is_paused) for format in options)
    if len(options) == 1:
        return cut
    first, *others = (Piece(f, chunk._replace(data=chunk.data[:cut])).read() for f in options)
    return cut if all(other.words() == first.words() for other in others) else 0


def _refuse_untagged(chunk: Chunk) -> None:
    for number, line in chunk.head().lines():
        for item in line.split():
            if not any(mark in item[1:-1] for mark in SEPARATORS):
                advice = "name the format with --format or format=: word/TAG, conll, tokens, ..."
                raise chunk.error(f"{item[:40]!r} has no tag; {advice}", number)
