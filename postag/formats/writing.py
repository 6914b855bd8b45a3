"""From corpora and bytes to files."""

import codecs
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import pairwise

import attrs

from postag.collector import collector_paused
from postag.errors import PluginError
from postag.files import FilePath, check_writable, replacing
from postag.formats.base import Format
from postag.formats.detection import named_for_output
from postag.formats.reading import Reader
from postag.formats.sources import (
    STANDARD_STREAM,
    needs_bom,
    through_compression,
)
from postag.text.batch import Batch, chunk_bounds
from postag.text.corpus import Corpus, TaggedSentences
from postag.text.strings import encode

DEFAULT_FORMAT = "word/TAG"
CHUNK_TOKENS = 1 << 18


def write_corpus(
    corpus: TaggedSentences, path: FilePath, format: str | None = None, column: str = "upos"
) -> None:
    """Write tagged sentences in the format that the extension names, or else as `word/TAG`."""
    whole = Corpus.of(corpus)
    writer = Reader(column=column).build(format or named_for_output(path) or DEFAULT_FORMAT)
    with writing(path) as write:
        write(encode(writer.header()))
        for bounds in pairwise(chunk_bounds(whole.batch.sentence_starts, CHUNK_TOKENS)):
            part = whole.take(range(*bounds))
            batch = Batch.concatenate([part.batch])  # Leaves the other parts' text behind.
            with collector_paused():
                text = writer.write(attrs.evolve(part, batch=batch))
            write(as_bytes(text, writer))


@contextmanager
def writing(path: FilePath, inputs: Iterable[str] = ()) -> Iterator[Callable[[bytes], object]]:
    """Yield a function that writes to "-", or to a file that is replaced only at the end."""
    with ExitStack() as stack:
        if path == STANDARD_STREAM:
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


def as_bytes(text: str | bytes, writer: Format) -> bytes:
    """What a format wrote, which may be a plug-in's work."""
    if not isinstance(text, str | bytes):
        raise PluginError(f"the format {writer.name} must write str or bytes, not {text!r:.40}")
    return text if isinstance(text, bytes) else encode(text)
