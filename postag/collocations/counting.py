"""From sentences to the distinct terms of each."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from postag._jit import kernel
from postag.arrays import Ids, Offsets
from postag.errors import OptionError
from postag.lattice.allowed import unknown_tag
from postag.taggers.base import Tagger
from postag.text.batch import Batch, as_words
from postag.text.strings import Strings, nfc
from postag.text.vocabulary import number_strings

type TagPair = tuple[str | Collection[str], str | Collection[str]]

# Enough at a time that merging the chunks' vocabularies costs little.
CHUNK_SENTENCES = 1 << 13
DROPPED = -1


def batches_of(sentences: Iterable[Sequence[str]]) -> Iterator[Batch]:
    source = iter(sentences) if isinstance(sentences, list) else map(as_words, sentences)
    while chunk := list(islice(source, CHUNK_SENTENCES)):
        yield Batch.of(chunk)


def number_words(normalized: Strings, written: Strings) -> tuple[Ids, Strings]:
    """Number words by their NFC form, and keep the first spelling of each."""
    words, distinct = number_strings(normalized)
    if written is not normalized:
        distinct = written.take(np.unique(words, return_index=True)[1])
    return words, distinct


def sides_of(tags: TagPair | None, tagger: Tagger | None, needs_tagger: bool) -> dict[str, int]:
    """For each tag that counts, whether its words come first (0) or second (1) in a pair."""
    if tags is None:
        return {}
    is_usable = isinstance(tagger, Tagger) or (tagger is None and not needs_tagger)
    if not is_usable or isinstance(tags, str) or len(tags) != 2:
        raise OptionError('to restrict pairs, give a tagger and two tags, such as ("ADJ", "NOUN")')
    first, second = ({nfc(side)} if isinstance(side, str) else set(map(nfc, side)) for side in tags)
    if tagger and (unknown := sorted((first | second) - set(tagger.tagset))):
        raise OptionError(unknown_tag(unknown[0], tagger.tagset))
    if not (first and second) or (first != second and first & second):
        raise OptionError(
            "the two sets of tags must be the same, or share no tag; neither is empty"
        )
    return dict.fromkeys(second, 1) | dict.fromkeys(first, 0)


@kernel
def distinct_terms(sentence_starts: Offsets, terms: Ids, n_terms: int) -> tuple[Offsets, Ids]:
    """Drop the repeats within each sentence, and the terms marked as dropped."""
    starts, kept = np.zeros(len(sentence_starts), np.int64), np.empty(len(terms), np.int32)
    last_sentence, size = np.zeros(n_terms, np.int64), 0
    for sentence in range(1, len(starts)):
        for term in terms[sentence_starts[sentence - 1] : sentence_starts[sentence]]:
            if term != DROPPED:
                kept[size] = term
                size += last_sentence[term] != sentence
                last_sentence[term] = sentence
        starts[sentence] = size
    return starts, kept[:size].copy()
