"""The small records that an evaluation is made of."""

import math
from typing import NamedTuple

import numpy as np

from postag.arrays import Floats, Mask

CALIBRATION_BINS = 10


class Score(NamedTuple):
    correct: int
    total: int

    @classmethod
    def of(cls, right: Mask) -> Score:
        return cls(int(np.count_nonzero(right)), len(right))

    @property
    def accuracy(self) -> float:
        """A fraction, or NaN if there was nothing to score."""
        return self.correct / self.total if self.total else math.nan


class TagScore(NamedTuple):
    """How often a tag was in the gold corpus, was predicted, and was both. 0/0 counts as 0."""

    tag: str
    gold: int
    predicted: int
    correct: int

    @property
    def precision(self) -> float:
        return self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(self.gold + self.predicted, 1)

    def as_dict(self) -> dict[str, object]:
        return {**self._asdict(), "precision": self.precision, "recall": self.recall, "f1": self.f1}


class Confusion(NamedTuple):
    gold: str
    predicted: str
    times: int


class AmbiguousWord(NamedTuple):
    """A word with several tags, and how often it had each, commonest first."""

    word: str
    mistakes: int
    total: int
    training_tags: dict[str, int]
    gold_tags: dict[str, int]
    predicted_tags: dict[str, int]


def calibration_error(confidences: Floats, right: Mask) -> float:
    """The mean gap between confidence and accuracy, over bins of equal width."""
    bins = np.minimum(confidences * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(np.int64)
    return float(np.abs(np.bincount(bins, confidences - right)).sum() / len(right))
