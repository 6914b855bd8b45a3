"""How the frequency cutoff changes the pairs with the highest PMI.

python examples/pmi.py FILE

FILE has one tokenized sentence a line, as the film reviews of Pang and Lee (2004) do. There, low
cutoffs find rare words that met by chance, middle ones find the names of actors, and high ones
find set phrases.
"""

import sys

from postag.course import PMI

CUTOFFS = (2, 5, 10, 50, 100, 200)
SHOWN = 8

if len(sys.argv) != 2:
    sys.exit(__doc__)

pmi = PMI(sys.argv[1])
for cutoff in CUTOFFS:
    words = pmi.getVocabulary(cutoff)
    pairs = pmi.getPairsWithMaximumPMI(words, 100)
    print(f"Cutoff {cutoff}: {len(words):,} words")
    if pairs:
        print(f"  the top {len(pairs)} pairs score from {pairs[0][0]:f} to {pairs[-1][0]:f}")
        print("  " + ", ".join(f"{w1} + {w2}" for _, w1, w2 in pairs[:SHOWN]))
