"""Parsing with probabilistic context-free grammars."""

from postag.parsing.grammar import Grammar
from postag.parsing.parser import CKYParser, Parse
from postag.parsing.rules import Rule, Word
from postag.parsing.scoring import BracketScores, score_brackets
from postag.parsing.streaming import evaluate
from postag.parsing.tree import Tree
from postag.parsing.treebank import cleaned, read_trees

__all__ = [
    "BracketScores",
    "CKYParser",
    "Grammar",
    "Parse",
    "Rule",
    "Tree",
    "Word",
    "cleaned",
    "evaluate",
    "read_trees",
    "score_brackets",
]
