"""Tagging files as a stream."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import attrs
import numpy as np

from postag.arrays import Mask, starts_of
from postag.errors import OptionError
from postag.files import FilePath
from postag.formats.base import Format
from postag.formats.chunk import Chunk
from postag.formats.reading import Reader
from postag.formats.rewriting import rewrite
from postag.formats.sources import Paths
from postag.lattice import Allowed, Lexicon
from postag.lattice.allowed import tags_of
from postag.taggers.base import Tagger
from postag.taggers.layered import LayeredTagger, chosen_layers, layers_of, tokenizer_of
from postag.taggers.target import gold_layer, refusal, target_layer
from postag.text.batch import Batch
from postag.text.corpus import CONFIDENCE, TAG, Corpus, NBest
from postag.text.layer import UNTAGGED, Layer
from postag.text.tagsets import are_of_kind

PATHS_A_FULL_CHUNK = 8  # Longer n-best lists get smaller chunks, so that memory stays flat.


@attrs.frozen
class Tagging:
    """A tagger and what is asked of it, as a function from a corpus to its tagged copy.

    With `keep_tags`, only the words without a tag get one. `confidence` adds the probability of
    each tag, and `n_best` that many paths for each sentence. `layers` names the model's layers to
    write. By default an annotated sentence gets the main one, and any other sentence gets all.
    """

    tagger: Tagger
    lexicon: Lexicon | None = attrs.field(default=None, kw_only=True)
    keep_tags: bool = attrs.field(default=False, kw_only=True)
    confidence: bool = attrs.field(default=False, kw_only=True)
    n_best: int = attrs.field(default=0, kw_only=True)
    layers: Sequence[str] | None = attrs.field(default=None, kw_only=True)

    def __attrs_post_init__(self) -> None:
        if layers_of(self.tagger)[0] not in self._layers and (self.confidence or self.n_best):
            raise OptionError("confidences and n-best lists are for the main layer; ask for it too")
        if self.n_best < 0:
            raise OptionError(f"n_best cannot be negative, and is {self.n_best}")
        if self.lexicon:  # A tag that the model lacks is named now, and not when its word comes.
            word_with = {tag: word for word, tags in self.lexicon.items() for tag in tags_of(tags)}
            Allowed.of_lexicon(Batch.of([list(word_with.values())]), self.lexicon, self.tagset)

    @property
    def tagset(self) -> tuple[str, ...]:
        return self.tagger.tagset

    @property
    def needs(self) -> frozenset[str]:
        """What a format must hold to take the result."""
        has_several = self.layers is not None and len(self._layers) > 1
        asked = {"layers": has_several, "confidences": self.confidence, "n_best": self.n_best}
        return frozenset(["tags", *filter(asked.get, asked)])

    @property
    def _layers(self) -> tuple[str, ...]:
        return chosen_layers(self.tagger, self.layers)

    def __call__(self, corpus: Corpus) -> Corpus:
        tags, confidences = np.empty(corpus.n_tokens, np.int32), np.empty(corpus.n_tokens)
        lists: list[NBest] = []
        for batch, tokens, allowed in self._parts(corpus):
            tags[tokens] = self.tagger.tag_batch(batch, allowed)
            if self.confidence or self.n_best:
                lattice = self.tagger.query_lattice(batch, allowed)
            if self.confidence:
                confidences[tokens] = lattice.candidates.value_of(tags[tokens], lattice.marginals())
            if self.n_best:
                lists += lattice.n_best(self.n_best).lists(self.tagset, batch.lengths)
        corpus = corpus.with_tags(tags, self.tagset)
        if self.confidence:
            steps, ids = np.unique(np.round(confidences, 4), return_inverse=True)
            shown = tuple(f"{step:.4f}" for step in steps.tolist())
            corpus = corpus.with_layer(CONFIDENCE, Layer(ids.astype(np.int32), shown))
        return attrs.evolve(corpus, n_best=lists) if self.n_best else corpus

    def for_file(self, head: Corpus, reader: Reader, writer: Format) -> Callable[[Corpus], Corpus]:
        """What tags each chunk of the file that starts with `head`, in the layers that suit it."""
        main, *others = layers_of(self.tagger)
        others = [name for name in others if name in self._layers]
        if main not in self._layers:
            return partial(self._refine, gold_layer(head, self.tagset), others, writer)
        if self.keep_tags and "layers" not in writer.holds and head.layers == (TAG,):
            return self
        is_named = self.layers is not None and main in head.layers and not reader.column
        target = main if is_named else target_layer(head, self.tagset, main, reader, writer)
        others = [name for name in others if name not in target.split("+")]
        own = [*target.split("+"), target, *layers_of(self.tagger)]
        if self.layers is None:
            is_new = not head.n_tokens or _unannotated(head, own).any()
            others = [
                n for n in others if n in head.layers or (is_new and writer.new_layer(n, head))
            ]
            others *= "layers" in writer.holds
        # A column that starts empty may hold other data further down.
        is_unknown = target in head.layers and not (
            reader.column or is_named or head.layer(target).values
        )

        def tag(corpus: Corpus) -> Corpus:
            places = _unannotated(corpus, own) if others and self.layers is None else None
            if self.keep_tags and set(target.split("+")) <= set(corpus.layers):
                corpus = corpus.with_main(target)
            corpus = attrs.evolve(corpus, main=target)
            if is_unknown and corpus.tagset and not are_of_kind(corpus.tagset, self.tagset):
                raise refusal(corpus, target)
            corpus = self(corpus)
            return self._with_others(corpus, corpus.layer(target), others, places)

        return tag

    def _refine(self, source: str, names: list[str], writer: Format, corpus: Corpus) -> Corpus:
        """Write other layers but not the main one. They follow from the file's own tags, if any."""
        has_tags = set(source.split("+")) <= set(corpus.layers)
        tags = corpus.with_main(source).tags_in(self.tagset) if has_tags else None
        given = Corpus(corpus.batch)
        given = given if tags is None else given.with_tags(tags, self.tagset)
        if tags is None or (tags == UNTAGGED).any():
            predicted = self.tagger.tag_batch(corpus.batch)
            given = given.with_tags(
                np.where(given.tags == UNTAGGED, predicted, given.tags), self.tagset
            )
        corpus = self._with_others(corpus, given.layer(TAG), names, None)
        is_kept = corpus.main in corpus.layers and "layers" in writer.holds
        return corpus if is_kept else attrs.evolve(corpus, main=names[0])

    def _with_others(
        self, corpus: Corpus, tags: Layer, names: list[str], places: Mask | None
    ) -> Corpus:
        """Add the layers that follow from `tags`: for the words at `places`, or else for all."""
        if not (names and isinstance(self.tagger, LayeredTagger)):
            return corpus
        if places is not None and not places.any():
            absent = {n: Layer.empty(corpus.n_tokens) for n in names if n not in corpus.layers}
            return attrs.evolve(corpus, columns={**corpus.columns, **absent})
        for name, new in self.tagger.other_layers(corpus.batch, tags, names).items():
            if places is not None or self.keep_tags:
                old = corpus.layer(name) if name in corpus.layers else Layer.empty(len(new))
                new = new.where(old.ids == UNTAGGED if places is None else places, old)
            corpus = corpus.with_layer(name, new)
        return corpus

    def files(
        self,
        paths: Paths | Chunk,
        output: FilePath = "-",
        *,
        reader: Reader | None = None,
        to: str | Format | None = None,
        workers: int = 1,
    ) -> None:
        """Tag files into one, in order and with flat memory.

        The format is `to`, or the one that `output`'s extension names, or else the input's.
        """
        reader = for_model(reader or Reader(), self.tagger)
        rewrite(paths, output, reader, to, self, workers)

    def _parts(self, corpus: Corpus) -> Iterator[tuple[Batch, slice, Allowed | None]]:
        """Batches small enough for the tagger, each with its tokens and their allowed tags."""
        whole = corpus.batch
        allowed = Allowed.of_lexicon(whole, self.lexicon, self.tagset) if self.lexicon else None
        if self.keep_tags and corpus.tagset:
            allowed = Allowed.of_corpus(corpus, self.tagset).over(allowed)
        size = self.tagger.chunk_size // max(self.n_best // PATHS_A_FULL_CHUNK, 1) + 1
        for batch, tokens in whole.placed_chunks(size):
            yield batch, tokens, allowed and allowed.take(tokens)


def for_model(reader: Reader, tagger: Tagger) -> Reader:
    """The reader with a model's tagset, and with its tokenizer for raw text."""
    return attrs.evolve(reader, tagset=tagger.tagset, model_tokenizer=tokenizer_of(tagger))


def _unannotated(corpus: Corpus, names: Sequence[str]) -> Mask:
    """For each word, whether its sentence has no value in any of these layers."""
    has_value = np.zeros(corpus.n_tokens, np.bool_)
    for name in dict.fromkeys(names):
        if name in corpus.layers and not has_value.all():
            has_value |= corpus.layer(name).ids != UNTAGGED
    counts = np.diff(starts_of(has_value)[corpus.batch.sentence_starts])
    return np.repeat(counts == 0, corpus.batch.lengths)
