"""How good a tagger is, where it goes wrong, and where a corpus does."""

from postag.evaluation.evaluation import Evaluation
from postag.evaluation.figures import AmbiguousWord, Confusion, Score, TagScore
from postag.evaluation.scoring import evaluate, evaluate_predictions

__all__ = [
    "AmbiguousWord",
    "Confusion",
    "Evaluation",
    "Score",
    "TagScore",
    "evaluate",
    "evaluate_predictions",
]
