"""The textbook HMMs: the same tagger with other defaults."""

from collections.abc import Mapping
from typing import ClassVar, Self

from postag.decoders.base import Decoder
from postag.decoders.viterbi import ViterbiDecoder
from postag.errors import OptionError
from postag.smoothers.base import Smoother
from postag.smoothers.laplace import LaplaceSmoother
from postag.smoothers.maximum_likelihood import MaximumLikelihoodSmoother
from postag.taggers.hmm.counts import HMMCounts
from postag.taggers.hmm.tagger import HMMTagger
from postag.taggers.hmm.unseen import SharedUnknownModel, UnseenWordModel
from postag.text.corpus import TaggedSentences

TEXTBOOK_ALPHA = 1e-5


class MaximumLikelihoodHMMTagger(HMMTagger):
    """Bigrams and relative frequencies, with no smoothing.

    Where every path has probability zero, it takes the one with the fewest impossible steps.
    """

    __slots__ = ()

    preset: ClassVar[Mapping[str, object]] = {
        "order": 1,
        "transition_smoother": MaximumLikelihoodSmoother(),
        "emission_smoother": MaximumLikelihoodSmoother(),
        "unseen": SharedUnknownModel(),
        "decoder": ViterbiDecoder(),
    }


class LaplaceHMMTagger(HMMTagger):
    """The textbook model: bigrams, Laplace smoothing, one unknown word and an exact search."""

    __slots__ = ()

    preset: ClassVar[Mapping[str, object]] = {
        **MaximumLikelihoodHMMTagger.preset,
        "transition_smoother": LaplaceSmoother(TEXTBOOK_ALPHA),
        "emission_smoother": LaplaceSmoother(TEXTBOOK_ALPHA),
    }

    @classmethod
    def train(
        cls,
        corpus: TaggedSentences | HMMCounts,
        *,
        alpha: float | None = None,
        order: int | None = None,
        smoother: Smoother | None = None,
        transition_smoother: Smoother | None = None,
        emission_smoother: Smoother | None = None,
        unseen: UnseenWordModel | None = None,
        decoder: Decoder | None = None,
    ) -> Self:
        """`alpha=0.1` is short for `smoother=LaplaceSmoother(0.1)`."""
        if alpha is not None and smoother is not None:
            raise OptionError("give alpha or a smoother, not both")
        return super().train(
            corpus,
            order=order,
            smoother=smoother if alpha is None else LaplaceSmoother(alpha),
            transition_smoother=transition_smoother,
            emission_smoother=emission_smoother,
            unseen=unseen,
            decoder=decoder,
        )
