"""What annotating a word would teach, and how much of the pool's uncertainty that bears on."""

from typing import NamedTuple

import numpy as np

from postag.arrays import Floats, Ids, Mask
from postag.selection.word_types import WordTypes
from postag.text.layer import Layer
from postag.text.strings import encode

# Chosen on the development data of seven UD treebanks. A word itself has the weight 1.
CONTEXT_WEIGHT = 0.2
SUFFIX_WEIGHT = 0.3
SUFFIX_BYTES = 4  # A script with more bytes to a character also says more with each.
UNCERTAINTY_POWER = 1.5  # Slight doubts tend to go away with any further training data.
FREQUENCY_POWER = 0.9  # A word that the pool repeats may belong to one document.
LEAST_UNCERTAINTY = 1e-3  # Where the model has no doubt left, variety still decides.


class Features(NamedTuple):
    """Token `i` has the features `ids[i]`. To annotate feature `f` once is worth `weights[f]`."""

    ids: Ids
    weights: Floats

    @classmethod
    def of(cls, types: WordTypes, tags: Ids, uncertainty: Floats, in_pool: Mask) -> Features:
        """Each token's word, its suffix, and its word beside the likeliest tag of each neighbour.

        A feature's weight grows with how many of the tokens `in_pool` have it, and with their mean
        `uncertainty`, which is the probability that the likeliest tag is wrong.
        """
        suffixes = Layer.of([encode(word)[-SUFFIX_BYTES:].hex() for word in types.spellings])
        kinds = [
            (types.ids, 1.0),
            (suffixes.ids[types.ids], SUFFIX_WEIGHT),
            (types.paired_with(types.before(tags)), CONTEXT_WEIGHT),
            (types.paired_with(types.after(tags)), CONTEXT_WEIGHT),
        ]
        doubts = np.maximum(uncertainty, LEAST_UNCERTAINTY) ** UNCERTAINTY_POWER
        ids = np.empty((len(types.ids), len(kinds)), np.int32)
        weights: list[Floats] = []
        for column, (features, weight) in enumerate(kinds):
            ids[:, column] = features + sum(map(len, weights))
            counts = np.bincount(features, in_pool)
            means = np.bincount(features, np.where(in_pool, doubts, 0)) / np.maximum(counts, 1)
            weights.append(weight * means * counts**FREQUENCY_POWER)
        return cls(ids, np.concatenate(weights))
