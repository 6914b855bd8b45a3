"""The top 100 PMI pairs of the film reviews, beside SciPy's sparse product."""

import tracemalloc

import numpy as np
from scipy import sparse

from benchmarks.common import CORPORA, best_seconds, print_table
from postag.collocations import top_pairs

CUTOFFS = (2, 5, 10, 50, 100, 200)


def scipy_top_scores(sentences, n, min_count):
    numbers = {}
    rows = [{numbers.setdefault(word, len(numbers)) for word in words} for words in sentences]
    starts = np.cumsum([0, *map(len, rows)])
    columns = np.fromiter((word for row in rows for word in row), np.int32, starts[-1])
    table = sparse.csr_array((np.ones(len(columns), np.int32), columns, starts))
    counts = np.bincount(columns)
    table, counts = table[:, counts >= min_count], counts[counts >= min_count]
    pairs = sparse.triu(table.T @ table, k=1, format="coo")
    scores = np.log2(pairs.data * float(len(rows)) / (counts[pairs.row] * counts[pairs.col]))
    return np.sort(np.partition(scores, -n)[-n:])[::-1]


def peak_megabytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.0f}"


def compare(sentences, cutoff):
    def ours():
        return [score for score, _, _ in top_pairs(sentences, 100, cutoff)]

    def theirs():
        return scipy_top_scores(sentences, 100, cutoff)

    same = np.allclose(ours(), theirs(), rtol=0, atol=1e-12)
    our_time, their_time = best_seconds(ours, repeats=3), best_seconds(theirs, repeats=3)
    times = f"{our_time:.3f}", f"{their_time:.3f}", f"{our_time / their_time:.2f}"
    return cutoff, same, *times, peak_megabytes(ours), peak_megabytes(theirs)


def main():
    text = (CORPORA / "corpora" / "movies.txt").read_text(encoding="utf-8")
    sentences = [line.split() for line in text.splitlines()]
    print_table(
        "Top 100 pairs from lists of tokens (target at cutoff 2: a ratio of 0.33 or less)",
        ["Cutoff", "Same scores", "postag, s", "SciPy, s", "Ratio", "postag, MB", "SciPy, MB"],
        [compare(sentences, cutoff) for cutoff in CUTOFFS],
    )


if __name__ == "__main__":
    main()
