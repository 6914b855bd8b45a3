"""Dropout of whole groups of features.

Features that are hidden one at a time stand in for each other: a word, its lower-case form and its
tags all say much the same. An unseen word lacks them all at once, and has to be tagged by weights
that were learned without them.
"""

from typing import NamedTuple

import numpy as np

from postag.arrays import Floats, Ids, Mask
from postag.taggers.crf import attributes as a
from postag.taggers.crf.templates import TEMPLATES
from postag.taggers.crf.word_clusters import CLUSTER_TEMPLATES
from postag.text.keys import ABSENT

# Chosen on the development data of nine UD treebanks and the Penn sample.
# At a dropout of 0.1, a word that was seen once passes for unseen half of the time.
UNSEEN_COUNT_A_DROPOUT = 10
_OF_SEEN_WORDS = (a.WORD, a.LOWERED, a.CLASS, a.LOWERED_CLASS, a.TOP_TAG)


class GroupDropout(NamedTuple):
    """Token `i` loses its features in `columns[g]` together, with probability `chances[g, i]`."""

    columns: Mask
    chances: Floats

    @classmethod
    def of(
        cls, counts: Floats, dropout: float, n_templates: int, has_clusters: bool
    ) -> GroupDropout:
        """One group is what only a seen word has, and the other is the words around a token.

        `counts` says how often each token's word was seen. The rarer, the more often it is hidden.
        """
        groups = [
            (
                any(attribute in _OF_SEEN_WORDS and offset == 0 for attribute, offset in template),
                any(offset != 0 for _, offset in template),
            )
            for template in TEMPLATES[:n_templates]
        ]
        if has_clusters:
            groups += [(False, template.offset != 0) for template in CLUSTER_TEMPLATES]
        unseen = UNSEEN_COUNT_A_DROPOUT * dropout
        chances = [unseen / (unseen + np.maximum(counts, 1)), np.full(len(counts), dropout)]
        return cls(np.transpose(groups), np.array(chances))

    def applied(self, features: Ids, random: np.random.RandomState) -> Ids:
        """A copy of the tokens' features, with `ABSENT` for those that are hidden this time."""
        left = features.copy()
        for columns, chances in zip(self.columns, self.chances, strict=True):
            tokens = np.flatnonzero(random.random_sample(len(chances)) < chances)
            left[np.ix_(tokens, np.flatnonzero(columns))] = ABSENT
        return left
