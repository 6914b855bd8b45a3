"""Tagging the text in each record of some files, and writing the records again."""

import sys
import tempfile
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path

import attrs
import numpy as np

from postag.errors import InputError, OptionError, OutputError
from postag.files import FilePath, temporary
from postag.formats.base import Format, Write
from postag.formats.detection import named_for_output
from postag.formats.reading import Reader
from postag.formats.records import RECORD_FORMATS, record_class, record_format_of
from postag.formats.records.added import AddedFields
from postag.formats.records.base import RecordFile, Records
from postag.formats.rewriting import for_a_terminal
from postag.formats.sources import STANDARD_STREAM, Paths, expand, read_blocks, shown
from postag.formats.writing import as_bytes, document, writing
from postag.pipeline.text_groups import TextError
from postag.pipeline.texts import Annotator
from postag.progress import progress
from postag.taggers.layered import tokenizer_of
from postag.taggers.streaming import Tagging
from postag.text.corpus import Corpus, Structure
from postag.text.surface import Surface
from postag.threads import ordered_map

Annotate = Callable[[Records], Corpus]


@attrs.frozen
class RecordTagging:
    """`tagging`, for files of JSON Lines, CSV, TSV or Parquet that have a text in `text_field`.

    Each record keeps its fields, and gains lists with an item for each word, whose names start
    with `prefix`. In a format for words, such as CoNLL-U, `id_field` names each document.
    """

    tagging: Tagging
    text_field: str
    id_field: str | None = attrs.field(default=None, kw_only=True)
    """By default it is the field "id", or else the record's number."""

    prefix: str = attrs.field(default="", kw_only=True)

    def __attrs_post_init__(self) -> None:
        if self.tagging.keep_tags or self.tagging.n_best:
            raise OptionError("--keep-tags and --n-best do not go with --text-field")

    def files(
        self,
        paths: Paths,
        output: FilePath = "-",
        *,
        reader: Reader | None = None,
        to: str | None = None,
        workers: int = 1,
    ) -> None:
        """Tag files into one, in order and with flat memory.

        The format is `to`, or the one that `output`'s extension names, or else the input's.
        `reader` gives the input's format and encoding, and any tokenizer but the model's own.
        """
        reader, names = reader or Reader(), expand(paths)
        formats = [record_format_of(name, reader.format) for name in names]
        to = to or named_for_output(output) or formats[0]
        tokenizer = reader.tokenizer or tokenizer_of(self.tagging.tagger)
        annotator = Annotator(tokenizer, self.tagging.with_layers)

        def annotate(records: Records) -> Corpus:
            try:
                return annotator.corpus(records.texts())
            except TextError as error:
                raise records.error(f"its text {error.problem}", error.number - 1) from None

        with ExitStack() as stack:
            write = _for_output(stack.enter_context(writing(output, names)), output, to)
            files = [
                record_class(format)(name, shown(name), self.text_field, reader.encoding)
                for name, format in zip(names, formats, strict=True)
            ]
            for file in files:
                if file.title and (file is not files[0] or to != formats[0]):
                    warnings.warn(
                        f"{file.name}: the output has no place for its title", stacklevel=1
                    )
            nothing = annotator.corpus([])
            if to in RECORD_FORMATS:
                files = files if to == "jsonl" else [_rereadable(file, stack) for file in files]
                self._write_records(files, annotate, nothing, to, write, workers)
            else:
                writer = reader.build(to)
                if not self.tagging.needs <= writer.holds:
                    raise OptionError(f"{to} cannot hold all that was asked for; try conllu")
                corpora = self._documents(files, annotate, writer, workers)
                _write_words(stack.enter_context(closing(corpora)), nothing, writer, write, output)

    def _write_records(
        self,
        files: Sequence[RecordFile],
        annotate: Annotate,
        nothing: Corpus,
        to: str,
        write: Write,
        workers: int,
    ) -> None:
        sample = AddedFields(nothing, self.prefix)
        writer = record_class(to).writer(files, sample)

        def encode(records: Records) -> tuple[int, object]:
            for name in filter(sample.names.__contains__, records.names):
                advice = "give the new fields other names with --prefix, such as --prefix pos_"
                raise OutputError(f"{records.file.name}: has a field {name!r} already; {advice}")
            return len(records), writer.encode(records, AddedFields(annotate(records), self.prefix))

        with progress("Working") as advance:
            encoded = ordered_map(encode, _batches(files), workers)
            writer.write(_counted(encoded, advance), write, workers)

    def _documents(
        self, files: Sequence[RecordFile], annotate: Annotate, writer: Format, workers: int
    ) -> Generator[Corpus]:
        """The words of each batch that has any, with an id for each text.

        At the end, a warning names the fields that `writer` has no place for.
        """
        n_records, names, written = 0, dict[str, None](), {self.text_field}
        pairs = ordered_map(lambda batch: (batch, annotate(batch)), _batches(files), workers)
        with progress("Working") as advance:
            for records, corpus in pairs:
                names |= dict.fromkeys(records.names)
                # The records of JSON Lines may differ, so a later one may still have the field.
                if not records.file.needs_second_pass:
                    self._check_id_field(records.names, records.file)
                id_field = self.id_field or _usual_id_field(records.names)
                written |= {id_field} if "documents" in writer.holds else set()
                values = enumerate(records.values(id_field), n_records + 1)
                ids = tuple(value or str(number) for number, value in values)
                _refuse_half_characters(records, corpus)
                if corpus.n_tokens:
                    yield _with_ids(corpus, ids)
                n_records += len(records)
                advance(len(records))
        if n_records:
            self._check_id_field(names, files[0])
        if left_out := [name for name in names if name not in written]:
            note = f"{writer.name} has no place for the fields {', '.join(left_out)}"
            warnings.warn(note, stacklevel=1)

    def _check_id_field(self, names: Iterable[str], file: RecordFile) -> None:
        if self.id_field is not None and self.id_field not in names:
            raise InputError(f"there is no field {self.id_field!r} for --id-field", file.name)


def _usual_id_field(names: Iterable[str]) -> str:
    """The field "id", or else one whose name differs from that only by case or spaces."""
    alike = [name for name in names if name.strip().lower() == "id"]
    return alike[0] if alike and "id" not in alike else "id"


def _write_words(
    corpora: Iterator[Corpus], nothing: Corpus, writer: Format, write: Write, output: FilePath
) -> None:
    """The first corpus shows the writer what the file holds. `nothing` stands in if none comes."""
    first = list(islice(corpora, 1))
    writer, n_sentences = writer.for_corpora(first or [nothing]), 0
    with document(writer, write, output) as body:
        for corpus in chain(first, corpora):
            own = attrs.evolve(writer, n_written=n_sentences)
            body(as_bytes(own.write(corpus), own))
            n_sentences += int(np.count_nonzero(corpus.batch.lengths))


def _batches(files: Sequence[RecordFile]) -> Iterator[Records]:
    return chain.from_iterable(file.batches() for file in files)


def _counted(
    pieces: Iterable[tuple[int, object]], advance: Callable[[float], None]
) -> Iterator[object]:
    for size, piece in pieces:
        advance(size)
        yield piece


def _refuse_half_characters(records: Records, corpus: Corpus) -> None:
    """A JSON escape can stand for half of a UTF-16 pair, which UTF-8 cannot hold."""
    data, _, ends = corpus.batch.written.packed()
    try:
        data.tobytes().decode()
    except UnicodeDecodeError as error:
        word = ends.searchsorted(error.start)
        sentence = corpus.batch.sentence_starts.searchsorted(word, "right") - 1
        cause = "a \\u escape in its text is half of a character; write jsonl"
        raise records.error(cause, int(corpus.outline.documents[sentence])) from None


def _with_ids(corpus: Corpus, ids: tuple[str, ...]) -> Corpus:
    surface = corpus.surface or Surface.spaced(corpus.batch.written)
    outline = attrs.evolve(corpus.outline, document_ids=ids)
    return attrs.evolve(corpus, structure=Structure(surface, outline))


def _rereadable(file: RecordFile, stack: ExitStack) -> RecordFile:
    """The file, or a copy of it if it is a pipe that must be read twice to learn its fields."""
    if not file.needs_second_pass or Path(file.path).is_file():
        return file
    copy = stack.enter_context(temporary(Path(tempfile.mkdtemp(prefix="postag-")))) / "input"
    with copy.open("wb") as target:
        target.writelines(read_blocks(file.path, file.encoding))
    return attrs.evolve(file, path=str(copy), encoding=None)


def _for_output(write: Write, output: FilePath, to: str) -> Write:
    """A terminal must not obey the control characters of a text."""
    if output != STANDARD_STREAM or not sys.stdout.isatty():
        return write
    if to == "parquet":
        raise OutputError("Parquet cannot be shown; name a file with -o, or use --to jsonl")
    return lambda data: write(for_a_terminal(data))
