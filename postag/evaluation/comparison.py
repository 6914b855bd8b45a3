"""The scores of several taggers on several corpora, side by side."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

import attrs

from postag.evaluation.bootstrap import Difference, paired_bootstrap
from postag.evaluation.evaluation import Evaluation
from postag.evaluation.tables import Table, Tabulated, percent

type Results = dict[str, dict[str, Evaluation]]
"""By the name of the data, then of the tagger."""

MOST_PAIRED = 4  # Past this many taggers, a table sets each against the best alone.


@attrs.frozen(eq=False, repr=False)
class Comparison(Tabulated):
    results: Results
    searches: Results
    """How every setting of a grid did on development data, before the best went on to the test."""

    def differences(self, data: str) -> dict[tuple[str, str], Difference]:
        """Each tagger minus each one before it or, among many, minus the best."""
        results = self.results[data]
        pairs = [(later, earlier) for earlier, later in combinations(results, 2)]
        if len(results) > MOST_PAIRED:
            best = best_of(results)
            pairs = [(name, best) for name in results if name != best]
        return {(a, b): paired_bootstrap(results[a], results[b]) for a, b in pairs}

    def tables(self) -> list[Table]:
        trials = [
            [data, name, percent(evaluation.accuracy), "*" * (name in self.results[data])]
            for data, settings in self.searches.items()
            for name, evaluation in settings.items()
        ]
        header = ["For the test on", "Setting", "Accuracy", "Chosen"]
        search = Table("Search on development data", header, trials, "<<><")
        header = ["Data", "Tagger", "Accuracy", "Unseen", "Against", "Difference", "95% interval"]
        rows = [row for data in self.results for row in self._rows(data)]
        scores = Table("Comparison", header, rows, "<<>><><")
        if len(self.results) == 1:
            search = search.without_first_column()
            scores = scores.without_first_column()._replace(title=f"Comparison on {rows[0][0]}")
        return [search, scores] if trials else [scores]

    def as_dict(self) -> dict[str, Any]:
        def listed(results: Results) -> list[dict[str, Any]]:
            return [
                {"data": data, "tagger": name, **evaluation.scores_as_dict()}
                for data, evaluations in results.items()
                for name, evaluation in evaluations.items()
            ]

        differences = [
            {"data": data, "tagger": name, "against": other, **difference._asdict()}
            for data in self.results
            for (name, other), difference in self.differences(data).items()
        ]
        searches = listed(self.searches)
        return {"results": listed(self.results), "differences": differences, "searches": searches}

    def _rows(self, data: str) -> Iterator[list[str]]:
        differences, shown = self.differences(data), data
        for name, result in self.results[data].items():
            unseen = result.unseen.accuracy if result.unseen else None
            figures = [shown, name, percent(result.accuracy), percent(unseen)]
            against = [
                [other, f"{100 * d.estimate:+.2f}", f"{100 * d.low:+.2f} to {100 * d.high:+.2f}"]
                for (tagger, other), d in differences.items()
                if tagger == name
            ]
            for cells in against or [[""] * 3]:
                yield figures + cells
                figures, shown = [""] * 4, ""


def best_of(evaluations: Mapping[str, Evaluation]) -> str:
    return max(evaluations, key=lambda name: evaluations[name].accuracy)
