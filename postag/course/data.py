"""Sentences as the course lays them out: lists of `(word, tag)`, between START and END."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import cast

from postag.files import FilePath
from postag.formats import read_corpus
from postag.taggers.word_counts import WordCounts
from postag.text.batch import names_of

type Sentences = list[list[tuple[str, str]]]
type Counters = dict[str, Counter[str]]

START, END = ("START", "START"), ("END", "END")


def load_dataset(path: FilePath) -> Sentences:
    """Read `word=TAG`, one sentence a line. Words are lower-cased, and an inner `=` becomes `/`."""
    sentences = cast(Sentences, read_corpus(path, format="word=TAG"))
    return [
        [START, *[(word.lower().replace("=", "/"), tag) for word, tag in sentence], END]
        for sentence in sentences
    ]


def strip_tags(sentences: Iterable[Sequence[tuple[str, str]]]) -> list[list[str]]:
    """The words alone."""
    return [[word for word, _ in sentence] for sentence in sentences]


def counters_of(keys: Iterable[str], items: Iterable[str], counts: Iterable[float]) -> Counters:
    """`counters[key][item]` is its count, and 0 for any that is not listed."""
    counters: Counters = defaultdict(Counter)
    for key, item, count in zip(keys, items, counts, strict=True):
        counters[key][item] = round(count)
    return counters


def columns_of(seen: WordCounts) -> tuple[list[str], list[str], list[float]]:
    """The word, the tag and the count of each pair that was seen."""
    words = seen.vocabulary.strings.take(seen.words).tolist()
    return words, names_of(seen.tags, seen.tagset), seen.counts.tolist()


def tag_counter(seen: WordCounts) -> Counter[str]:
    return Counter(dict(zip(seen.tagset, map(round, seen.tag_totals.tolist()), strict=True)))
