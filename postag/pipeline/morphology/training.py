"""The recipe for training morphology: its examples, its settings and its passes."""

from collections.abc import Iterator

import numpy as np

from postag.arrays import Ids, Offsets
from postag.pipeline.morphology.annotation import NOT_ANNOTATED
from postag.pipeline.morphology.features import CONTEXT, OWN, feature_keys, with_main_tags
from postag.pipeline.morphology.gradient import Gold, learn
from postag.pipeline.morphology.joint_tags import JointTags
from postag.progress import progress
from postag.taggers.crf.fitting import Schedule
from postag.taggers.crf.gradient import Settings
from postag.taggers.crf.trainer import Trainer, held_out_attributes
from postag.taggers.crf.weights import FeatureWeights
from postag.taggers.training_data import MOST_TAGS
from postag.taggers.word_counts import WordCounts
from postag.text.corpus import UNTAGGED, Corpus
from postag.text.keys import number_keys


class JointTrainer(Trainer):
    """The CRF's trainer, with a kernel that scores joint tags by their parts."""

    def __init__(
        self, corpus: Corpus, tags: JointTags, start: FeatureWeights, seen: WordCounts
    ) -> None:
        """`tags` has the corpus's joint tags. `start` and `seen` are the model to go on from."""
        annotation = tags.annotation_of(corpus)
        corpus = _with_joint_tags(corpus, annotation, tags)
        self.word_counts = seen + WordCounts.of(corpus)
        mains, starts = annotation[:, 0].copy(), np.array(corpus.batch.sentence_starts)
        attributes = with_main_tags(held_out_attributes(corpus, seen), corpus.batch.strings, mains)
        tokens = np.arange(corpus.n_tokens)
        where = attributes, tokens.astype(np.int32), starts, tokens
        keys = np.hstack([feature_keys(OWN, *where), feature_keys(CONTEXT, *where)])
        numbers, distinct = number_keys(np.concatenate([start.keys, keys.ravel()]))
        features = numbers[len(start.keys) :].reshape(keys.shape)
        teaches = (annotation[:, 1:] != NOT_ANNOTATED).any(axis=1)
        start = start.widened(tags.n_columns)
        super().__init__(starts, np.where(teaches, mains, UNTAGGED), features, distinct, start)
        self._tags, self._gold = tags.index, Gold(annotation, tags.table)

    def passes(self, schedule: Schedule) -> Iterator[None]:
        """Learn, and pause after each pass."""
        with progress("Training morphology", schedule.passes) as advance:
            for settings in schedule.settings():
                self.run_pass(settings, advance)
                yield

    def _learn(self, pieces: Offsets, settings: Settings, seed: int) -> int:
        return learn(self._model, self._examples, self._tags, self._gold, pieces, settings, seed)


def _with_joint_tags(corpus: Corpus, annotation: Ids, tags: JointTags) -> Corpus:
    """The corpus with a tag for each word that is fully annotated, to make ambiguity classes.

    Past the limit of a tagset, a rare joint tag shares its name with another.
    """
    index = {tuple(row): number % MOST_TAGS for number, row in enumerate(tags.table.tolist())}
    ids = [index.get(row, UNTAGGED) for row in zip(*annotation.T.tolist(), strict=True)]
    names = list(map(str, range(min(len(tags), MOST_TAGS))))
    return corpus.with_tags(np.array(ids, np.int32), names)
