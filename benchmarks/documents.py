"""Many short texts in and a table out: against Litsea and rustling, and from Parquet to Parquet.

python -m benchmarks.documents [N_TEXTS]

The texts are the sentences of EWT's development and test sets. The Parquet files repeat them up to
N_TEXTS, ten million by default, and a tenth of that. With 0 that part is left out. Litsea's model
is `english_pos.model` in its repository: save it as `peers/litsea-english_pos.model` among the
corpora.
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

import postag
from benchmarks.common import CORPORA, best_seconds, print_table, ud_file
from benchmarks.peers import rustling_hmm

ROWS_A_GROUP = 1_000_000  # As pyarrow and pandas write them.
ROUNDS = 9

# A child starts with the peak memory of its parent, so a small process must stand between them.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def race(name, n_words, ours, theirs, target):
    """A row with the best speed of each. They take turns, so that a busy moment slows both."""
    rounds = [[best_seconds(work, repeats=1) for work in (ours, theirs)] for _ in range(ROUNDS)]
    own, other = np.min(rounds, axis=0)
    return [name, f"{n_words / own:,.0f}", f"{n_words / other:,.0f}", f"{other / own:.2f}x", target]


def against_litsea(texts, n_words):
    from litsea import Language, Segmenter

    peer = Segmenter.open(Language.ENGLISH, str(CORPORA / "peers" / "litsea-english_pos.model"))
    for name, source in [("a list", texts), ("Arrow", pa.array(texts))]:
        yield race(
            f"Raw texts in {name} to UPOS in Arrow, against Litsea",
            n_words,
            lambda source=source: postag.annotate(source, layers=["upos"]).to_arrow(),
            lambda: peer.segment_with_pos_batch(texts),
            "2x",
        )


def against_rustling(gold):
    train, words = postag.read_corpus(ud_file("english_ewt", "train")), gold.words()
    hmm, peer, column = postag.train("hmm", train), rustling_hmm(list(train)), pa.array(words)
    return race(
        "hmm from Arrow to Arrow, against rustling's HMM",
        gold.n_tokens,
        lambda: postag.annotate(column, hmm).to_arrow(),
        lambda: peer(words),
        "4x",
    )


def write_texts(texts, n_texts, path):
    """Each text ends with its own number, so that no two are alike."""
    column, schema = pa.array(texts), pa.schema({"id": pa.int64(), "text": pa.string()})
    with pq.ParquetWriter(path, schema) as file:
        for first in range(0, n_texts, ROWS_A_GROUP):
            ids = np.arange(first, min(first + ROWS_A_GROUP, n_texts))
            numbers = pa.array(ids).cast(pa.string())
            own = pc.binary_join_element_wise(column.take(ids % len(texts)), numbers, " ")
            file.write_table(pa.table([ids, own], schema=schema))


def tag_parquet(source, workers):
    """The seconds and the peak megabytes of one run, start-up included."""
    command = [sys.executable, "-m", "postag", "tag", source, "--text-field", "text"]
    command += ["--layers", "upos", "--workers", workers, "-o", source.with_name("out.parquet")]
    start = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-c", MEASURE, *map(str, command)])
    return time.perf_counter() - start, int(peak) / (2**20 if sys.platform == "darwin" else 2**10)


def parquet_to_parquet(texts, n_texts, folder):
    for size in (10, n_texts // 10, n_texts):
        write_texts(texts, size, folder / f"{size}.parquet")
    tag_parquet(folder / "10.parquet", 1)  # It may have to compile.
    runs = [(n_texts // 10, 1), (n_texts, 1), (n_texts, 2)]
    results = [tag_parquet(folder / f"{size}.parquet", workers) for size, workers in runs]
    rows = [
        [f"{size:,}", workers, f"{seconds:.1f}", f"{peak:.0f}"]
        for (size, workers), (seconds, peak) in zip(runs, results, strict=True)
    ]
    print_table("Parquet to Parquet, UPOS", ["Texts", "Workers", "Seconds", "Peak MB"], rows)
    (_, small_peak), (one, large_peak), (two, _) = results
    print(f"Peak memory for ten times the texts: {large_peak / small_peak:.2f}x (target: 1.10x)")
    print(f"Two workers against one: {one / two:.2f}x (target: 1.7x)")


def main(n_texts=10_000_000):
    files = [ud_file("english_ewt", split) for split in ("dev", "test")]
    gold = postag.read_corpus(files)
    texts = [text for f in files for text in re.findall("(?m)^# text = (.*)", f.read_text("utf-8"))]
    rows = [*against_litsea(texts, gold.n_tokens), against_rustling(gold)]
    print_table("Words a second", ["Work", "postag", "Peer", "Ratio", "Target"], rows)
    if n_texts:
        with tempfile.TemporaryDirectory() as scratch:
            parquet_to_parquet(texts, n_texts, Path(scratch))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
