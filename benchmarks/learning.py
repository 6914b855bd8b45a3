"""Large tagsets, calibration, partial data, untagged text, continuing, and the cost of queries."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate
from multiprocessing import get_context

import numpy as np

import postag
from benchmarks.common import (
    CORPORA,
    FOLDER,
    TREEBANKS,
    accuracy,
    best_seconds,
    print_table,
    ud_file,
)
from postag.storage import saved_bytes


def splits(treebank, column="upos"):
    return [postag.read_corpus(ud_file(treebank, s), column=column) for s in ("train", "test")]


def large_tagset(name, treebank, column):
    train, test = splits(treebank, column)
    start = time.perf_counter()
    tagger = postag.train(name, train)
    seconds = time.perf_counter() - start
    speed = test.n_tokens / best_seconds(tagger.tag_many, test.words)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    figures = [f"{accuracy(tagger.tag_many, test):.2f}", f"{seconds:.1f}", f"{megabytes:.0f}"]
    return [f"{treebank} {column}", len(train.tagset), name, *figures, f"{speed:,.0f}"]


def large_tagsets():
    rows = []
    for treebank, column in ("turkish_imst", "upos+feats"), ("korean_gsd", "xpos"):
        for name in "crf", "hmm":
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # For its own peak memory.
                rows.append(fresh.submit(large_tagset, name, treebank, column).result())
    header = ["Corpus", "Tags", "Tagger", "Accuracy", "Training, s", "Peak MB", "Tokens a second"]
    print_table("Large tagsets", header, rows)


def calibration():
    errors = {}
    for treebank in TREEBANKS:
        train, test = splits(treebank)
        errors[treebank] = postag.evaluate(postag.train("crf", train), test).calibration_error
    errors["Mean of the last six"] = np.mean(list(errors.values())[1:])
    rows = [[name, f"{error:.4f}"] for name, error in errors.items()]
    print_table("crf: expected calibration error, 10 bins", ["Corpus", "Error"], rows)


def less_data():
    def score(tagger, gold):
        return f"{accuracy(tagger.tag_many, gold):.2f}"

    def without_traces(corpus):
        return postag.Corpus.of([pair for pair in s if pair[1] != "-NONE-"] for s in corpus)

    train, test = splits("english_ewt")
    hidden = np.random.default_rng(0).random(train.n_tokens) < 0.5
    half = train.with_tags(np.where(hidden, -1, train.tags), train.tagset)
    treebank = postag.datasets.load("treebank", FOLDER)
    few, news = without_traces(treebank.train[:100]), without_traces(treebank.test)
    penn = postag.train("crf", splits("english_ewt", "xpos")[0])
    rows = [
        ["EWT", "EWT", score(postag.train("crf", train), test)],
        ["EWT with half of its tags hidden", "EWT", score(postag.train("crf", half), test)],
        ["EWT's Penn tags", "Treebank", score(penn, news)],
        ["100 Treebank sentences", "Treebank", score(postag.train("crf", few), news)],
        ["EWT's Penn tags, continued on those 100", "Treebank", score(penn.continued(few), news)],
    ]
    print_table("crf with less data", ["Trained on", "Tested on", "Accuracy"], rows)


def english_text(n_words=2_000_000):
    """Brown and MASC without their tags, and then as many film reviews as make up the number."""
    names = "brown-training", "brown-dev", "brown-test", "masc-training"
    sentences = postag.read_corpus([CORPORA / f"corpora/course/{n}.txt" for n in names]).words()
    with (CORPORA / "corpora" / "movies.txt").open(encoding="utf-8") as lines:
        sentences += map(str.split, lines)
    totals = accumulate(map(len, sentences))
    return [words for words, total in zip(sentences, totals, strict=True) if total <= n_words]


def untagged_text():
    def row(name, train, test, text):
        start = time.process_time()
        tagger = postag.train("crf", train, untagged=iter(text))
        seconds = time.process_time() - start
        scores = [accuracy(model.tag_many, test) for model in (postag.train("crf", train), tagger)]
        sizes = f"{train.n_tokens:,}", f"{sum(map(len, text)):,}"
        costs = f"{seconds:.1f}", f"{len(saved_bytes(tagger)) / 1e6:.1f}"
        return [name, *sizes, *(f"{score:.2f}" for score in scores), *costs]

    rows = []
    if CORPORA.is_dir():
        (train, test), text = splits("english_ewt"), english_text()
        rows += [row("english_ewt", train[::step], test, text) for step in (40, 10, 1)]
    for treebank in "french_sequoia", "thai_tud", "turkish_imst":
        train, test = splits(treebank)
        rest = [words for index, words in enumerate(train.words()) if index % 10]
        rows.append(row(treebank, train[::10], test, rest))
    header = ["Corpus", "Tagged words", "Untagged", "Without", "With", "Training, s", "File, MB"]
    print_table("crf's accuracy with untagged text", header, rows)


def query_costs(tagger, test):
    calls = [
        lambda batch: tagger.tag_batch(batch),
        lambda batch: tagger.query_lattice(batch).marginals(),
        lambda batch: tagger.query_lattice(batch).n_best(5),
    ]
    plain, *others = (best_seconds(call, lambda: test.batch, repeats=20) for call in calls)
    return [f"{seconds / plain:.1f}x" for seconds in others]


def queries():
    train, test = splits("english_ewt")
    rows = [[name, *query_costs(postag.train(name, train), test)] for name in ("crf", "hmm")]
    print_table("Time over plain tagging, on a batch", ["Tagger", "Marginals", "5-best"], rows)


if __name__ == "__main__":
    large_tagsets()
    calibration()
    less_data()
    untagged_text()
    queries()
