"""How many planted slips an audit finds, and how long cross-validation takes."""

import numpy as np

import postag
from benchmarks.common import best_seconds, print_table, ud_file
from postag.evaluation import audit, cross_validate

SEEDS = range(5)
WORDS = 50_000


def with_swapped_tags(corpus, seed):
    """The corpus with 1% of its tags swapped for another that the same word has elsewhere."""
    random, counts = np.random.default_rng(seed), postag.WordCounts.of(corpus)
    ambiguous = np.flatnonzero(counts.n_tags_of(corpus.batch.strings) > 1)
    tags = corpus.tags.copy()
    for token in random.choice(ambiguous, corpus.n_tokens // 100, replace=False):
        seen = map(corpus.tagset.index, counts.of_word(corpus.batch.strings.at(token)))
        tags[token] = random.choice([tag for tag in seen if tag != tags[token]])
    return corpus.with_tags(tags, corpus.tagset)


def swapped_in_top(corpus, tagger, seed):
    spoilt = with_swapped_tags(corpus, seed)
    suspects = audit(spoilt, tagger, top=100).suspects
    return sum(s.tag != corpus[s.sentence][s.position][1] for s in suspects)


def main():
    wolof = postag.read_corpus(ud_file("wolof_wtb", "train"))
    english = postag.read_corpus(ud_file("english_ewt", "train"))
    english = english[: np.searchsorted(english.batch.sentence_starts, WORDS)]
    rows = []
    for tagger in "crf", "hmm":
        found = [swapped_in_top(wolof, tagger, seed) for seed in SEEDS]
        seconds = best_seconds(lambda name=tagger: cross_validate(name, english), repeats=2)
        rows.append([tagger, " ".join(map(str, found)), f"{seconds:.2f}"])
    header = [
        "Tagger",
        "Swapped Wolof tags in the top 100, by seed",
        f"Seconds for 10 folds of {english.n_tokens:,} EWT words",
    ]
    print_table("Audit", header, [*rows, ["target for crf", "50 or more", "under 20"]])


if __name__ == "__main__":
    main()
