"""File to file: speed beside rustling's in-memory HMM, scaling, memory and start-up."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import conllu

import postag
from benchmarks.common import best_seconds, print_table, ud_file
from benchmarks.peers import rustling_hmm

POSTAG = [sys.executable, "-m", "postag"]
TRAIN, TEST = ud_file("english_ewt", "train"), ud_file("english_ewt", "test")
MILLION = 1_000_000


def run(*arguments):
    """A command's seconds, and its peak memory in MB."""
    # A fresh, small process starts it, or this one's memory would count as its own.
    starter = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    output = subprocess.check_output([sys.executable, "-c", starter, *map(str, arguments)])
    seconds, kilobytes = map(float, output.split())
    return seconds, kilobytes / 1024


def fastest(*arguments, repeats=3):
    return min(run(*arguments) for _ in range(repeats))


def repeated(path, data, tokens_in_data, tokens):
    """Fill a file with copies of `data`, and return how many tokens it has."""
    copies = round(tokens / tokens_in_data)
    with path.open("wb") as file:
        for _ in range(copies):
            file.write(data)
    return copies * tokens_in_data


def samples(test, folder):
    """EWT's test set in each format that kernels read."""
    lines = TEST.read_text("utf-8").splitlines()
    found = {"text": "".join(f"{line[9:]}\n\n" for line in lines if line.startswith("# text = "))}
    for format in ("tokens", "word/TAG"):
        postag.write_corpus(test, folder / "sample", format)
        found[format] = (folder / "sample").read_text("utf-8")
    return {name: text.encode() for name, text in found.items()} | {"conllu": TEST.read_bytes()}


def main(folder):
    train, test = postag.read_corpus(TRAIN), postag.read_corpus(TEST)
    model, source, target = folder / "hmm.postag", folder / "in.txt", folder / "out.txt"
    postag.train("hmm", train).save(model)
    peer = test.n_tokens / best_seconds(rustling_hmm(list(train)), test.words, repeats=15)
    texts, rows = samples(test, folder), []
    tag = [*POSTAG, "tag", source, "-m", model]
    for format, millions in {"tokens": 30, "word/TAG": 30, "text": 30, "conllu": 10}.items():
        tokens = repeated(source, texts[format], test.n_tokens, millions * MILLION)
        one, two = (
            tokens / fastest(*tag, "--format", format, "-o", target, "--workers", workers)[0]
            for workers in (1, 2)
        )
        rows.append([format, millions, f"{one:,.0f}", f"{one / peer:.1f}x", f"{two / one:.2f}x"])
    print_table(
        f"hmm from file to file, with start-up (rustling's HMM in memory: {peer:,.0f} a second)",
        ["Format", "Million tokens", "Tokens a second", "To rustling", "Two workers"],
        rows,
    )

    rows = []
    for millions in (10, 100):
        repeated(source, texts["tokens"], test.n_tokens, millions * MILLION)
        rows.append([millions, *(f"{run(*tag, '--workers', n)[1]:.0f}" for n in (1, 2))])
    print_table("Peak memory, MB", ["Million tokens", "One worker", "Two workers"], rows)

    ours = best_seconds(lambda: postag.read_corpus(TRAIN))
    theirs = best_seconds(lambda: conllu.parse(TRAIN.read_text("utf-8")), repeats=2)
    row = [f"{ours:.3f}", f"{theirs:.2f}", f"{theirs / ours:.0f}x"]
    print_table("Reading EWT's training file, s", ["postag", "conllu", "Ratio"], [row])

    sentence = [*POSTAG, "tag", "--text", "Time flies like an arrow."]
    warm = fastest(*sentence, repeats=5)[0]
    numpy = fastest(sys.executable, "-c", "import numpy", repeats=5)[0]
    os.environ["NUMBA_CACHE_DIR"] = str(folder / "empty-cache")
    row = [f"{warm:.2f}", f"{numpy:.3f}", f"{warm / numpy:.1f}x", f"{run(*sentence)[0]:.1f}"]
    print_table("postag tag --text, s", ["postag", "import numpy", "Ratio", "First run"], [row])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
