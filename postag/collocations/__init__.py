"""Words that share sentences more often than chance would have it."""

from postag.collocations.cooccurrences import Cooccurrences, Pair, top_pairs
from postag.collocations.scores import SCORES

__all__ = ["SCORES", "Cooccurrences", "Pair", "top_pairs"]
