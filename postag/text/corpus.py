"""Tagged sentences."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import itemgetter
from os import PathLike
from typing import TypeAlias, overload

import attrs
import numpy as np
from numpy.typing import ArrayLike

from postag.arrays import Ids, Offsets, require, require_indices, starts_of
from postag.errors import InputError, InputTypeError
from postag.text.batch import Batch, names_of
from postag.text.strings import Strings
from postag.text.vocabulary import number_strings

TaggedSentence: TypeAlias = Sequence[tuple[str, str | None]]
TaggedSentences: TypeAlias = Iterable[TaggedSentence]
"""Sentences of `(word, tag)`. The tag `None` marks a word that is not annotated."""

UNTAGGED = -1


@attrs.frozen(eq=False)
class Origin:
    """Token `i` was read from line `lines[i]` of `paths[files[i]]`."""

    paths: tuple[str, ...]
    files: Ids
    lines: Offsets

    @classmethod
    def in_file(cls, path: str, lines: Offsets) -> "Origin":
        return cls((path,), np.zeros(len(lines), np.int32), lines)

    @classmethod
    def concatenate(cls, parts: Sequence["Origin"]) -> "Origin":
        paths = tuple(dict.fromkeys(chain.from_iterable(part.paths for part in parts)))
        files = [renumber(part.files, part.paths, paths) for part in parts]
        return cls(paths, np.concatenate(files), np.concatenate([part.lines for part in parts]))


@attrs.frozen(eq=False, repr=False)
class Corpus:
    """A batch with one tag a token: an index into `tagset`, or `UNTAGGED`.

    It iterates, indexes and slices like a list of sentences of `(word, tag)`.
    """

    batch: Batch
    tags: Ids
    tagset: tuple[str, ...]
    origin: Origin | None = None

    def __attrs_post_init__(self) -> None:
        require(self.tags.shape == (self.batch.n_tokens,), "a corpus needs one tag a token")
        require_indices("a corpus's tags", self.tags, UNTAGGED, len(self.tagset))

    @classmethod
    def of(cls, sentences: TaggedSentences) -> "Corpus":
        if isinstance(sentences, Corpus):
            return sentences
        if isinstance(sentences, str | PathLike):
            raise InputTypeError(f"{_PAIRS_ADVICE}; postag.read_corpus(path) reads a file")
        try:
            listed = [s if isinstance(s, list) else list(s) for s in sentences]
        except TypeError:
            if isinstance(sentences, Iterator):  # The error may be the source's own.
                raise
            raise InputTypeError(_PAIRS_ADVICE) from None
        pairs = list(chain.from_iterable(listed))
        try:
            if str in set(map(type, pairs)) or set(map(len, pairs)) - {2}:
                raise TypeError
            words = Strings.of(list(map(itemgetter(0), pairs)))
            tags = list(map(itemgetter(1), pairs))
            tagset = [tag for tag in dict.fromkeys(tags) if tag is not None]
            names = Strings.of(tagset)
        except (TypeError, KeyError):
            raise _not_pairs(listed) from None
        ids = {None: UNTAGGED} | {tag: index for index, tag in enumerate(tagset)}
        batch = Batch.of_strings(words, starts_of(list(map(len, listed))))
        return cls._merged(batch, np.fromiter(map(ids.get, tags), np.int32, len(tags)), names, None)

    @classmethod
    def of_lists(
        cls, words: Sequence[Sequence[str]], tags: Sequence[Sequence[str | None]]
    ) -> "Corpus":
        """The corpus of parallel lists: one of words and one of tags for each sentence."""
        if len(words) != len(tags):
            raise InputError(f"{len(words)} lists of words, but {len(tags)} lists of tags")
        for number, (sentence, labels) in enumerate(zip(words, tags, strict=True), 1):
            if len(sentence) != len(labels):
                raise InputError(f"sentence {number} has {len(sentence)} words, {len(labels)} tags")
        return cls.of(list(zip(*lists, strict=True)) for lists in zip(words, tags, strict=True))

    @classmethod
    def of_strings(cls, batch: Batch, tags: Strings, origin: Origin | None = None) -> "Corpus":
        """The corpus whose tags lie in a buffer. An empty tag means not annotated."""
        tagged = np.flatnonzero(tags.ends > tags.starts)
        ids = np.full(tags.size, UNTAGGED, np.int32)
        ids[tagged], names = number_strings(tags.take(tagged))
        return cls._merged(batch, ids, names, origin)

    @classmethod
    def _merged(cls, batch: Batch, ids: Ids, names: Strings, origin: Origin | None) -> "Corpus":
        """Make the NFC and NFD spellings of a tag one tag."""
        spellings = names.normalized().tolist()
        tagset = tuple(dict.fromkeys(spellings))
        return cls(batch, renumber(ids, spellings, tagset), tagset, origin)

    @classmethod
    def concatenate(cls, parts: Sequence["Corpus"]) -> "Corpus":
        if not parts:
            return cls.of([])
        tagset = tuple(dict.fromkeys(chain.from_iterable(part.tagset for part in parts)))
        origins = [part.origin for part in parts if part.origin is not None]
        return cls(
            Batch.concatenate([part.batch for part in parts]),
            np.concatenate([part.tags_in(tagset) for part in parts]),
            tagset,
            Origin.concatenate(origins) if len(origins) == len(parts) else None,
        )

    @property
    def n_tokens(self) -> int:
        return len(self.tags)

    @property
    def source(self) -> str | None:
        """The first files that it was read from, for a message."""
        return (", ".join(self.origin.paths[:3]) or None) if self.origin else None

    def __len__(self) -> int:
        return self.batch.n_sentences

    def __repr__(self) -> str:
        return f"Corpus({len(self)} sentences, {self.n_tokens} tokens, {len(self.tagset)} tags)"

    def __iter__(self) -> Iterator[list[tuple[str, str | None]]]:
        for chunk, tokens in self.batch.placed_chunks(4096):
            tags = names_of(self.tags[tokens], [*self.tagset, None])
            yield from chunk.split(list(zip(chunk.written.tolist(), tags, strict=True)))

    @overload
    def __getitem__(self, index: int) -> list[tuple[str, str | None]]: ...
    @overload
    def __getitem__(self, index: slice) -> "Corpus": ...
    def __getitem__(self, index: int | slice) -> "list[tuple[str, str | None]] | Corpus":
        if not isinstance(index, slice) and not -len(self) <= index < len(self):
            raise IndexError(f"there is no sentence {index} among {len(self)}")
        chosen = range(len(self))[index]
        return self.take(chosen) if isinstance(chosen, range) else next(iter(self.take([chosen])))

    def __add__(self, other: "Corpus") -> "Corpus":
        return Corpus.concatenate([self, Corpus.of(other)])

    def take(self, sentences: ArrayLike) -> "Corpus":
        """These sentences, with only the tags that occur in them."""
        tokens = self.batch.tokens_of(sentences)
        tags, origin = self.tags[tokens], self.origin
        tagset = tuple(self.tagset[tag] for tag in dict.fromkeys(tags.tolist()) if tag != UNTAGGED)
        if origin is not None:
            origin = Origin(origin.paths, origin.files[tokens], origin.lines[tokens])
        return Corpus(
            self.batch.take(sentences), renumber(tags, self.tagset, tagset), tagset, origin
        )

    def words(self) -> list[list[str]]:
        """The sentences as they were written, without their tags."""
        return self.batch.split(self.batch.written.tolist())

    def tags_in(self, tagset: Sequence[str], absent: int = UNTAGGED) -> Ids:
        """The tags as indices into another tagset, with `absent` for those that it lacks."""
        return renumber(self.tags, self.tagset, tagset, absent)

    def place_of(self, token: int) -> tuple[str | None, int | None]:
        """The file and line of a token, if it was read from a file."""
        if self.origin is None:
            return None, None
        return self.origin.paths[self.origin.files[token]], int(self.origin.lines[token])


Sequence.register(Corpus)  # For random.sample and the like.


def renumber(ids: Ids, old: Sequence[str], new: Sequence[str], absent: int = UNTAGGED) -> Ids:
    """Turn indices into `old` into indices into `new`. `UNTAGGED` stays as it is."""
    index = {name: position for position, name in enumerate(new)}
    return np.array([*(index.get(name, absent) for name in old), UNTAGGED], np.int32)[ids]


_PAIRS_ADVICE = 'pass sentences of (word, tag) pairs, such as [[("dogs", "N"), ("bark", "V")]]'


def _not_pairs(sentences: Sequence[Sequence[object]]) -> InputTypeError:
    for number, sentence in enumerate(sentences, 1):
        for pair in sentence:
            match pair:
                case (str(), str() | None):
                    pass
                case _:
                    return InputTypeError(
                        f"{_PAIRS_ADVICE}; sentence {number} holds {pair!r:.40}. "
                        "Corpus.of_lists(words, tags) takes separate lists"
                    )
    return InputTypeError(_PAIRS_ADVICE)
