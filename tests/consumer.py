"""A user's typed program. CI checks it with `mypy --strict` against the installed package."""

from collections.abc import Iterator
from typing import Self, assert_type

import attrs
import numpy as np

import postag
from postag import Batch, Corpus, Counts, Floats, Ids, TaggedSentences, Tagger


@postag.registries.taggers.register("first")
@attrs.frozen
class FirstTagTagger(Tagger):
    tagset: tuple[str, ...]

    @classmethod
    def train(cls, corpus: TaggedSentences) -> Self:
        return cls(Corpus.of(corpus).tagset)

    def predict(self, batch: Batch) -> Ids:
        return np.zeros(batch.n_tokens, np.int32)


@attrs.frozen
class UniformSmoother(postag.Smoother):
    def smooth(self, counts: Counts) -> Floats:
        return np.full(counts.table.shape, 1 / counts.n_outcomes)


def use(sentences: list[list[tuple[str, str]]], words: list[str]) -> None:
    corpus = postag.read_corpus("train.conllu", column="xpos")
    hmm = postag.HMMTagger.train(
        corpus, order=1, smoother=UniformSmoother(), decoder=postag.ViterbiDecoder()
    )
    assert_type(postag.train("hmm", corpus).log_likelihood(words), float)
    assert_type(attrs.evolve(hmm, decoder=postag.PosteriorDecoder()), postag.HMMTagger)
    assert_type(FirstTagTagger.train(sentences), FirstTagTagger)
    assert_type(postag.registries.taggers["first"], type[Tagger])
    tagger = postag.train("crf", sentences, passes=3)
    assert_type(tagger.tag(words, fixed={1: "VERB", 2: {"A", "B"}}), list[str])
    assert_type(tagger.tag_many([words], workers=2), list[list[str]])
    assert_type(tagger.tag_stream([words]), Iterator[list[str]])
    assert_type(postag.load("en").marginals(words), list[dict[str, float]])
    assert_type(tagger.n_best(words, 5), list[tuple[list[str], float]])
    assert_type(postag.evaluate(tagger, corpus).accuracy, float)
    assert_type(postag.tag("Time flies.")[0][0].start, int)
    assert_type(postag.collocations.top_pairs([words])[0][0], float)
    parse = postag.parsing.CKYParser(postag.parsing.Grammar.read("g.pcfg")).parse(words)
    if parse is not None:
        assert_type(parse.log_probability, float)
    postag.tagg("A misspelt name is an error.")  # type: ignore[attr-defined]
