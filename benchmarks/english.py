"""The built-in English models: on gold tokens, from raw text, and on other genres."""

import postag
from benchmarks.common import FOLDER, accuracy, print_table
from postag.evaluation import evaluate_raw

SCORES = ["Words", "Sentences", "UPOS", "XPOS", "UFeats", "Lemmas"]


def main():
    ewt, rows = postag.datasets.load("ud:English-EWT", FOLDER).test, []
    for model in map(postag.load, ["en", "en-penn"]):
        gold = ewt.with_main(model.main)
        scores = evaluate_raw(model, gold).scores
        figures = [accuracy(model.tag_many, gold), *(100 * scores[name].f1 for name in SCORES)]
        rows.append([model.main, *(f"{figure:.2f}" for figure in figures)])
    print_table("EWT's test set", ["Main layer", "On gold tokens", *SCORES], rows)

    treebank = postag.datasets.load("treebank", FOLDER)
    trees = treebank.train + treebank.test
    gold = postag.Corpus.of([pair for pair in tree if pair[1] != "-NONE-"] for tree in trees)
    figure = accuracy(postag.load("en-penn").tag_many, gold)
    print_table("en-penn", ["The Treebank sample, without traces"], [[f"{figure:.2f}"]])


if __name__ == "__main__":
    main()
