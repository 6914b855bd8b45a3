"""Scoring a tagger, or the tags that another tool gave."""

import warnings
from collections.abc import Sequence

import attrs
import numpy as np

from postag.arrays import Ids, Keys, Mask
from postag.errors import InputError, InputTypeError
from postag.evaluation.evaluation import Evaluation
from postag.evaluation.probabilities import predictions
from postag.pipeline.plan import with_main_named
from postag.taggers.base import Tagger
from postag.taggers.layered import layers_of, predicted_layers
from postag.taggers.word_counts import WordCounts
from postag.text.corpus import UNTAGGED, UPOS_AND_FEATS, Corpus, TaggedSentences
from postag.text.keys import keys_of

LEFT_UNTAGGED = "(no tag)"  # What reports call the prediction for a word that a tool skipped.


def evaluate(tagger: Tagger, gold: TaggedSentences) -> Evaluation:
    """Tag the words of `gold`, and score the result against its tags."""
    if not isinstance(tagger, Tagger):
        raise InputTypeError(
            f"evaluate takes a trained tagger first, not {tagger!r:.40}; see postag.load, or "
            "evaluate_predictions for words that are already tagged"
        )
    corpus = gold_corpus(gold)
    if corpus.main in layers_of(tagger)[1:]:  # Such as a pipeline's XPOS.
        columns = predicted_layers(tagger, corpus.batch, layers_of(tagger))
        found = Corpus(corpus.batch, columns).with_main(corpus.main)
        return _of_corpus(found, corpus, tagger.word_counts)
    tags = predictions(tagger, corpus.batch)
    return _evaluation(corpus, tags, tagger.tagset, tagger.word_counts, tagger)


def evaluate_predictions(
    predicted: TaggedSentences, gold: TaggedSentences, train: TaggedSentences | None = None
) -> Evaluation:
    """Score sentences that are already tagged. `train` tells which words the tool had seen."""
    corpus, guesses = gold_corpus(gold), Corpus.of(predicted)
    _check_in_step(guesses, corpus)
    if not guesses.tagset:
        raise InputError("no word has a predicted tag; is the tag column empty?", guesses.source)
    return _of_corpus(guesses, corpus, None if train is None else WordCounts.of(Corpus.of(train)))


def _of_corpus(guesses: Corpus, gold: Corpus, seen: WordCounts | None) -> Evaluation:
    tags = np.where(guesses.tags == UNTAGGED, np.int32(len(guesses.tagset)), guesses.tags)
    result = _evaluation(gold, tags, (*guesses.tagset, LEFT_UNTAGGED), seen, None)
    others = {name: guesses.layer(name) for name in guesses.layers if name != guesses.main}
    return attrs.evolve(result, others={n: layer for n, layer in others.items() if layer.values})


def named_like(predicted: Corpus, gold: Corpus) -> Corpus:
    """The prediction, with its main layer named as gold's is if gold has none of its own name."""
    if predicted.main in (*gold.layers, UPOS_AND_FEATS):
        return predicted
    return with_main_named(predicted, gold.main)


def gold_corpus(gold: TaggedSentences) -> Corpus:
    corpus = Corpus.of(gold)
    if not corpus.n_tokens:
        raise InputError("there are no words to score", corpus.source)
    if (corpus.tags == UNTAGGED).all():
        raise InputError("no word has a gold tag; is the tag column empty?", corpus.source)
    return corpus


def same_words(first: Corpus, second: Corpus) -> bool:
    return first is second or np.array_equal(_word_keys(first), _word_keys(second))


def _evaluation(
    gold: Corpus, tags: Ids, names: Sequence[str], seen: WordCounts | None, tagger: Tagger | None
) -> Evaluation:
    foreign = gold.tags_in(names, absent=len(names)) == len(names)
    if 2 * np.count_nonzero(foreign) > np.count_nonzero(gold.tags != UNTAGGED):
        tag = gold.tagset[gold.tags[foreign.argmax()]]
        warnings.warn(
            f"most gold words have tags that are never predicted, such as {tag!r}; "
            "is this the right column and tagset?",
            stacklevel=3,
        )
    n_training_tags = seen.n_tags_of(gold.batch.strings) if seen else None
    evaluation = Evaluation.of(gold, tags, names, n_training_tags)
    return attrs.evolve(evaluation, word_counts=seen, tagger=tagger)


def _check_in_step(predicted: Corpus, gold: Corpus) -> None:
    """Raise at the first token whose word or place in a sentence differs."""
    shared = min(predicted.n_tokens, gold.n_tokens)
    differs = np.zeros(shared, np.bool_)
    for view in _opens_sentence, _word_keys:
        differs |= view(predicted)[:shared] != view(gold)[:shared]
    token = int(differs.argmax()) if differs.any() else shared
    if token == predicted.n_tokens == gold.n_tokens:
        return
    path, line = gold.place_of(min(token, gold.n_tokens - 1))
    sentence = np.count_nonzero(_opens_sentence(gold)[: token + 1])
    cause = (
        f"out of step in sentence {sentence}: the prediction has {_describe(predicted, token)} "
        f"where {f'{path}:{line}' if path else 'the gold corpus'} has {_describe(gold, token)}"
    )
    if not predicted.n_tokens:
        raise InputError(cause, predicted.source)
    raise InputError(cause, *predicted.place_of(min(token, predicted.n_tokens - 1)))


def _word_keys(corpus: Corpus) -> Keys:
    return keys_of(corpus.batch.strings)


def _opens_sentence(corpus: Corpus) -> Mask:
    opens = np.zeros(corpus.n_tokens + 1, np.bool_)
    opens[corpus.batch.sentence_starts] = True
    return opens[:-1]


def _describe(corpus: Corpus, token: int) -> str:
    if token == corpus.n_tokens:
        return "no more words"
    word = repr(corpus.batch.written.at(token)[:40])
    return f"a new sentence with {word}" if _opens_sentence(corpus)[token] else word
