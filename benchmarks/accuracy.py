"""Accuracy on every corpus, with default settings and the training file alone.

--all adds CRFsuite, which takes some minutes.
"""

import sys

import postag
from benchmarks.common import CORPORA, FOLDER, TREEBANKS, accuracy, print_table, ud_file
from benchmarks.peers import QUICK, SLOW


def corpora():
    course = CORPORA / "corpora" / "course"
    if course.is_dir():
        for name, test in ("Brown", "brown-test"), ("MASC", "masc-dev"):
            files = f"{name.lower()}-training.txt", f"{test}.txt"
            yield name, *(postag.read_corpus(course / file) for file in files)
    treebank = postag.datasets.load("treebank", FOLDER)
    yield "Treebank", treebank.train, treebank.test
    columns = [("english_ewt", "xpos"), *((name, "upos") for name in TREEBANKS)]
    for name, column in columns:
        files = ud_file(name, "train"), ud_file(name, "test")
        yield f"{name} {column}", *(postag.read_corpus(file, column=column) for file in files)


def main():
    trainers = {name: QUICK[name] for name in ("postag crf", "postag hmm", "NLTK TnT")}
    if "--all" in sys.argv:
        trainers["CRFsuite"] = SLOW["CRFsuite"]
    results = {
        name: [accuracy(trainer(list(train)), test) for trainer in trainers.values()]
        for name, train, test in corpora()
    }
    others = list(results.values())[1 - len(TREEBANKS) :]
    results["Mean of the last six"] = [sum(c) / len(c) for c in zip(*others, strict=True)]
    rows = [[name, *(f"{score:.2f}" for score in scores)] for name, scores in results.items()]
    print_table("Accuracy, %", ["Corpus", *trainers], rows)


if __name__ == "__main__":
    main()
