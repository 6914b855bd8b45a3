"""The log-linear model that ranks a word's proposed lemmas.

    score = the weight of each feature of the word with the rule + that of each of its own features

All weights lie in one hashed table, whose size is a power of two. The weights of one feature of a
word lie side by side, one for each rule.
"""

from typing import NamedTuple

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Ids, Keys, Mask, Offsets, Weights

MARGIN = 1.0  # Training makes a right lemma win by this much.
SMALLEST_GRADIENT = 0.01  # Smaller ones are skipped, which spares most proposals any update.
NEGLIGIBLE = -50.0  # Lower log odds are raised to this, so that no sum is zero.


class Choices(NamedTuple):
    """Word `i` chooses among the proposals from `starts[i]` up to `starts[i + 1]`."""

    starts: Offsets
    rules: Ids
    word_features: Keys
    proposal_features: Keys


@kernel
def best_proposals(weights: Weights, choices: Choices) -> Offsets:
    """Each word's first proposal with the highest score."""
    best = choices.starts[:-1].copy()
    for word in range(len(best)):
        highest = -np.inf
        for proposal in range(choices.starts[word], choices.starts[word + 1]):
            score = _score(weights, choices, word, proposal)
            if score > highest:
                best[word], highest = proposal, score
    return best


@kernel
def learn(
    weights: Weights, sums: Weights, choices: Choices, is_right: Mask, words: Offsets, rate: float
) -> None:
    """Take an AdaGrad step for each of `words`, which must each have a right proposal.

        d log P(a right one) / d score = P(proposal | it is a right one) - P(proposal)

    `sums` has the squared gradients so far.
    """
    odds = np.empty(len(is_right))
    for word in words:
        proposals = range(choices.starts[word], choices.starts[word + 1])
        highest, total, right_total = -np.inf, 0.0, 0.0
        for proposal in proposals:
            odds[proposal] = _score(weights, choices, word, proposal) - MARGIN * is_right[proposal]
            highest = max(highest, odds[proposal])
        for proposal in proposals:
            odds[proposal] = np.exp(max(odds[proposal] - highest, NEGLIGIBLE))
            total += odds[proposal]
            right_total += odds[proposal] * is_right[proposal]
        for proposal in proposals:
            gradient = odds[proposal] * (is_right[proposal] / right_total - 1 / total)
            if abs(gradient) > SMALLEST_GRADIENT:
                for key in choices.word_features[word]:
                    _step(weights, sums, key + np.uint64(choices.rules[proposal]), gradient, rate)
                for key in choices.proposal_features[proposal]:
                    _step(weights, sums, key, gradient, rate)


@helper
def _score(weights: Weights, choices: Choices, word: int, proposal: int) -> float:
    score = np.float32(0)
    for key in choices.word_features[word]:
        score += weights[_place(weights, key + np.uint64(choices.rules[proposal]))]
    for key in choices.proposal_features[proposal]:
        score += weights[_place(weights, key)]
    return float(score)


@helper
def _step(weights: Weights, sums: Weights, key: np.uint64, gradient: float, rate: float) -> None:
    place = _place(weights, key)
    sums[place] += gradient**2
    weights[place] += rate * gradient / np.sqrt(sums[place])


@helper
def _place(weights: Weights, key: np.uint64) -> np.uint64:
    return key & np.uint64(len(weights) - 1)
