"""Any treebank of Universal Dependencies, from raw text to the scores of CoNLL 2018.

python examples/pipeline.py [TREEBANK [FOLDER]]
"""

import sys

import postag
from postag.evaluation import evaluate_raw, raw_text

name = sys.argv[1] if len(sys.argv) > 1 else "French-Sequoia"
treebank = postag.datasets.load(f"ud:{name}", *sys.argv[2:3])
pipeline = postag.Pipeline.train(treebank.train or treebank.dev)

[[sentence, *_]] = postag.annotate(raw_text(treebank.test[:1]), pipeline).documents()
for word in sentence:
    print(word.text, *(value or "_" for value in word.layers.values()), sep="\t")

for score in evaluate_raw(pipeline, treebank.test).scores.values():
    print(f"{score.tag:10} {score.f1:.2%}")
