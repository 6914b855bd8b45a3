"""The default lemmatizer: a dictionary, and ranked edit rules for the words that it lacks."""

from typing import Self

import attrs
import numpy as np

from postag.arrays import Keys, Weights, frozen_weights, require
from postag.errors import InputError
from postag.pipeline.lemmatizers.base import Lemmatizer, as_valid_lemmas
from postag.pipeline.lemmatizers.casing import forms_of
from postag.pipeline.lemmatizers.dictionary import LemmaDictionary, tag_keys, tag_layers
from postag.pipeline.lemmatizers.features import choices_of
from postag.pipeline.lemmatizers.known_lemmas import KnownLemmas
from postag.pipeline.lemmatizers.proposals import propose
from postag.pipeline.lemmatizers.ranking import best_proposals
from postag.pipeline.lemmatizers.rules import EditRules
from postag.pipeline.lemmatizers.training import PASSES, learn_rules, learn_weights
from postag.pipeline.word_types import number_types
from postag.progress import progress
from postag.text.corpus import FEATS, LEMMA, UPOS, XPOS, Corpus
from postag.text.keys import ABSENT
from postag.text.layer import Layer
from postag.text.strings import Strings
from postag.text.vocabulary import number_strings

CHUNK = 1024  # Words whose proposals are held at once. So few stay in the processor's cache.


@attrs.frozen(eq=False)
class EditRuleLemmatizer(Lemmatizer):
    """Looks a word up with its tags. For any other word, it ranks the edits that training saw.

    The ranking weighs the word's affixes and tags, and whether the result is a known lemma. It uses
    the layers "upos", "xpos" and "feats" where it has them, and needs only the main one.
    """

    dictionary: LemmaDictionary = attrs.field(
        validator=attrs.validators.instance_of(LemmaDictionary)
    )
    rules: EditRules = attrs.field(validator=attrs.validators.instance_of(EditRules))
    weights: Weights = attrs.field(converter=frozen_weights, repr=False)
    _known: KnownLemmas = attrs.field(init=False, repr=False)

    @_known.default
    def _index_lemmas(self) -> KnownLemmas:
        is_table = self.weights.ndim == 1 and self.weights.size.bit_count() == 1
        require(is_table, "the number of weights must be a power of two")
        require(np.isfinite(self.weights).all(), "a weight is NaN or too large")
        return KnownLemmas.of(self.dictionary)

    @classmethod
    def train(cls, corpus: Corpus) -> Self:
        """Learn from each word of `corpus` that has a value in the layer "lemma"."""
        if not corpus.layer(LEMMA).counts.any():
            raise InputError("no word has a lemma", corpus.source)
        filled = [n for n in (UPOS, FEATS, XPOS) if n in corpus.layers and corpus.layer(n).values]
        return cls._of(LemmaDictionary.of(corpus, list(dict.fromkeys([corpus.main, *filled]))))

    def continued(self, corpus: Corpus) -> Self:
        """Add the words of `corpus` to the dictionary, and learn the rules again from all of it."""
        return self._of(LemmaDictionary.of(corpus, self.dictionary.layers, self.dictionary))

    def lemma(self, word: str, tag: str | None) -> str:
        return self.lemmatize(Corpus.of([[(word, tag)]])).values[0]

    def lemmatize(self, corpus: Corpus) -> Layer:
        names = self.dictionary.layers
        layers = [corpus.layer(name).ids for name in tag_layers(corpus, names) if name]
        types, firsts = number_types(corpus.batch.strings, layers)
        words, tags = corpus.batch.strings.take(firsts), tag_keys(corpus, names, firsts)
        found = self.dictionary.find(words, tags)
        seen, unseen = np.flatnonzero(found != ABSENT), np.flatnonzero(found == ABSENT)
        parts = [self.dictionary.lemmas.strings.take(found[seen])]
        for start in range(0, len(unseen), CHUNK):
            some = unseen[start : start + CHUNK]
            parts.append(self._guess(words.take(some), tags[some]))
        numbers, lemmas = number_strings(Strings.concatenate(parts).normalized())
        found[np.concatenate([seen, unseen])] = numbers
        values = lemmas.tolist()
        layer, valid = Layer(found[types], tuple(values)), as_valid_lemmas(values)
        return layer if valid is values else layer.renamed(valid)

    def _guess(self, words: Strings, tags: Keys) -> Strings:
        forms = forms_of(words)
        proposals = propose(self.rules.index, self._known, forms)
        is_own = np.zeros(len(proposals.rules), np.bool_)
        choices = choices_of(self._known, forms, tags, proposals, is_own)
        return proposals.lemmas.take(best_proposals(self.weights, choices)).packed()

    @classmethod
    def _of(cls, dictionary: LemmaDictionary) -> Self:
        with progress("Training lemmas", PASSES) as advance:
            known = KnownLemmas.of(dictionary)
            rules = learn_rules(dictionary, known)
            return cls(dictionary, rules, learn_weights(dictionary, known, rules, advance))
