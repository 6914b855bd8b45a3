"""The lazy search, against one that works out every gain afresh at each step."""

from collections import Counter

import numpy as np
import pytest

import postag
from postag.selection.coverage import OVERSHOOT, REPEAT_WORTH, best_coverage
from postag.selection.features import Features
from postag.selection.word_types import WordTypes


def slow_coverage(sentences, weights, budget):
    def worth(chosen):
        counts = Counter(feature for i in chosen for feature in sentences[i].ravel())
        return sum(weights[f] * REPEAT_WORTH**n for f in counts for n in range(counts[f]))

    def gain(i, chosen):
        return (worth(chosen | {i}) - worth(chosen - {i})) / len(sentences[i])

    def size(chosen):
        return sum(len(sentences[i]) for i in chosen)

    def filled(chosen, limit):
        allowed = {i for i, sentence in enumerate(sentences) if len(sentence) <= budget}
        while fitting := [i for i in allowed - chosen if size(chosen | {i}) <= limit]:
            chosen = chosen | {max(fitting, key=lambda i: gain(i, chosen))}
        return chosen

    chosen = filled(set(), OVERSHOOT * budget)
    while size(chosen) > budget:
        chosen.remove(min(chosen, key=lambda i: gain(i, chosen)))
    return sorted(filled(chosen, budget))


@pytest.mark.parametrize("seed", range(20))
def test_the_search_agrees_with_the_slow_one(seed):
    random = np.random.default_rng(seed)
    sentences = [random.integers(0, 60, (random.integers(1, 8), 2), np.int32) for _ in range(25)]
    weights, budget = random.random(60), int(random.integers(5, 60))
    words = [[f"w{i}x{j}" for j in range(len(s))] for i, s in enumerate(sentences)]
    types, features = WordTypes.of(postag.Batch.of(words)), np.concatenate(sentences)
    found = best_coverage(types, Features(features, weights), np.empty(0, np.int32), 0, budget)
    assert found.tolist() == slow_coverage(sentences, weights, budget)
