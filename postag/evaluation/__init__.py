"""How good a tagger is, where it goes wrong, and where a corpus does."""

from postag.evaluation.auditing import Audit, Suspect, audit
from postag.evaluation.bootstrap import Difference, paired_bootstrap
from postag.evaluation.comparing import Split, compare
from postag.evaluation.comparison import Comparison
from postag.evaluation.cross_validation import cross_validate
from postag.evaluation.evaluation import Evaluation
from postag.evaluation.explanation import Explanation, Step, explain
from postag.evaluation.figures import AmbiguousWord, Confusion, Score, TagScore
from postag.evaluation.layers import LayerEvaluation, Mistake
from postag.evaluation.raw import evaluate_raw, raw_text
from postag.evaluation.recipes import Grid, Recipe
from postag.evaluation.scoring import evaluate, evaluate_predictions

__all__ = [
    "AmbiguousWord",
    "Audit",
    "Comparison",
    "Confusion",
    "Difference",
    "Evaluation",
    "Explanation",
    "Grid",
    "LayerEvaluation",
    "Mistake",
    "Recipe",
    "Score",
    "Split",
    "Step",
    "Suspect",
    "TagScore",
    "audit",
    "compare",
    "cross_validate",
    "evaluate",
    "evaluate_predictions",
    "evaluate_raw",
    "explain",
    "paired_bootstrap",
    "raw_text",
]
