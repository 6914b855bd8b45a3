"""Parquet's place among the formats. `postag.formats.records` reads and writes it."""

from collections.abc import Iterator
from typing import NoReturn

from postag.errors import InputError, OutputError
from postag.files import FilePath
from postag.formats.base import Format
from postag.formats.chunk import Chunk
from postag.formats.sources import shown
from postag.text.corpus import Corpus

_ADVICE = "a Parquet file holds records; name their texts with postag tag --text-field"


class ParquetFormat(Format):
    """Records with a text each, for tag --text-field only."""

    @classmethod
    def blocks(cls, path: FilePath, encoding: str | None, size: int) -> Iterator[bytes]:
        raise InputError(_ADVICE, shown(path))

    def read(self, chunk: Chunk) -> NoReturn:
        raise InputError(_ADVICE, chunk.path)

    def write(self, corpus: Corpus) -> NoReturn:
        raise OutputError(f"{_ADVICE}, or take a table of words from Corpus.to_arrow()")
