"""The interface of a file format."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self, TypeAlias

import attrs
import numpy as np

from postag.arrays import Bytes, Floats, Offsets
from postag.errors import InputError, OutputError
from postag.registry import Registry
from postag.text.corpus import UNTAGGED, Corpus, Origin, TaggedSentences

if TYPE_CHECKING:
    from postag.text.tokenizer import Tokenizer

NO_TAG = "_"
"""What stands in a file for the tag of a word that is not annotated."""

WHITE_SPACE = " \t\n\r\v\f"

items_of: Callable[[str], list[str]] = re.compile(r"\S+", re.ASCII).findall
"""`str.split`, at `WHITE_SPACE` only."""

NBest: TypeAlias = list[tuple[list[str], float]]
"""The best ways to tag one sentence, each with its probability."""


class Chunk(NamedTuple):
    """Whole sentences of a file from its line `line` on, in UTF-8 and with "\\n" for line ends."""

    data: bytes
    path: str = "text"
    line: int = 1
    has_bom: bool = False
    """Whether the file starts with a BOM, which is never in `data`."""

    @classmethod
    def of(cls, text: str, path: str = "text") -> "Chunk":
        """Text that comes from no file."""
        try:
            return cls(text.replace("\r\n", "\n").replace("\r", "\n").encode(), path)
        except UnicodeError:
            raise InputError("this is not UTF-8", path) from None

    @property
    def text(self) -> str:
        return self.data.decode()

    @property
    def array(self) -> Bytes:
        return np.frombuffer(self.data, np.uint8)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, and without its end."""
        return enumerate(self.text.removesuffix("\n").split("\n") if self.data else [], self.line)

    def error(self, cause: str, line: int) -> InputError:
        return InputError(cause, self.path, int(line))

    def origin(self, lines: Sequence[int] | Offsets) -> Origin:
        """The origin of tokens that were found on these lines."""
        return Origin.in_file(self.path, np.asarray(lines, np.int64))

    def origin_of_lines(self, line_starts: Offsets) -> Origin:
        """The origin of all the tokens, given the first token of each line."""
        lengths = np.diff(line_starts)
        return self.origin(np.repeat(np.arange(len(lengths)) + self.line, lengths))


@attrs.frozen(eq=False, repr=False)
class ScoredCorpus(Corpus):
    """A tagger's output, with the probability of each tag or with each sentence's best paths."""

    confidences: Floats | None = None
    n_best: list[NBest] | None = None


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

    ends_at_pause: ClassVar[bool] = False
    """Whether a sentence also ends with the line after which a pipe falls silent."""

    is_table: ClassVar[bool] = False
    """Whether it is a `TableFormat`, which this tells without importing that."""

    holds: ClassVar[frozenset[str]] = frozenset({"tags"})
    """What can be written, of "tags" and the fields of a `ScoredCorpus`."""

    column: str | None = None
    word_column: str | None = None
    tokenizer: "Tokenizer | None" = None

    @abstractmethod
    def read(self, chunk: Chunk) -> TaggedSentences:
        """The sentences of a chunk: a `Corpus`, or lists of `(word, tag)`."""

    def write(self, corpus: Corpus) -> str | bytes:
        """The text that `read` turns into `corpus`. Raise `OutputError` if there is none."""
        raise OutputError(f"the format {self.name} is for reading only; choose another")

    def retag(self, chunk: Chunk, corpus: Corpus) -> str | bytes:
        """`chunk` again, with the tags of `corpus`, which has the words that were read from it."""
        return self.write(corpus)

    def header(self, scores: Sequence[str] = ()) -> str:
        """What a file has above the first thing written."""
        return ""

    def fitted(self, head: Chunk) -> Self:
        """This format, set up for the file that starts with `head`."""
        return self

    def for_tags(self, tagset: Sequence[str], head: Chunk | None, by_model: bool) -> Self:
        """This format, set up to write these tags, into `head`'s file if there is one."""
        return self

    def require_tags(self, head: Chunk) -> None:
        """Refuse the file that starts with `head` if its tags would be overlooked."""
        return

    def cut(self, chunk: Chunk) -> int:
        """Where the last sentence that is surely whole ends, or 0."""
        found = chunk.data.rfind(self.sentence_end)
        return found + len(self.sentence_end) if found >= 0 else 0

    @property
    def name(self) -> str:
        return formats.name_of(type(self)) or type(self).__name__

    def check_words(self, corpus: Corpus, forbidden: str) -> None:
        """Refuse to write a word that is empty or has a `forbidden` ASCII character."""
        data, starts, ends = corpus.batch.written.packed()
        text, faulty = data.tobytes(), np.flatnonzero(starts == ends)[:1].tolist()
        places = [place for place in map(text.find, forbidden.encode()) if place >= 0]
        faulty += np.searchsorted(ends, places).tolist()
        if faulty:
            word = corpus.batch.written.at(min(faulty))
            raise self.refusal(f"the word {word[:40]!r}", corpus, min(faulty))

    def tag_names(self, corpus: Corpus, forbidden: str) -> list[str]:
        """The tags as they are written, to be indexed by `corpus.tags`: `NO_TAG` comes last."""
        faulty = re.compile(f"\\A *{NO_TAG}? *\\Z|[{re.escape(forbidden)}]")
        for tag in filter(faulty.search, corpus.tagset):
            for token in np.flatnonzero(corpus.tags == corpus.tagset.index(tag))[:1]:
                raise self.refusal(f"the tag {tag[:40]!r}", corpus, int(token))
        return [*corpus.tagset, NO_TAG]

    def refusal(self, what: str, corpus: Corpus, token: int) -> OutputError:
        path, line = corpus.place_of(token)
        others = "jsonl" if self.name == "conllu" else "CoNLL-U (conllu) or jsonl"
        place = f"{path}:{line}: " if path else ""
        return OutputError(f"{place}the format {self.name} cannot hold {what}; write {others}")


def without_no_tag(corpus: Corpus) -> Corpus:
    """The corpus in which words with the tag `NO_TAG` are not annotated."""
    if NO_TAG not in corpus.tagset:
        return corpus
    tagset = tuple(tag for tag in corpus.tagset if tag != NO_TAG)
    return attrs.evolve(corpus, tags=corpus.tags_in(tagset, UNTAGGED), tagset=tagset)


def confidences_of(corpus: Corpus) -> Floats | None:
    return corpus.confidences if isinstance(corpus, ScoredCorpus) else None


def n_best_of(corpus: Corpus) -> list[NBest] | None:
    return corpus.n_best if isinstance(corpus, ScoredCorpus) else None


formats: Registry[Format] = Registry(
    "formats",
    Format,
    {
        "text": "postag.formats.text:TextFormat",
        "tokens": "postag.formats.tokens:TokensFormat",
        "word/TAG": "postag.formats.word_tag:SlashFormat",
        "word=TAG": "postag.formats.word_tag:EqualsFormat",
        "word_TAG": "postag.formats.word_tag:UnderscoreFormat",
        "conllu": "postag.formats.conllu:ConlluFormat",
        "conll": "postag.formats.columns:ConllFormat",
        "tsv": "postag.formats.columns:TsvFormat",
        "csv": "postag.formats.columns:CsvFormat",
        "jsonl": "postag.formats.json_lines:JsonLinesFormat",
        "trees": "postag.formats.trees:TreesFormat",
    },
)
