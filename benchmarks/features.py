"""Every feature on one sentence, a usual input and ten times that, from Python and the CLI.

The usual input is EWT's test set, 25,000 tokens, or 100 of its sentences for the parser.
"""

import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import attrs
import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow.csv import write_csv

import postag
from benchmarks.common import FOLDER, best_seconds, print_table, ud_file
from postag.parsing import CKYParser, Grammar, read_trees
from postag.pipeline.folder_job import FolderJob
from postag.pipeline.records import RecordTagging
from postag.taggers.streaming import Tagging
from postag.tokenizers.base import default_tokenizer

TAGGERS = ["most-frequent", "hmm-laplace", "hmm-mle", "hmm", "crf"]
FORMATS = ["tokens", "word/TAG", "conllu", "conll", "tsv", "csv", "jsonl", "trees"]
RECORD_FORMATS = [
    *((name, name) for name in ("jsonl", "csv", "parquet")),
    *[("jsonl", "parquet"), ("parquet", "jsonl"), ("jsonl", "conllu")],
]


def run(*arguments):
    command = [sys.executable, "-m", "postag", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def jobs(gold, taggers, parser, folder):
    """Each feature's name, its call in Python, and its command."""
    words, batch = gold.words(), gold.batch
    source, tokens, raw = folder / "gold.conllu", folder / "tokens.txt", folder / "raw.txt"
    postag.write_corpus(gold, source)
    postag.write_corpus(gold, tokens, "tokens")
    text = "\n\n".join(map(" ".join, words))
    raw.write_text(text, "utf-8")
    tag, crf = ["tag", tokens, "--format", "tokens", "-m"], taggers["crf"]
    for name, tagger in taggers.items():
        call = partial(tagger.tag_many, words) if words[1:] else partial(tagger.tag, words[0])
        yield f"tag: {name}", call, [*tag, folder / name]
    for name in "hmm", "crf":
        command = ["train", source, "--tagger", name, "-o", folder / "new"]
        yield f"train: {name}", partial(postag.train, name, gold), command
    for name, option, query in [
        ("marginals", ["--confidence"], lambda lattice: lattice.marginals()),
        ("5-best", ["--n-best", 5], lambda lattice: lattice.n_best(5)),
    ]:
        yield name, lambda q=query: q(crf.query_lattice(batch)), [*tag, folder / "crf", *option]
    yield (
        "tokenize",
        partial(default_tokenizer().tokenize, text),
        ["convert", raw, "--format", "text", "--to", "tokens"],
    )
    yield "raw text, en", partial(postag.tag, text), ["tag", raw, "--format", "text"]
    yield from document_jobs(gold, taggers["hmm"], folder)
    for format in FORMATS:
        path = folder / f"sample-{format.replace('/', '-')}"
        write = partial(postag.write_corpus, gold, path, format)
        yield f"write: {format}", write, ["convert", source, "--to", format]
        read = partial(postag.read_corpus, path, format)
        yield f"read: {format}", read, ["convert", path, "--format", format, "--to", "tokens"]
    command = ["evaluate", source, "-m", folder / "crf"]
    yield "evaluate", lambda: postag.evaluate(crf, gold).as_dict(), command
    model = postag.train("crf", gold)
    yield "save: crf", partial(model.save, folder / "own"), None
    yield "load: crf", partial(postag.load, folder / "own"), ["info", folder / "own"]
    yield (
        "pmi",
        partial(postag.collocations.top_pairs, words),
        ["pmi", tokens, "--format", "tokens"],
    )
    few = [s for s in words if len(s) <= 40][:100] * (len(words) // 2000 or 1)
    tokens.write_text("".join(" ".join(sentence) + "\n" for sentence in few), "utf-8")
    command = ["parse", tokens, "--format", "tokens", "-g", folder / "grammar.postag"]
    yield "parse", partial(parser.parse_many, few), command


def document_jobs(gold, hmm, folder):
    """The same for many texts, each of one sentence: as columns, as records and as lines."""
    texts = list(map(" ".join, gold.words()))
    column, words = pa.array(texts), pa.array(gold.words())
    yield "annotate: list, every layer", partial(postag.annotate, texts), None
    annotate = partial(postag.annotate, layers=["upos"])
    yield "annotate: list", partial(annotate, texts), None
    yield "annotate: Arrow", partial(annotate, column), None
    yield "annotate: Arrow words, hmm", partial(annotate, words, hmm), None
    yield "annotate_stream", lambda: list(postag.annotate_stream(iter(texts), "en", ["upos"])), None
    corpus = postag.annotate(texts)
    yield "documents", corpus.documents, None
    yield "to_arrow", corpus.to_arrow, None

    records = folder / "records"
    records.mkdir(exist_ok=True)
    table = pa.table({"id": range(len(texts)), "text": column})
    pq.write_table(table, records / "in.parquet")
    write_csv(table, records / "in.csv")
    (records / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in table.to_pylist()))
    tagging = RecordTagging(Tagging(postag.load("en"), layers=["upos"]), "text")
    options = ["--text-field", "text", "--layers", "upos", "-o"]
    for source, target in RECORD_FORMATS:
        paths = records / f"in.{source}", folder / f"out.{target}"
        command = ["tag", paths[0], *options, paths[1]]
        yield f"records: {source} to {target}", partial(tagging.files, *paths), command
    job = FolderJob(tagging)
    yield "folder", lambda: job.run(records, tempfile.mkdtemp(dir=folder)), None
    job.run(records, folder / "done")
    yield "folder, finished before", partial(job.run, records, folder / "done"), None

    lines, listed = folder / "lines.txt", folder / "abbreviations.txt"
    lines.write_text(text := "\n".join(texts), "utf-8")
    listed.write_text("\n".join(entries := ["Insp.", "approx.", "z. B."]))
    tokenizer = postag.load("en").tokenizer
    for name, own, option in [
        ("a sentence a line", tokenizer.with_sentence_per_line(), ["--sentence-per-line"]),
        ("abbreviations", tokenizer.with_abbreviations(entries), ["--abbreviations", listed]),
    ]:
        yield name, partial(annotate, text, tokenizer=own), ["tag", lines, *option]


def main(folder):
    train, test = (postag.read_corpus(ud_file("english_ewt", split)) for split in ("train", "test"))
    taggers = {name: postag.train(name, train) for name in TAGGERS}
    taggers["hmm, exact"] = attrs.evolve(taggers["hmm"], decoder=postag.ViterbiDecoder())
    taggers["hmm, posterior"] = attrs.evolve(taggers["hmm"], decoder=postag.PosteriorDecoder())
    for name, tagger in taggers.items():
        tagger.save(folder / name)
    files = postag.registries.datasets["treebank"]().source.files(FOLDER)
    grammar = Grammar.train(read_trees(files)[:3131])
    grammar.write(folder / "grammar.postag")
    parser, python, cli = CKYParser(grammar), {}, {}
    for gold in test[1:2], test, postag.Corpus.concatenate([test] * 10):
        for name, call, command in jobs(gold, taggers, parser, folder):
            python.setdefault(name, []).append(best_seconds(call, repeats=3))
            if command and name not in cli:
                run(*command)  # It may have to compile.
            seconds = best_seconds(partial(run, *command), repeats=1) if command else None
            cli.setdefault(name, []).append(f"{seconds:.2f}" if command else "")
    rows = [
        [name, *(f"{1000 * s:,.3f}" for s in times), f"{times[2] / times[1]:.1f}x", *cli[name]]
        for name, times in python.items()
    ]
    header = [
        "Feature",
        "Sentence, ms",
        "Usual",
        "Ten times",
        "Growth",
        "CLI, s",
        "Usual",
        "Ten times",
    ]
    print_table("Every feature", header, rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
