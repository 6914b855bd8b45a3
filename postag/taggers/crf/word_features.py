"""Features that a user adds to the CRF."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

import numpy as np

from postag.arrays import Keys
from postag.errors import PluginError
from postag.lattice.allowed import Lexicon, entry_for, tags_of
from postag.registry import Registry
from postag.text.batch import Batch
from postag.text.keys import keys_of
from postag.text.strings import Strings
from postag.text.vocabulary import number_strings

NO_FEATURE = np.uint64(0)


class WordFeatures(ABC):
    """Names what is true of a word, such as "in the gazetteer" or "stem=walk"."""

    __slots__ = ()

    @abstractmethod
    def features(self, word: str) -> Iterable[str]:
        """The names of the word's features. Each name gets a weight for each tag."""


def added_keys(batch: Batch, sources: Sequence[WordFeatures], lexicon: Lexicon) -> Keys:
    """A row of feature keys for each token, padded with `NO_FEATURE`."""
    if not (sources or lexicon):
        return np.empty((batch.n_tokens, 0), np.uint64)
    ids, distinct = number_strings(batch.strings)
    rows = [_names(word, sources, lexicon) for word in distinct.tolist()]
    sizes = np.array([len(row) for row in rows], np.int64)
    keys = np.full((len(rows), sizes.max(initial=0)), NO_FEATURE)
    names = Strings.of([name for row in rows for name in row])
    keys[np.arange(keys.shape[1]) < sizes[:, None]] = keys_of(names)
    return keys[ids]


def _names(word: str, sources: Sequence[WordFeatures], lexicon: Lexicon) -> list[str]:
    names = set()
    for index, source in enumerate(sources):
        found = source.features(word)
        listed = list(found) if isinstance(found, Iterable) and not isinstance(found, str) else [0]
        if not all(isinstance(name, str) for name in listed):
            raise PluginError(f"{type(source).__name__} must give a list of strings for a word")
        names |= {f"{index}:{name}" for name in listed}
    if (entry := entry_for(word, lexicon)) is not None:
        names |= {f"lexicon:{tag}" for tag in tags_of(lexicon[entry])}
    return sorted(names)


word_features: Registry[WordFeatures] = Registry("word_features", WordFeatures, {})
