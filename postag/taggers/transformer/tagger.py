"""The most accurate tagger, and the slowest."""

import math
from typing import Self

import attrs

from postag.arrays import Weights, require
from postag.decoders.base import Decoder
from postag.decoders.viterbi import ViterbiDecoder
from postag.errors import OptionError
from postag.lattice import Allowed, Transitions
from postag.taggers.score_table import ScoreTableTagger, forbid
from postag.taggers.training_data import training_corpus
from postag.taggers.word_counts import WordCounts
from postag.text.batch import Batch
from postag.text.corpus import TaggedSentences
from postag.text.folding import fold_if
lazy from postag.taggers.transformer.network import Network

DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"  # It knows 100 languages, under the MIT licence.
WORDS_FOR_ONE_PASS = 720_000  # A quarter as many words are read twice as often.


@attrs.frozen(eq=False)
class TransformerTagger(ScoreTableTagger):
    """A pretrained encoder, fine-tuned to tag the first piece of each word.

    It needs the `transformer` extra, and uses a CUDA GPU if there is one.
    """

    word_counts: WordCounts = attrs.field(validator=attrs.validators.instance_of(WordCounts))
    encoder: str
    config: str = attrs.field(repr=False)
    tokenizer: str = attrs.field(repr=False)
    safetensors: bytes = attrs.field(repr=False)
    _network: Network = attrs.field(init=False, repr=False)
    _flat: Transitions = attrs.field(init=False, repr=False)

    @_network.default
    def _restore(self) -> Network:

        network = Network.restored(self.config, self.tokenizer, self.safetensors)
        require(network.n_tags == len(self.tagset), "the encoder needs one output for each tag")
        return network

    @_flat.default
    def _no_transitions(self) -> Transitions:
        return Transitions.flat(len(self.tagset))

    @classmethod
    def train(
        cls,
        corpus: TaggedSentences,
        *,
        encoder: str = DEFAULT_ENCODER,
        passes: int | None = None,
        rate: float = 6e-5,
        decoder: Decoder | None = None,
    ) -> Self:
        """Fine-tune `encoder`: a name on the Hugging Face hub, or a folder.

        By default the corpus is read 2 to 30 times, more often the smaller it is.
        """
        from postag.taggers.transformer.fine_tuning import fine_tune

        gold = training_corpus(corpus)
        gold = attrs.evolve(gold, batch=_folded(gold.batch, True))
        if passes is None:
            passes = min(max(round(math.sqrt(WORDS_FOR_ONE_PASS / gold.n_tokens)), 2), 30)
        if passes < 1 or not rate > 0:
            raise OptionError("passes and rate must be above 0")
        name = str(encoder)
        network = fine_tune(lambda: Network.pretrained(name, len(gold.tagset)), gold, passes, rate)
        return cls(
            WordCounts.of(gold).folded(),
            name,
            *network.stored(),
            decoder=decoder or ViterbiDecoder(),
        )

    @property
    def tagset(self) -> tuple[str, ...]:
        return self.word_counts.tagset

    @property
    def transitions(self) -> Transitions:
        return self._flat

    def scores(self, batch: Batch, allowed: Allowed | None = None) -> Weights:
        batch = _folded(batch, self.word_counts.vocabulary.folds)
        return forbid(self._network.scores(batch), allowed)


def _folded(batch: Batch, folds: bool) -> Batch:
    return attrs.evolve(batch, strings=fold_if(folds, batch.strings))
