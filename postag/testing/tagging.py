"""Checks that a tagger, a smoother or a decoder keeps its contract."""

import copy
import unicodedata
from collections.abc import Iterator
from functools import partial
from itertools import cycle, pairwise, product
from typing import Any

import attrs
import numpy as np

from postag.arrays import frozen_ids, require, starts_of
from postag.decoders.base import Decoder, decoders
from postag.lattice import Candidates, Lattice, Transitions
from postag.smoothers.base import Counts, Smoother, checked_smooth, smoothers
from postag.taggers.base import LatticeTagger, Tagger, taggers
from postag.taggers.hmm.tagger import HMMTagger
from postag.testing.rules import check_copies, checking, same
from postag.text.corpus import Corpus, TaggedSentences

_CORPUS = [
    [(word, tag) for word, tag in (token.split("/") for token in sentence.split())]
    for sentence in (
        "the/D dog/N runs/V",
        "the/D cat/N sleeps/V",
        "a/D café/N opens/V early/adv",
        "dogs/N watch/V the/D watch/N",
        "runs/N end/V",
        "sleep/V",
    )
]
_SENTENCES = [
    ["the", "dog", "runs"],
    [],
    ["watch"],
    ["the", "fox", "opens", "a", "café"],
    ["Zebra", "42", "किताब", "🙂", "two words", "", "START", "<UNK>"],
    [],
    ["runs", "watch"] * 150,
    ["watch", "runs"],
]


def check_tagger(tagger: type[Tagger] | Tagger, **options: Any) -> None:
    """Check a trained tagger, or a class and its `train` with these options."""
    if isinstance(tagger, type):
        tagger = _checked_training(tagger, options)
    rule = partial(checking, tagger)
    with rule("be a Tagger whose tagset is a tuple of different strings"):
        tagset = tagger.tagset
        strings = isinstance(tagset, tuple) and all(isinstance(tag, str) for tag in tagset)
        require(strings and 0 < len(tagset) == len(set(tagset)), f"it is {tagset!r:.80}")
    with rule("give one tag a word, unseen and empty words included"):
        alone = [tagger.tag(words) for words in _SENTENCES]
    with rule("give the same tags every time"):
        same([tagger.tag(words) for words in _SENTENCES[::-1]], alone[::-1])
    with rule("tag a sentence the same way whatever else is in the batch"):
        same(tagger.tag_many(_SENTENCES), alone)
        same(list(tagger.tag_stream(iter(_SENTENCES[::-1]), workers=2)), alone[::-1])
    with rule("take the NFC and NFD spellings of a word for one word"):
        decomposed = [[unicodedata.normalize("NFD", word) for word in s] for s in _SENTENCES]
        same(tagger.tag_many(decomposed), alone)
    if isinstance(tagger, LatticeTagger):
        _check_queries(tagger)
    check_copies(tagger, taggers, lambda other: other.tag_many(_SENTENCES))


def check_smoother(smoother: type[Smoother] | Smoother) -> None:
    """Check a smoother, or a class with its default options."""
    checked = smoother() if isinstance(smoother, type) else smoother
    unigrams = Counts([[9, 4, 0]])
    bigrams = Counts([[5, 1, 0], [0, 0, 0], [4, 3, 0]], unigrams)
    cases = {
        "ordinary counts": Counts([[3, 1, 0, 2], [1, 1, 7, 0]]),
        "a context that was never seen": Counts([[2, 1], [0, 0]]),
        "no counts at all": Counts(np.zeros((2, 3))),
        "a single outcome": Counts([[4], [0]]),
        "counts that are not whole numbers": Counts([[0.25, 0.5, 0], [1e-6, 0, 2.5]]),
        "very large counts": Counts([[1e12, 1, 0]]),
        "counts with a backoff": bigrams,
        "two levels of backoff": Counts([[5, 0, 0], [0, 1, 0]], bigrams, frozen_ids([0, 2])),
    }
    for case, counts in cases.items():
        with checking(checked, f"give one distribution a row for {case}"):
            checked_smooth(checked, counts)

    def results(other: Smoother) -> object:
        return [checked_smooth(other, counts).tolist() for counts in cases.values()]

    with checking(checked, "give the same result every time"):
        same(results(checked), results(checked))
    with checking(checked, "work in an HMM"):
        HMMTagger.train(_CORPUS, smoother=checked).tag_many(_SENTENCES)
    check_copies(checked, smoothers, results)


def check_decoder(decoder: type[Decoder] | Decoder, *, exact: bool = False) -> None:
    """Check a decoder, or a class with its default options. If `exact`, it must find best paths."""
    checked = decoder() if isinstance(decoder, type) else decoder
    rule, lattices = partial(checking, checked), list(_lattices())

    def results(other: Decoder) -> list[list[int]]:
        return [_path(other, lattice) for lattice in lattices]

    with rule("choose one candidate a token, with empty sentences and impossible steps too"):
        paths = results(checked)
    with rule("give the same tags every time"):
        same(results(checked), paths)
    with rule("decode a sentence the same way whatever else is in the lattice"):
        for lattice, path in zip(lattices, paths, strict=True):
            same([tag for part in _sentences(lattice) for tag in _path(checked, part)], path)
    with rule("choose a tag that is far ahead of the others"):
        obvious = Candidates.of_table(100 * np.eye(3)[[1, 2, 0, 1]])
        same(_path(checked, Lattice(starts_of([4]), obvious, Transitions.flat(3))), [1, 2, 0, 1])
    with rule("find the best path"):
        for part in (part for lattice in lattices if exact for part in _sentences(lattice)):
            best = max(part.path_scores(path)[0] for path in product(*next(part.sentences())))
            found = part.path_scores(_path(checked, part))[0]
            require(found >= best - 1e-6, f"its path scores {found:g} and the best {best:g}")
    check_copies(checked, decoders, results)


def _checked_training(cls: type[Tagger], options: dict[str, Any]) -> Tagger:
    rule, sentences = partial(checking, cls), _corpus_for(cls)

    def train(corpus: TaggedSentences) -> Tagger:
        return cls.train(corpus, **options)

    with rule("return an instance of itself from train, and leave the corpus as it was"):
        corpus = copy.deepcopy(sentences)
        tagger = train(corpus)
        require(isinstance(tagger, cls), f"it returned {tagger!r:.80}")
        require(corpus == sentences, "the corpus changed")
    with rule("give one tag a word, unseen and empty words included"):
        expected = tagger.tag_many(_SENTENCES)
    with rule("learn the same again from a Corpus, and from sentences that can be read only once"):
        same(train(Corpus.of(sentences)).tag_many(_SENTENCES), expected)
        same(train(iter(sentences)).tag_many(_SENTENCES), expected)
    with rule("train on a single word"):
        train([sentences[-1]]).tag(["hello", "there"])
    with rule("stay as it is when another tagger is trained"):
        same(tagger.tag_many(_SENTENCES), expected)
    return tagger


def _corpus_for(cls: type[Tagger]) -> list[list[tuple[str, str]]]:
    """The training corpus, in the class's own tags if it fixes them: it may refuse any others."""
    field = attrs.fields_dict(cls).get("tagset") if attrs.has(cls) else None
    fixed = field.default if field else getattr(cls, "tagset", None)
    if not (isinstance(fixed, tuple) and fixed):
        return _CORPUS
    renamed = dict(zip(Corpus.of(_CORPUS).tagset, cycle(fixed)))
    return [[(word, renamed[tag]) for word, tag in sentence] for sentence in _CORPUS]


def _check_queries(tagger: LatticeTagger) -> None:
    for words in (words[:6] for words in _SENTENCES if words):
        with checking(tagger, "give marginals that sum to 1 for each word"):
            totals = [sum(column.values()) for column in tagger.marginals(words)]
            require(np.allclose(totals, 1, atol=1e-4), f"for {words} the sums are {totals}")
        with checking(tagger, "list different paths, the most probable first"):
            paths, shares = zip(*tagger.n_best(words, 4), strict=True)
            require(len(set(map(tuple, paths))) == len(paths), f"it listed {paths}")
            falling = all(a >= b - 1e-9 for a, b in pairwise(shares))
            require(falling and sum(shares) < 1 + 1e-4, f"their probabilities are {shares}")
        with checking(tagger, "keep a fixed tag"):
            for tag in tagger.tagset[:5]:
                same(tagger.tag(words, fixed={0: tag})[0], tag)


def _lattices() -> Iterator[Lattice]:
    """Bigram and trigram lattices with some tags as candidates, and some steps impossible."""
    random = np.random.default_rng(0)
    for n_tags, order, impossible in product((1, 2, 4, 4, 300), (1, 2), (0.0, 0.3)):
        lengths = random.permutation([0, 0, 1, 2, 3, 4])
        sizes = random.integers(1, min(n_tags, 3), sum(lengths), endpoint=True)
        tags = np.concatenate([random.permutation(n_tags)[:size] for size in sizes])
        pairs = np.unique(random.integers(0, n_tags, (12 * (order - 1), 2)), axis=0)
        steps = random.normal(0, 2, (n_tags + 1 + len(pairs), n_tags + 1))
        steps[random.random(steps.shape) < impossible] = -np.inf
        scores = random.normal(0, 1, len(tags))
        candidates = Candidates(starts_of(sizes), tags.astype(np.int32), scores)
        yield Lattice(starts_of(lengths), candidates, Transitions(steps, pairs))


def _sentences(lattice: Lattice) -> Iterator[Lattice]:
    for first, last in pairwise(lattice.sentence_starts):
        if last > first:
            candidates = lattice.candidates.take(range(first, last))
            yield Lattice(starts_of([last - first]), candidates, lattice.transitions)


def _path(decoder: Decoder, lattice: Lattice) -> list[int]:
    ids = np.asarray(decoder.decode(lattice))
    sound = ids.shape == (lattice.n_tokens,) and ids.dtype.kind in "iu"
    require(sound, f"for {lattice.n_tokens} tokens it gave {ids.dtype} of shape {ids.shape}")
    path: list[int] = ids.tolist()
    columns = (column for sentence in lattice.sentences() for column in sentence)
    for tag, column in zip(path, columns, strict=True):
        require(tag in column, f"it chose {tag} where the candidates are {sorted(column)}")
    return path
