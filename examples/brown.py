"""The baseline, the textbook HMM and the best HMM on the Brown corpus.

python examples/brown.py [FOLDER]
"""

import sys

import postag

brown = postag.datasets.load("brown", *sys.argv[1:2])
print("Training on", brown.train)
for name in "most-frequent", "hmm-laplace", "hmm":
    result = postag.evaluate(postag.train(name, brown.train), brown.test)
    print(f"{name:14} {result.accuracy:7.2%} of all words, {result.unseen.accuracy:7.2%} of unseen")
