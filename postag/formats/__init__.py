"""Files in and out. `builtin` has the formats, and the modules here are what they share."""

from postag.formats.base import Format, formats
from postag.formats.chunk import Chunk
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
