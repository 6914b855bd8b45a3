"""Tagging one raw text, into tokens with their offsets."""

from itertools import pairwise, repeat

from postag.collector import collector_paused
from postag.taggers.base import Tagger
from postag.text.batch import names_of
from postag.tokenizers.base import Token, Tokenizer
from postag.tokenizers.segmentation import character_offsets


def tagged_tokens(text: str, tokenizer: Tokenizer, tagger: Tagger) -> list[list[Token]]:
    """The tagged sentences of `text`. Words that share a substring join their tags by `+`."""
    found = tokenizer.segment(text)
    pieces, word_starts = found.substrings()
    offsets = pieces.written[1:] if text.isascii() else character_offsets(pieces.written)
    starts, ends = offsets[0].tolist(), offsets[1].tolist()
    texts = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    if pieces.n_sentences == 1:  # One sentence has a call of its own, which starts far sooner.
        tags = tagger.tag(texts if pieces is found.words else found.words.words())
    else:
        tags = names_of(tagger.tag_batch(found.words), tagger.tagset)
    if word_starts is not None:
        tags = ["+".join(tags[first:last]) for first, last in pairwise(word_starts.tolist())]
    fields = zip(texts, tags, starts, ends, strict=True)
    with collector_paused():  # `tuple.__new__` skips the Python function behind `Token(...)`.
        return pieces.split(list(map(tuple.__new__, repeat(Token), fields, strict=False)))
