"""The interfaces of a tagger."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from os import PathLike
from typing import TYPE_CHECKING, Self

import attrs
import numpy as np

from postag.arrays import Ids, starts_of
from postag.collector import collector_paused
from postag.decoders.base import Decoder, as_decoder
from postag.decoders.viterbi import ViterbiDecoder
from postag.errors import OptionError, PluginError, PostagError
from postag.frozen import PickledByArguments
from postag.lattice import Allowed, Lattice, Lexicon
from postag.lattice.allowed import Fixed
from postag.registry import Registry
from postag.taggers.shortcut import Shortcut
from postag.taggers.word_counts import WordCounts
from postag.text.batch import Batch, as_words, chunk_bounds, lengths_of, names_of
from postag.text.corpus import TaggedSentences
from postag.threads import arrivals, ordered_map


class Tagger(ABC, PickledByArguments):
    """A trained model. It never changes, so threads can share it.

    A subclass is a frozen attrs class with a `tagset`, a `train` and a `predict`. If it also has
    `word_counts`, an evaluation can tell which words it has seen.
    """

    __slots__ = ()

    if TYPE_CHECKING:

        @property
        def tagset(self) -> tuple[str, ...]: ...
        @property
        def word_counts(self) -> WordCounts | None: ...
        @property
        def _shortcut(self) -> Shortcut | None: ...
    else:
        word_counts = _shortcut = None

    @classmethod
    @abstractmethod
    def train(cls, corpus: TaggedSentences) -> Self:
        """Learn from sentences of `(word, tag)`. A subclass adds its options as keywords."""

    @abstractmethod
    def predict(self, batch: Batch) -> Ids:
        """One index into `tagset` for each token."""

    def continued(self, corpus: TaggedSentences) -> Self:
        """A new tagger that has also learned from `corpus`."""
        raise OptionError(f"{type(self).__name__} cannot go on training; train a new one")

    def query_lattice(self, batch: Batch, allowed: Allowed | None = None) -> Lattice:
        """The lattice that answers `marginals` and `n_best`, with only the allowed tags."""
        raise self._lacks_lattice()

    def predict_allowed(self, batch: Batch, allowed: Allowed) -> Ids:
        """`predict`, choosing only among the allowed tags. Each sentence has a limited word."""
        raise self._lacks_lattice()

    @property
    def chunk_size(self) -> int:
        """How many tokens to tag at a time: few enough that their scores take little memory."""
        return min(1 << 15, (1 << 21) // len(self.tagset) + 1)

    def tag(
        self, words: Sequence[str], *, fixed: Fixed | None = None, lexicon: Lexicon | None = None
    ) -> list[str]:
        """The tags of one sentence.

        `fixed` gives the tag, or the allowed tags, for some positions; `lexicon` for some words.
        """
        shortcut = None if fixed or lexicon else self._shortcut
        if shortcut is not None and (tags := shortcut.tag(words)):
            return tags
        batch = Batch.of([words])
        return names_of(self.tag_batch(batch, self._allowed(batch, fixed, lexicon)), self.tagset)

    def tag_many(
        self,
        sentences: Iterable[Sequence[str]],
        workers: int = 1,
        *,
        lexicon: Lexicon | None = None,
    ) -> list[list[str]]:
        """The tags of many sentences: the fastest call."""
        listed = sentences if isinstance(sentences, list) else list(sentences)
        return list(self._tag_chunks(self._chunks(listed), workers, lexicon))

    def tag_stream(
        self,
        sentences: Iterable[Sequence[str]],
        workers: int = 1,
        *,
        lexicon: Lexicon | None = None,
    ) -> Iterator[list[str]]:
        """The tags of each sentence, lazily and in order. A slow source is answered at once.

        With one worker, no sentence of an iterator is read before it is needed. With more, another
        thread reads a chunk ahead, which the source must be able to bear.
        """
        if isinstance(sentences, list):
            return self._tag_chunks(self._chunks(sentences), workers, lexicon)
        if workers == 1:
            return (self.tag(words, lexicon=lexicon) for words in sentences)
        chunks = arrivals(map(as_words, sentences), self.chunk_size, lambda words: len(words) + 1)
        return self._tag_chunks(chunks, workers, lexicon)

    def tag_batch(self, batch: Batch, allowed: Allowed | None = None) -> Ids:
        """`predict`, in chunks and checked: one index into `tagset` for each token."""
        if not batch.n_tokens:
            return np.empty(0, np.int32)
        tags = np.empty(batch.n_tokens, np.int32)
        for chunk, tokens in batch.placed_chunks(self.chunk_size):
            tags[tokens] = self._tag_chunk(chunk, allowed and allowed.take(tokens))
        return tags

    def marginals(
        self, words: Sequence[str], *, fixed: Fixed | None = None, lexicon: Lexicon | None = None
    ) -> list[dict[str, float]]:
        """For each word, the probability of each tag, best first. Tags left out have none."""
        batch = Batch.of([words])
        lattice = self.query_lattice(batch, self._allowed(batch, fixed, lexicon))
        starts, tags, _ = lattice.candidates
        pairs = list(zip(names_of(tags, self.tagset), lattice.marginals().tolist(), strict=True))
        return [
            dict(sorted(pairs[start:end], key=lambda pair: -pair[1]))
            for start, end in pairwise(starts.tolist())
        ]

    def n_best(
        self,
        words: Sequence[str],
        n: int,
        *,
        fixed: Fixed | None = None,
        lexicon: Lexicon | None = None,
    ) -> list[tuple[list[str], float]]:
        """Up to `n` ways to tag a sentence, best first, each with P(tags | words)."""
        batch = Batch.of([words])
        paths = self.query_lattice(batch, self._allowed(batch, fixed, lexicon)).n_best(n)
        return paths.lists(self.tagset, batch.lengths)[0]

    def save(self, path: str | PathLike[str]) -> None:
        """Write a model file for `postag.load`. The class must be registered."""
        from postag import storage

        storage.save(self, path)

    def _tag_chunk(self, chunk: Batch, allowed: Allowed | None) -> Ids:
        """Sentences without a limited word go to `predict`, so that no limit can change them."""
        if allowed is None:
            return _checked_ids(self, self.predict(chunk), chunk.n_tokens, len(self.tagset))
        if type(self).predict_allowed is Tagger.predict_allowed:
            raise self._lacks_lattice()
        tags = np.empty(chunk.n_tokens, np.int32)
        for part, tokens, limits in allowed.partition(chunk):
            ids = self.predict(part) if limits is None else self.predict_allowed(part, limits)
            tags[tokens] = _checked_ids(self, ids, part.n_tokens, len(self.tagset))
        return tags

    def _chunks(self, sentences: list[Sequence[str]]) -> Iterator[list[Sequence[str]]]:
        bounds = chunk_bounds(starts_of(lengths_of(sentences)), self.chunk_size)
        return (sentences[first:last] for first, last in pairwise(bounds))

    def _tag_chunks(
        self, chunks: Iterable[list[Sequence[str]]], workers: int, lexicon: Lexicon | None
    ) -> Iterator[list[str]]:
        def tag_chunk(sentences: list[Sequence[str]]) -> list[list[str]]:
            batch = Batch.of(sentences)
            ids = self.tag_batch(batch, self._allowed(batch, None, lexicon))
            with collector_paused():
                return batch.split(names_of(ids, self.tagset))

        return chain.from_iterable(ordered_map(tag_chunk, chunks, workers))

    def _allowed(
        self, batch: Batch, fixed: Fixed | None, lexicon: Lexicon | None
    ) -> Allowed | None:
        listed = Allowed.of_lexicon(batch, lexicon, self.tagset) if lexicon else None
        if not fixed:
            return listed
        return Allowed.of_fixed(batch.n_tokens, fixed, self.tagset).over(listed)

    def _lacks_lattice(self) -> OptionError:
        return OptionError(
            f"{type(self).__name__} gives tags without scores; confidences, n-best lists, fixed "
            "tags and lexicons need a LatticeTagger, such as hmm or crf"
        )


@attrs.frozen(eq=False)
class LatticeTagger(Tagger):
    """A tagger that scores tags and leaves the search to its `decoder`.

    A subclass gives `train` and `lattice`, and gets every query.
    """

    decoder: Decoder = attrs.field(default=ViterbiDecoder(), converter=as_decoder, kw_only=True)

    @abstractmethod
    def lattice(self, batch: Batch) -> Lattice:
        """The scores of the ways to tag each sentence."""

    def predict(self, batch: Batch) -> Ids:
        return self._decode(self._checked_lattice(batch))

    def predict_allowed(self, batch: Batch, allowed: Allowed) -> Ids:
        return self._decode(self.query_lattice(batch, allowed))

    def query_lattice(self, batch: Batch, allowed: Allowed | None = None) -> Lattice:
        lattice = self._checked_lattice(batch)
        return lattice if allowed is None else lattice.restrict(allowed)

    def _overrides(self, built_in: type) -> bool:
        """Whether a subclass has changed how a built-in tags, so that no shortcut may skip it."""
        steps = ("tag_batch", "predict", "lattice", "scores", "transitions")
        own, usual = ([getattr(cls, s, None) for s in steps] for cls in (type(self), built_in))
        return own != usual

    def _decode(self, lattice: Lattice) -> Ids:
        ids = self.decoder.decode(lattice)
        return _checked_ids(self.decoder, ids, lattice.n_tokens, len(self.tagset))

    def _checked_lattice(self, batch: Batch) -> Lattice:
        if not batch.n_tokens:  # Spares every subclass the case of no words.
            return Lattice.of_table(batch, np.empty((0, len(self.tagset))))
        name = type(self).__name__
        try:
            lattice = self.lattice(batch)
        except PostagError:
            raise
        except ValueError as error:
            raise PluginError(f"{name} made no sound lattice: {error}") from error
        if not (
            isinstance(lattice, Lattice)
            and lattice.sentence_starts.tobytes() == batch.sentence_starts.tobytes()
            and lattice.transitions.n_tags == len(self.tagset)
        ):
            raise PluginError(f"{name} must return a Lattice of the batch's words and its own tags")
        return lattice


def _checked_ids(plugin: object, result: object, n_tokens: int, n_tags: int) -> Ids:
    ids, name = np.asarray(result), type(plugin).__name__
    if ids.shape != (n_tokens,) or ids.dtype.kind not in "iu":
        raise PluginError(
            f"{name} must return {n_tokens} integers, one a token, "
            f"not {ids.dtype} of shape {ids.shape}"
        )
    if ids.astype(np.uint64).max() >= n_tags:  # A negative id wraps round to a huge one.
        raise PluginError(f"{name} returned a tag id outside 0 to {n_tags - 1}")
    return ids.astype(np.int32, copy=False)


taggers: Registry[Tagger] = Registry(
    "taggers",
    Tagger,
    {
        "most-frequent": "postag.taggers.most_frequent:MostFrequentTagger",
        "hmm": "postag.taggers.hmm.tagger:HMMTagger",
        "hmm-laplace": "postag.taggers.hmm.presets:LaplaceHMMTagger",
        "hmm-mle": "postag.taggers.hmm.presets:MaximumLikelihoodHMMTagger",
        "crf": "postag.taggers.crf.tagger:CRFTagger",
        "pipeline": "postag.pipeline.pipeline:Pipeline",
        "transformer": "postag.taggers.transformer.tagger:TransformerTagger",
    },
)
