"""The words of some sentences, laid out so that scoring needs no test for a sentence's end."""

from typing import NamedTuple

import numpy as np

from postag._jit import (
    kernel,
    prefetch,
)
from postag.arrays import Ids, Keys, Offsets
from postag.taggers.crf.attributes import describe_all
from postag.taggers.crf.scorer import NO_WORD, RARE_WORD, Scorer
from postag.taggers.crf.templates import (
    FARTHEST,
)
from postag.taggers.crf.titles import in_titles, mark_titles
from postag.text.keys import find_strings
from postag.text.strings import Strings

NO_TOKEN = -1


class Layout(NamedTuple):
    """Sentences in one line of places, with empty ones between them that stand for the outside."""

    places: Offsets
    """For each token, its place."""
    words: Ids
    """For each place, the row of its word's sums."""
    targets: Offsets
    """For each place, where the scores of its token start, or `NO_TOKEN`."""
    rare_places: Offsets
    rare_attributes: Keys


@kernel
def lay_out(scorer: Scorer, words: Strings, sentence_starts: Offsets, width: int) -> Layout:
    """The layout of these sentences, in which each token has `width` scores."""
    first, last = sentence_starts[0], sentence_starts[-1]
    block = Strings(words.data, words.starts[first:last], words.ends[first:last])
    ids = find_strings(scorer.common_words, block)
    if scorer.title_case:
        is_in_title = in_titles(scorer.classes.characters, words, sentence_starts)
    else:
        is_in_title = np.zeros(len(ids), np.bool_)

    n_places = len(ids) + FARTHEST * len(sentence_starts)
    rows, targets = np.full(n_places, NO_WORD, np.int32), np.full(n_places, NO_TOKEN)
    places, rare_places, starts, ends = np.empty((4, len(ids)), np.int64)
    n_rare = 0
    for sentence in range(len(sentence_starts) - 1):
        for index in range(sentence_starts[sentence], sentence_starts[sentence + 1]):
            token, rare = np.uint64(index - first), np.uint64(n_rare)
            place = np.uint64(index - first + FARTHEST * (sentence + 1))
            row = max(ids[token], RARE_WORD)
            rows[place] = row = scorer.title_rows[row] if is_in_title[token] else row
            prefetch(scorer.contexts, row * scorer.contexts.shape[1])
            places[token], targets[place] = place, (index - first) * width
            # These are written for every word and kept for a rare one, which spares a branch.
            rare_places[rare], is_in_title[rare] = place, is_in_title[token]
            starts[rare], ends[rare] = block.starts[token], block.ends[token]
            n_rare += row == RARE_WORD
    attributes = describe_all(scorer.classes, Strings(words.data, starts[:n_rare], ends[:n_rare]))
    mark_titles(attributes, is_in_title)
    return Layout(places, rows, targets, rare_places[:n_rare], attributes)
