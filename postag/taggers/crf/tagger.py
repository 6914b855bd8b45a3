"""The conditional random field tagger."""

import math
from collections.abc import Iterable, Sequence
from typing import Self

import attrs

from postag.arrays import Weights, require
from postag.decoders.base import Decoder
from postag.decoders.viterbi import ViterbiDecoder
from postag.errors import OptionError
from postag.lattice import Allowed, Candidates, Lattice, Lexicon, Transitions
from postag.lattice.allowed import FREE, checked_lexicon, tags_of
from postag.lattice.candidates import Pruning
from postag.taggers.crf.features import score_keys
from postag.taggers.crf.scorer import Scorer
from postag.taggers.crf.scoring import likely_tags, score_batch, tag_sentence
from postag.taggers.crf.weights import FeatureWeights
from postag.taggers.crf.word_clusters import WordClusters
from postag.taggers.crf.word_features import WordFeatures, added_keys
from postag.taggers.score_table import ScoreTableTagger, forbid
from postag.taggers.shortcut import Shortcut
from postag.taggers.training_data import training_corpus
from postag.taggers.word_counts import WordCounts
from postag.text.batch import Batch, names_of
from postag.text.corpus import Corpus, TaggedSentences
from postag.text.strings import Strings

PASSES, RATE, DROPOUT = 10, 0.2, 0.1
CONTINUING_RATE = 0.03  # A higher one gains little on the new text, and forgets more of the old.
# A token keeps the tags within so much of its best, with a cascade and without one. This is in the
# weights' own scale, so that the temperature cannot change the best path.
WITHIN_CASCADE, WITHIN = 4.0, 5.0


def _features(sources: Sequence[WordFeatures]) -> tuple[WordFeatures, ...]:
    if not (isinstance(sources, Sequence) and all(isinstance(s, WordFeatures) for s in sources)):
        raise OptionError("features must be a list of instances of WordFeatures subclasses")
    return tuple(sources)


def _lexicon(lexicon: Lexicon) -> dict[str, tuple[str, ...]]:
    return {
        word: tuple(sorted(tags_of(choice))) for word, choice in checked_lexicon(lexicon).items()
    }


def _with_tags_of(corpus: Corpus, lexicon: dict[str, tuple[str, ...]]) -> Lexicon:
    """The lexicon, in which each word also has the tags that the corpus gives it."""
    seen, united = WordCounts.of(corpus), dict(lexicon)
    ids = seen.vocabulary.find(Strings.of(list(lexicon)).normalized())
    for word, found in zip(lexicon, ids.tolist(), strict=True):
        if found >= 0:
            tags = names_of(seen.tags[seen.starts[found] : seen.starts[found + 1]], seen.tagset)
            united[word] = tuple({*lexicon[word], *tags})
    return united


@attrs.frozen(eq=False)
class CRFTagger(ScoreTableTagger):
    """A conditional random field: the most accurate tagger that trains in seconds.

    P(tags | words) is proportional to exp(score / temperature). The score sums a weight for each
    pair of neighbouring tags, and one for each tag with each feature of its token.
    `postag.taggers.crf.templates` lists the features, and `word_clusters` beside it those that
    come from untagged text.
    """

    word_counts: WordCounts = attrs.field(validator=attrs.validators.instance_of(WordCounts))
    weights: FeatureWeights = attrs.field(validator=attrs.validators.instance_of(FeatureWeights))
    temperature: float = 1.0
    features: tuple[WordFeatures, ...] = attrs.field(default=(), converter=_features)
    lexicon: dict[str, tuple[str, ...]] = attrs.field(factory=dict, converter=_lexicon, repr=False)
    title_case: bool = attrs.field(default=False, converter=bool, kw_only=True)
    """Whether sentences in title case have weights of their own. It takes much text to pay."""
    cascade: bool = attrs.field(default=False, converter=bool, kw_only=True)
    """Whether a token is scored in several stages, and so faster. `train` sets it."""
    clusters: WordClusters | None = attrs.field(
        default=None,
        kw_only=True,
        validator=attrs.validators.optional(attrs.validators.instance_of(WordClusters)),
    )
    """What untagged text has shown of each word, if the model was given any."""

    _scorer: Scorer = attrs.field(init=False, repr=False)
    _transitions: Transitions = attrs.field(init=False, repr=False)
    _shortcut: Shortcut | None = attrs.field(init=False, repr=False)

    @_scorer.default
    def _prepare_scores(self) -> Scorer:
        require(self.weights.n_tags == len(self.tagset) > 0, "the weights do not fit the tagset")
        require(1e-3 < self.temperature < math.inf, "the temperature must be above 0")
        scale = 1 / self.temperature
        return Scorer.of(
            self.weights, self.word_counts, scale, self.title_case, self.cascade, self.clusters
        )

    @_transitions.default
    def _scale_transitions(self) -> Transitions:
        return Transitions(self.weights.transitions / self.temperature)

    @_shortcut.default
    def _find_shortcut(self) -> Shortcut | None:
        if self.features or self.lexicon or self._overrides(CRFTagger):
            return None
        model = self._scorer, self.pruning
        return Shortcut.of(tag_sentence, model, self.transitions, self.decoder, self.tagset)

    @classmethod
    def train(
        cls,
        corpus: TaggedSentences,
        *,
        dev: TaggedSentences | None = None,
        passes: int = PASSES,
        rate: float = RATE,
        dropout: float = DROPOUT,
        features: Sequence[WordFeatures] = (),
        lexicon: Lexicon | None = None,
        untagged: Iterable[Sequence[str]] | None = None,
        decoder: Decoder | None = None,
    ) -> Self:
        """Learn by AdaGrad. The same corpus always gives the same model.

        With `dev`, training stops once accuracy on it has stopped rising, and keeps the best pass.
        `features` adds your own. A word in `lexicon` only ever gets the tags that are listed for it
        or that the corpus gives it.

        `untagged` is more text in the same language, as lists of words. It is read once, in bounded
        memory, and helps most where the corpus is small. If it is hardly longer than the corpus, or
        has few of its words, it is left out with a warning.
        """
        gold, listed = training_corpus(corpus), _lexicon(lexicon or {})
        tagset = dict.fromkeys([*gold.tagset, *(tag for tags in listed.values() for tag in tags)])
        untrained = cls(
            WordCounts.empty(list(tagset)).folded(),
            FeatureWeights.zero(len(tagset)),
            features=features,
            cascade=True,
            lexicon=listed and _with_tags_of(gold, listed),
            decoder=decoder or ViterbiDecoder(),
        )
        if untagged is not None:
            from postag.taggers.crf.untagged import learn_clusters

            clusters = learn_clusters(untagged, WordCounts.of(gold))
            untrained = attrs.evolve(untrained, clusters=clusters)
        return untrained._fit(gold, dev, passes, rate, dropout)

    def continued(
        self,
        corpus: TaggedSentences,
        *,
        dev: TaggedSentences | None = None,
        passes: int = PASSES,
        rate: float = CONTINUING_RATE,
        dropout: float = DROPOUT,
    ) -> Self:
        """Go on from these weights, on corrections or a new domain. It may bring new tags."""
        gold, start = training_corpus(corpus), self
        if self.lexicon:  # A copy of a large model takes a while to build.
            start = attrs.evolve(self, lexicon=_with_tags_of(gold, self.lexicon))
        return start._fit(gold, dev, passes, rate, dropout)

    def _fit(
        self, gold: Corpus, dev: TaggedSentences | None, passes: int, rate: float, dropout: float
    ) -> Self:
        # A program that only tags starts sooner without the training code.
        from postag.taggers.crf.fitting import Schedule, fit

        held_out = None if dev is None else Corpus.of(dev)
        return fit(self, gold, held_out, Schedule(passes, rate, dropout))

    @property
    def tagset(self) -> tuple[str, ...]:
        return self.word_counts.tagset

    @property
    def transitions(self) -> Transitions:
        return self._transitions

    @property
    def pruning(self) -> Pruning:
        within = WITHIN_CASCADE if self.cascade else WITHIN
        return super().pruning._replace(within=within / self.temperature)

    def lattice(self, batch: Batch) -> Lattice:
        if self.features or self._overrides(CRFTagger):
            return super().lattice(batch)
        if self.lexicon:
            found = Candidates.of_table(self._scores(batch, None, thorough=False), self.pruning)
        else:
            found = likely_tags(self._scorer, batch.strings, batch.sentence_starts, self.pruning)
        return Lattice._unchecked(batch, found, self.transitions)

    def scores(self, batch: Batch, allowed: Allowed | None = None) -> Weights:
        # A lead says nothing while the user's features are yet to be added. Without a cascade,
        # the temperature was fitted to the full scores.
        return self._scores(batch, allowed, thorough=bool(self.features) or not self.cascade)

    def _scores(self, batch: Batch, allowed: Allowed | None, thorough: bool) -> Weights:
        listed = Allowed.of_lexicon(batch, self.lexicon, self.tagset) if self.lexicon else None
        allowed = listed if allowed is None else allowed.over(listed)
        scores = score_batch(self._scorer, batch, thorough)
        if allowed is not None and not thorough:  # The tag that leads may be forbidden.
            is_limited = allowed.rows != FREE
            scores[is_limited] = score_batch(self._scorer, batch, thorough=True)[is_limited]
        if self.features or self.lexicon:
            added = added_keys(batch, self.features, self.lexicon)
            scores += score_keys(self._scorer.features, added)
        return forbid(scores, allowed)
