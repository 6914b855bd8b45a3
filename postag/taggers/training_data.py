"""The checks that every built-in tagger makes on its training corpus."""

import math
from collections.abc import Sequence

import numpy as np

from postag.errors import InputError, LimitError
from postag.text.corpus import UNTAGGED, Corpus, TaggedSentences
from postag.text.layer import NO_VALUE
from postag.text.vocabulary import number_strings

MOST_TAGS = 5000  # Tables grow with its square. Czech and Finnish morphology stay well below.
SUSPICIOUS_TAGS = 50  # Fewer tags than this are never taken for a wrong column.
SUSPICIOUS_TAGS_A_WORD = 15


def training_corpus(sentences: TaggedSentences) -> Corpus:
    """The corpus, unless it has no tags or its tags seem to come from the wrong column."""
    corpus = Corpus.of(sentences)
    path = corpus.source
    if not corpus.n_tokens:
        raise InputError("there are no words to train on", path)
    if not corpus.tagset:
        raise InputError("no word has a tag; is the tag column empty?", path)
    data, starts, ends = corpus.batch.written
    n_blank = np.count_nonzero(data[starts[ends - starts == 1]] == ord(NO_VALUE))
    if n_blank > 1 and 2 * n_blank > corpus.n_tokens:
        cause = "the words are blanked out (_), as treebanks do for licence reasons"
        raise InputError(f"{cause}; its README says how to put the text back", path)
    if len(corpus.tagset) > SUSPICIOUS_TAGS:
        words, distinct = number_strings(corpus.batch.strings)
        check_tagset(corpus.tagset, distinct.size, path)
        if _has_one_tag_a_sentence(corpus):
            pairs = np.unique(np.stack([words, corpus.tags]), axis=1)
            if np.bincount(pairs[0]).max() > SUSPICIOUS_TAGS_A_WORD:
                cause = f"{_found(corpus.tagset)}, one a sentence; are they sentence ids?"
                raise InputError(cause, path)
    return corpus


def check_tagset(tagset: Sequence[str], n_words: float = math.inf, path: str | None = None) -> None:
    """Refuse more tags than the limit, or far more than there are different words."""
    if len(tagset) > MOST_TAGS:
        cause = f"{_found(tagset)}, and the limit is {MOST_TAGS:,}; is the tag column right?"
        raise LimitError(cause, path)
    if len(tagset) > max(3 * n_words, SUSPICIOUS_TAGS):
        cause = f"{_found(tagset)}, for {n_words} different words; are the columns swapped?"
        raise InputError(cause, path)


def _found(tagset: Sequence[str]) -> str:
    return f"found {len(tagset):,} different tags, such as {', '.join(map(repr, tagset[:3]))}"


def _has_one_tag_a_sentence(corpus: Corpus) -> bool:
    changes = np.flatnonzero(np.diff(corpus.tags)) + 1
    starts = corpus.batch.sentence_starts
    return bool(UNTAGGED not in corpus.tags and np.isin(changes, starts).all())
