"""File to file: speed beside rustling's in-memory HMM, scaling, memory and start-up.

Run `python -m benchmarks.files [MILLIONS]`, with the size of each file in millions of tokens.
"""

import os
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import conllu

import postag
from benchmarks.common import best_seconds, print_table, ud_file
from benchmarks.peers import rustling_hmm

POSTAG = [sys.executable, "-m", "postag"]
TRAIN, TEST = ud_file("english_ewt", "train"), ud_file("english_ewt", "test")
MILLION = 1_000_000
FORMATS = (
    *("tokens", "text", "word/TAG", "conllu", "conllup", "conllx", "conll2009"),
    *("vertical", "conll", "tsv", "csv", "jsonl", "trees", "xlsx"),
)
TOKENS_TO_RUSTLING, OTHERS_TO_TOKENS = 3, 1 / 3  # The targets.
WORKBOOK_TOKENS = 50_000  # A sheet has few rows, and openpyxl decides its speed.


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


def sample(test, format, is_annotated, path):
    """EWT's test set in a format: the file's header, and the rest of it."""
    if format == "text":
        lines = TEST.read_text("utf-8").splitlines()
        texts = (line.removeprefix("# text = ") for line in lines if line.startswith("# text = "))
        return b"", "".join(f"{text}\n\n" for text in texts).encode()
    if format == "conllu" and is_annotated:
        return b"", TEST.read_bytes()
    corpus = postag.Corpus.of(list(test)) if is_annotated else postag.Corpus(test.batch)
    postag.write_corpus(corpus, path, format)
    data = path.read_bytes()
    header_end = data.index(b"\n") + 1 if format in ("conllup", "tsv", "csv") else 0
    return data[:header_end], data[header_end:]


def fill(path, test, format, is_annotated, tokens):
    """Fill a file with copies of the test set, and return how many tokens it has."""
    copies = max(round(tokens / test.n_tokens), 1)
    if format == "xlsx":
        postag.write_corpus(list(test) * copies, path, format)
    else:
        header, body = sample(test, format, is_annotated, path)
        with path.open("wb") as file:
            file.writelines([header, *[body] * copies])
    return copies * test.n_tokens


def speeds(test, model, folder, tokens):
    """For each format, whether its input is annotated, and its speed with one worker and two."""
    source, target = folder / "in.txt", folder / "out.txt"
    for format in FORMATS:
        if format == "xlsx" and not find_spec("openpyxl"):
            continue
        kinds = {"tokens": [False], "text": [False], "xlsx": [True]}.get(format, [True, False])
        for is_annotated in kinds:
            wanted = WORKBOOK_TOKENS if format == "xlsx" else tokens
            size = fill(source, test, format, is_annotated, wanted)
            to = "word/TAG" if format in ("tokens", "text") else format
            tag = [*POSTAG, "tag", source, "-m", model, "--format", format, "--to", to]
            one = size / fastest(*tag, "-o", target, repeats=2)[0]
            two = size / run(*tag, "-o", target, "--workers", 2)[0]
            yield format, is_annotated, one, two


def main(folder, millions=30):
    train, test = postag.read_corpus(TRAIN), postag.read_corpus(TEST)
    model, source, rows = folder / "hmm.postag", folder / "in.txt", []
    postag.train("hmm", train).save(model)
    peer = test.n_tokens / best_seconds(rustling_hmm(list(train)), test.words, repeats=15)
    for format, is_annotated, one, two in speeds(test, model, folder, millions * MILLION):
        if format == "tokens":
            tokens_speed = one
            ratio, target = f"{one / peer:.2f}x rustling", TOKENS_TO_RUSTLING
        else:
            ratio, target = f"{one / tokens_speed:.2f}x tokens", OTHERS_TO_TOKENS
        goal = "none" if format == "xlsx" else f"{target:.2f}x"
        tags = "yes" if is_annotated else "no"
        rows.append([format, tags, f"{one:,.0f}", ratio, goal, f"{two / one:.2f}x"])
    print_table(
        f"hmm from file to file, {millions:g} million tokens, with start-up"
        f" (rustling's HMM in memory: {peer:,.0f} a second)",
        ["Format", "Annotated", "Tokens a second", "Ratio", "Target", "Two workers"],
        rows,
    )

    rows, tag = [], [*POSTAG, "tag", source, "-m", model]
    for size in (millions / 3, millions * 10 / 3):
        fill(source, test, "tokens", False, size * MILLION)
        rows.append([f"{size:.3g}", *(f"{run(*tag, '--workers', n)[1]:.0f}" for n in (1, 2))])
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
        main(Path(scratch), *map(float, sys.argv[1:2]))
