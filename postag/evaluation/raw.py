"""Scoring from raw text, where a tokenizer's mistakes count too."""

from collections.abc import Sequence

import attrs

from postag.errors import InputError
from postag.evaluation.alignment import Placed, Span, aligned_words, check_same_text
from postag.evaluation.figures import TagScore
from postag.evaluation.layers import LayerEvaluation
from postag.evaluation.scoring import gold_corpus, named_like
from postag.taggers.base import Tagger
from postag.taggers.layered import layers_of, predicted_layers, tokenizer_of
from postag.text.corpus import Corpus
from postag.text.outline import SENTENCE
from postag.tokenizers.base import Tokenizer


def evaluate_raw(
    model: Tagger | Corpus, gold: Corpus, tokenizer: Tokenizer | None = None
) -> LayerEvaluation:
    """The scores of CoNLL 2018 for a model on the raw text of `gold`, or for a tool's output.

    `tokenizer` takes the place of the model's own.
    """
    gold = gold_corpus(gold)
    if isinstance(model, Corpus):
        predicted = model
    else:
        words, names = (tokenizer or tokenizer_of(model)).corpus(raw_text(gold)), layers_of(model)
        columns = predicted_layers(model, words.batch, names)
        predicted = attrs.evolve(words, columns=columns, main=names[0])
    wanted, found = Placed.of(gold), Placed.of(predicted)
    check_same_text(wanted, found, predicted)
    units = (
        _score("Tokens", wanted.tokens, found.tokens),
        _score("Sentences", wanted.sentences, found.sentences),
    )
    matched = aligned_words(wanted.words, found.words)
    return LayerEvaluation(gold, named_like(predicted, gold), *matched, units)


def raw_text(corpus: Corpus) -> str:
    """The tokens, spaced as the corpus says, with a blank line between paragraphs."""
    surface = corpus.surface
    if surface is None or not surface.has_spacing.all():
        cause = "its raw text is not known: that takes CoNLL-U with SpaceAfter=No or '# text' lines"
        raise InputError(cause, corpus.source)
    firsts = surface.token_starts
    gaps = [" " * has_space for has_space in surface.space_after[firsts[1:] - 1].tolist()]
    for token in firsts.searchsorted(
        corpus.batch.sentence_starts[:-1][corpus.outline.opens != SENTENCE]
    ):
        gaps[token - 1] = "\n\n"
    return (
        "".join(
            map(str.__add__, surface.tokens.take(firsts[:-1]).tolist(), gaps, strict=True)
        ).rstrip()
        + "\n"
    )


def _score(name: str, gold: Sequence[Span], found: Sequence[Span]) -> TagScore:
    return TagScore(name, len(gold), len(found), len(set(gold) & set(found)))
