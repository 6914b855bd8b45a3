"""Training a CRF on much model-labelled text and a little gold, and pruning it to a size."""

import attrs
import numpy as np

from postag import storage
from postag.arrays import Floats, Keys, rows_of
from postag.errors import OptionError
from postag.progress import progress
from postag.taggers.calibration import best_temperature
from postag.taggers.crf.fitting import USUAL_TEMPERATURE, Schedule, prepare
from postag.taggers.crf.tagger import CRFTagger
from postag.taggers.crf.templates import N_TEMPLATES
from postag.taggers.crf.trainer import FOLDS, Trainer
from postag.taggers.crf.weights import FeatureWeights
from postag.taggers.word_counts import WordCounts
from postag.text.corpus import Corpus

# Chosen on EWT's development data.
TO_SELECT = Schedule(passes=3, rate=0.2, dropout=0.05)
ON_ALL = Schedule(passes=7, rate=0.2, dropout=0.05)
ON_GOLD = Schedule(passes=2, rate=0.2, dropout=0.05)
GOLD_TIMES = 6  # How often a gold sentence is read in a pass over everything.
HELD_OUT_SHARE = 20  # Without `dev`, one gold sentence in this many sets the temperature.

WORDS_SHARE = 0.25  # Of the file, at most, for the words' own counts.
BYTES_A_WORD = 11
BYTES_A_FEATURE = 16  # Its key, and the few weights that it keeps.
COUNT_EXPONENT = 0.3  # A weight matters by its size, times its feature's count to this power.
WEIGHT_STEP = 1 / 64  # Rounding to this loses nothing that counts, and halves the file.


def check_size(megabytes: float) -> None:
    if not megabytes > 0:
        raise OptionError(f"the size must be above 0 megabytes, not {megabytes}")


def train_student(
    labelled: Corpus,
    gold: Corpus,
    dev: Corpus | None,
    megabytes: float,
    title_case: bool = False,
    cascade: bool = True,
) -> CRFTagger:
    """A CRF of both corpora that fits in `megabytes`. `dev` sets its temperature.

    It is trained twice: once with every feature, to select those that matter, and then with those
    alone. Dropping the others from a trained model would lose the work that they did.
    """
    # Sentences are dealt out in turns, so that each fold of the ambiguity classes has some gold.
    whole = gold + labelled
    folds = np.concatenate([np.arange(len(part)) * FOLDS // len(part) for part in (gold, labelled)])
    order = np.argsort(folds, kind="stable")
    corpus = whole.take(order)
    sentences = order[rows_of(corpus.batch.sentence_starts)]
    is_gold = sentences < len(gold)
    held_out = np.arange(HELD_OUT_SHARE - 1, 0 if dev else len(gold), HELD_OUT_SHARE)
    untrained = CRFTagger(
        WordCounts.empty(corpus.tagset).folded(),
        FeatureWeights.zero(len(corpus.tagset), N_TEMPLATES),
        title_case=title_case,
    )
    trainer, counts = prepare(untrained, corpus)

    def calibrated(sample: Corpus) -> float:
        model = CRFTagger(
            counts, trainer.weights(), USUAL_TEMPERATURE, title_case=title_case, cascade=cascade
        )
        return best_temperature([(model, sample)], USUAL_TEMPERATURE)

    n_passes = TO_SELECT.passes + ON_ALL.passes + ON_GOLD.passes
    with progress("Training the CRF", n_passes) as advance:
        times = np.where(is_gold, GOLD_TIMES, 1)
        times[np.isin(sentences, held_out)] = 0
        for settings in TO_SELECT.settings():
            trainer.run_pass(settings, advance, times)
        trainer = trainer.restricted(_best_features(trainer, megabytes))
        for settings in ON_ALL.settings():
            trainer.run_pass(settings, advance, times)
        temperature = USUAL_TEMPERATURE if dev else calibrated(gold.take(held_out))
        for settings in ON_GOLD.settings():
            trainer.run_pass(settings, advance, is_gold.astype(np.int64))
    weights = trainer.weights().rounded(WEIGHT_STEP)
    model = CRFTagger(counts, weights, temperature, title_case=title_case, cascade=cascade)
    model = pruned(model, trainer.counts_of(weights.keys), megabytes)
    if dev:
        return attrs.evolve(model, temperature=best_temperature([(model, dev)], temperature))
    return model


def _best_features(trainer: Trainer, megabytes: float) -> Keys:
    weights = trainer.weights()
    importance = _importance(weights, trainer.counts_of(weights.keys))
    totals = np.bincount(weights.features, importance**2, len(weights.keys))
    n_kept = int(min(megabytes * 1e6 / BYTES_A_FEATURE, len(totals)))
    return weights.keys[np.argsort(-totals, kind="stable")[:n_kept]]


def _importance(weights: FeatureWeights, feature_counts: Floats) -> Floats:
    importance: Floats = np.abs(weights.values) * (feature_counts**COUNT_EXPONENT)[weights.features]
    return importance


def pruned(model: CRFTagger, feature_counts: Floats, megabytes: float) -> CRFTagger:
    """The commonest words and the weights that matter most, in a file of at most this size."""
    limit, weights, seen = megabytes * 1e6, model.weights, model.word_counts
    n_words = int(min(WORDS_SHARE * limit / BYTES_A_WORD, len(seen.vocabulary)))
    seen = seen.take(np.sort(np.argsort(-seen.word_totals, kind="stable")[:n_words]))
    importance = _importance(weights, feature_counts)
    ranks = np.argsort(np.argsort(-importance, kind="stable"))
    n_kept = int(np.count_nonzero(importance))
    while True:
        model = attrs.evolve(model, word_counts=seen, weights=weights.keeping(ranks < n_kept))
        size = len(storage.saved_bytes(model))
        if size <= limit:
            return model
        if not n_kept:
            raise OptionError(f"no model of these tags fits in {megabytes} megabytes")
        n_kept = int(n_kept * min((limit / size) ** 0.7, 0.98))
