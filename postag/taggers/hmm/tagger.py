"""The hidden Markov model tagger."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from operator import attrgetter
from typing import Any, ClassVar, Self

import attrs

from postag.arrays import require
from postag.decoders.base import Decoder, as_decoder
from postag.decoders.viterbi import ViterbiDecoder
from postag.errors import OptionError
from postag.lattice import Lattice, Transitions
from postag.progress import progress
from postag.smoothers.base import Smoother, as_smoother, checked_smooth, is_row_by_row
from postag.smoothers.maximum_likelihood import MaximumLikelihoodSmoother
from postag.smoothers.witten_bell import WittenBellSmoother
from postag.taggers.base import LatticeTagger
from postag.taggers.hmm.baum_welch import expected_counts
from postag.taggers.hmm.counts import HMMCounts
from postag.taggers.hmm.probabilities import Distribution, Table, counts_of_probabilities
from postag.taggers.hmm.suffixes import GuessedEmissions, SuffixModel, tag_sentence
from postag.taggers.hmm.tag_counts import Smooth
from postag.taggers.hmm.unseen import (
    Emissions,
    KnownWords,
    SharedUnknownModel,
    UnseenWordModel,
    as_unseen_word_model,
)
from postag.taggers.shortcut import Shortcut
from postag.taggers.training_data import training_corpus
from postag.taggers.word_counts import WordCounts
from postag.text.batch import Batch
from postag.text.corpus import TaggedSentences

SETTLED = 1e-9  # A relative gain in likelihood below which Baum-Welch stops.


@attrs.frozen(eq=False)
class HMMTagger(LatticeTagger):
    """A hidden Markov model: the fastest tagger that reads context.

    P(words, tags) is the product of P(tag | the `order` tags before it) and P(word | tag).

    The model is its counts and its settings. The probabilities are estimated from them when it is
    built, so `attrs.evolve` changes a smoother or the order without reading the corpus again.
    """

    # What `train` takes in place of the defaults below.
    preset: ClassVar[Mapping[str, object]] = {}

    counts: HMMCounts = attrs.field(validator=attrs.validators.instance_of(HMMCounts))
    order: int = 2
    transition_smoother: Smoother = attrs.field(
        default=WittenBellSmoother(strength=5.0), converter=as_smoother
    )
    emission_smoother: Smoother = attrs.field(
        default=MaximumLikelihoodSmoother(), converter=as_smoother
    )
    unseen: UnseenWordModel = attrs.field(default=SuffixModel(), converter=as_unseen_word_model)
    by_hand: bool = False  # Then the counts are probabilities already, and are not smoothed.
    decoder: Decoder = attrs.field(
        default=ViterbiDecoder(beam=4.0), converter=as_decoder, kw_only=True
    )

    # Emissions come first, so that their large tables are freed before the transitions are made.
    emissions: Emissions = attrs.field(init=False, repr=False)
    transitions: Transitions = attrs.field(init=False, repr=False)
    _shortcut: Shortcut | None = attrs.field(init=False, repr=False)

    @emissions.default
    def _estimate_emissions(self) -> Emissions:
        require(self.word_counts.total > 0, "an HMM needs word counts")
        smooth = self._smoothing(self.emission_smoother)
        row_by_row = is_row_by_row(self.emission_smoother)
        return self.unseen.learn(KnownWords(self.word_counts, smooth, row_by_row))

    @transitions.default
    def _estimate_transitions(self) -> Transitions:
        if self.order not in (1, 2):
            raise OptionError(f"order must be 1 (bigrams) or 2 (trigrams), not {self.order!r}")
        smooth = self._smoothing(self.transition_smoother)
        return self.counts.tags.transitions(len(self.tagset), self.order, smooth)

    @_shortcut.default
    def _find_shortcut(self) -> Shortcut | None:
        if not isinstance(self.emissions, GuessedEmissions) or self._overrides(HMMTagger):
            return None
        guesser = self.emissions.guesser
        return Shortcut.of(tag_sentence, guesser, self.transitions, self.decoder, self.tagset)

    @classmethod
    def train(
        cls,
        corpus: TaggedSentences | HMMCounts,
        *,
        order: int | None = None,
        smoother: Smoother | None = None,
        transition_smoother: Smoother | None = None,
        emission_smoother: Smoother | None = None,
        unseen: UnseenWordModel | None = None,
        decoder: Decoder | None = None,
    ) -> Self:
        """Count a corpus, or take its counts. `smoother` serves transitions and emissions alike,
        unless they have their own. An option left out keeps the default of the class."""
        options: dict[str, Any] = {
            "order": order,
            "transition_smoother": transition_smoother or smoother,
            "emission_smoother": emission_smoother or smoother,
            "unseen": unseen,
            "decoder": decoder,
        }
        if options["transition_smoother"] and not decoder:  # The beam needs mild transitions.
            options["decoder"] = ViterbiDecoder()
        chosen = {name: value for name, value in options.items() if value is not None}
        counts = corpus if isinstance(corpus, HMMCounts) else HMMCounts.of(training_corpus(corpus))
        counts = attrs.evolve(counts, words=counts.words.folded())
        return cls(counts, **{**cls.preset, **chosen})

    @classmethod
    def of_probabilities(
        cls,
        start: Distribution,
        transitions: Table,
        emissions: Table,
        end: Distribution | None = None,
    ) -> Self:
        """The bigram model with `start[tag]`, `transitions[previous][tag]`, `emissions[tag][word]`
        and perhaps `end[tag]`. What is left out is impossible, and a row may sum to less than 1."""
        counts = counts_of_probabilities(start, transitions, emissions, end)
        return cls(counts, 1, unseen=SharedUnknownModel(), by_hand=True, decoder=ViterbiDecoder())

    @property
    def word_counts(self) -> WordCounts:
        return self.counts.words

    @property
    def tagset(self) -> tuple[str, ...]:
        return self.counts.words.tagset

    def lattice(self, batch: Batch) -> Lattice:
        if type(self.emissions) is GuessedEmissions:
            return Lattice._unchecked(batch, self.emissions(batch), self.transitions)
        return Lattice(batch.sentence_starts, self.emissions(batch), self.transitions)

    def log_likelihood(self, words: Sequence[str]) -> float:
        """The natural log of P(words), summed over all tags by the forward algorithm."""
        return float(self.lattice(Batch.of([words])).log_totals()[0])

    def continued(self, corpus: TaggedSentences) -> Self:
        """The model of the old corpus and this one together."""
        if self.by_hand:
            raise OptionError("an HMM written by hand has no counts to add to")
        return attrs.evolve(self, counts=self.counts + HMMCounts.of(training_corpus(corpus)))

    def reestimated(self, sentences: Iterable[Sequence[str]], iterations: int = 1) -> Self:
        """Baum-Welch: learn from untagged sentences, by counting the tags that the model expects.

        Those counts are added to the counts of a trained model, and replace the probabilities of
        one written by hand. It stops early rather than let the sentences' likelihood fall.
        Further iterations raise the likelihood, but seldom a trained model's accuracy.
        """
        if iterations < 1:
            raise OptionError(f"iterations must be 1 or more, not {iterations}")
        batch, model = Batch.of(sentences), self
        with progress("Baum-Welch", iterations) as advance:
            expected, likelihood = expected_counts(model, batch)
            for _ in range(iterations):
                counts = expected.normalized() if self.by_hand else self.counts + expected
                candidate = attrs.evolve(self, counts=counts)
                expected, new_likelihood = expected_counts(candidate, batch)
                if new_likelihood - likelihood <= SETTLED * abs(new_likelihood):
                    break
                model, likelihood = candidate, new_likelihood
                advance(1)
        return model

    def _smoothing(self, smoother: Smoother) -> Smooth:
        return attrgetter("table") if self.by_hand else partial(checked_smooth, smoother)
