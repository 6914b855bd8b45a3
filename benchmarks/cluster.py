"""Two Dask workers against one: python -m benchmarks.cluster [MILLIONS OF TOKENS] [MODEL]

The text is the film reviews, repeated. Each worker is a process with one thread. The clock starts
once the workers have loaded their kernels, and so includes sending and building the model.
"""

import filecmp
import sys
import tempfile
import time
import warnings
from itertools import cycle, islice
from pathlib import Path

import dask.bag
import numpy as np
from distributed import Client, LocalCluster

import postag
from benchmarks.common import CORPORA, print_table
from postag.integrations import dask as engine
from postag.taggers.streaming import Tagging

N_FILES = 50
READER = postag.formats.Reader(format="tokens")


def write_files(folder, n_tokens):
    """Files of one sentence a line, and how many tokens they have."""
    lines = (CORPORA / "corpora" / "movies.txt").read_text("utf-8").splitlines()
    lines_a_file = round(n_tokens / N_FILES * len(lines) / sum(len(line.split()) for line in lines))
    source, total = cycle(lines), 0
    folder.mkdir()
    for number in range(N_FILES):
        text = "\n".join(islice(source, lines_a_file)) + "\n"
        (folder / f"{number:02}.txt").write_text(text, "utf-8")
        total += len(text.split())
    return total


def timed(work, client):
    """The seconds, the processor's seconds here and in each worker, and the result."""

    def processor_times():
        return np.array([time.process_time(), *client.run(time.process_time).values()])

    start, before = time.perf_counter(), processor_times()
    result = work()
    seconds, spent = time.perf_counter() - start, processor_times() - before
    return seconds, " + ".join(f"{part:.1f}" for part in spent), result


def jobs_on(client, tagger, texts, results):
    files = sorted(texts.iterdir())
    words = dask.bag.read_text(files, encoding="utf-8").map(str.split)

    def tag_files():
        engine.tag_files(tagger, texts, results, client, reader=READER)

    def tag_bag():
        return engine.tag(tagger, words).map(len).sum().compute()

    def count_hmm():
        corpora = [dask.delayed(postag.read_corpus)(results / file.name) for file in files]
        return postag.storage.saved_bytes(engine.train("hmm", dask.bag.from_delayed(corpora)))

    def count_pairs():
        return engine.cooccurrences(words).top_pairs()

    jobs = {"tag files": tag_files, "tag a bag": tag_bag, "HMM": count_hmm, "PMI": count_pairs}
    return {name: timed(job, client) for name, job in jobs.items()}


def warm_up(model, folder):
    """Load the kernels of every job, compiling them if this is a first run."""
    tagger, path = postag.load(model), Path(tempfile.mkdtemp(dir=folder), "tagged.txt")
    Tagging(tagger).files(postag.formats.Chunk.of("a b c .\n"), path)
    postag.train("hmm", postag.read_corpus(path))
    postag.collocations.top_pairs([["a", "b"]] * 2)


def main(millions="100", model="en"):
    warnings.filterwarnings("ignore", "Sending large graph")  # The model, which is sent once.
    tagger, runs = postag.load(model), {}
    with tempfile.TemporaryDirectory() as scratch:
        texts = Path(scratch, "texts")
        n_tokens = write_files(texts, float(millions) * 1e6)
        warm_up(model, scratch)
        Tagging(tagger).files(texts, Path(scratch, "alone.txt"), reader=READER)
        for n_workers in (1, 2):
            options = {
                "host": "127.0.0.1",
                "dashboard_address": None,
                "threads_per_worker": 1,
                "silence_logs": 50,
            }
            with LocalCluster(n_workers=n_workers, **options) as cluster, Client(cluster) as client:
                client.run(warm_up, model, scratch)
                runs[n_workers] = jobs_on(client, tagger, texts, Path(scratch, str(n_workers)))
            with Path(scratch, "joined.txt").open("wb") as joined:
                for file in sorted(Path(scratch, str(n_workers)).glob("*.txt")):
                    joined.write(file.read_bytes())
            assert filecmp.cmp(joined.name, Path(scratch, "alone.txt"), shallow=False)
    rows = []
    for job in runs[1]:
        (one, cpu_one, result), (two, cpu_two, other_result) = runs[1][job], runs[2][job]
        assert result == other_result, job
        figures = f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}", f"{n_tokens / two:,.0f}"
        rows.append([job, *figures, cpu_one, cpu_two])
    header = ["Job", "One worker, s", "Two workers, s", "Ratio", "Tokens a second with two"]
    header += ["CPU s, client + worker", "CPU s, client + workers"]
    print_table(f"{n_tokens:,} tokens in {N_FILES} files, model {model}", header, rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
