"""A tagger, a smoother and a decoder of your own, in plain Python.

python examples/subclassing.py
"""

from collections import Counter, defaultdict
from pathlib import Path

import attrs
import numpy as np

import postag
from postag.testing import check_decoder, check_smoother, check_tagger


@postag.registries.taggers.register("endings")
@attrs.frozen
class EndingTagger(postag.Tagger):
    """Gives a word the commonest tag of the words that end in the same two letters."""

    tagset: tuple[str, ...]
    tag_of_ending: dict[str, int]

    @classmethod
    def train(cls, corpus):
        corpus = postag.Corpus.of(corpus)
        counts = defaultdict(Counter)
        for word, tag in zip(corpus.batch.words(), corpus.tags.tolist(), strict=True):
            if tag >= 0:  # The word is annotated.
                counts[word[-2:]][tag] += 1
        return cls(corpus.tagset, {end: max(tags, key=tags.get) for end, tags in counts.items()})

    def predict(self, batch):
        return np.array([self.tag_of_ending.get(word[-2:], 0) for word in batch.words()])


@postag.registries.smoothers.register("discount")
@attrs.frozen
class DiscountSmoother(postag.Smoother):
    """Takes a little from each count, and shares it evenly among all outcomes."""

    discount: float = 0.5

    def smooth(self, counts):
        kept = np.maximum(counts.table - self.discount, 0)
        shares = kept / np.where(counts.totals > 0, counts.totals, 1)
        return shares + (1 - shares.sum(axis=1, keepdims=True)) / counts.n_outcomes


@postag.registries.decoders.register("greedy")
@attrs.frozen
class GreedyDecoder(postag.Decoder):
    """Goes from left to right, and never thinks again."""

    def decode(self, lattice):
        transitions, path = lattice.transitions, []
        for sentence in lattice.sentences():
            state = transitions.boundary
            for candidates in sentence:
                scores = {tag: s + transitions.scores[state, tag] for tag, s in candidates.items()}
                path.append(max(scores, key=scores.get))
                state = transitions.next_state[state, path[-1]]
        return np.array(path)


if __name__ == "__main__":
    check_tagger(EndingTagger)
    check_smoother(DiscountSmoother)
    check_decoder(GreedyDecoder)

    data = Path(__file__).parent.parent / "data"
    train, test = (postag.read_corpus(data / f"{part}.conllu") for part in ("train", "test"))
    taggers = {
        "endings": postag.train("endings", train),
        "hmm, discounted": postag.HMMTagger.train(train, transition_smoother=DiscountSmoother()),
        "hmm, greedy": postag.HMMTagger.train(train, decoder=GreedyDecoder()),
        "hmm": postag.HMMTagger.train(train),
    }
    for name, tagger in taggers.items():
        print(f"{name:16} {postag.evaluate(tagger, test).accuracy:7.2%}")
