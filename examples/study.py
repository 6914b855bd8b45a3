"""The classic study: a baseline and a bigram HMM on Brown and MASC, in one run.

    python examples/study.py [FOLDER]

FOLDER holds the course's brown-training.txt, brown-dev.txt, masc-training.txt and masc-dev.txt.
Without it, the corpora come from `postag.datasets`.
"""

import argparse
import re
from functools import cache
from pathlib import Path

import postag
from postag.evaluation.tables import percent

ALPHAS = (1, 0.1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-7, 1e-10)
UNSEEN_WORD_MODELS = {
    "One shared unknown word": postag.SharedUnknownModel(),
    "Words seen once": postag.SeenOnceModel(),
    "Suffix and shape": postag.SuffixModel(),
}
COLUMNS = {
    "overall": "All words",
    "ambiguous": "Several tags",
    "unseen": "Unseen",
    "with_unseen": "Sentences with unseen",
    "without_unseen": "Sentences without",
}

# As published, Brown has its own tags and MASC has Penn's. These classes serve both.
CLASSES = {
    "NOUN": r"N[NPR]",
    "DET": r"A[BPT]|[PW]?DT|(PP|PRP|WP)\$(?!\$)",
    "PRON": r"P[PN]|PRP|WP|EX",
    "VERB": r"VB|BE|DO|HV|MD",
    "ADJ": r"JJ|OD",
    "ADV": r"W?RB|RN|W?QL|\*",
    "IN": r"IN|CS",
    "CONJ": r"CC",
    "NUM": r"CD",
    "PART": r"TO|RP|POS",
    "PUNCT": r"\W|HYPH",
}


@cache
def class_of(tag):
    return tag and next((c for c, start in CLASSES.items() if re.match(start, tag.upper())), "X")


def lower_cased(corpus, new_tag=lambda tag: tag):
    return postag.Corpus.of([(word.lower(), new_tag(tag)) for word, tag in s] for s in corpus)


def read(name, folder):
    """The training and the development data of a corpus."""
    if folder is None:
        dataset = postag.datasets.load(name)
        return [lower_cased(part, class_of) for part in (dataset.train, dataset.dev)]
    files = (folder / f"{name}-{part}.txt" for part in ("training", "dev"))
    return [lower_cased(postag.read_corpus(file, "word=TAG")) for file in files]


def print_table(title, header, rows):
    """Print Markdown. A row is some labels, a tagger and its test data."""
    print(f"## {title}\n")
    print("|", " | ".join([*header, *COLUMNS.values()]), "|")
    print("|" + "---|" * len(header) + "--:|" * len(COLUMNS))
    for *labels, tagger, gold in rows:
        scores = postag.evaluate(tagger, gold).scores
        print("|", " | ".join(labels + [percent(scores[c].accuracy) for c in COLUMNS]), "|")
    print()


def main(folder):
    train, dev = {}, {}
    for name in "Brown", "MASC":
        train[name], dev[name] = read(name.lower(), folder)
    for part in train, dev:
        part["Both"] = part["Brown"] + part["MASC"]

    rows = []
    for name, corpus in train.items():
        tests = {f"{name} training": corpus, f"{name} dev": dev[name]}
        if name == "Brown":
            tests["MASC dev"] = dev["MASC"]
        taggers = {
            "Baseline": postag.train("most-frequent", corpus),
            "Viterbi": postag.train("hmm-laplace", corpus),
        }
        rows += [(name, test, t, taggers[t], tests[test]) for test in tests for t in taggers]
    print_table("Baseline and Viterbi", ["Trained on", "Tested on", "Tagger"], rows)

    def variants(option, values):
        for name in "Brown", "MASC":
            for label, value in values.items():
                tagger = postag.train("hmm-laplace", train[name], **{option: value})
                yield name, label, tagger, dev[name]

    alphas = {f"{alpha:g}": alpha for alpha in ALPHAS}
    print_table("Laplace's α", ["Corpus", "α"], variants("alpha", alphas))
    print_table("Unseen-word models", ["Corpus", "Model"], variants("unseen", UNSEEN_WORD_MODELS))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", nargs="?", type=Path, metavar="FOLDER")
    try:
        main(parser.parse_args().folder)
    except postag.PostagError as error:
        raise SystemExit(error) from None
