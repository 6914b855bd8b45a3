"""An HMM's probabilities as a textbook writes them."""

from collections.abc import Mapping

import numpy as np

from postag.errors import InputError
from postag.taggers.hmm.counts import HMMCounts
from postag.taggers.hmm.tag_counts import BOUNDARY, UNKNOWN, TagCounts
from postag.taggers.word_counts import WordCounts
from postag.text.strings import Strings

type Distribution = Mapping[str, float]
type Table = Mapping[str, Distribution]

ROUNDING = 0.011  # Printed tables have as few as two decimals.


def counts_of_probabilities(
    start: Distribution, transitions: Table, emissions: Table, end: Distribution | None
) -> HMMCounts:
    """The probabilities, kept where a trained model keeps its counts."""
    index = {tag: position for position, tag in enumerate(emissions)}
    ends = end or {}
    following = (tag for row in transitions.values() for tag in row)
    for tag in (*start, *transitions, *following, *ends):
        if tag not in index:
            raise InputError(f"the tag {tag!r} has no emissions")
    _check("of the first tag", [*start.values()])
    for tag in index:
        _check(f"after {tag!r}", [*transitions.get(tag, {}).values(), ends.get(tag, 0)])
        _check(f"of the words of {tag!r}", [*emissions[tag].values()])

    steps = {(BOUNDARY, index[tag]): p for tag, p in start.items()}
    steps |= {(index[a], index[b]): p for a, row in transitions.items() for b, p in row.items()}
    steps |= {(index[tag], BOUNDARY): p for tag, p in ends.items()}
    trigrams = {(UNKNOWN, *step): p for step, p in steps.items() if p}
    pairs = [(word, index[tag], p) for tag in index for word, p in emissions[tag].items() if p]
    if not (pairs and any(start.values())):
        raise InputError("an HMM needs a possible first tag and a possible word")
    words, tags, probabilities = zip(*pairs, strict=True)
    return HMMCounts(
        WordCounts.of_pairs(
            Strings.of(words).normalized(), np.array(tags), list(index), np.array(probabilities)
        ),
        TagCounts(list(trigrams), list(trigrams.values())),
    )


def _check(what: str, probabilities: list[float]) -> None:
    if not all(0 <= probability <= 1 for probability in probabilities):
        raise InputError(f"the probabilities {what} must lie between 0 and 1")
    if sum(probabilities) > 1 + ROUNDING:
        raise InputError(f"the probabilities {what} sum to {sum(probabilities):g}, more than 1")
