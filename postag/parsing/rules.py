"""The rules of a probabilistic context-free grammar."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from postag.errors import InputError


class Word(NamedTuple):
    """A terminal. A plain string among a rule's children is a label."""

    text: str


class Rule(NamedTuple):
    parent: str
    children: tuple[str | Word, ...]
    probability: float

    def __str__(self) -> str:
        shown = (repr(child.text) if isinstance(child, Word) else child for child in self.children)
        return " ".join([self.parent, "->", *shown])


def check_rules(
    rules: Sequence[Rule], start: str, path: str | None = None, lines: Sequence[int] = ()
) -> None:
    """Refuse what is no grammar. `lines` has the line of each rule, if they come from a file."""
    seen: dict[object, int] = {}
    for index, rule in enumerate(rules):
        earlier = seen.setdefault(rule[:2], index)
        if earlier != index:
            cause = "is a duplicate" + (f" of the rule on line {lines[earlier]}" if lines else "")
        elif not rule.children:
            cause = "has an empty right side, which CKY cannot parse"
        elif 0 <= rule.probability <= 1:
            continue
        elif math.isnan(rule.probability):
            cause = "has NaN for a probability"
        elif rule.probability < 0:
            cause = f"has a negative probability, {rule.probability:g}; give no logarithms"
        else:
            cause = f"has a probability above 1: {rule.probability:.15g}"
        raise InputError(f"{rule} {cause}", path, lines[index] if lines else None)
    if not any(rule.parent == start for rule in rules):
        cause = f"the start symbol {start} is missing: no rule has it on its left side"
        raise InputError(f"{cause}; name another with the line %start LABEL, or start=", path)
