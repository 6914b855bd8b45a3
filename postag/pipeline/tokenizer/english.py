"""The English rules for words, with sentence ends that are learned from a treebank."""

from typing import ClassVar, Self

import attrs

from postag.arrays import Weights, frozen_weights, require
from postag.frozen import PickledByArguments
from postag.text.corpus import Corpus
from postag.tokenizers.rules import NO_WEIGHTS, EnglishTokenizer
from postag.tokenizers.rules.features import N_WEIGHTS

LARGEST_WEIGHT = 1e4


@attrs.frozen(eq=False, repr=False)
class LearnedEnglishTokenizer(PickledByArguments, EnglishTokenizer):
    """The `english` rules, and a classifier for the sentence ends that they are unsure of.

    It finds ends that have no full stop, as after a greeting, a date or an address. It also splits
    contractions that lack their apostrophe, such as "dont". `train` makes one, and one that is made
    with no arguments ends sentences by the rules alone.
    """

    weights: Weights = attrs.field(converter=frozen_weights, default=NO_WEIGHTS)

    _word_lists: ClassVar[tuple[str, ...]] = ("universal", "english", "informal")

    # Those of the rule tokenizers would take any two of this class for equal.
    __eq__, __hash__ = object.__eq__, object.__hash__

    def __attrs_post_init__(self) -> None:
        require(self.weights.shape in ((0,), (N_WEIGHTS,)), f"it needs {N_WEIGHTS} weights or none")
        require((abs(self.weights) < LARGEST_WEIGHT).all(), "a weight is NaN or too large")

    @classmethod
    def train(cls, corpus: Corpus, *, dev: Corpus | None = None) -> Self:
        """Learn from an English corpus that says where its spaces are, as CoNLL-U does.

        `dev` is not used. A corpus without spacing raises `InputError`.
        """
        return cls().continued(corpus, dev=dev)

    def continued(self, corpus: Corpus, *, dev: Corpus | None = None) -> Self:
        """A tokenizer that has also learned from `corpus`. A small corpus changes little."""
        # Tagging needs none of the training code, and starts sooner without it.
        from postag.pipeline.tokenizer.sentence_ends import learn_weights

        return attrs.evolve(self, weights=learn_weights(self, self.weights, corpus))

    def __repr__(self) -> str:
        return f"LearnedEnglishTokenizer({(self.weights != 0).sum()} weights)"

    def _weights(self) -> Weights:
        return self.weights
