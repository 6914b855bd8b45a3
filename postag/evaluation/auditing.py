"""Finding the annotations that the rest of a corpus disagrees with."""

from typing import Any, NamedTuple

import attrs
import numpy as np

from postag.arrays import Ids, Offsets
from postag.errors import OptionError
from postag.evaluation.context import Context, locate, place_name
from postag.evaluation.cross_validation import map_folds
from postag.evaluation.probabilities import Beliefs, beliefs
from postag.evaluation.recipes import Recipe
from postag.evaluation.scoring import gold_corpus
from postag.evaluation.tables import Table, Tabulated
from postag.taggers.base import Tagger
from postag.text.corpus import UNTAGGED, Corpus, TaggedSentences
from postag.text.layer import renumber
from postag.text.vocabulary import number_strings

REACH = 3  # Words of context on each side, which must fit in a row of a table.


class Suspect(NamedTuple):
    """An annotation to look at again. It is `corpus[sentence][position]`."""

    path: str | None
    line: int | None
    sentence: int
    position: int
    word: str
    tag: str
    suggestion: str
    suspicion: float
    """From 0 to 1. It ranks suspects, and is not a probability."""
    context: str


@attrs.frozen
class Audit(Tabulated):
    suspects: list[Suspect]
    """The most suspect first."""
    n_disputed: int
    """How many annotations the model disagrees with, listed or not."""
    n_tagged: int

    def tables(self) -> list[Table]:
        rows = [
            [
                place_name(s.path, s.line, s.sentence),
                s.tag,
                s.suggestion,
                f"{s.suspicion:.2f}",
                s.context,
            ]
            for s in self.suspects
        ]
        title = (
            f"The {len(rows):,} most suspect of {self.n_tagged:,} annotations "
            f"(the model disputes {self.n_disputed:,})"
        )
        return [Table(title, ["Place", "Tag", "Suggestion", "Suspicion", "Context"], rows, "<<<><")]

    def as_dict(self) -> dict[str, Any]:
        return attrs.asdict(self, recurse=False) | {
            "suspects": [suspect._asdict() for suspect in self.suspects]
        }


def audit(
    corpus: TaggedSentences,
    tagger: str | Recipe = "crf",
    folds: int = 10,
    top: int | None = 100,
    workers: int = 1,
) -> Audit:
    """Judge each annotation by a model trained on the other folds, and rank those it disputes.

    The suspicion is P(suggestion) - P(annotated tag), times (n + 1) / (n + 2) for a word that has
    the suggested tag n times elsewhere. Without that factor, the model's own confident mistakes on
    rare words would head the list.
    """
    if top is not None and top < 0:
        raise OptionError(f"top must be 0 or more, not {top}")
    gold = gold_corpus(corpus)

    def judge(model: Tagger, train: Corpus, fold: Corpus) -> Beliefs:
        found = beliefs(model, fold.batch, fold.tags_in(model.tagset))
        return found._replace(best_tags=renumber(found.best_tags, model.tagset, gold.tagset))

    parts = map_folds(judge, Recipe.of(tagger), gold, folds, workers)
    annotated, suggestions, suggested = map(np.concatenate, zip(*parts, strict=True))
    tagged = gold.tags != UNTAGGED
    disputed = np.flatnonzero(tagged & (suggestions != UNTAGGED) & (suggested > annotated))
    support = _times_annotated(gold, disputed, suggestions[disputed])
    suspicions = (suggested - annotated)[disputed] * (support + 1) / (support + 2)
    ranked = np.argsort(-suspicions, kind="stable")[:top]
    suspects = [
        Suspect(
            *gold.place_of(token),
            *locate(gold, token),
            gold.batch.written.at(token),
            gold.tagset[gold.tags[token]],
            gold.tagset[suggestions[token]],
            suspicion,
            str(Context.of(gold, token, REACH)),
        )
        for token, suspicion in zip(
            disputed[ranked].tolist(), suspicions[ranked].tolist(), strict=True
        )
    ]
    return Audit(suspects, len(disputed), int(tagged.sum()))


def _times_annotated(corpus: Corpus, tokens: Offsets, tags: Ids) -> Offsets:
    """How often the corpus gives the word of `tokens[i]` the tag `tags[i]`."""
    words = number_strings(corpus.batch.strings)[0].astype(np.int64) * (len(corpus.tagset) + 1)
    pairs, wanted = np.sort(words + corpus.tags), words[tokens] + tags
    return np.searchsorted(pairs, wanted, "right") - np.searchsorted(pairs, wanted, "left")
