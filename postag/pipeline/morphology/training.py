"""The recipe for training morphology: its examples and its settings."""

from collections.abc import Iterator

import numpy as np

from postag.arrays import Ids, Offsets
from postag.pipeline.morphology.annotation import NOT_ANNOTATED
from postag.pipeline.morphology.features import Tokens
from postag.pipeline.morphology.gradient import Gold, learn
from postag.pipeline.morphology.joint_tags import JointTags
from postag.progress import progress
from postag.taggers.crf.fitting import Schedule
from postag.taggers.crf.gradient import Settings
from postag.taggers.crf.trainer import Trainer, held_out_attributes
from postag.taggers.crf.weights import FeatureWeights
from postag.taggers.crf.word_features import NO_FEATURE
from postag.taggers.training_data import MOST_TAGS
from postag.taggers.word_counts import WordCounts
from postag.text.corpus import UNTAGGED, Corpus
from postag.text.keys import ABSENT, number_keys

# Chosen on the development data of seven UD treebanks.
SCHEDULE = Schedule(passes=6, rate=0.25, dropout=0.1)
CONTINUING = SCHEDULE._replace(rate=0.1)  # A lower rate forgets less of the old corpus.
SMALLEST_GRADIENT = 0.05  # Skipping smaller ones spares most parts of unlikely tags a weight.
FIRST_SUM = 2.0  # Of squared gradients. It keeps a rare feature's first step modest.
SMALLEST_WEIGHT = 0.2  # Weights under this fraction of the rate change few tags, and are dropped.


class JointTrainer(Trainer):
    """The CRF's trainer, with a kernel that scores joint tags by their parts."""

    def __init__(
        self, corpus: Corpus, tags: JointTags, start: FeatureWeights, seen: WordCounts
    ) -> None:
        """`tags` has the corpus's joint tags. `start` and `seen` are the model to go on from."""
        annotation = tags.annotation_of(corpus)
        corpus, mains = _with_joint_tags(corpus, annotation, tags), annotation[:, 0]
        starts, every = corpus.batch.sentence_starts, np.arange(corpus.n_tokens)
        text = Tokens.of(starts, every.astype(np.int32), held_out_attributes(corpus, seen), mains)
        keys = np.hstack([text.own_keys(every, corpus.batch.strings), text.context_keys(every)])
        numbers, distinct = number_keys(np.concatenate([start.keys, keys.ravel()]))
        features = numbers[len(start.keys) :].reshape(keys.shape)
        features[keys == NO_FEATURE] = ABSENT
        # The trainer skips each sentence in which all tags are `UNTAGGED`.
        taught = np.where((annotation[:, 1:] != NOT_ANNOTATED).any(axis=1), mains, UNTAGGED)
        super().__init__(starts, taught, features, distinct, start.widened(tags.n_columns))
        self._model.feature_sums[:] = self._model.transition_sums[:] = FIRST_SUM
        self._tags, self._gold = tags.index, Gold(annotation, text.is_seen, tags.table)
        self.word_counts = seen + WordCounts.of(corpus)

    def passes(self, schedule: Schedule) -> Iterator[None]:
        """Learn, and pause after each pass."""
        with progress("Training morphology", schedule.passes) as advance:
            for settings in schedule.settings():
                self.run_pass(settings._replace(smallest_gradient=SMALLEST_GRADIENT), advance)
                yield

    def large_weights(self, schedule: Schedule) -> FeatureWeights:
        weights = self.weights()
        return weights.keeping(np.abs(weights.values) > SMALLEST_WEIGHT * schedule.rate)

    def _learn(self, pieces: Offsets, settings: Settings, seed: int) -> int:
        return learn(self._model, self._examples, self._tags, self._gold, pieces, settings, seed)


def _with_joint_tags(corpus: Corpus, annotation: Ids, tags: JointTags) -> Corpus:
    """The corpus with joint tags as its main layer, from which ambiguity classes are counted.

    Past the limit of a tagset, a rare joint tag shares its name with another.
    """
    ids, names = tags.settled_by(annotation), list(map(str, range(min(len(tags), MOST_TAGS))))
    return corpus.with_tags(np.where(ids > 0, ids % MOST_TAGS, UNTAGGED), names)
