"""Accuracy and speed of the parser on the Penn Treebank sample, beside NLTK's Viterbi parser."""

import math
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import nltk

from benchmarks.common import CORPORA, best_seconds, print_table
from postag.parsing import CKYParser, Grammar, Rule, Tree, Word, cleaned, read_trees, score_brackets

TRAINING_TREES, LONGEST = 3131, 40
NLTK_LENGTH = 15


def postag(*arguments):
    """Run a command, and return how long it took."""
    start = time.perf_counter()
    program = [sys.executable, "-c", "from postag.cli import main; main()"]
    subprocess.run([*program, *map(str, arguments)], check=True)
    return time.perf_counter() - start


def through_the_command_line(train, test):
    sentences = [tree.leaves() for tree in test]
    with TemporaryDirectory() as folder:
        trees, text, grammar, output = (Path(folder, name) for name in ("t", "in", "g", "out"))
        trees.write_text("".join(f"{tree}\n" for tree in train))
        text.write_text("".join(" ".join(words) + "\n" for words in sentences))
        training = postag("grammar", trees, "-o", grammar)
        parsing = min(postag("parse", text, "-g", grammar, "-o", output) for _ in range(2))
        scores, learned = score_brackets(read_trees(output), test), Grammar.read(grammar)
    rows = [("postag parse, with start-up", f"{100 * scores.f1:.2f}", f"{len(test) / parsing:.0f}")]
    parsers = {
        "CKYParser": CKYParser(learned),
        "CKYParser, tagger=None": CKYParser(learned, tagger=None),
        "CKYParser, exact=True": CKYParser(learned, exact=True),
    }
    for name, parser in parsers.items():
        scores = score_brackets([p and p.tree for p in parser.parse_many(sentences)], test)
        seconds = best_seconds(lambda parser=parser: parser.parse_many(sentences), repeats=1)
        rows.append((name, f"{100 * scores.f1:.2f}", f"{len(test) / seconds:.0f}"))
    print_table(
        f"{len(test)} sentences from words alone; postag grammar took {training:.1f} s "
        "(targets: F1 79 at 250 sentences a second)",
        ["Parser", "F1", "Sentences a second"],
        rows,
    )


def beside_nltk(train):
    """Both get NLTK's own binarised grammar, with one sibling of history."""
    productions = []
    for tree in train:
        binary = tree.fold(lambda node, children: nltk.Tree(node.label, children), str)
        binary.chomsky_normal_form(horzMarkov=1)
        productions += binary.productions()
    theirs = nltk.induce_pcfg(nltk.Nonterminal("TOP"), productions)
    rules = [
        Rule(str(p.lhs()), [Word(c) if isinstance(c, str) else str(c) for c in p.rhs()], p.prob())
        for p in theirs.productions()
    ]
    parser = CKYParser(Grammar(rules))
    words = next(words for words in map(Tree.leaves, train) if len(words) == NLTK_LENGTH)
    start = time.perf_counter()
    [tree] = nltk.ViterbiParser(theirs, max_time=None).parse(words)
    slow, fast = time.perf_counter() - start, best_seconds(lambda: parser.parse(words), repeats=20)
    same = math.isclose(parser.parse(words).log_probability, math.log(tree.prob()))
    print_table(
        f"Exact search, {NLTK_LENGTH} words, {len(rules):,} rules (target: 5,000 times NLTK)",
        ["Same probability", "postag, ms", "NLTK, s", "Ratio"],
        [(same, f"{1000 * fast:.2f}", f"{slow:.1f}", f"{slow / fast:,.0f}")],
    )


def main():
    trees = list(map(cleaned, read_trees(CORPORA / "nltk_data/corpora/treebank/combined")))
    train = trees[:TRAINING_TREES]
    test = [tree for tree in trees[TRAINING_TREES:] if len(tree.leaves()) <= LONGEST]
    through_the_command_line(train, test)
    beside_nltk(train)


if __name__ == "__main__":
    main()
