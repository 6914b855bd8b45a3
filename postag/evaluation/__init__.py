"""How good a tagger is, where it goes wrong, and where a corpus does."""

from postag.evaluation.auditing import Audit, Suspect, audit
from postag.evaluation.bootstrap import Difference, paired_bootstrap
from postag.evaluation.comparing import Split, compare
from postag.evaluation.comparison import Comparison
from postag.evaluation.cross_validation import cross_validate
from postag.evaluation.evaluation import Evaluation
from postag.evaluation.explanation import Explanation, Step, explain
from postag.evaluation.figures import AmbiguousWord, Confusion, Score, TagScore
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
    "explain",
    "paired_bootstrap",
]
