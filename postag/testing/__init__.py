"""Checks that a plug-in keeps its contract. They need no test runner."""

from postag.testing.lemmatizers import check_lemmatizer
from postag.testing.rules import ConformanceError
from postag.testing.tagging import check_decoder, check_smoother, check_tagger

__all__ = [
    "ConformanceError",
    "check_decoder",
    "check_lemmatizer",
    "check_smoother",
    "check_tagger",
]
