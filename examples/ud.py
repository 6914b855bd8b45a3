"""A CRF for any treebank of Universal Dependencies, and its commonest mistakes.

python examples/ud.py [TREEBANK [FOLDER]]
"""

import sys

import postag

name = sys.argv[1] if len(sys.argv) > 1 else "English-EWT"
treebank = postag.datasets.load(f"ud:{name}", *sys.argv[2:3])
result = postag.evaluate(postag.train("crf", treebank.train), treebank.test)
print(f"{name}: {result.accuracy:.2%} of {treebank.test.n_tokens:,} words")
for gold, predicted, times in result.confusions(5):
    print(f"{times:5} × {gold} tagged as {predicted}")
