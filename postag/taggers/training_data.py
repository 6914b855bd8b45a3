"""The checks that every built-in tagger makes on its training corpus."""

import numpy as np

from postag.errors import InputError, LimitError
from postag.text.corpus import UNTAGGED, Corpus, TaggedSentences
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
    n_tags = len(corpus.tagset)
    found = f"found {n_tags:,} different tags, such as {', '.join(map(repr, corpus.tagset[:3]))}"
    if n_tags > MOST_TAGS:
        raise LimitError(f"{found}, and the limit is {MOST_TAGS:,}; is the tag column right?", path)
    if n_tags > SUSPICIOUS_TAGS:
        words, distinct = number_strings(corpus.batch.strings)
        if n_tags > 3 * distinct.size:
            raise InputError(
                f"{found}, for {distinct.size} different words; are the columns swapped?", path
            )
        if _has_one_tag_a_sentence(corpus):
            pairs = np.unique(np.stack([words, corpus.tags]), axis=1)
            if np.bincount(pairs[0]).max() > SUSPICIOUS_TAGS_A_WORD:
                raise InputError(f"{found}, one a sentence; are they sentence ids?", path)
    return corpus


def _has_one_tag_a_sentence(corpus: Corpus) -> bool:
    changes = np.flatnonzero(np.diff(corpus.tags)) + 1
    starts = corpus.batch.sentence_starts
    return bool(UNTAGGED not in corpus.tags and np.isin(changes, starts).all())
