"""The CRF's weights, as they are stored."""

import math

import attrs
import numpy as np

from postag.arrays import (
    Ids,
    Keys,
    Mask,
    Offsets,
    Weights,
    frozen_ids,
    frozen_keys,
    frozen_weights,
    require,
    require_indices,
    rows_of,
    starts_of,
)
from postag.frozen import PickledByArguments
from postag.taggers.crf.templates import N_TEMPLATES, N_USUAL

LARGEST_WEIGHT = 1e6
MOST_STEPS = 400  # Of a rounded weight. A token has at most 81 features, whose sum fits in 16 bits.


@attrs.frozen(eq=False, repr=False)
class FeatureWeights(PickledByArguments):
    """The feature `keys[f]` has a weight for `sizes[f]` tags, and zero for all the others.

    `tags` and `values` hold those weights, feature after feature. `transitions[previous, tag]` has
    a last row and column for the sentence boundary. The keys come from the first `n_templates`.
    """

    keys: Keys = attrs.field(converter=frozen_keys)
    sizes: Ids = attrs.field(converter=frozen_ids)
    tags: Ids = attrs.field(converter=frozen_ids)
    values: Weights = attrs.field(converter=frozen_weights)
    transitions: Weights = attrs.field(converter=frozen_weights)
    n_templates: int = N_USUAL

    def __attrs_post_init__(self) -> None:
        known = type(self.n_templates) is int and N_USUAL <= self.n_templates <= N_TEMPLATES
        require(known, "it has unknown features")
        square = self.transitions.ndim == 2 and self.transitions.shape[1] == len(self.transitions)
        require(square, "transitions must be a square table")
        require(self.keys.ndim == 1 and self.keys.shape == self.sizes.shape, "one size a feature")
        require_indices("the sizes of features", self.sizes, 0, self.n_tags + 1)
        require(self.tags.shape == self.values.shape == (self.sizes.sum(),), "one tag a weight")
        require_indices("the tags of weights", self.tags, 0, self.n_tags)
        for weights in self.values, self.transitions:
            fits = (
                weights.min(initial=0) > -LARGEST_WEIGHT and weights.max(initial=0) < LARGEST_WEIGHT
            )
            require(fits, "a weight is NaN or too large")

    @classmethod
    def zero(cls, n_tags: int, n_templates: int = N_USUAL) -> FeatureWeights:
        return cls([], [], [], [], np.zeros((n_tags + 1, n_tags + 1)), n_templates)

    def __repr__(self) -> str:
        return f"FeatureWeights({len(self.keys)} features, {len(self.values)} weights)"

    @property
    def n_tags(self) -> int:
        return len(self.transitions) - 1

    @property
    def starts(self) -> Offsets:
        return starts_of(self.sizes)

    @property
    def features(self) -> Offsets:
        """The feature of each weight."""
        return rows_of(self.starts)

    @property
    def step(self) -> float:
        """The smallest power of two of which no weight needs more than `MOST_STEPS`."""
        largest = float(max(self.values.max(initial=0), -self.values.min(initial=0))) or 1.0
        return float(2.0 ** math.ceil(math.log2(largest / MOST_STEPS)))

    def rounded(self, least_step: float = 0) -> FeatureWeights:
        """The weights as whole steps. They tag as well, and faster, and make a smaller file."""
        step = max(self.step, least_step)
        values = np.round(self.values / step) * step
        return attrs.evolve(self, values=values).keeping(values != 0)

    def keeping(self, kept: Mask) -> FeatureWeights:
        """Only these weights, and only the features that still have one."""
        sizes = np.bincount(self.features[kept], minlength=len(self.keys))
        keys, tags, values = self.keys[sizes > 0], self.tags[kept], self.values[kept]
        return FeatureWeights(
            keys, sizes[sizes > 0], tags, values, self.transitions, self.n_templates
        )

    def widened(self, n_tags: int) -> FeatureWeights:
        """With more tags at the end of the tagset."""
        added = [self.n_tags] * (n_tags - self.n_tags)
        rows = np.insert(self.transitions, added, 0, axis=0)
        return attrs.evolve(self, transitions=np.insert(rows, added, 0, axis=1))
