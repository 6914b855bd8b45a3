"""Rules that split words off either end of a token, and how they are read from a treebank."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from postag.pipeline.tokenizer.folding import fold

BETWEEN_WORDS = "\t"

type Split = tuple[str, tuple[str, ...]]
"""A folded token and its folded words."""


class AffixRule(NamedTuple):
    """Put `replacement` in the place of `affix`. What is left of the token is its stem.

    "didn't" has the suffix rule `n't → |n't`, and "du" has `u → e|le`, with `|` for a tab.
    """

    is_suffix: bool
    affix: str
    replacement: str

    @property
    def stem_part(self) -> str:
        """What the replacement adds to the word that holds the stem."""
        return self.replacement.split(BETWEEN_WORDS)[0 if self.is_suffix else -1]


def rules_for(splits: Collection[Split]) -> dict[Split, tuple[AffixRule, ...]]:
    """For each split, one or two rules that give it.

    Any of its words could be the stem. The one is chosen whose rules serve the most other tokens.
    """
    analyses = {split: list(_analyses(*split)) for split in splits}
    uses = Counter(rule for choices in analyses.values() for rules in choices for rule in rules)

    def merit(rules: tuple[AffixRule, ...]) -> tuple[int, int]:
        return min(uses[rule] for rule in rules), -sum(len(rule.affix) for rule in rules)

    return {split: max(choices, key=merit) for split, choices in analyses.items()}


def apply_rules(token: str, rules: Iterable[AffixRule]) -> list[str]:
    """The words of a token. A rule is passed over if an earlier one took a part of its affix."""
    before, stem, after = "", token, ""
    for is_suffix, affix, replacement in rules:
        rest = len(stem) - len(affix)
        if rest >= 0 and is_suffix:
            stem, after = stem[:rest], _spelled_like(stem[rest:], replacement)
        elif rest >= 0:
            before, stem = _spelled_like(stem[: len(affix)], replacement), stem[len(affix) :]
    return [word for word in (before + stem + after).split(BETWEEN_WORDS) if word] or [token]


def _analyses(token: str, words: tuple[str, ...]) -> Iterator[tuple[AffixRule, ...]]:
    for index, word in enumerate(words):
        start, offset, size = SequenceMatcher(None, token, word).find_longest_match()
        before = BETWEEN_WORDS.join([*words[:index], word[:offset]])
        after = BETWEEN_WORDS.join([word[offset + size :], *words[index + 1 :]])
        ends = (
            AffixRule(False, token[:start], before),
            AffixRule(True, token[start + size :], after),
        )
        rules = tuple(rule for rule in ends if rule.affix or rule.replacement)
        if size and all(BETWEEN_WORDS in rule.replacement for rule in rules):
            yield rules
    yield (AffixRule(True, token, BETWEEN_WORDS.join(words)),)


def _spelled_like(affix: str, replacement: str) -> str:
    """The replacement, with the capitals and the apostrophes of the affix as it was written."""
    if fold(affix) == replacement.replace(BETWEEN_WORDS, ""):
        written = iter(affix)
        return "".join(c if c == BETWEEN_WORDS else next(written) for c in replacement)
    return replacement[:1].upper() + replacement[1:] if affix[:1].isupper() else replacement
