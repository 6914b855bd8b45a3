"""The recipe for learning edit rules and their ranking from a dictionary."""

from collections.abc import Callable

import numpy as np

from postag.arrays import Mask, Offsets, Weights, rows_of
from postag.pipeline.lemmatizers.casing import forms_of
from postag.pipeline.lemmatizers.derivation import commonest_edits
from postag.pipeline.lemmatizers.dictionary import NO_TAG, LemmaDictionary
from postag.pipeline.lemmatizers.features import choices_of
from postag.pipeline.lemmatizers.known_lemmas import KnownLemmas
from postag.pipeline.lemmatizers.proposals import BY_STEM, Proposals, propose
from postag.pipeline.lemmatizers.ranking import learn
from postag.pipeline.lemmatizers.rules import IDENTITY, EditRules
from postag.text.keys import find_strings, keys_of

# Chosen on the development data of eight UD treebanks.
PASSES, RATE = 5, 0.15
FIRST_SUM = 0.01  # Of squared gradients. It keeps a tiny first gradient from taking a full step.
WEIGHTS_AN_ENTRY = 8  # With fewer, features that share a weight begin to cost accuracy.
FEWEST_WEIGHTS = 1 << 14
MAIN_TAG_ALONE = 4  # One entry in so many hides its other layers, since a corpus may lack them.
SMALLEST_PRECISION = 0.002  # A rule that is right less often, where it fits, only costs time.
SAMPLE = 2000  # About this many words tell how often each rule fits.


def learn_rules(dictionary: LemmaDictionary, known: KnownLemmas) -> EditRules:
    """The edits that the dictionary's entries need, less those that fit mostly other words."""
    words = dictionary.entry_words
    edits = commonest_edits(words.tolist(), dictionary.entry_lemmas.tolist())
    stride = 1 + words.size // SAMPLE
    sample = forms_of(words.take(np.arange(0, words.size, stride)))
    rules = propose(EditRules.of(list(edits)).index, known, sample).rules
    n_fits = stride * np.bincount(rules[rules > IDENTITY], minlength=len(edits) + 1)[1:]
    pairs = zip(edits.items(), n_fits.tolist(), strict=True)
    return EditRules.of([edit for (edit, n), fits in pairs if n >= SMALLEST_PRECISION * fits])


def learn_weights(
    dictionary: LemmaDictionary,
    known: KnownLemmas,
    rules: EditRules,
    advance: Callable[[float], None],
) -> Weights:
    """Learn to choose each entry's lemma, as if the dictionary lacked it. A pass advances by 1."""
    forms, tags = forms_of(dictionary.entry_words), dictionary.tags.copy()
    tags[::MAIN_TAG_ALONE, 1:] = NO_TAG
    proposals = propose(rules.index, known, forms)
    entries = rows_of(proposals.starts)
    is_right = keys_of(proposals.lemmas) == keys_of(dictionary.entry_lemmas)[entries]
    kept = ~_owed_to_own_entry(known, proposals, is_right, entries)
    proposals, is_right, entries = proposals.keeping(kept), is_right[kept], entries[kept]
    choices, solvable = (
        choices_of(known, forms, tags, proposals, is_right),
        np.unique(entries[is_right]),
    )

    size = max(1 << (WEIGHTS_AN_ENTRY * len(tags)).bit_length(), FEWEST_WEIGHTS)
    weights, sums = np.zeros(size, np.float32), np.full(size, FIRST_SUM, np.float32)
    for done in range(PASSES):
        # NumPy promises that this generator never changes, so neither does a trained model.
        order = np.random.RandomState(done).permutation(solvable)
        learn(weights, sums, choices, is_right, order, RATE * (1 - done / PASSES))
        advance(1)
    return weights.astype(np.float16).astype(np.float32)  # It halves the file, at no cost.


def _owed_to_own_entry(
    known: KnownLemmas, proposals: Proposals, is_right: Mask, entries: Offsets
) -> Mask:
    """The right proposals that an unseen word would not get: their stem or rule is its own.

    A rule that only one entry needs is still learned, if nothing else gives that lemma.
    """
    by_stem = is_right & (proposals.rules == BY_STEM)
    own_stem = by_stem & (find_strings(known.n_words, proposals.lemmas) == 1)
    n_uses = np.bincount(proposals.rules - BY_STEM, is_right)[proposals.rules - BY_STEM]
    own_rule = is_right & (proposals.rules > IDENTITY) & (n_uses == 1)
    has_other_way = np.bincount(entries, is_right & ~own_rule & ~own_stem)[entries] > 0
    owed: Mask = own_stem | (own_rule & has_other_way)
    return owed
