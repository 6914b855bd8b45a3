"""Files in and out, one module a format."""

from postag.formats.base import Chunk, Format, formats
from postag.formats.lexicon import read_lexicon
from postag.formats.reading import Reader, read_batches, read_corpus
from postag.formats.rewriting import convert
from postag.formats.writing import write_corpus

__all__ = [
    "Chunk",
    "Format",
    "Reader",
    "convert",
    "formats",
    "read_batches",
    "read_corpus",
    "read_lexicon",
    "write_corpus",
]
