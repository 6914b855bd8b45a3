"""Predicted tags beside gold tags, and every figure that follows from them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import attrs
import numpy as np

from postag.arrays import Floats, Ids, Mask, Offsets, rows_of
from postag.evaluation.figures import (
    AmbiguousWord,
    Confusion,
    Score,
    TagScore,
    calibration_error,
)
from postag.evaluation.layers import LayerEvaluation
from postag.evaluation.page import page
from postag.evaluation.probabilities import beliefs, has_probabilities
from postag.evaluation.summary import accuracy_table, confusion_table, tag_table, word_table
from postag.evaluation.tables import Table, Tabulated, percent
from postag.taggers.base import Tagger
from postag.taggers.layered import LayeredTagger
from postag.taggers.word_counts import WordCounts
from postag.text.batch import names_of
from postag.text.corpus import UNTAGGED, Corpus
from postag.text.layer import Layer, renumber
from postag.text.vocabulary import number_strings

LISTED_TAGS = 50  # Room for the whole Penn Treebank tagset.


@attrs.frozen(eq=False, repr=False, slots=False)
class Evaluation(Tabulated):
    """Gold tokens without a tag are not scored. A figure that needs to know the training words is
    `None` where they are not known."""

    gold: Corpus
    tagset: tuple[str, ...]
    """The gold tags, then those that were only predicted."""
    predicted: Ids
    """One index into `tagset` for each gold token."""
    n_training_tags: Offsets | None = None
    """For each token, how many different tags its word had in training."""
    word_counts: WordCounts | None = None
    tagger: Tagger | None = None
    others: Mapping[str, Layer] = attrs.Factory(dict)
    """The other layers that another tool has predicted."""

    @classmethod
    def of(
        cls, gold: Corpus, tags: Ids, names: Sequence[str], n_training_tags: Offsets | None = None
    ) -> Evaluation:
        """From predicted `tags` that index `names`."""
        tagset = tuple(dict.fromkeys((*gold.tagset, *names)))
        return cls(gold, tagset, renumber(tags, names, tagset), n_training_tags)

    def __repr__(self) -> str:
        parts = (f"{name}={percent(score.accuracy)}%" for name, score in self.scores.items())
        return f"Evaluation({', '.join(parts)})"

    @cached_property
    def scored(self) -> Mask:
        """Which tokens have a gold tag."""
        return np.not_equal(self.gold.tags, UNTAGGED)

    @cached_property
    def right(self) -> Mask:
        """Which tokens have a gold tag and were given it."""
        return np.equal(self.gold.tags, self.predicted)

    @property
    def accuracy(self) -> float:
        """The fraction of words that were tagged right."""
        return self.overall.accuracy

    @property
    def overall(self) -> Score:
        return Score.of(self.right[self.scored])

    @property
    def ambiguous(self) -> Score | None:
        """On words that had several tags in training."""
        return self.scores.get("ambiguous")

    @property
    def unseen(self) -> Score | None:
        """On words that were not in the training data."""
        return self.scores.get("unseen")

    @property
    def with_unseen(self) -> Score | None:
        """On the words of sentences that have an unseen word."""
        return self.scores.get("with_unseen")

    @property
    def without_unseen(self) -> Score | None:
        """On the words of sentences that have no unseen word."""
        return self.scores.get("without_unseen")

    @property
    def sentences(self) -> Score:
        """The sentences that have no mistake."""
        correct, total = self.by_sentence()
        return Score.of(correct == total)

    @cached_property
    def scores(self) -> dict[str, Score]:
        """Those of the scores above that are known, by name."""
        groups = {"overall": self.scored}
        if self.n_training_tags is not None:
            unseen, batch = self.n_training_tags == 0, self.gold.batch
            near = np.repeat(self._sum_by_sentence(unseen) > 0, batch.lengths)
            groups |= {"ambiguous": self.n_training_tags > 1, "unseen": unseen}
            groups |= {"with_unseen": near, "without_unseen": ~near}
        scores = {name: Score.of(self.right[mask & self.scored]) for name, mask in groups.items()}
        return scores | {"sentences": self.sentences}

    @cached_property
    def layers(self) -> LayerEvaluation:
        """The accuracy of each layer that was predicted and is in `gold`, and each feature's F1."""
        main, tags, others = self.gold.main, Layer(self.predicted, self.tagset), self.others
        if isinstance(self.tagger, LayeredTagger):
            names = [name for name in self.tagger.layers[1:] if name in self.gold.layers]
            others = self.tagger.other_layers(self.gold.batch, tags, names)
        columns = {main: tags} | {name: layer for name, layer in others.items() if name != main}
        return LayerEvaluation.on_gold_words(self.gold, Corpus(self.gold.batch, columns, main))

    @property
    def _has_more_layers(self) -> bool:
        return len(self.layers.scores) > 1 or bool(self.layers.features)

    def by_sentence(self) -> tuple[Offsets, Offsets]:
        """For each sentence with a gold tag, how many words were right and how many scored."""
        correct, total = self._sum_by_sentence(self.right), self._sum_by_sentence(self.scored)
        return correct[total > 0], total[total > 0]

    @cached_property
    def confidences(self) -> Floats | None:
        """The probability that the tagger gives each of its tags, if it has probabilities."""
        if self.tagger is None or not has_probabilities(self.tagger):
            return None
        tags = renumber(self.predicted, self.tagset, self.tagger.tagset)
        return beliefs(self.tagger, self.gold.batch, tags).given

    @property
    def calibration_error(self) -> float | None:
        """The expected calibration error of `confidences`, in 10 bins: 0 is perfect."""
        if self.confidences is None:
            return None
        return calibration_error(self.confidences[self.scored], self.right[self.scored])

    @cached_property
    def by_tag(self) -> dict[str, TagScore]:
        """Precision, recall and F1 of each tag, the commonest gold tag first."""
        columns = (
            self.gold.tags[self.scored],
            self.predicted[self.scored],
            self.predicted[self.right],
        )
        counts = [np.bincount(tags, minlength=len(self.tagset)).tolist() for tags in columns]
        scores = sorted(
            map(TagScore, self.tagset, *counts, strict=True), key=lambda s: (-s.gold, s.tag)
        )
        return {score.tag: score for score in scores if score.gold or score.predicted}

    def confusions(self, n: int | None = None) -> list[Confusion]:
        """The `n` commonest mistakes, or all of them."""
        wrong, size = self.scored & ~self.right, len(self.tagset)
        codes = self.gold.tags[wrong].astype(np.int64) * size + self.predicted[wrong]
        pairs, counts = np.unique(codes, return_counts=True)
        found = [
            Confusion(self.tagset[pair // size], self.tagset[pair % size], times)
            for pair, times in zip(pairs.tolist(), counts.tolist(), strict=True)
        ]
        return sorted(found, key=lambda confusion: (-confusion.times, confusion))[:n]

    def ambiguous_words(self, n: int | None = None) -> list[AmbiguousWord]:
        """Words with several tags: by mistakes, then by frequency, then by spelling.

        The tags that count are those of training or, if that is not known, the gold corpus's.
        """
        tokens = np.flatnonzero(self.scored)
        words, distinct = number_strings(self.gold.batch.strings.take(tokens))
        seen = self.word_counts or WordCounts.of(self.gold)
        chosen = np.flatnonzero(seen.n_tags_of(distinct) > 1)
        totals = np.bincount(words)
        mistakes = np.bincount(words[~self.right[tokens]], minlength=len(totals))
        spellings = distinct.take(chosen).tolist()
        ranked = sorted(
            zip(-mistakes[chosen], -totals[chosen], spellings, chosen.tolist(), strict=True)
        )
        by_word, ends = tokens[np.argsort(words, kind="stable")], totals.cumsum()

        def count_tags(tags: Ids, word: int) -> dict[str, int]:
            places = by_word[ends[word] - totals[word] : ends[word]]
            return _commonest_first(Counter(names_of(tags[places], self.tagset)))

        return [
            AmbiguousWord(
                spelling,
                int(mistakes[word]),
                int(totals[word]),
                _commonest_first(self.word_counts.of_word(spelling) if self.word_counts else {}),
                count_tags(self.gold.tags, word),
                count_tags(self.predicted, word),
            )
            for _, _, spelling, word in ranked[:n]
        ]

    def tables(self, top: int = 10) -> list[Table]:
        """The report, with the `top` confusions and ambiguous words."""
        tables = [
            accuracy_table(self),
            *(self.layers.tables() if self._has_more_layers else ()),
            tag_table(self, max(top, LISTED_TAGS)),
            confusion_table(self, top),
            word_table(self, top),
        ]
        return [table for table in tables if table.rows]

    def html(self, title: str = "Evaluation") -> str:
        """One self-contained page: the tables, a confusion heat map, and mistakes in context."""
        return page(self, title)

    def scores_as_dict(self) -> dict[str, Any]:
        return {"accuracy": self.accuracy} | {
            name: {"accuracy": score.accuracy if score.total else None, **score._asdict()}
            for name, score in self.scores.items()
        }

    def as_dict(self, top: int | None = 10) -> dict[str, Any]:
        """The figures as plain data for JSON, with the `top` confusions and ambiguous words."""
        return {
            **self.scores_as_dict(),
            "calibration_error": self.calibration_error,
            "tags": [score.as_dict() for score in self.by_tag.values()],
            "confusions": [confusion._asdict() for confusion in self.confusions(top)],
            "ambiguous_words": [word._asdict() for word in self.ambiguous_words(top)],
            **(self.layers.as_dict() if self._has_more_layers else {}),
        }

    def _sum_by_sentence(self, marked: Mask) -> Offsets:
        return np.bincount(
            rows_of(self.gold.batch.sentence_starts)[marked], minlength=len(self.gold)
        )


def _commonest_first(counts: Mapping[str, float]) -> dict[str, int]:
    return {tag: round(counts[tag]) for tag in sorted(counts, key=lambda tag: -counts[tag])}
