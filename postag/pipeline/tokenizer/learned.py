"""The learned tokenizer: its steps in order, and how they are trained."""

from typing import Self

import attrs
import numpy as np
from attrs.validators import instance_of

from postag.pipeline.tokenizer import boundaries, multiword
from postag.pipeline.tokenizer.atoms import atoms_of
from postag.pipeline.tokenizer.boundaries import BoundaryModel
from postag.pipeline.tokenizer.gold import GoldText
from postag.pipeline.tokenizer.multiword import MultiwordModel
from postag.pipeline.tokenizer.normalization import as_written
from postag.pipeline.tokenizer.words import words_of
from postag.progress import progress
from postag.taggers.crf.trainer import FOLDS
from postag.text.corpus import Corpus
from postag.text.strings import encode, nfc
from postag.tokenizers.base import CompiledTokenizer
from postag.tokenizers.segmentation import Segmentation


@attrs.frozen(eq=False, repr=False)
class LearnedTokenizer(CompiledTokenizer):
    """Finds sentences, tokens and words as a treebank does, in any script. `train` makes one.

    One that is made with no arguments has learned nothing, and follows the universal rules.
    """

    boundary_model: BoundaryModel = attrs.field(
        factory=BoundaryModel.untrained, validator=instance_of(BoundaryModel)
    )
    multiword_model: MultiwordModel = attrs.field(
        factory=MultiwordModel.untrained, validator=instance_of(MultiwordModel)
    )

    @classmethod
    def train(cls, corpus: Corpus, *, dev: Corpus | None = None) -> Self:
        """Learn from a corpus that says where its spaces are, as CoNLL-U does.

        `dev` is held-out text of the same kind. It chooses the pass of training that is kept.
        A corpus without spacing raises `InputError`.
        """
        return cls().continued(corpus, dev=dev)

    def continued(self, corpus: Corpus, *, dev: Corpus | None = None) -> Self:
        """A tokenizer that has also learned from `corpus`. This one is unchanged."""
        parts = GoldText.of(corpus).folds(FOLDS)
        held_out = None if dev is None else GoldText.of(dev).labelled()
        passes = boundaries.SCHEDULE.passes + multiword.SCHEDULE.passes
        with progress("Training the tokenizer", passes) as advance:
            folds = [(part.labelled(), part.respaced().labelled()) for part in parts]
            return type(self)(
                self.boundary_model.continued(folds, held_out, advance),
                self.multiword_model.continued([own for own, _ in folds], advance),
            )

    def __repr__(self) -> str:
        return f"LearnedTokenizer({len(self.multiword_model.rules)} rules for multiword tokens)"

    def _compiled_segment(self, text: str) -> Segmentation:
        normalized = nfc(text)
        data = np.frombuffer(encode(normalized), np.uint8)
        atoms = atoms_of(data)
        tokens = atoms.tokens(data, self.boundary_model.labels(atoms))
        found = words_of(tokens, self.multiword_model.choose(tokens), self.multiword_model.rules)
        found = found.with_line_ends() if "\n" in text or "\r" in text else found
        return found if normalized == text else as_written(found, normalized, text)
