"""Tagging files as a stream."""

from collections.abc import Callable, Iterator, Sequence

import attrs
import numpy as np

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
from postag.taggers.file_layers import FileLayers
from postag.taggers.layered import LayeredTagger, chosen_layers, layers_of, tokenizer_of
from postag.text.batch import Batch
from postag.text.corpus import CONFIDENCE, Corpus, NBest
from postag.text.layer import Layer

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

    def with_layers(self, words: Corpus) -> Corpus:
        """Give a corpus that has no layers all those that are asked for."""
        main, names = layers_of(self.tagger)[0], self._layers
        tagged = self(attrs.evolve(words, main=main))
        columns = dict(tagged.columns)
        if isinstance(self.tagger, LayeredTagger):
            others = [name for name in names if name != main]
            columns |= self.tagger.other_layers(words.batch, tagged.layer(main), others)
        wanted = (*names, CONFIDENCE) if self.confidence else names
        return attrs.evolve(tagged, columns={name: columns[name] for name in wanted}, main=names[0])

    def for_file(self, head: Corpus, reader: Reader, writer: Format) -> Callable[[Corpus], Corpus]:
        """What tags each chunk of the file that starts with `head`, in the layers that suit it."""
        names = None if self.layers is None else self._layers
        return FileLayers.of(self.tagger, self, names, self.keep_tags, head, reader, writer)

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
