"""The tagger's CRF, for sequences of anything that is described by a row of feature keys."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

import attrs
import numpy as np
from attrs.validators import instance_of
from numpy.typing import ArrayLike

from postag.arrays import Floats, Ids, Keys, Offsets, Weights, starts_of
from postag.frozen import PickledByArguments
from postag.lattice.candidates import Candidates
from postag.lattice.lattice import Lattice
from postag.lattice.transitions import Transitions
from postag.taggers.crf.features import Features, score_keys
from postag.taggers.crf.fitting import Schedule
from postag.taggers.crf.trainer import Trainer
from postag.taggers.crf.weights import FeatureWeights
from postag.text.keys import number_keys

# Weights under this fraction of the learning rate are dropped: they are many, and matter little.
SMALLEST_WEIGHT = 0.25


class Examples(NamedTuple):
    """Item `i` has the features `keys[i]` and the tag `tags[i]`, in sequences of `lengths`."""

    lengths: Offsets
    keys: Keys
    tags: Ids


@attrs.frozen(eq=False, repr=False, slots=False)
class Classifier(PickledByArguments):
    """A CRF's weights, with the tables for scoring that are made of them on first use."""

    weights: FeatureWeights = attrs.field(validator=instance_of(FeatureWeights))

    @classmethod
    def of_table(cls, keys: Keys, table: Floats) -> Classifier:
        """The classifier in which the feature `keys[i]` has the weight `table[i, tag]`."""
        n_keys, n_tags = table.shape
        tags, transitions = np.tile(np.arange(n_tags), n_keys), np.zeros((n_tags + 1, n_tags + 1))
        return cls(FeatureWeights(keys, [n_tags] * n_keys, tags, table.ravel(), transitions))

    @property
    def n_tags(self) -> int:
        return self.weights.n_tags

    def scores(self, keys: Keys) -> Weights:
        """`scores[item, tag]`, without the transitions."""
        return score_keys(self._features, keys)

    def scores_alone(self, keys: Keys) -> Weights:
        """The whole scores of items that are each a sequence of their own."""
        transitions = self.weights.transitions
        return self.scores(keys) + (transitions[-1, :-1] + transitions[:-1, -1])

    def best_path(self, scores: ArrayLike, sequence_starts: Offsets) -> Ids:
        return Lattice(sequence_starts, Candidates.of_table(scores), self._transitions).best_path()

    def continued(
        self,
        parts: Iterable[Examples],
        schedule: Schedule,
        advance: Callable[[float], None],
        dev: Examples | None = None,
    ) -> Classifier:
        """Learn from the examples. With `dev`, keep the last pass with the fewest errors on it."""
        trainer, best, fewest_errors = self._trainer(parts), None, np.inf
        for settings in schedule.settings():
            trainer.run_pass(settings, advance)
            if dev is not None:
                model = Classifier(trainer.weights())
                path = model.best_path(model.scores(dev.keys), starts_of(dev.lengths))
                if (errors := int((path != dev.tags).sum())) <= fewest_errors:
                    best, fewest_errors = model.weights, errors
        weights = best or trainer.weights()
        return Classifier(weights.keeping(abs(weights.values) > SMALLEST_WEIGHT * schedule.rate))

    def _trainer(self, parts: Iterable[Examples]) -> Trainer:
        lengths, keys, tags = map(np.concatenate, zip(*parts, strict=True))
        numbers, distinct = number_keys(np.append(self.weights.keys, keys))
        features = numbers[len(self.weights.keys) :].reshape(keys.shape)
        return Trainer(starts_of(lengths), tags, features, distinct, self.weights)

    @cached_property
    def _features(self) -> Features:
        return Features.of(self.weights)

    @cached_property
    def _transitions(self) -> Transitions:
        return Transitions(self.weights.transitions)
