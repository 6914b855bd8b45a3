"""A plug-in as a package of its own. The entry point in pyproject.toml gives it its name."""

from bisect import bisect_left
from typing import Self

import attrs
import numpy as np

import postag


@attrs.frozen
class NeighbourTagger(postag.Tagger):
    """Tags a word like its neighbour in a rhyming dictionary."""

    tagset: tuple[str, ...]
    letters: int
    endings: tuple[str, ...]  # Spelt backwards, and sorted.
    tags: tuple[int, ...]

    @classmethod
    def train(cls, corpus: postag.TaggedSentences, *, letters: int = 4) -> Self:
        gold = postag.Corpus.of(corpus)
        pairs = zip(gold.batch.words(), gold.tags.tolist(), strict=True)
        tag_of = {word[::-1][:letters]: tag for word, tag in pairs if tag >= 0}
        endings = tuple(sorted(tag_of))
        return cls(gold.tagset, letters, endings, tuple(tag_of[ending] for ending in endings))

    def predict(self, batch: postag.Batch) -> postag.Ids:
        last = len(self.endings) - 1
        endings = (word[::-1][: self.letters] for word in batch.words())
        return np.array([self.tags[bisect_left(self.endings, end, hi=last)] for end in endings])
