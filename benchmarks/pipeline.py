"""From raw text to CoNLL-U beside UDPipe 1: accuracy, training and annotation, on one thread.

python -m benchmarks.pipeline            # postag alone, on every treebank
python -m benchmarks.pipeline --udpipe   # with UDPipe, whose training takes minutes a treebank
python -m benchmarks.pipeline --udpipe tamil_ttb wolof_wtb
"""

import sys
import tempfile
import time
import warnings
from pathlib import Path
from statistics import fmean

import postag
from benchmarks.common import best_seconds, print_table, ud_file
from benchmarks.files import POSTAG, fastest, run
from postag.evaluation import evaluate_raw, raw_text

SIX = [
    "french_sequoia",
    "hungarian_szeged",
    "tamil_ttb",
    "turkish_imst",
    "vietnamese_vtb",
    "wolof_wtb",
]
OTHERS = ["chinese_gsdsimp", "thai_tud", "english_ewt", "korean_gsd"]
SCORES = ["Words", "Sentences", "UPOS", "UFeats", "Lemmas"]
WORDS, PEER_WORDS = 3_000_000, 50_000

# 30 epochs for the tokenizer, and a tagger and a lemmatizer of 10 iterations each.
UDPIPE_OPTIONS = (
    "epochs=30",
    "models=2;iterations=10;templates_1=tagger;use_lemma_1=0;provide_lemma_1=0;"
    "templates_2=lemmatizer;use_lemma_2=1;provide_lemma_2=1;use_xpostag_2=0;provide_xpostag_2=0;"
    "use_feats_2=0;provide_feats_2=0",
    "none",
)


def repeated(path, data, tokens_in_data, tokens):
    """Fill a file with copies of `data`, and return how many tokens it has."""
    copies = round(tokens / tokens_in_data)
    with path.open("wb") as file:
        for _ in range(copies):
            file.write(data)
    return copies * tokens_in_data


def training_file(treebank):
    return ud_file(treebank, "dev" if treebank == "chinese_gsdsimp" else "train")


def ours(treebank, gold, folder):
    """The scores, the seconds and megabytes of training, and the words a second, by the CLI."""
    model, source, target = folder / "model.postag", folder / "raw.txt", folder / "out.conllu"
    seconds, megabytes = fastest(*POSTAG, "train", training_file(treebank), "-o", model, repeats=2)
    words = repeated(source, f"{raw_text(gold)}\n".encode(), gold.n_tokens, WORDS)
    speed = words / fastest(*POSTAG, "tag", source, "-m", model, "-o", target, repeats=2)[0]
    return evaluate_raw(postag.load(model), gold).scores, seconds, megabytes, speed


def theirs(treebank, gold, folder):
    """UDPipe's scores, seconds of training and words a second, without its start-up."""
    from ufal import udpipe

    start, reader = time.perf_counter(), udpipe.InputFormat.newConlluInputFormat()
    reader.setText(training_file(treebank).read_text("utf-8"))
    sentences = udpipe.Sentences()
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.append(sentence)
    data = udpipe.Trainer.train(
        "morphodita_parsito", sentences, udpipe.Sentences(), *UDPIPE_OPTIONS
    )
    (folder / "model.udpipe").write_bytes(data)
    seconds, model = time.perf_counter() - start, udpipe.Model.load(str(folder / "model.udpipe"))
    pipeline = udpipe.Pipeline(model, "tokenize", udpipe.Pipeline.DEFAULT, "none", "conllu")
    source, target = folder / "raw.txt", folder / "out.conllu"

    def annotate():
        target.write_text(pipeline.process(source.read_text("utf-8")), "utf-8")

    words = repeated(source, f"{raw_text(gold)}\n".encode(), gold.n_tokens, PEER_WORDS)
    speed = words / best_seconds(annotate, repeats=2)
    source.write_text(raw_text(gold), "utf-8")
    annotate()
    return evaluate_raw(postag.read_corpus(target), gold).scores, seconds, speed


def main_layer_and_memory(folder):
    """On EWT: UPOS from a pipeline beside a bare CRF, and peak memory as the input grows."""
    train, test = (postag.read_corpus(ud_file("english_ewt", part)) for part in ("train", "test"))
    pipeline, crf = postag.Pipeline.train(train), postag.train("crf", train)
    assert pipeline.tag_many(test.words()) == crf.tag_many(test.words())
    times = [best_seconds(model.tag_many, test.words, repeats=100) for model in (pipeline, crf)]
    row = [f"{test.n_tokens / seconds:,.0f}" for seconds in times]
    pipeline.save(folder / "model.postag")
    for words in (WORDS, 10 * WORDS):
        repeated(folder / "raw.txt", f"{raw_text(test)}\n".encode(), test.n_tokens, words)
        command = "tag", folder / "raw.txt", "-m", folder / "model.postag", "--to", "conllu"
        row.append(f"{run(*POSTAG, *command)[1]:.0f}")
    header = ["UPOS a second, pipeline", "crf", "MB at 3 million words", "At 30 million"]
    print_table("EWT", header, [row])


def main(folder, treebanks, has_peer):
    accuracy, speeds, six = [], [], []
    for treebank in treebanks or SIX + OTHERS:
        gold = postag.read_corpus(ud_file(treebank, "test"))
        scores, seconds, megabytes, speed = ours(treebank, gold, folder)
        figures = [100 * scores[name].f1 for name in SCORES]
        six += [figures] * (treebank in SIX)
        accuracy.append([treebank, "postag", *(f"{figure:.2f}" for figure in figures)])
        speeds.append([treebank, f"{seconds:.1f}", f"{megabytes:.0f}", f"{speed:,.0f}"])
        if has_peer:
            scores, peer_seconds, peer_speed = theirs(treebank, gold, folder)
            accuracy.append(["", "UDPipe", *(f"{100 * scores[name].f1:.2f}" for name in SCORES)])
            speeds[-1] += [f"{peer_seconds:.0f}", f"{peer_speed:,.0f}"]
            speeds[-1] += [f"{peer_seconds / seconds:.0f}x", f"{speed / peer_speed:.0f}x"]
    if len(six) == len(SIX):
        accuracy.append(
            ["Mean of six", "postag", *(f"{fmean(c):.2f}" for c in zip(*six, strict=True))]
        )
    print_table("From raw text, F1", ["Treebank", "Tool", *SCORES], accuracy)
    header = ["Treebank", "Training, s", "Peak MB", "Words a second"]
    peer = ["UDPipe, s", "UDPipe, words a second", "Training", "Annotation"]
    print_table("Speed, with postag's start-up", header + peer * has_peer, speeds)
    if not treebanks:
        main_layer_and_memory(folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        names = [argument for argument in sys.argv[1:] if argument != "--udpipe"]
        main(Path(scratch), names, "--udpipe" in sys.argv)
