"""Scores for each layer and each feature, on gold words or from raw text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import attrs
import numpy as np

from postag.arrays import Offsets, rows_of
from postag.evaluation.figures import TagScore
from postag.evaluation.tables import Table, Tabulated, percent
from postag.text.corpus import FEATS, LEMMA, UPOS, UPOS_AND_FEATS, XPOS, Corpus
from postag.text.layer import NO_VALUE

# CoNLL 2018 compares these features alone.
UNIVERSAL_FEATURES = frozenset(
    {"Abbr", "Animacy", "Aspect", "Case", "Definite", "Degree", "Evident", "Foreign", "Gender"}
    | {"Mood", "NumType", "Number", "Person", "Polarity", "Polite", "Poss", "PronType", "Reflex"}
    | {"Tense", "VerbForm", "Voice"}
)
CONTEXT_WORDS = 5


class Mistake(NamedTuple):
    """A gold word with a wrong value in one layer. The layer "word" means that it was not found."""

    file: str
    line: int | None
    word: str
    layer: str
    gold: str
    predicted: str
    context: str


@attrs.frozen(eq=False, repr=False, slots=False)
class LayerEvaluation(Tabulated):
    """Word `matched[i]` of `gold` is word `matches[i]` of `predicted`.

    From raw text, `units` has the scores for tokens and sentences, and `scores` are CoNLL 2018's.
    On gold words, each layer's score is its accuracy on the words that are annotated in it.
    """

    gold: Corpus
    predicted: Corpus
    matched: Offsets
    matches: Offsets
    units: tuple[TagScore, ...] = ()

    @classmethod
    def on_gold_words(cls, gold: Corpus, predicted: Corpus) -> LayerEvaluation:
        words = np.arange(gold.n_tokens)
        return cls(gold, predicted, words, words)

    def __repr__(self) -> str:
        parts = (f"{name}={percent(score.f1)}%" for name, score in self.scores.items())
        return f"LayerEvaluation({', '.join(parts)})"

    @cached_property
    def scores(self) -> dict[str, TagScore]:
        """Each score by name, with its `precision`, `recall` and `f1`."""
        if not self.units:
            pairs = {name: self._annotated_pairs(name) for name in self._shared_layers}
            return {
                n: TagScore(n, len(p), len(p), sum(a == b for _, a, b in p))
                for n, p in pairs.items()
            }
        upos, xpos, feats, lemmas = map(self._pairs, (UPOS, XPOS, FEATS, LEMMA))
        universal = {value: _universal(value) for pair in set(feats) for value in pair}
        right = {
            "Words": np.ones(len(self.matched), np.bool_),
            "UPOS": np.array([a == b for a, b in upos], np.bool_),
            "XPOS": np.array([a == b for a, b in xpos], np.bool_),
            "UFeats": np.array([universal[a] == universal[b] for a, b in feats], np.bool_),
        }
        right["AllTags"] = right["UPOS"] & right["XPOS"] & right["UFeats"]
        right["Lemmas"] = np.array([a in (b, NO_VALUE) for a, b in lemmas], np.bool_)
        for name in self._shared_layers:
            if name not in (UPOS, XPOS, FEATS, LEMMA):
                right[name] = np.array([a == b for a, b in self._pairs(name)], np.bool_)
        sizes = self.gold.n_tokens, self.predicted.n_tokens
        words = (TagScore(name, *sizes, int(hits.sum())) for name, hits in right.items())
        return {score.tag: score for score in (*self.units, *words)}

    @cached_property
    def features(self) -> dict[str, TagScore]:
        """For each feature such as Case, how often it was there, predicted, and of equal value."""
        counts = [Counter[str]() for _ in range(3)]
        if FEATS in self._shared_layers:
            pairs = Counter((a, b) for _, a, b in self._annotated_pairs(FEATS))
            for values, times in pairs.items():
                gold, found = (set(value.split("|")) - {NO_VALUE} for value in values)
                for counter, features in zip(counts, (gold, found, gold & found), strict=True):
                    counter.update({feature.partition("=")[0]: times for feature in features})
        names = sorted({*counts[0], *counts[1]}, key=lambda name: (-counts[0][name], name))
        return {name: TagScore(name, *(counter[name] for counter in counts)) for name in names}

    def mistakes(self) -> Iterator[Mistake]:
        """Every mistake, in the order of the text."""
        missed = np.setdiff1d(np.arange(self.gold.n_tokens), self.matched).tolist()
        words, bounds = self.gold.batch.written.tolist(), self.gold.batch.sentence_starts
        found = [(word, "word", words[word], NO_VALUE) for word in missed]
        for name in self._shared_layers:
            found += [(word, name, a, b) for word, a, b in self._annotated_pairs(name) if a != b]
        sentences = rows_of(bounds)
        for word, *values in sorted(found, key=lambda mistake: mistake[0]):
            first, last = bounds[sentences[word] : sentences[word] + 2]
            before = words[max(word - CONTEXT_WORDS, first) : word]
            after = words[word + 1 : min(word + 1 + CONTEXT_WORDS, last)]
            path, line = self.gold.place_of(word)
            context = " ".join([*before, f"[{words[word]}]", *after])
            yield Mistake(path or "", line, words[word], values[0], values[1], values[2], context)

    def tables(self) -> list[Table]:
        tables = [_table("From raw text", "Score", list(self.scores.values()))]
        if not self.units:
            rows = [
                [s.tag, percent(s.recall), f"{s.correct:,}", f"{s.gold:,}"]
                for s in self.scores.values()
            ]
            tables = [Table("Layers", ["Layer", "Accuracy %", "Right", "Of"], rows, "<>>>")]
        tables.append(_table("Features", "Feature", list(self.features.values())))
        return [table for table in tables if table.rows]

    def as_dict(self) -> dict[str, Any]:
        """The figures as plain data for JSON."""
        groups = {"scores" if self.units else "layers": self.scores, "features": self.features}
        return {key: {n: s.as_dict() for n, s in group.items()} for key, group in groups.items()}

    @cached_property
    def _shared_layers(self) -> list[str]:
        names = [part for name in self.predicted.layers for part in _parts_of(name)]
        return [name for name in dict.fromkeys(names) if set(_values(self.gold, name)) - {NO_VALUE}]

    def _pairs(self, name: str) -> list[tuple[str, str]]:
        gold, found = _values(self.gold, name), _values(self.predicted, name)
        places = zip(self.matched.tolist(), self.matches.tolist(), strict=True)
        return [(gold[left], found[right]) for left, right in places]

    def _annotated_pairs(self, name: str) -> list[tuple[int, str, str]]:
        """Each gold word with its two values. A tagged word without features has none."""
        marks = _values(self.gold, self.gold.main if name == FEATS else name)
        pairs = zip(self.matched.tolist(), self._pairs(name), strict=True)
        return [(word, a, b) for word, (a, b) in pairs if (a, marks[word]) != (NO_VALUE, NO_VALUE)]


def _parts_of(name: str) -> list[str]:
    return [UPOS, FEATS] if name == UPOS_AND_FEATS else [name]


def _values(corpus: Corpus, name: str) -> list[str]:
    """Each word's value in a layer, which may be a part of the layer upos+feats."""
    if name in corpus.layers:
        return [value or NO_VALUE for value in corpus.layer(name).tolist()]
    if name in (UPOS, FEATS) and UPOS_AND_FEATS in corpus.layers:
        parts = (value.partition("|") for value in _values(corpus, UPOS_AND_FEATS))
        return [(upos if name == UPOS else features) or NO_VALUE for upos, _, features in parts]
    return [NO_VALUE] * corpus.n_tokens


def _universal(features: str) -> frozenset[str]:
    return frozenset(f for f in features.split("|") if f.partition("=")[0] in UNIVERSAL_FEATURES)


def _table(title: str, kind: str, scores: Sequence[TagScore]) -> Table:
    rows = [[s.tag, *map(percent, (s.precision, s.recall, s.f1)), f"{s.gold:,}"] for s in scores]
    return Table(title, [kind, "Precision %", "Recall %", "F1 %", "Gold"], rows, "<>>>>")
