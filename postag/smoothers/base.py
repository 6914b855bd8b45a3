"""The interface of a smoother, and the counts that it is given."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import attrs
import numpy as np
from numpy.typing import ArrayLike

from postag.arrays import Floats, Ids, viewed
from postag.errors import PluginError
from postag.registry import Registry


def _table(counts: ArrayLike) -> Floats:
    return viewed(counts, np.float64)


@attrs.frozen(eq=False)
class Counts:
    """`table[context, outcome]` is how often an outcome was seen in a context.

    `backoff` counts the same outcomes in shorter contexts, as bigrams do for trigrams. Row `i` here
    belongs to its row `backoff_rows[i]`. Counts need not be whole numbers.
    """

    table: Floats = attrs.field(converter=_table)
    backoff: Counts | None = None
    backoff_rows: Ids = attrs.field()

    @backoff_rows.default
    def _all_to_one_row(self) -> Ids:
        return np.zeros(len(self.table), np.int32)

    @property
    def totals(self) -> Floats:
        """How often each context was seen, as a column."""
        return np.asarray(self.table.sum(axis=1, keepdims=True))

    @property
    def n_outcomes(self) -> int:
        return int(self.table.shape[1])


class Smoother(ABC):
    """Estimates P(outcome | context) from counts."""

    __slots__ = ()

    @abstractmethod
    def smooth(self, counts: Counts) -> Floats:
        """`counts.table` with each row made to sum to 1, a row of zeros too."""


def row_by_row[Method: Callable[..., Floats]](smooth: Method) -> Method:
    """Declare that a `smooth` method computes each row from that row and the backoff alone.

    A large table may then reach it a few rows at a time, which saves memory. The mark is on the
    method, so a subclass that overrides it sees whole tables again.
    """
    vars(smooth)["is_row_by_row"] = True
    return smooth


def is_row_by_row(smoother: Smoother) -> bool:
    return hasattr(smoother.smooth, "is_row_by_row")


def checked_smooth(smoother: Smoother, counts: Counts) -> Floats:
    """Smooth, and blame the smoother if the result is not one distribution a row."""
    table = np.asarray(smoother.smooth(counts), np.float64)
    name = type(smoother).__name__
    if table.shape != counts.table.shape:
        raise PluginError(f"{name} returned the shape {table.shape}, not {counts.table.shape}")
    if not (table.min(initial=0) >= 0 and np.allclose(table.sum(axis=1), 1)):
        raise PluginError(f"{name} must return rows of probabilities that each sum to 1")
    return table


smoothers: Registry[Smoother] = Registry(
    "smoothers",
    Smoother,
    {
        "laplace": "postag.smoothers.laplace:LaplaceSmoother",
        "mle": "postag.smoothers.maximum_likelihood:MaximumLikelihoodSmoother",
        "witten-bell": "postag.smoothers.witten_bell:WittenBellSmoother",
        "deleted-interpolation": (
            "postag.smoothers.deleted_interpolation:DeletedInterpolationSmoother"
        ),
    },
)


def as_smoother(given: Smoother | str) -> Smoother:
    return smoothers.instance(given)
