"""The sentences of files for counting, with the tags that restrict pairs."""

from collections.abc import Iterable, Iterator

import attrs
import numpy as np

from postag.errors import InputError, OptionError
from postag.formats.reading import Reader
from postag.formats.sources import Paths, expand, total_size
from postag.progress import progress
from postag.taggers.base import Tagger
from postag.text.corpus import Corpus
from postag.text.keys import ABSENT
from postag.text.strings import Strings

CHUNK_BYTES = 1 << 20
LEAST_KNOWN_SHARE = 0.7  # English models know nine in ten words of English, and half of French.
SAMPLE_WORDS = 5000

_ADVICE = "name a model with -m or tagger="


def read_chunks(paths: Paths, reader: Reader) -> Iterator[Corpus]:
    """The chunks of some files, without the empty sentences that blank lines give."""
    files = expand(paths)
    with progress("Counting", total_size(files)) as advance:
        for piece in reader.pieces(files, CHUNK_BYTES):
            corpus = piece.read()
            batch = attrs.evolve(
                corpus.batch, sentence_starts=np.unique(corpus.batch.sentence_starts)
            )
            yield Corpus(batch, corpus.columns, corpus.main, origin=corpus.origin)
            advance(len(piece.chunk.data))


def with_own_tags(
    chunks: Iterable[Corpus], wanted: set[str], default: Tagger | None
) -> Iterator[Corpus]:
    """Each chunk with its layer of the `wanted` tags as the main one, or as `default` tags it."""
    seen: set[str] = set()
    checked: set[str | None] = set()
    for chunk in chunks:
        if chunk.tagset:
            names = sorted(chunk.layers, key=chunk.main.__ne__)
            holders = (name for name in names if not wanted.isdisjoint(chunk.layer(name).values))
            chunk = attrs.evolve(chunk, main=next(holders, chunk.main))
        elif chunk.n_tokens:
            if default is None or not (chunk.source in checked or _knows_language(default, chunk)):
                reason = "" if default is None else ", and the default model lacks its language"
                raise InputError(f"this has no tags{reason}; {_ADVICE}", chunk.source)
            checked.add(chunk.source)
            chunk = chunk.with_tags(default.tag_batch(chunk.batch), default.tagset)
        seen.update(chunk.tagset)
        yield chunk
    if seen and not wanted <= seen:
        listed = ", ".join(sorted(seen)[:50])
        raise OptionError(
            f"no word has the tag {min(wanted - seen)!r}; choose from {listed}, or {_ADVICE}"
        )


def _knows_language(tagger: Tagger, corpus: Corpus) -> bool:
    sample = corpus.batch.strings.take(slice(SAMPLE_WORDS)).tolist()
    words = [word for word in sample if word.isalpha() and not word[0].isupper()]  # No names.
    if not (tagger.word_counts and words):
        return True
    known = tagger.word_counts.vocabulary.find(Strings.of(words)) != ABSENT
    return bool(known.mean() >= LEAST_KNOWN_SHARE)
