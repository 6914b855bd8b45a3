"""Where tokens and sentences end: a label for each atom, settled by its context or from a CRF."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain

import attrs
import numpy as np
from attrs.validators import instance_of

from postag.arrays import Ids, Keys, Offsets, Weights, require, require_indices
from postag.frozen import PickledByArguments
from postag.pipeline.tokenizer.atoms import INSIDE, N_LABELS, Atoms
from postag.pipeline.tokenizer.classifier import Classifier, Examples
from postag.pipeline.tokenizer.contexts import (
    LABEL_SETS,
    choices_for,
    label_dictionary,
    labelled_contexts,
    labels_in,
)
from postag.pipeline.tokenizer.counts import KeyCounts
from postag.pipeline.tokenizer.features import feature_keys, rule_label_keys
from postag.pipeline.tokenizer.gold import LabelledText
from postag.pipeline.tokenizer.lexicon import lexicon_keys, mark_known_tokens
from postag.taggers.crf.fitting import Schedule
from postag.text.keys import KeyTable

# Chosen on the development data of ten UD treebanks.
SCHEDULE = Schedule(passes=8, rate=0.2, dropout=0.35)

# The CRF starts with this weight for the rule tokenizer's label, so that it needs few examples.
RULE_PRIOR = 3.0

# The CRF's tag is the atom's label, plus N_LABELS if the atom does not start its token. With
# weights for the two cases apart, it finds more of the words in scripts without spaces.
N_TAGS = 2 * N_LABELS

_LABEL_OF_TAG = np.arange(N_TAGS) % N_LABELS
_PENALTIES = np.where(LABEL_SETS[:, _LABEL_OF_TAG], 0, -np.inf)  # For each set of allowed labels.

ATOMS_AT_ONCE = 2048  # Their feature keys fit in the processor's cache.


@attrs.frozen(eq=False, repr=False, slots=False)
class BoundaryModel(PickledByArguments):
    """`lexicon` counts the `lexicon_keys` of training, and `contexts` its `labelled_contexts`."""

    lexicon: KeyCounts = attrs.field(validator=instance_of(KeyCounts))
    contexts: KeyCounts = attrs.field(validator=instance_of(KeyCounts))
    classifier: Classifier = attrs.field(validator=instance_of(Classifier))

    def __attrs_post_init__(self) -> None:
        require(self.classifier.n_tags == N_TAGS, f"token boundaries have {N_TAGS} tags")
        require_indices("the labels of contexts", labels_in(self.contexts), 0, N_LABELS)

    @classmethod
    def untrained(cls) -> BoundaryModel:
        weights = RULE_PRIOR * np.eye(N_LABELS)[:, _LABEL_OF_TAG]
        return cls(KeyCounts(), KeyCounts(), Classifier.of_table(rule_label_keys(), weights))

    def labels(self, atoms: Atoms) -> Ids:
        """For each atom, `INSIDE`, `TOKEN_END` or `SENTENCE_END`."""
        attributes = atoms.attributes
        mark_known_tokens(self.lexicon.table, attributes)
        labels, doubtful, allowed, run_starts = choices_for(self._dictionary, attributes)
        if len(doubtful):
            scores = self._scores(attributes, doubtful) + _PENALTIES[allowed]
            labels[doubtful] = _LABEL_OF_TAG[self.classifier.best_path(scores, run_starts)]
        return labels

    def continued(
        self,
        folds: Sequence[Sequence[LabelledText]],
        dev: LabelledText | None,
        advance: Callable[[float], None],
    ) -> BoundaryModel:
        """Learn from the parts of a corpus. Each comes with its own spacing, then with others.

        `dev` chooses the pass that is kept, and `advance` hears of each pass.
        """
        tokens = [lexicon_keys(own.atoms.attributes, own.labels) for own, *_ in folds]
        for fold, lexicon in zip(folds, self.lexicon.leaving_out_each(tokens), strict=True):
            for text in fold:
                mark_known_tokens(lexicon.table, text.atoms.attributes)
        texts = list(chain.from_iterable(folds))
        contexts = [labelled_contexts(text.atoms.attributes, text.labels) for text in texts]
        counts = self.lexicon.plus(tokens), self.contexts.plus(contexts)
        model = BoundaryModel(*counts, self.classifier)
        if dev is not None:
            mark_known_tokens(model.lexicon.table, dev.atoms.attributes)
        examples, held_out = map(model._examples, texts), dev and model._examples(dev)
        classifier = self.classifier.continued(examples, SCHEDULE, advance, held_out)
        return attrs.evolve(model, classifier=classifier)

    def _scores(self, attributes: Keys, atoms: Offsets) -> Weights:
        parts = [atoms[at : at + ATOMS_AT_ONCE] for at in range(0, len(atoms), ATOMS_AT_ONCE)]
        return np.concatenate([self.classifier.scores(feature_keys(attributes, p)) for p in parts])

    def _examples(self, text: LabelledText) -> Examples:
        attributes = text.atoms.attributes
        _, doubtful, _, run_starts = choices_for(self._dictionary, attributes)
        tags = np.where(np.roll(text.labels, 1) == INSIDE, text.labels + N_LABELS, text.labels)
        return Examples(np.diff(run_starts), feature_keys(attributes, doubtful), tags[doubtful])

    @cached_property
    def _dictionary(self) -> KeyTable:
        return label_dictionary(self.contexts)
