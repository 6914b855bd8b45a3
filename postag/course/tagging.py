"""The course's two taggers, and the steps of the baseline."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from postag.course.data import Counters, Sentences, columns_of, counters_of, tag_counter
from postag.errors import InputError
from postag.taggers.base import Tagger
from postag.taggers.hmm.counts import HMMCounts
from postag.taggers.hmm.presets import LaplaceHMMTagger
from postag.taggers.hmm.tag_counts import BOUNDARY, TagCounts
from postag.taggers.most_frequent import MostFrequentTagger
from postag.taggers.training_data import training_corpus
from postag.taggers.word_counts import WordCounts
from postag.text.corpus import Corpus, TaggedSentences


def baseline(test: Iterable[Sequence[str]], train: TaggedSentences) -> Sentences:
    """Give each word its most frequent tag, and an unseen word the most frequent tag of all."""
    return _tagged(test, MostFrequentTagger.train(train))


def viterbi(test: Iterable[Sequence[str]], train: TaggedSentences) -> Sentences:
    """Tag with a bigram HMM: Laplace smoothing, every tag a candidate, and an exact search."""
    counts = HMMCounts.of(training_corpus(train))
    # The course ends a sentence with END alone, so the framework's own last step is not counted.
    inner = counts.tags.trigrams[:, 2] != BOUNDARY
    steps = TagCounts(counts.tags.trigrams[inner], counts.tags.counts[inner])
    textbook: Mapping[str, Any] = LaplaceHMMTagger.preset
    return _tagged(test, LaplaceHMMTagger(HMMCounts(counts.words, steps), **textbook))


def compute_word_tag_counts(train: TaggedSentences) -> tuple[Counters, Counter[str]]:
    """A `Counter` of tags for each word, and one for the whole corpus."""
    seen = WordCounts.of(Corpus.of(train))
    return counters_of(*columns_of(seen)), tag_counter(seen)


def get_most_frequent_tag(tag_counts: Mapping[str, int]) -> str:
    """Of tags that tie, the one seen first."""
    if not tag_counts:
        raise InputError("there are no tags to choose from")
    return max(tag_counts, key=tag_counts.__getitem__)


def predict_baseline_tag(
    word: str, word_tag_counts: Mapping[str, Mapping[str, int]], default_tag: str
) -> str:
    """The word's most frequent tag, or `default_tag` if it is unseen."""
    counts = word_tag_counts.get(word)
    return get_most_frequent_tag(counts) if counts else default_tag


def _tagged(test: Iterable[Sequence[str]], tagger: Tagger) -> Sentences:
    sentences = list(test)
    pairs = zip(sentences, tagger.tag_many(sentences), strict=True)
    return [list(zip(words, tags, strict=True)) for words, tags in pairs]
