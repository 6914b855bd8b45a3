"""What each step from a bare HMM to a good one is worth, on the Penn Treebank sample.

python examples/treebank.py [FOLDER]
"""

import sys

import attrs

import postag

treebank = postag.datasets.load("treebank", *sys.argv[1:2])
steps = {
    "maximum likelihood": {},
    "+ smoothed transitions": {"transition_smoother": postag.WittenBellSmoother()},
    "+ suffixes for unseen words": {"unseen": postag.SuffixModel()},
    "+ trigrams": {"order": 2},
}
tagger = postag.train("hmm-mle", treebank.train)
for step, change in steps.items():
    tagger = attrs.evolve(tagger, **change)  # The corpus is counted only once.
    print(f"{step:28} {postag.evaluate(tagger, treebank.test).accuracy:7.2%}")
