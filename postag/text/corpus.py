"""Sentences of words, with named layers of annotation."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from operator import itemgetter
from os import PathLike
from typing import NamedTuple, overload

import attrs
import numpy as np
from numpy.typing import ArrayLike
lazy import pyarrow

from postag.arrays import Ids, require, starts_of
from postag.collector import collector_paused
from postag.errors import InputError, InputTypeError, OptionError
from postag.text.batch import Batch, names_of
from postag.text.layer import NO_VALUE, Column, Layer, concatenate_columns, decoded
from postag.text.layer import UNTAGGED as UNTAGGED
from postag.text.origin import Origin
from postag.text.outline import Outline
from postag.text.strings import Strings
from postag.text.surface import NO_OFFSET, Surface
from postag.text.verbatim import Verbatim

type TaggedSentence = Sequence[tuple[str, str | None]]
type TaggedSentences = Iterable[TaggedSentence]
"""Sentences of `(word, tag)`. The tag `None` marks a word that is not annotated."""

type NBest = list[tuple[list[str], float]]
"""The best ways to tag one sentence, each with its probability."""

TAG, UPOS, XPOS, FEATS, LEMMA, CONFIDENCE = "tag", "upos", "xpos", "feats", "lemma", "confidence"
UPOS_AND_FEATS = "upos+feats"
SOURCE = "source"


class Word(NamedTuple):
    """A word with its value in each layer. `start` and `end` are known only for raw text."""

    text: str
    start: int | None
    end: int | None
    layers: dict[str, str | None]


class Structure(NamedTuple):
    """What a corpus knows of its raw text. `surface` is `None` if the spacing is not known."""

    surface: Surface | None
    outline: Outline


@attrs.frozen(eq=False, repr=False, slots=False)
class Corpus:
    """A batch of words, and layers by name. One is the `main` layer, whose values are the tags.

    It iterates, indexes and slices like a list of sentences of `(word, tag)`.
    """

    batch: Batch
    columns: Mapping[str, Column] = attrs.Factory(dict)
    """The layers, of which those from a file are not decoded yet. `layer(name)` decodes one."""

    main: str = TAG
    origin: Origin | None = attrs.field(default=None, kw_only=True)
    structure: Structure | Callable[[], Structure] | None = attrs.field(default=None, kw_only=True)
    """A function here is called when `surface` or `outline` is first asked for."""

    verbatim: Verbatim | None = attrs.field(default=None, kw_only=True)
    n_best: list[NBest] | None = attrs.field(default=None, kw_only=True)

    def __attrs_post_init__(self) -> None:
        fits = all(len(column) == self.batch.n_tokens for column in self.columns.values())
        require(fits, "a corpus needs one tag a token in each layer")

    @classmethod
    def of(cls, sentences: TaggedSentences) -> Corpus:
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
            tags = Layer.of(list(map(itemgetter(1), pairs)))
        except TypeError, KeyError:
            raise _not_pairs(listed) from None
        return cls(Batch.of_strings(words, starts_of(list(map(len, listed)))), {TAG: tags})

    @classmethod
    def of_lists(
        cls, words: Sequence[Sequence[str]], tags: Sequence[Sequence[str | None]]
    ) -> Corpus:
        """The corpus of parallel lists: one of words and one of tags for each sentence."""
        if len(words) != len(tags):
            raise InputError(f"{len(words)} lists of words, but {len(tags)} lists of tags")
        for number, (sentence, labels) in enumerate(zip(words, tags, strict=True), 1):
            if len(sentence) != len(labels):
                raise InputError(f"sentence {number} has {len(sentence)} words, {len(labels)} tags")
        return cls.of(list(zip(*lists, strict=True)) for lists in zip(words, tags, strict=True))

    @classmethod
    def concatenate(cls, parts: Sequence[Corpus]) -> Corpus:
        """The parts in order. Their main layers become one, under the first one's name."""
        if len(parts) < 2:
            return parts[0] if parts else cls.of([])
        main = next((part.main for part in parts if part.main in part.columns), parts[0].main)
        layers = [part._columns_with_main_as(main) for part in parts]
        origins = [part.origin for part in parts if part.origin is not None]
        lists = [part.n_best for part in parts if part.n_best is not None]
        batch = Batch.concatenate([part.batch for part in parts])
        structure = verbatim = None
        if any(part.structure for part in parts):
            surface = None
            if any(part.surface for part in parts):
                surfaces = [p.surface or Surface.spaced(p.batch.written) for p in parts]
                surface = Surface.concatenate(surfaces, batch.written)
            structure = Structure(surface, Outline.concatenate([p.outline for p in parts]))
        if any(part.verbatim for part in parts):
            verbatim = Verbatim.concatenate([p.verbatim or Verbatim.absent(p.batch) for p in parts])

        def joined(name: str) -> Column:
            pairs = zip(layers, parts, strict=True)
            return concatenate_columns(
                [own[name] if name in own else Layer.empty(part.n_tokens) for own, part in pairs]
            )

        return cls(
            batch,
            {name: joined(name) for name in dict.fromkeys(chain.from_iterable(layers))},
            main,
            origin=Origin.concatenate(origins) if len(origins) == len(parts) else None,
            structure=structure,
            verbatim=verbatim,
            n_best=list(chain.from_iterable(lists)) if len(lists) == len(parts) else None,
        )

    @property
    def layers(self) -> tuple[str, ...]:
        """The names of the layers."""
        return tuple(self.columns)

    @property
    def tags(self) -> Ids:
        """For each word, an index into `tagset`, or `UNTAGGED`."""
        return self._main_layer.ids

    @property
    def tagset(self) -> tuple[str, ...]:
        return self._main_layer.values

    @property
    def surface(self) -> Surface | None:
        """The tokens and their spacing, if the corpus came from raw text or says what it was."""
        return self._structure.surface

    @property
    def outline(self) -> Outline:
        return self._structure.outline

    @property
    def n_tokens(self) -> int:
        return self.batch.n_tokens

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
    def __getitem__(self, index: slice) -> Corpus: ...
    def __getitem__(self, index: int | slice) -> list[tuple[str, str | None]] | Corpus:
        if isinstance(index, slice):
            return self.take(range(len(self))[index])
        if not -len(self) <= index < len(self):
            raise IndexError(f"there is no sentence {index} among {len(self)}")
        words = self.batch.tokens_of([index % len(self)])
        tags = self._main_layer.take(words).tolist()
        return list(zip(self.batch.written.take(words).tolist(), tags, strict=True))

    def __add__(self, other: TaggedSentences) -> Corpus:
        return Corpus.concatenate([self, Corpus.of(other)])

    def layer(self, name: str) -> Layer:
        """The layer of this name. An error lists the names that there are."""
        if name == self.main:
            return self._main_layer
        if name not in self.columns:
            names = f"choose from {', '.join(self.layers)}" if self.layers else "it has none"
            raise OptionError(f"the corpus has no layer {name!r}; {names}")
        return decoded(self.columns[name])

    def with_layer(self, name: str, values: Layer | Sequence[str | None]) -> Corpus:
        """A copy in which this layer is added or replaced. `values` has one value a word."""
        layer = values if isinstance(values, Layer) else Layer.of(values)
        if len(layer) != self.n_tokens:
            raise InputError(f"{self.n_tokens} words, but {len(layer)} values for {name!r}")
        return attrs.evolve(self, columns={**self.columns, name: layer})

    def with_tags(self, tags: Ids, tagset: Sequence[str]) -> Corpus:
        """A copy with another main layer: word `i` has the tag `tagset[tags[i]]`."""
        return self.with_layer(self.main, Layer(tags, tuple(tagset)))

    def with_main(self, name: str) -> Corpus:
        """A copy whose tags are the layer `name`, or "upos+feats" for those two together.

        As a tag, having no features is written `_`, so that a tagger can learn it.
        """
        corpus = self
        if name == UPOS_AND_FEATS and name not in self.columns:
            parts = [self.layer(UPOS), self.layer(FEATS)]
            corpus = self.with_layer(name, Layer.of_combinations(parts))
        elif name == FEATS and UPOS in self.columns and (features := self.layer(FEATS)).values:
            bare = (features.ids == UNTAGGED) & (self.layer(UPOS).ids != UNTAGGED)
            ids = np.where(bare, np.int32(len(features.values)), features.ids)
            corpus = self.with_layer(name, Layer(ids, (*features.values, NO_VALUE)).compacted())
        elif name not in self.columns:
            self.layer(name)
        return attrs.evolve(corpus, main=name)

    def take(self, sentences: ArrayLike) -> Corpus:
        """These sentences, with only the tags that occur in them."""
        chosen = np.asarray(sentences, np.int64)
        words, structure = self.batch.tokens_of(chosen), None
        if self.structure:
            surface = self.surface and self.surface.take(words)
            structure = Structure(surface, self.outline.take(chosen))
        return Corpus(
            self.batch.take(chosen),
            {name: column.take(words) for name, column in self.columns.items()},
            self.main,
            origin=self.origin and self.origin.take(words),
            structure=structure,
            verbatim=self.verbatim and self.verbatim.take(chosen, words),
            n_best=self.n_best and [self.n_best[index] for index in chosen.tolist()],
        )

    def words(self) -> list[list[str]]:
        """The sentences as they were written, without their tags."""
        return self.batch.split(self.batch.written.tolist())

    def documents(self) -> list[list[list[Word]]]:
        """For each document, its sentences of words with their offsets and layers."""
        offsets = (self.surface or Surface.spaced(self.batch.written)).offsets
        starts, ends = np.where(offsets == NO_OFFSET, None, offsets).T.tolist()  # type: ignore[call-overload]
        values = [self.layer(name).tolist() for name in self.layers]
        rows = zip(self.batch.written.tolist(), starts, ends, *values, strict=True)
        names = self.layers
        with collector_paused():
            words = [Word(*row[:3], dict(zip(names, row[3:], strict=True))) for row in rows]  # type: ignore[call-arg]
            sentences = self.batch.split(words)
        documents: list[list[list[Word]]] = [[] for _ in self.outline.document_ids]
        for number, sentence in zip(self.outline.documents.tolist(), sentences, strict=True):
            documents[number].append(sentence)
        return documents

    def to_arrow(self) -> pyarrow.Table:
        """A table with a row for each word. Without pyarrow it raises `MissingExtraError`.

        `document` and `sentence` are the word's place in `documents()`, counted from 0, and `text`
        is the word. `start` and `end` count the characters of its document, and are null unless
        it came from raw text. Each layer follows as a dictionary column, with null for no value.
        """
        from postag.text.arrow import table_of

        return table_of(self)

    def tags_in(self, tagset: Sequence[str], absent: int = UNTAGGED) -> Ids:
        """The tags as indices into another tagset, with `absent` for those that it lacks."""
        return self._main_layer.ids_in(tagset, absent)

    def place_of(self, token: int) -> tuple[str | None, int | None]:
        """The file and line of a token, if it was read from a file."""
        if self.origin is None:
            return None, None
        return self.origin.paths[self.origin.files[token]], int(self.origin.lines[token])

    @cached_property
    def _main_layer(self) -> Layer:
        column = self.columns.get(self.main)
        return Layer.empty(self.n_tokens) if column is None else decoded(column)

    @cached_property
    def _structure(self) -> Structure:
        if callable(self.structure):
            return self.structure()
        return self.structure or Structure(None, Outline.flat(len(self)))

    def _columns_with_main_as(self, name: str) -> Mapping[str, Column]:
        """A main layer with a name that says what it holds also stays under that name."""
        if name == self.main or self.main not in self.columns:
            return self.columns
        columns = {**self.columns, name: self.columns[self.main]}
        if self.main == TAG:
            del columns[TAG]
        return columns


Sequence.register(Corpus)  # For random.sample and the like.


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
