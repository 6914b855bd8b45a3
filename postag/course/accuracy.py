"""The course's scores, as views of an `Evaluation`."""

import math
from typing import TypedDict

import numpy as np

from postag.arrays import Mask
from postag.course.data import END, START, Counters, columns_of, counters_of
from postag.evaluation import Evaluation, evaluate_predictions
from postag.taggers.word_counts import WordCounts
from postag.text.corpus import UNTAGGED, Corpus, TaggedSentences


class AmbiguousWordReport(TypedDict):
    word: str
    train_gold_tag_counts: dict[str, int]
    test_pred_tag_counts: dict[str, int]
    test_gold_tag_counts: dict[str, int]


def evaluate_accuracies(
    predicted: TaggedSentences, gold: TaggedSentences
) -> tuple[float, Counters, Counters]:
    """The accuracy, and for each word a `Counter` of its gold tags where right and where wrong."""
    result = _evaluation(predicted, gold)

    def gold_tags(chosen: Mask) -> Counters:
        return counters_of(*columns_of(WordCounts.of(_only(result.gold, chosen))))

    return result.accuracy, gold_tags(result.right), gold_tags(~result.right)


def specialword_accuracies(
    train: TaggedSentences, predicted: TaggedSentences, gold: TaggedSentences
) -> tuple[float, float]:
    """The accuracy on words with several tags in training, and on unseen words: NaN for none."""
    result = _evaluation(predicted, gold, train)
    several, unseen = result.ambiguous, result.unseen
    return several.accuracy if several else math.nan, unseen.accuracy if unseen else math.nan


def analyze_ambiguous_words(
    train_sentences: TaggedSentences,
    predicted_sentences: TaggedSentences,
    tag_sentences: TaggedSentences,
    k: int = 5,
) -> list[AmbiguousWordReport]:
    """Up to `k` test words with several tags in training: by mistakes, frequency and spelling."""
    result = _evaluation(predicted_sentences, tag_sentences, train_sentences)
    return [
        AmbiguousWordReport(
            word=word,
            train_gold_tag_counts=training,
            test_pred_tag_counts=predicted,
            test_gold_tag_counts=gold,
        )
        for word, _, _, training, gold, predicted in result.ambiguous_words(max(k, 0))
    ]


def _evaluation(
    predicted: TaggedSentences, gold: TaggedSentences, train: TaggedSentences | None = None
) -> Evaluation:
    corpus = Corpus.of(gold)
    scored = [pair not in (START, END) for sentence in corpus for pair in sentence]
    return evaluate_predictions(predicted, _only(corpus, np.array(scored, np.bool_)), train)


def _only(corpus: Corpus, chosen: Mask) -> Corpus:
    """The corpus with no tag on the other tokens."""
    return corpus.with_tags(np.where(chosen, corpus.tags, np.int32(UNTAGGED)), corpus.tagset)
