"""Choose Laplace's alpha on MASC's development set, then score the choice once on its test set.

python examples/masc.py [FOLDER]
"""

import sys

import postag

masc = postag.datasets.load("masc", *sys.argv[1:2])
accuracies = {}
for alpha in 1e-5, 1e-3, 0.1, 1.0:
    tagger = postag.train("hmm-laplace", masc.train, alpha=alpha)
    accuracies[alpha] = postag.evaluate(tagger, masc.dev).accuracy
    print(f"alpha {alpha:<6g} {accuracies[alpha]:7.2%} on dev")

best = max(accuracies, key=accuracies.get)
tagger = postag.train("hmm-laplace", masc.train, alpha=best)
print(f"alpha {best:<6g} {postag.evaluate(tagger, masc.test).accuracy:7.2%} on test")
