"""The trellis of one sentence: why a tagger chose its tags."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import attrs
import numpy as np

from postag.errors import InputError, LimitError
from postag.evaluation.drawing import draw
from postag.evaluation.tables import Table, percent
from postag.taggers.base import Tagger
from postag.text.batch import Batch, names_of

MOST_WORDS = 1000
TAGS_A_WORD = 5


class Step(NamedTuple):
    """A cell of the trellis: the best path that ends with this tag for this word."""

    score: float
    """Its log score so far."""
    previous: str | None
    """Its tag for the word before."""
    probability: float
    """That of the tag, over every path through the whole sentence."""


@attrs.frozen(eq=False, repr=False)
class Explanation:
    """`print` shows it as a table, and a notebook as a drawing."""

    words: list[str]
    tags: list[str]
    score: float
    """The log score of `tags`, with the step that ends the sentence."""
    cells: list[dict[str, Step]]
    """For each word its candidate tags, best score first."""

    def __repr__(self) -> str:
        return str(self.table())

    def table(self, top: int = TAGS_A_WORD) -> Table:
        """The `top` cells of each word, and the cell on the best path wherever that ranks."""
        rows = []
        for word, chosen, cells in zip(self.words, self.tags, self.cells, strict=True):
            kept = [tag for rank, tag in enumerate(cells) if rank < top or tag == chosen]
            for tag in kept:
                score, previous, probability = cells[tag]
                rows.append([
                    word if tag == kept[0] else "",
                    "*" * (tag == chosen),
                    tag,
                    f"{score:.2f}",
                    "(start)" if previous is None else previous,
                    percent(probability),
                ])  # fmt: skip
            if len(cells) > len(kept):
                rows.append(["", "", f"({len(cells) - len(kept):,} more)", "", "", ""])
        title = f"Best path (*): {' '.join(self.tags)}, log score {self.score:.2f}"
        return Table(
            title, ["Word", "", "Tag", "Log score", "From", "Probability %"], rows, "<<<><>"
        )

    def svg(self) -> str:
        return draw(self)

    _repr_svg_ = svg

    def as_dict(self) -> dict[str, Any]:
        """Plain data for JSON, in which an impossible score is `None`."""

        def finite(score: float) -> float | None:
            return score if np.isfinite(score) else None

        cells = [
            {tag: step._asdict() | {"score": finite(step.score)} for tag, step in column.items()}
            for column in self.cells
        ]
        return {"words": self.words, "tags": self.tags, "score": finite(self.score), "cells": cells}


def explain(tagger: Tagger, words: Sequence[str]) -> Explanation:
    batch = Batch.of([words])
    if not batch.n_tokens:
        raise InputError("there are no words to explain")
    if batch.n_tokens > MOST_WORDS:
        raise LimitError(f"the limit is {MOST_WORDS:,} words a trellis, not {batch.n_tokens:,}")
    lattice, path = tagger.query_lattice(batch), tagger.tag_batch(batch)
    starts, tags, _ = lattice.candidates
    names, marginals = tagger.tagset, lattice.marginals()
    cells = []
    for column, (start, end) in zip(lattice.trellis(), pairwise(starts), strict=True):
        chances = dict(zip(tags[start:end].tolist(), marginals[start:end].tolist(), strict=True))
        cells.append({
            names[tag]: Step(score, names[previous] if start else None, chances[tag])
            for tag, (score, previous) in column.items()
        })  # fmt: skip
    return Explanation(
        list(words), names_of(path, names), float(lattice.path_scores(path)[0]), cells
    )
