"""Labelled bracket scores, by the conventions of EVALB with Collins's parameters."""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, zip_longest

import attrs

from postag.errors import InputError
from postag.formats.brackets import ROOT_LABEL, as_in_treebank
from postag.parsing.no_parse import is_no_parse
from postag.parsing.tree import Tree
from postag.parsing.treebank import cleaned
from postag.text.strings import nfc

PUNCTUATION = frozenset([",", ":", "``", "''", "."])
SAME_LABELS = {"PRT": "ADVP"}


@attrs.frozen
class BracketScores:
    """Totals over all sentences. The brackets of a sentence without a parse count as missed."""

    sentences: int
    failures: int
    matched: int
    predicted: int
    gold: int

    @property
    def precision(self) -> float:
        return self.matched / (self.predicted or 1)

    @property
    def recall(self) -> float:
        return self.matched / (self.gold or 1)

    @property
    def f1(self) -> float:
        return 2 * self.matched / (self.predicted + self.gold or 1)

    def __str__(self) -> str:
        return (
            f"F1 {100 * self.f1:.2f}, precision {100 * self.precision:.2f}, recall "
            f"{100 * self.recall:.2f}; {self.sentences:,} sentences, {self.failures:,} not parsed"
        )


def score_brackets(predicted: Iterable[Tree | None], gold: Iterable[Tree]) -> BracketScores:
    """Compare the labels and spans of phrases, leaving out the root, traces and punctuation."""
    guesses, answers = list(predicted), [cleaned(tree) for tree in gold]
    if len(guesses) != len(answers):
        raise InputError(f"{len(guesses):,} parses, but {len(answers):,} gold trees")
    failures = matched = n_predicted = n_gold = 0
    for number, (guess, answer) in enumerate(zip(guesses, answers, strict=True), 1):
        # The gold tags say what is punctuation, so a wrong tag cannot shift the spans.
        places = [0, *accumulate(tag not in PUNCTUATION for _, tag in answer.tagged())]
        expected = _brackets(answer, places)
        n_gold += expected.total()
        if guess is None or is_no_parse(guess):
            failures += 1
            continue
        guess = cleaned(guess)
        for ours, theirs in zip_longest(guess.leaves(), answer.leaves(), fillvalue=""):
            if as_in_treebank(nfc(ours)) != as_in_treebank(nfc(theirs)):
                raise InputError(f"sentence {number} has {ours!r} where the gold has {theirs!r}")
        found = _brackets(guess, places)
        n_predicted += found.total()
        matched += (found & expected).total()
    return BracketScores(len(answers), failures, matched, n_predicted, n_gold)


def _brackets(tree: Tree, places: list[int]) -> Counter[tuple[str, int, int]]:
    brackets = Counter[tuple[str, int, int]]()
    positions = iter(range(len(places)))

    def span_of_word(word: str) -> tuple[int, int]:
        position = next(positions)
        return places[position], places[position + 1]

    def span_of_node(node: Tree, spans: list[tuple[int, int]]) -> tuple[int, int]:
        start, end = (spans[0][0], spans[-1][1]) if spans else (0, 0)
        if start < end and not node.is_tag and node.label != ROOT_LABEL:
            brackets[SAME_LABELS.get(node.label, nfc(node.label)), start, end] += 1
        return start, end

    tree.fold(span_of_node, span_of_word)
    return brackets
