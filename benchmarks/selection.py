"""Active learning, simulated: the accuracy of 7,000 picked words beside 10,000 random ones.

A treebank's training file is the pool, and its tags play the annotator. The first 1,000 words are
random, and count towards the 7,000. --dev scores on the development files, for choosing settings,
and --speed times large pools instead. Name treebanks to run only those.
"""

import sys
import time
from statistics import fmean

import numpy as np

import postag
from benchmarks.common import print_table, ud_file
from postag.evaluation.probabilities import beliefs

TREEBANKS = (
    *("english_ewt", "french_sequoia", "hungarian_szeged", "korean_gsd"),
    *("turkish_imst", "vietnamese_vtb", "wolof_wtb"),
)
FIRST_WORDS, PICKED_WORDS, RANDOM_WORDS = 1000, 7000, 10_000
SEEDS = range(5)


def within(pool, order, words):
    return order[pool.batch.lengths[order].cumsum() <= words].tolist()


def at_random(pool, words, seed):
    return within(pool, np.random.default_rng(seed).permutation(len(pool)), words)


def by_select(pool, model, words, annotated):
    return postag.select(pool.words(), model, words, exclude=pool.take(annotated)).indices


def by_least_confidence(pool, model, words, annotated):
    """The textbook baseline: the sentences whose best tags have the lowest mean probability."""
    best = beliefs(model, pool.batch, np.zeros(pool.n_tokens, np.int32)).best
    order = np.argsort(np.add.reduceat(best, pool.batch.sentence_starts[:-1]) / pool.batch.lengths)
    return within(pool, order[~np.isin(order, annotated)], words)


def simulate(pool, pick, rounds, annotated):
    """The sentences that are annotated after so many rounds, with a new model for each."""
    for rounds_left in range(rounds, 0, -1):
        corpus = pool.take(annotated)
        words = (PICKED_WORDS - corpus.n_tokens) // rounds_left
        annotated = annotated + pick(pool, postag.train("crf", corpus), words, annotated)
    return annotated


def accuracies(treebank, split):
    pool, test = (postag.read_corpus(ud_file(treebank, name)) for name in ("train", split))
    pool = postag.Corpus.of(list(pool))

    def mean_accuracy(samples):
        models = (postag.train("crf", pool.take(sentences)) for sentences in samples)
        return 100 * fmean(postag.evaluate(model, test).accuracy for model in models)

    starts = [at_random(pool, FIRST_WORDS, seed) for seed in SEEDS]
    cold_start = postag.select(pool, None, FIRST_WORDS).indices
    return [
        mean_accuracy(at_random(pool, PICKED_WORDS, seed) for seed in SEEDS),
        mean_accuracy(at_random(pool, RANDOM_WORDS, seed) for seed in SEEDS),
        mean_accuracy(simulate(pool, by_least_confidence, 3, start) for start in starts),
        mean_accuracy(simulate(pool, by_select, 1, start) for start in starts),
        mean_accuracy(simulate(pool, by_select, 3, start) for start in starts),
        mean_accuracy([simulate(pool, by_select, 6, cold_start)]),
    ]


def speed():
    """Pools of EWT's sentences, with a third of the words swapped so that none is a repeat."""
    corpus = postag.read_corpus(ud_file("english_ewt", "train"))
    model = postag.train("crf", corpus.take(at_random(corpus, PICKED_WORDS, 0)))
    postag.select(corpus[:100], model)
    random, rows = np.random.default_rng(0), []
    for copies in 5, 50:
        batch = corpus.batch.take(np.tile(np.arange(len(corpus)), copies))
        tokens = np.arange(batch.n_tokens)
        tokens = np.where(random.random(len(tokens)) < 1 / 3, random.permutation(tokens), tokens)
        pool = postag.Batch.of_strings(batch.written.take(tokens), batch.sentence_starts)
        start = time.process_time()
        postag.select(postag.Corpus(pool), model, 2000)
        rows.append([f"{pool.n_tokens:,}", f"{time.process_time() - start:.1f}"])
    print_table("Picking 2,000 words", ["Words in the pool", "Seconds"], rows)


def main():
    if "--speed" in sys.argv:
        return speed()
    split = "dev" if "--dev" in sys.argv else "test"
    chosen = [name for name in TREEBANKS if name in sys.argv] or TREEBANKS
    found = {treebank: accuracies(treebank, split) for treebank in chosen}
    found["mean"] = np.mean(list(found.values()), axis=0)
    header = [
        *("Treebank", "Random 7,000", "Random 10,000", "Least confidence, 3 rounds"),
        *("select, 1 round", "select, 3 rounds", "select, no random start, 6 rounds"),
    ]
    rows = [[name, *(f"{score:.2f}" for score in scores)] for name, scores in found.items()]
    print_table(f"UPOS accuracy of crf on {split}", header, rows)


if __name__ == "__main__":
    main()
