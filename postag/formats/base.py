"""The interface of a file format."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import ClassVar, Self

import attrs
import numpy as np

from postag.errors import OutputError
from postag.files import FilePath
from postag.formats.chunk import Chunk
from postag.formats.distinct import has_any
from postag.formats.sources import read_blocks
from postag.registry import Registry
from postag.text.corpus import TAG, Corpus, TaggedSentences
from postag.text.layer import NO_VALUE
from postag.text.verbatim import Verbatim
lazy from postag.tokenizers.base import Tokenizer

WHITE_SPACE = " \t\n\r\v\f"

items_of: Callable[[str], list[str]] = re.compile(r"\S+", re.ASCII).findall
"""`str.split`, at `WHITE_SPACE` only."""

type Write = Callable[[bytes], object]


@attrs.frozen(kw_only=True)
class Format(ABC):
    """Reads and writes one kind of file. A subclass gives `read`, and `write` if it can.

    A file whose extension is a format's name is taken to be in that format.
    """

    sentence_end: ClassVar[bytes] = b"\n"
    """A file may be cut into chunks after these bytes."""

    chunk_size: ClassVar[int] = 0
    """The bytes to gather for a chunk, if one block of the file has too few words."""

    is_styled: ClassVar[bool] = False
    """Whether it writes a terminal's escape codes itself. Others' are spelled out there."""

    is_text: ClassVar[bool] = True
    has_columns: ClassVar[bool] = False
    """Whether it must know the layers of all the files of a run before it writes the first."""

    holds: ClassVar[frozenset[str]] = frozenset({"tags"})
    """What can be written: "tags", other "layers", "confidences", "n_best" and "documents" ids."""

    column: str | None = None
    word_column: str | None = None
    tokenizer: Tokenizer | None = attrs.field(default=None, eq=False)
    is_settled: bool = attrs.field(default=True, eq=False)
    """False if lines after those that `fitted` has seen could change how the file is read."""

    has_bom: bool | None = False
    """Whether its output starts with a BOM. `None` gives one to a file, and none to a pipe."""

    n_written: int = attrs.field(default=0, eq=False)
    """How many sentences the output has before those that `write` is given."""

    @abstractmethod
    def read(self, chunk: Chunk) -> TaggedSentences:
        """The sentences of a chunk: a `Corpus`, or lists of `(word, tag)`."""

    def write(self, corpus: Corpus) -> str | bytes:
        """The text that `read` turns into `corpus`. Raise `OutputError` if there is none."""
        raise OutputError(f"the format {self.name} is for reading only; choose another")

    def retag(self, chunk: Chunk, corpus: Corpus) -> str | bytes:
        """`write`, for a corpus that was read from `chunk`, of which a plug-in may keep more."""
        return self.write(corpus)

    @property
    def name(self) -> str:
        return formats.name_of(type(self)) or type(self).__name__

    @classmethod
    def blocks(cls, path: FilePath, encoding: str | None, size: int) -> Iterator[bytes]:
        """The text of a file, as `read_blocks` gives it."""
        return read_blocks(path, encoding, size, shows_bom=True)

    def fitted(self, head: Chunk) -> Self:
        """This format, set up for the file that starts with `head`."""
        return self

    def cut(self, chunk: Chunk, is_paused: bool = False) -> int:
        """Where the last sentence that is surely whole ends, or 0. A pipe may have paused here."""
        found = chunk.data.rfind(self.sentence_end)
        return found + len(self.sentence_end) if found >= 0 else 0

    def missing_end(self, data: bytes) -> bytes:
        """The line ends that a file still needs, before another sentence can follow it."""
        wanted = len(self.sentence_end) - len(self.sentence_end.rstrip(b"\n"))
        found = len(data[-wanted:]) - len(data[-wanted:].rstrip(b"\n"))
        return b"\n" * (wanted - found) if data else b""

    def require_tags(self, head: Chunk) -> None:
        """Refuse the file that starts with `head` if it is not clear where its tags are."""
        return

    def extras(self, writer: Format) -> str:
        """What the file has beside words and layers, and `writer`, another format, cannot hold."""
        return ""

    def for_source(self, source: Format) -> Format:
        """This format, laid out as far as it can be like the file that `source` was fitted to."""
        return source if type(source) is type(self) else self

    def for_corpora(self, samples: Sequence[Corpus]) -> Self:
        """This format, set up to write the layers that these corpora have."""
        return self

    def new_layer(self, kind: str, corpus: Corpus) -> str | None:
        """A name for tags of a `kind` such as "upos", or `None` if they would displace others."""
        if "layers" not in self.holds and self.verbatim_of(corpus):
            return None
        usual = [kind, f"{kind}2"] if corpus.main in corpus.columns else [corpus.main, TAG]
        return next((name for name in usual if name not in corpus.columns), None)

    def header(self) -> str:
        return ""

    def footer(self) -> str:
        return ""

    def sink(self, write: Write, inputs: Sequence[str]) -> AbstractContextManager[Write]:
        """What takes the text that was made from the files `inputs`, and passes on the bytes."""
        return nullcontext(write)

    def verbatim_of(self, corpus: Corpus) -> Verbatim | None:
        """The uninterpreted text of a corpus, if it came from a file that this format can redo."""
        source = source_of(corpus)
        return corpus.verbatim if source and self.redoes(source) else None

    def redoes(self, source: Format) -> bool:
        return type(source) is type(self)

    def check_words(self, corpus: Corpus, forbidden: str) -> None:
        """Refuse to write a word that is empty or has a `forbidden` ASCII character."""
        words = corpus.batch.written
        for token in np.flatnonzero((words.starts == words.ends) | has_any(words, forbidden))[:1]:
            raise self.refusal(f"the word {words.at(token)[:40]!r}", corpus, token)

    def check_values(self, corpus: Corpus, name: str, is_allowed: Callable[[str], object]) -> None:
        """Refuse to write a layer if some word has a value that is not allowed."""
        layer = corpus.layer(name)
        for number, value in enumerate(layer.values):
            for token in () if is_allowed(value) else np.flatnonzero(layer.ids == number)[:1]:
                kind = TAG if name == corpus.main else name
                raise self.refusal(f"the {kind} {value[:40]!r}", corpus, int(token))

    def refusal(self, what: str, corpus: Corpus, token: int) -> OutputError:
        path, line = corpus.place_of(token)
        others = "jsonl" if self.name == "conllu" else "CoNLL-U (conllu) or jsonl"
        place = f"{path}:{line}: " if path else ""
        return OutputError(f"{place}the format {self.name} cannot hold {what}; write {others}")


def is_tag_without(forbidden: str) -> Callable[[str], object]:
    """A test for a tag that has none of these characters, and would not be read as no tag."""
    return re.compile(f"(?! *{NO_VALUE}? *\\Z)[^{re.escape(forbidden)}]*").fullmatch


def source_of(corpus: Corpus) -> Format | None:
    """The format that read the first sentence of a corpus, if it left uninterpreted text."""
    source = corpus.verbatim and corpus.verbatim.first_format
    return source if isinstance(source, Format) else None


formats: Registry[Format] = Registry(
    "formats",
    Format,
    {
        name: f"postag.formats.builtin.{place}Format"
        for name, place in {
            "text": "text:Text",
            "tokens": "tokens:Tokens",
            "word/TAG": "word_tag:Slash",
            "word=TAG": "word_tag:Equals",
            "word_TAG": "word_tag:Underscore",
            "conllu": "conllu:Conllu",
            "conllup": "conll_relatives:ConlluPlus",
            "conllx": "conll_relatives:ConllX",
            "conll2009": "conll_relatives:Conll2009",
            "conll": "delimited:Conll",
            "tsv": "delimited:Tsv",
            "csv": "delimited:Csv",
            "xlsx": "xlsx:Xlsx",
            "vertical": "vertical:Vertical",
            "jsonl": "json_lines:JsonLines",
            "parquet": "parquet:Parquet",
            "trees": "trees:Trees",
        }.items()
    },
)
