"""Parse an ambiguous sentence with a hand-written grammar, then learn a grammar from trees.

python examples/parse.py
"""

import math
from pathlib import Path

from postag.course import PCFG
from postag.parsing import CKYParser, Grammar, evaluate, read_trees

DATA = Path(__file__).parent.parent / "data"
SENTENCE = "she saw the sailor on the hill with a telescope"

words = SENTENCE.split()
item = PCFG(DATA / "grammar.pcfg").CKY(words)
print(f"{item.numParses} parses; the best has the log probability {item.prob:.4f}")
print(item.toString(), end="\n\n")

parser = CKYParser(Grammar.read(DATA / "grammar.pcfg"))
whole = parser.inside(words)
for parse in parser.n_best(words, 5):
    print(f"{math.exp(parse.log_probability - whole):6.1%}  {parse.tree}")

trees = read_trees(DATA / "trees.mrg")
learned = CKYParser(Grammar.train(trees[:-4]))
print(f"\nOn held-out trees: {evaluate(learned, trees[-4:])}")
print(learned.parse(["The", "walrus", "inspected", "a", "rusty", "anchor", "."]).tree.draw())
