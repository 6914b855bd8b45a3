"""The recipe for training a CRF: its settings, when to stop, and its temperature."""

import math
from collections.abc import Callable
from typing import NamedTuple

import attrs
import numpy as np

from postag.errors import InputError, OptionError
from postag.lattice.candidates import Pruning
from postag.progress import progress
from postag.taggers.calibration import best_temperature
from postag.taggers.crf.affix_counts import with_affix_counts
from postag.taggers.crf.dropout import GroupDropout
from postag.taggers.crf.gradient import Settings
from postag.taggers.crf.trainer import Trainer
from postag.taggers.crf.word_features import added_keys
from postag.taggers.word_counts import WordCounts
from postag.text.corpus import UNTAGGED, Corpus
lazy from postag.taggers.crf.tagger import CRFTagger

# Chosen on the development data of the Penn Treebank and seven UD treebanks.
MARGIN = 2.0
PRUNING = Pruning(within=4.0, fewest=1, most=16)
SMALLEST_GRADIENT = 0.03
SMALLEST_WEIGHT = 0.1  # Of a first step. Smaller ones change no accuracy, and are most of them.
USUAL_TEMPERATURE = 1.4  # The margin makes scores this much further apart than the odds warrant.
PATIENCE = 3  # Passes without a gain on the development data.

# Group dropout and counted affix weights fade with the size of the corpus. They end at these
# numbers of tagged words, where they gain nothing more on development data.
GROUP_DROPOUT_ENDS, AFFIX_COUNTS_END = 150_000, 300_000
AFFIX_SCALE = 0.3  # Of the counts' log probabilities, beside the CRF's own scores.

# Without development data, small trial models find the temperature on parts that they do not see.
TRIAL_PARTS = 5
TRIAL_TOKENS = 60_000  # One trial takes at most this many,
ALL_TRIALS_TOKENS = 110_000  # and all together this many.
FEWEST_TRIAL_TOKENS = 1000  # Fewer than this tell nothing.
NEW_TEXT_IS_HARDER = 1.04  # Than another part of the same corpus, by this factor.


class Schedule(NamedTuple):
    passes: int
    rate: float
    dropout: float

    def settings(self) -> list[Settings]:
        """For each pass. The rate falls in a straight line, which lets the weights settle."""
        if not (self.passes >= 1 and 0 < self.rate <= 100 and 0 <= self.dropout < 1):
            raise OptionError("passes must be 1 or more, rate in (0, 100], and dropout in [0, 1)")
        rates = (self.rate * (1 - done / self.passes) for done in range(self.passes))
        return [Settings(r, float(self.dropout), MARGIN, PRUNING, SMALLEST_GRADIENT) for r in rates]


class UnseenWordAids(NamedTuple):
    """The strengths of the two things that help a model with words that it has not seen."""

    group_dropout: float
    affix_scale: float

    @classmethod
    def of(cls, start: CRFTagger, corpus: Corpus, schedule: Schedule) -> UnseenWordAids:
        # A model that goes on from another has its counted weights already, and must learn the
        # words of a correction however rare they are.
        if start.word_counts.total:
            return cls(0.0, 0.0)
        size = int(np.count_nonzero(corpus.tags != UNTAGGED))
        return cls(
            schedule.dropout * max(1 - size / GROUP_DROPOUT_ENDS, 0),
            AFFIX_SCALE * max(1 - size / AFFIX_COUNTS_END, 0),
        )


def fit[CRF: CRFTagger](start: CRF, corpus: Corpus, dev: Corpus | None, schedule: Schedule) -> CRF:
    """Train `start` further. It keeps its temperature, unless it is new or there is `dev`."""
    if dev is not None and not dev.tagset:
        raise InputError("the development data has no tagged word")
    aids = UnseenWordAids.of(start, corpus, schedule)
    with progress("Training", schedule.passes) as advance:
        model = _run_passes(start, corpus, dev, schedule, aids, advance)
        if dev is not None:
            temperature = best_temperature([(model(USUAL_TEMPERATURE), dev)], USUAL_TEMPERATURE)
        elif start.word_counts.total:
            temperature = start.temperature
        else:
            temperature = _temperature_by_trials(start, corpus, schedule, aids)
    return model(temperature)


def prepare[CRF: CRFTagger](start: CRF, corpus: Corpus) -> tuple[Trainer, WordCounts]:
    """A trainer that goes on from `start`, and the word counts of the model that it will give."""
    counts = start.word_counts + WordCounts.of(corpus)
    corpus = corpus.with_tags(corpus.tags_in(counts.tagset), counts.tagset)
    added = added_keys(corpus.batch, start.features, start.lexicon)
    weights = start.weights.widened(len(counts.tagset))
    trainer = Trainer.of_words(
        corpus, added, weights, start.word_counts, start.title_case, start.clusters
    )
    return trainer, counts


def _run_passes[CRF: CRFTagger](
    start: CRF,
    corpus: Corpus,
    dev: Corpus | None,
    schedule: Schedule,
    aids: UnseenWordAids,
    advance: Callable[[float], None],
) -> Callable[[float], CRF]:
    """Learn the weights. The result makes a tagger of them, given its temperature."""
    passes = schedule.settings()
    trainer, counts = prepare(start, corpus)
    dropout = aids.group_dropout
    groups = _group_dropout(start, corpus, counts, dropout) if dropout else None
    best, best_pass, most_correct = None, 0, -1
    for number, settings in enumerate(passes):
        trainer.run_pass(settings, advance, None, groups)
        if dev is not None:
            model = attrs.evolve(start, word_counts=counts, weights=trainer.weights())
            correct = int((model.tag_batch(dev.batch) == dev.tags_in(model.tagset)).sum())
            if correct >= most_correct:
                best = model.weights
            if correct > most_correct:
                best_pass, most_correct = number, correct
            elif number - best_pass >= PATIENCE:
                break
    weights = best or trainer.weights()
    weights = weights.keeping(np.abs(weights.values) > SMALLEST_WEIGHT * schedule.rate)
    if aids.affix_scale:
        weights = with_affix_counts(weights, counts, aids.affix_scale)
    weights = weights.rounded()
    return lambda t: attrs.evolve(start, word_counts=counts, weights=weights, temperature=t)


def _group_dropout[CRF: CRFTagger](
    start: CRF, corpus: Corpus, counts: WordCounts, dropout: float
) -> GroupDropout:
    # A word that is never tagged has the index -1, and so gets the zero that is added here.
    totals = np.append(counts.word_totals, 0)[counts.vocabulary.find(corpus.batch.strings)]
    return GroupDropout.of(totals, dropout, start.weights.n_templates, start.clusters is not None)


def _temperature_by_trials[CRF: CRFTagger](
    start: CRF, corpus: Corpus, schedule: Schedule, aids: UnseenWordAids
) -> float:
    """The trials get the `aids` of the real model, and not those that their own size would."""
    if (corpus.tags != UNTAGGED).sum() < FEWEST_TRIAL_TOKENS or len(corpus) < TRIAL_PARTS:
        return USUAL_TEMPERATURE
    parts = np.arange(len(corpus)) * TRIAL_PARTS // len(corpus)
    stride = math.ceil(corpus.n_tokens / TRIAL_TOKENS)
    trials = []
    for part in (2, 4, 0, 3, 1)[: max(ALL_TRIALS_TOKENS // corpus.n_tokens, 1)]:
        seen, unseen = np.flatnonzero(parts != part), np.flatnonzero(parts == part)
        sample = corpus.take(seen[::stride])
        model = _run_passes(start, sample, None, schedule, aids, lambda amount: None)
        trials.append((model(USUAL_TEMPERATURE), corpus.take(unseen[::stride])))
    return NEW_TEXT_IS_HARDER * best_temperature(trials, USUAL_TEMPERATURE)
