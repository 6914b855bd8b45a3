"""From a pool of text to the sentences to annotate next, with the model's guesses filled in."""

import attrs
import numpy as np

from postag.api import load
from postag.arrays import Ids, Offsets
from postag.errors import InputError, OptionError
from postag.evaluation.probabilities import beliefs, has_probabilities
from postag.files import FilePath
from postag.formats.reading import Reader
from postag.selection.coverage import best_coverage
from postag.selection.features import Features
from postag.selection.pool import Pool, Sentences
from postag.selection.screening import are_foreign, are_repeats, are_text
from postag.selection.word_types import WordTypes
from postag.taggers.base import Tagger
from postag.taggers.layered import layers_of, main_tagger_of, predicted_layers
from postag.taggers.streaming import Tagging, for_model
from postag.text.batch import Batch
from postag.text.corpus import CONFIDENCE, TAG, Corpus
from postag.text.layer import Layer
from postag.tokenizers.base import tokenizers


@attrs.frozen(eq=False)
class Selection:
    """The sentences to annotate next, in the order of the pool."""

    corpus: Corpus
    """They have the model's layers, a `confidence` for each tag, and a `source` at their start."""

    indices: list[int]
    """The place of each among the sentences of the pool, counted from 0."""

    n_passed_over: int
    """How many sentences of the pool were excluded, repeats, symbols or in another language."""


def select(
    pool: Sentences,
    model: Tagger | FilePath | None = None,
    words: int = 1000,
    *,
    exclude: Sentences = (),
    reader: Reader | None = None,
) -> Selection:
    """Pick the sentences of `pool` that are most worth annotating, with at most `words` words.

    `pool` is a file or folder, a list of those, a corpus, or lists of words. Its tags are ignored.
    `model` is a tagger with probabilities, or what `postag.load` takes. The sentences cover the
    words that it is unsure of, the frequent ones first. Without a model every word is in doubt, and
    the tags are left empty. `exclude` has what is annotated already, in any form that `pool` takes.
    `reader` says how to read the pool's files, where they do not show that themselves.

    It raises `OptionError` for a bad budget or a tagger without probabilities, and `InputError` if
    the pool has no sentence to offer.
    """
    if isinstance(words, bool) or not isinstance(words, int | np.integer) or words < 1:
        raise OptionError(f"the budget must be a whole number of words from 1 up, not {words!r}")
    tagger = model if model is None or isinstance(model, Tagger) else load(model)
    if tagger is not None and not has_probabilities(tagger):
        name = type(main_tagger_of(tagger)).__name__
        raise OptionError(f"{name} gives tags without scores; select with crf, hmm or no model")
    reader = _with_tokenizer(reader or Reader(), tagger)
    found = Pool.of(pool, reader)
    if not found.batch.n_tokens:
        raise InputError("the pool has no words", found.source)
    # The pool's format and columns say nothing about the files that are annotated.
    excluded = Pool.of(exclude, _with_tokenizer(Reader(encoding=reader.encoding), tagger)).batch

    batch, n_excluded = Batch.concatenate([excluded, found.batch]), excluded.n_sentences
    types = WordTypes.of(batch)
    usable = _usable(types, n_excluded)
    if not len(usable):
        cause = "every sentence of the pool is excluded, or has more symbols than words"
        raise InputError(cause, found.source)
    if (shortest := types.lengths[usable].min()) > words:
        raise OptionError(f"no sentence fits in {words:,} words; the shortest has {shortest:,}")

    kept = np.append(np.arange(n_excluded), usable)
    batch, types = batch.take(kept), types.take(kept)
    features, covered = _features(tagger, batch, types, excluded.n_tokens)
    indices = kept[best_coverage(types, features, covered, n_excluded, int(words))] - n_excluded
    if not len(indices):
        cause = "every sentence of the pool that fits is nearly the same as an excluded one"
        raise InputError(cause, found.source)
    n_passed_over = int(np.count_nonzero(found.batch.lengths)) - len(usable)
    return Selection(_pretagged(found.take(indices), tagger), indices.tolist(), n_passed_over)


def _with_tokenizer(reader: Reader, tagger: Tagger | None) -> Reader:
    if tagger is None:
        return attrs.evolve(reader, model_tokenizer=tokenizers["universal"]())
    return for_model(reader, tagger)


def _usable(types: WordTypes, n_excluded: int) -> Offsets:
    """The sentences that may be picked. The excluded ones come first, so their copies repeat."""
    is_usable = are_text(types) & ~are_repeats(types)
    is_usable[:n_excluded] = False
    usable = np.flatnonzero(is_usable)
    return usable[~are_foreign(types.take(usable))]


def _features(
    tagger: Tagger | None, batch: Batch, types: WordTypes, n_excluded_words: int
) -> tuple[Features, Ids]:
    """The features of all the words, and those that the excluded words have covered.

    A model's uncertainty already reflects the excluded words that it was trained on.
    """
    in_pool = np.arange(batch.n_tokens) >= n_excluded_words
    tags, uncertainty = np.zeros(batch.n_tokens, np.int32), np.ones(batch.n_tokens)
    unlearned = np.arange(n_excluded_words)
    if tagger is not None:
        _, tags, probabilities = beliefs(tagger, batch, tags)
        uncertainty = 1 - probabilities
        seen = tagger.word_counts
        n_tags = seen.n_tags_of(batch.strings.take(unlearned)) if seen else np.ones_like(unlearned)
        unlearned = unlearned[n_tags == 0]
    features = Features.of(types, tags, uncertainty, in_pool)
    return features, features.ids[unlearned].ravel()


def _pretagged(corpus: Corpus, tagger: Tagger | None) -> Corpus:
    layers = {TAG: Layer.empty(corpus.n_tokens)}
    if tagger is not None:
        layers = predicted_layers(tagger, corpus.batch, layers_of(tagger))
        scored = Tagging(tagger, confidence=True)(Corpus(corpus.batch))
        layers[CONFIDENCE] = scored.layer(CONFIDENCE)
    others = {name: column for name, column in corpus.columns.items() if name not in layers}
    return attrs.evolve(corpus, columns={**layers, **others}, main=next(iter(layers)))
