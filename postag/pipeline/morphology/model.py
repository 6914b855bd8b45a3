"""The model that predicts several layers at once, given each word's main tag."""

from collections.abc import Sequence

import attrs
import numpy as np

from postag.arrays import Ids, Keys, require
from postag.errors import InputError, OptionError
from postag.frozen import PickledByArguments
from postag.pipeline.morphology.features import Tokens
from postag.pipeline.morphology.joint_tags import JointTags
from postag.pipeline.morphology.scoring import Scorer, best_tags, shortlists
from postag.pipeline.morphology.training import CONTINUING, SCHEDULE, JointTrainer
from postag.pipeline.word_types import number_types
from postag.taggers.crf.attributes import Classes, classes_of, describe_all
from postag.taggers.crf.fitting import Schedule
from postag.taggers.crf.rows import Rows
from postag.taggers.crf.weights import FeatureWeights
from postag.taggers.word_counts import WordCounts
from postag.text.batch import Batch
from postag.text.corpus import Corpus
from postag.text.keys import KeyTable, find_all, table_of
from postag.text.layer import Layer

CHUNK = 32_768  # Tokens that are scored together. It bounds the memory that a call takes.


@attrs.frozen(eq=False, repr=False)
class Morphology(PickledByArguments):
    """A conditional random field over joint tags, each scored by the sum of its parts.

    A word's candidates are the combinations of values that training saw with its main tag, so the
    layers always agree with it and with each other.
    """

    tags: JointTags = attrs.field(validator=attrs.validators.instance_of(JointTags))
    word_counts: WordCounts = attrs.field(validator=attrs.validators.instance_of(WordCounts))
    weights: FeatureWeights = attrs.field(validator=attrs.validators.instance_of(FeatureWeights))

    _scorer: Scorer = attrs.field(init=False)
    _features: KeyTable = attrs.field(init=False)
    _classes: Classes = attrs.field(init=False)

    @_scorer.default
    def _prepare_scores(self) -> Scorer:
        require(self.weights.n_tags == self.tags.n_columns, "the weights do not fit the parts")
        transitions = self.weights.transitions.astype(np.float64)
        return Scorer(self.tags.index, Rows.of(self.weights), transitions)

    @_features.default
    def _number_features(self) -> KeyTable:
        return table_of(self.weights.keys)

    @_classes.default
    def _find_classes(self) -> Classes:
        return classes_of(self.word_counts)

    @classmethod
    def train(
        cls, corpus: Corpus, layers: Sequence[str], *, dev: Corpus | None = None
    ) -> Morphology:
        """Learn to predict some layers of a corpus from its words and its main layer.

        `layers` names them, such as `("xpos", "feats")`. They may be annotated in part. With `dev`,
        a corpus with the same layers, the pass that does best on it is kept.
        """
        if isinstance(layers, str) or not 0 < len(layers) == len({*layers} - {corpus.main}):
            raise OptionError(
                f"name one or more different layers other than {corpus.main!r}, not {layers!r}"
            )
        for name in layers:
            corpus.layer(name)  # Its error lists the layers that there are.
        seen = WordCounts.empty([]).folded()
        untrained = cls(JointTags.empty(layers), seen, FeatureWeights.zero(1))
        return untrained._fit(corpus, dev, SCHEDULE)

    def continued(self, corpus: Corpus, *, dev: Corpus | None = None) -> Morphology:
        """A model that goes on from this one. `corpus` may bring new tags, and lack layers."""
        return self._fit(corpus, dev, CONTINUING)

    @property
    def layers(self) -> tuple[str, ...]:
        """The names of the layers that it predicts."""
        return self.tags.layers

    def __repr__(self) -> str:
        return f"Morphology({', '.join(self.layers)}; {len(self.tags) - 1} joint tags)"

    def predict(self, corpus: Corpus) -> dict[str, Layer]:
        """Each of `layers` for a corpus whose main layer is filled.

        A word gets no values if it has no main tag, or one that training never saw.
        """
        return self.tags.layers_of(self._joint_tags(corpus))

    def _joint_tags(self, corpus: Corpus) -> Ids:
        mains, tags = self.tags.mains_of(corpus), np.empty(corpus.n_tokens, np.int32)
        for chunk, tokens in corpus.batch.placed_chunks(CHUNK):
            tags[tokens] = self._tag_chunk(chunk, mains[tokens])
        return tags

    def _tag_chunk(self, batch: Batch, mains: Ids) -> Ids:
        """A word's own features are added up once for all of its tokens."""
        types, firsts = number_types(batch.strings, [mains])
        words, mains = batch.strings.take(firsts), mains[firsts]
        text = Tokens.of(batch.sentence_starts, types, describe_all(self._classes, words), mains)
        lists = shortlists(
            self._scorer, mains, text.is_seen, self._numbers_of(text.own_keys(firsts, words))
        )
        doubtful = np.flatnonzero((np.diff(lists.starts) > 1)[types])
        context = self._numbers_of(text.context_keys(doubtful))
        return best_tags(self._scorer, lists, types, context, text.sentence_starts)

    def _numbers_of(self, keys: Keys) -> Ids:
        return find_all(self._features, keys.ravel()).reshape(keys.shape)

    def _fit(self, corpus: Corpus, dev: Corpus | None, schedule: Schedule) -> Morphology:
        if not corpus.layer(corpus.main).counts.any():
            raise InputError(f"no word has a value for {corpus.main!r}", corpus.source)
        tags = self.tags.extended(corpus)
        trainer = JointTrainer(corpus, tags, self.weights, self.word_counts)

        def model() -> Morphology:
            return Morphology(tags, trainer.word_counts, trainer.large_weights(schedule))

        best, most_correct = None, -1
        for _ in trainer.passes(schedule):
            if dev is not None and (correct := (latest := model())._n_correct(dev)) >= most_correct:
                best, most_correct = latest, correct
        return best or model()

    def _n_correct(self, gold: Corpus) -> int:
        found, given = self.tags.table[self._joint_tags(gold)], self.tags.annotation_of(gold)
        return int((found == given).sum())
