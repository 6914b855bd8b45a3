"""What a corpus says of each word's layers: a value, that it has none, or nothing at all."""

from collections.abc import Sequence

import numpy as np

from postag.arrays import Ids, Mask, rows_of
from postag.text.corpus import FEATS, UNTAGGED, Corpus

NOT_ANNOTATED = -2
"""In place of a value that the corpus leaves open. `UNTAGGED` says that there is none."""

# Sentences without any feature are taken as not annotated if chance explains them less well.
SMALLEST_CHANCE = 0.01


def annotation_of(corpus: Corpus, layers: Sequence[str], values: Sequence[Sequence[str]]) -> Ids:
    """For each word, its main tag and then its value in each layer, as indices into `values`."""
    columns = [corpus.tags_in(values[0])]
    for name, known in zip(layers, values[1:], strict=True):
        if name not in corpus.layers:
            columns.append(np.full(corpus.n_tokens, NOT_ANNOTATED, np.int32))
            continue
        ids = corpus.layer(name).ids_in(known)
        blank = ids == UNTAGGED
        is_open = _in_bare_stretch(corpus, blank) if name == FEATS else blank
        columns.append(np.where(is_open | (corpus.tags == UNTAGGED), NOT_ANNOTATED, ids))
    return np.stack(columns, axis=1)


def _in_bare_stretch(corpus: Corpus, blank: Mask) -> Mask:
    """The words of each run of sentences that has no features, though its tags call for some.

    "Yes !" may have none, but a sentence with a verb has some if all other verbs do.
    """
    sentences, tags = rows_of(corpus.batch.sentence_starts), corpus.tags - UNTAGGED
    has_features = np.bincount(sentences[~blank], minlength=len(corpus)) > 0
    if not has_features.any():
        return blank
    annotated, n_tags = has_features[sentences], len(corpus.tagset) + 1
    n_blank = np.bincount(tags[annotated & blank], minlength=n_tags)
    chance_of_blank = (n_blank + 1) / (np.bincount(tags[annotated], minlength=n_tags) + 1)
    runs = np.cumsum(has_features)[sentences]
    log_chances = np.bincount(runs, np.log(chance_of_blank[tags]) * ~annotated)
    in_stretch: Mask = ~annotated & (log_chances[runs] < np.log(SMALLEST_CHANCE))
    return in_stretch
