# mypy: disable-error-code="import-not-found"
"""Work on bags of sentences. Each partition meets the same code as a whole corpus would."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import add
from typing import Any

from dask.bag import Bag

from postag.collocations.cooccurrences import Cooccurrences
from postag.collocations.counting import TagPair
from postag.errors import InputError, InputTypeError, OptionError
from postag.integrations.dask.shipping import packed, unpacked
from postag.taggers.base import Tagger, taggers
from postag.taggers.hmm.counts import HMMCounts
from postag.taggers.hmm.tagger import HMMTagger
from postag.taggers.most_frequent import MostFrequentTagger
from postag.taggers.options import check_options
from postag.taggers.training_data import check_tagset
from postag.text.corpus import Corpus, TaggedSentences


def tag(tagger: Tagger, bag: Bag) -> Bag:
    """Map a bag of lists of words to a bag of lists of tags, lazily."""
    if not isinstance(tagger, Tagger):
        raise InputTypeError(f'pass a tagger first, such as postag.load("en"), not {tagger!r:.40}')
    tagged: Bag = _checked(bag).map_partitions(_tag, packed(tagger))
    return tagged


def train(name: str, bag: Bag, **options: Any) -> Tagger:
    """`postag.train` on a bag of tagged sentences, for the taggers that are made of counts."""
    tagger_class = taggers[name]
    if not issubclass(tagger_class, HMMTagger | MostFrequentTagger):
        raise OptionError(
            f"{name} is not made of counts that can be merged, as the HMMs and most-frequent are; "
            "train it in one process with postag.train"
        )
    check_options(tagger_class, options)
    merged = _checked(bag).reduction(_count_tags, _add_counts).compute()
    if not (merged and merged[0].words.tagset):
        raise InputError("there are no tagged words to train on")
    check_tagset(merged[0].words.tagset, len(merged[0].words.vocabulary))
    if issubclass(tagger_class, HMMTagger):
        return tagger_class.train(merged[0], **options)
    return tagger_class(merged[0].words.folded())


def cooccurrences(
    bag: Bag, *, tagger: Tagger | None = None, tags: TagPair | None = None
) -> Cooccurrences:
    """`Cooccurrences.of` a bag of lists of words. Ask the result for its `top_pairs`."""
    nothing = Cooccurrences.of([], tagger=tagger, tags=tags)  # Refuses wrong options here and now.
    parts = _checked(bag).map_partitions(_count_pairs, packed(tagger), tags=tags)
    merged: Cooccurrences = parts.reduction(_concatenate, _concatenate).compute()
    return merged if merged.n_sentences else nothing


def _checked(bag: Bag) -> Any:
    if not isinstance(bag, Bag):
        raise InputTypeError(
            f"pass a Dask bag, such as dask.bag.from_sequence(sentences), not {type(bag).__name__}"
        )
    return bag


def _tag(sentences: Iterable[Sequence[str]], model: bytes) -> list[list[str]]:
    tagger: Tagger = unpacked(model)
    return tagger.tag_many(sentences)


def _count_tags(sentences: TaggedSentences) -> list[HMMCounts]:
    """The counts of a partition, or none if it has no words."""
    corpus = Corpus.of(sentences)
    if not corpus.n_tokens:
        return []
    check_tagset(corpus.tagset)
    return [HMMCounts.of(corpus)]


def _add_counts(parts: Iterable[list[HMMCounts]]) -> list[HMMCounts]:
    counts = [counted for part in parts for counted in part]
    check_tagset(list(dict.fromkeys(tag for part in counts for tag in part.words.tagset)))
    return counts and [reduce(add, counts)]


def _count_pairs(
    sentences: Iterable[Sequence[str]], model: bytes, tags: TagPair | None
) -> list[Cooccurrences]:
    return [Cooccurrences.of(sentences, tagger=unpacked(model), tags=tags)]


def _concatenate(parts: Iterable[Cooccurrences]) -> Cooccurrences:
    return Cooccurrences.concatenate(list(parts))
