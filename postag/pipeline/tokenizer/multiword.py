"""Which tokens are several words, and by which rules they are split."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import attrs
import numpy as np
from attrs.validators import instance_of

from postag.arrays import Keys, Offsets, require, rows_of
from postag.frozen import PickledByArguments
from postag.pipeline.tokenizer.affixes import AffixRule, Split, rules_for
from postag.pipeline.tokenizer.classifier import Classifier, Examples
from postag.pipeline.tokenizer.counts import KeyCounts
from postag.pipeline.tokenizer.folding import fold, folded_keys
from postag.pipeline.tokenizer.gold import LabelledText
from postag.pipeline.tokenizer.proposals import (
    AS_MULTIWORD,
    AS_PART,
    AS_WORD,
    LONGEST_TOKEN,
    Proposals,
    RuleIndex,
    propose,
)
from postag.pipeline.tokenizer.split_features import QUARTERS, share_keys, split_features
from postag.taggers.crf.fitting import Schedule
from postag.text.batch import Batch

KEEP, SPLIT = range(2)  # The classifier's answers to a proposed rule.
NO_RULE = -1

# Chosen on the development data of five UD treebanks.
SCHEDULE = Schedule(passes=10, rate=0.3, dropout=0.2)

# The classifier starts with this weight for doing to a token what training mostly did to it.
DICTIONARY_PRIOR = 3.0

type RuleTable = tuple[tuple[bool, str, str, int], ...]
"""Sorted rows, each an `AffixRule` and the number of different tokens that it split."""


def _rule_table(rows: Iterable[Iterable[Any]]) -> RuleTable:
    table = tuple(map(tuple, rows))
    is_sound = all(tuple(map(type, row)) == (bool, str, str, int) for row in table)
    require(is_sound, "a rule for multiword tokens is malformed")
    return table


@attrs.frozen(eq=False, repr=False, slots=False)
class MultiwordModel(PickledByArguments):
    """`seen` is the dictionary: it counts the tokens and words of training, and their splits."""

    rule_table: RuleTable = attrs.field(converter=_rule_table)
    seen: KeyCounts = attrs.field(validator=instance_of(KeyCounts))
    classifier: Classifier = attrs.field(validator=instance_of(Classifier))

    def __attrs_post_init__(self) -> None:
        require(self.classifier.n_tags == 2, "a token is either split or not")

    @classmethod
    def untrained(cls) -> MultiwordModel:
        keys = share_keys()
        answers = [SPLIT if QUARTERS / 2 <= n <= QUARTERS else KEEP for n in range(len(keys))]
        return cls(
            (), KeyCounts(), Classifier.of_table(keys, DICTIONARY_PRIOR * np.eye(2)[answers])
        )

    @cached_property
    def rules(self) -> list[AffixRule]:
        return list(self._uses)

    def choose(self, tokens: Batch) -> Offsets:
        """For each token, its prefix rule and its suffix rule: indices of `rules`, or `NO_RULE`."""
        chosen = np.full((tokens.n_tokens, 2), NO_RULE)
        if self.rule_table:
            proposals, features = self._propose(self.seen, tokens)
            scores = self.classifier.scores_alone(features)
            odds = scores[:, SPLIT] - scores[:, KEEP]
            accepted = (odds > 0).nonzero()[0]
            # The best rule for each end of a token comes last, and overwrites the others.
            accepted = accepted[odds[accepted].argsort(kind="stable")]
            places, rules = proposals.tokens[accepted], proposals.rules[accepted]
            chosen[places, self._index.is_suffix[rules].view(np.uint8)] = rules
        return chosen

    def continued(
        self, folds: Sequence[LabelledText], advance: Callable[[float], None]
    ) -> MultiwordModel:
        """Learn from the parts of a corpus."""
        splits = [_splits_in(text) for text in folds]
        analyses = rules_for(dict.fromkeys(chain.from_iterable(map(dict.values, splits))))
        uses = Counter(self._uses) + Counter(chain.from_iterable(analyses.values()))
        model = attrs.evolve(self, rule_table=[(*rule, uses[rule]) for rule in sorted(uses)])
        answers = [
            model._numbered({token: analyses[split] for token, split in found.items()}, text.tokens)
            for found, text in zip(splits, folds, strict=True)
        ]
        sightings = list(map(model._sightings, folds, answers, strict=True))
        examples = map(
            model._examples, folds, answers, self.seen.leaving_out_each(sightings), strict=False
        )
        classifier = self.classifier.continued(examples, SCHEDULE, advance)
        return MultiwordModel(model.rule_table, self.seen.plus(sightings), classifier)

    def _propose(self, seen: KeyCounts, tokens: Batch) -> tuple[Proposals, Keys]:
        index, strings, keys = self._index, tokens.strings, folded_keys(tokens.strings)
        found = propose(index, seen.table, strings, keys)
        return found, split_features(
            index, seen.table, strings, tokens.sentence_starts, keys, found
        )

    def _numbered(self, rules_of: Mapping[int, Iterable[AffixRule]], tokens: Batch) -> Offsets:
        """The rules of some tokens, as `choose` would give them."""
        numbers = {rule: number for number, rule in enumerate(self.rules)}
        chosen = np.full((tokens.n_tokens, 2), NO_RULE)
        for token, rules in rules_of.items():
            for rule in rules:
                chosen[token, int(rule.is_suffix)] = numbers[rule]
        return chosen

    def _sightings(self, text: LabelledText, answers: Offsets) -> Keys:
        """The keys that this text adds to `seen`."""
        tokens = folded_keys(text.tokens.strings)
        words = folded_keys(text.words.take(slice(text.word_starts[0], text.word_starts[-1])))
        has_rule = answers != NO_RULE
        is_split = has_rule.any(axis=1)
        by_rule = tokens[has_rule.nonzero()[0]] + self._index.keys[answers[has_rule]]
        parts = words[is_split[rows_of(text.word_starts)]]
        return np.concatenate(
            [tokens, tokens[is_split] + AS_MULTIWORD, by_rule, words + AS_WORD, parts + AS_PART]
        )

    def _examples(self, text: LabelledText, answers: Offsets, seen: KeyCounts) -> Examples:
        (places, rules, _), keys = self._propose(seen, text.tokens)
        is_right = (answers[places] == rules[:, None]).any(axis=1)
        return Examples(
            np.ones_like(places), keys, np.where(is_right, SPLIT, KEEP).astype(np.int32)
        )

    @cached_property
    def _uses(self) -> dict[AffixRule, int]:
        return {AffixRule(*row[:3]): row[3] for row in self.rule_table}

    @cached_property
    def _index(self) -> RuleIndex:
        return RuleIndex.of(self._uses)


def _splits_in(text: LabelledText) -> dict[int, Split]:
    """The multiword tokens of a text, by their places."""
    splits = {}
    for token in np.flatnonzero(np.diff(text.word_starts) > 1).tolist():
        words = map(text.words.at, range(*text.word_starts[token : token + 2]))
        if len(written := text.tokens.strings.at(token)) <= LONGEST_TOKEN:
            splits[token] = fold(written), tuple(map(fold, words))
    return splits
