"""The check that a lemmatizer keeps its contract."""

import unicodedata
from collections.abc import Sequence
from functools import partial

from postag.arrays import require
from postag.pipeline.lemmatizers.base import Lemmatizer, as_valid_lemmas, lemmatizers
from postag.testing.rules import check_copies, checking, same
from postag.text.corpus import LEMMA, Corpus, TaggedSentence

_LEMMATIZED = (
    "the/D/the dogs/N/dog walked/V/walk",
    "The/D/the cats/N/cat saw/V/see a/D/a saw/N/saw",
    "cafés/N/café opened/V/open early/adv/",
    "birds//bird talked/V/talk",
)
_TAGGED: list[TaggedSentence] = [
    [("the", "D"), ("dogs", "N"), ("saw", "V"), ("cafés", "N")],
    [],
    [("saw", "N"), ("early", "adv"), ("dogs", None), ("foxes", "unseen tag"), ("s", "N")],
    [(word, "N") for word in ("ZEBRAS", "42", "किताबें", "🙂", "two words", "", "a\tb\n", "a\0s")],
    [("jumped", "V"), ("ed" * 5000, "V")] * 3,
]


def check_lemmatizer(lemmatizer: type[Lemmatizer] | Lemmatizer) -> None:
    """Check a trained lemmatizer, or a class and its `train`."""
    checked = _checked_lemma_training(lemmatizer) if isinstance(lemmatizer, type) else lemmatizer
    rule = partial(checking, checked)
    with rule("give one valid lemma a word, with unseen words and tags too"):
        alone = [lemma for sentence in _TAGGED for lemma in _lemmas(checked, [sentence])]
    with rule("give the same lemma whatever else is in the corpus or was asked before"):
        same(_lemmas(checked, _TAGGED), alone)
        same(_lemmas(checked, [sentence[::-1] for sentence in _TAGGED[::-1]]), alone[::-1])
    with rule("give the same from lemma as from lemmatize"):
        same([checked.lemma(*pair) for pair in _TAGGED[0]], _lemmas(checked, _TAGGED[:1]))
    with rule("take the NFC and NFD spellings of a word for one word"):
        decomposed = [[(unicodedata.normalize("NFD", w), tag) for w, tag in s] for s in _TAGGED]
        same(_lemmas(checked, decomposed), alone)
    check_copies(checked, lemmatizers, lambda other: _lemmas(other, _TAGGED))


def _checked_lemma_training(cls: type[Lemmatizer]) -> Lemmatizer:
    rule = partial(checking, cls)
    with rule("return an instance of itself from train, where some tags and lemmas are missing"):
        lemmatizer = cls.train(_lemmatized(_LEMMATIZED))
        require(isinstance(lemmatizer, cls), f"it returned {lemmatizer!r:.80}")
    with rule("give one valid lemma a word, with unseen words and tags too"):
        expected = _lemmas(lemmatizer, _TAGGED)
    with rule("learn the same again"):
        same(_lemmas(cls.train(_lemmatized(_LEMMATIZED)), _TAGGED), expected)
    with rule("train on a single word"):
        _lemmas(cls.train(_lemmatized(["went/V/go"])), _TAGGED)
    with rule("stay as it is when another lemmatizer is trained"):
        same(_lemmas(lemmatizer, _TAGGED), expected)
    return lemmatizer


def _lemmatized(sentences: Sequence[str]) -> Corpus:
    """The corpus of words written as word/tag/lemma."""
    rows = [[token.split("/") for token in sentence.split()] for sentence in sentences]
    corpus = Corpus.of([[(word, tag or None) for word, tag, _ in row] for row in rows])
    return corpus.with_layer(LEMMA, [lemma or None for row in rows for _, _, lemma in row])


def _lemmas(lemmatizer: Lemmatizer, sentences: Sequence[TaggedSentence]) -> list[str]:
    corpus = Corpus.of(sentences)
    lemmas = [lemma or "" for lemma in lemmatizer.lemmatize(corpus).tolist()]
    require(len(lemmas) == corpus.n_tokens, f"it gave {len(lemmas)} for {corpus.n_tokens} words")
    same(lemmas, as_valid_lemmas(lemmas))
    return lemmas
