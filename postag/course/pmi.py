"""The course's class for pointwise mutual information."""

from collections.abc import Iterable
from itertools import islice

from postag.collocations import Cooccurrences, Pair
from postag.files import FilePath
from postag.formats.writing import writing


class PMI:
    """P(w) is the share of sentences that have w. The file has one tokenized sentence a line."""

    def __init__(self, path: FilePath) -> None:
        self.counts = Cooccurrences.read(path, format="tokens")

    def getPMI(self, w1: str, w2: str) -> float:
        """log2(P(w1, w2) / (P(w1) P(w2))), which is `-inf` for words that share no sentence."""
        return self.counts.score(w1, w2)

    def getVocabulary(self, k: int) -> list[str]:
        """The words that are in at least `k` sentences."""
        return self.counts.vocabulary(k)

    def getPairsWithMaximumPMI(self, words: Iterable[str], n: int) -> list[Pair]:
        """The `n` best `(pmi, w1, w2)` among the pairs of `words` that share a sentence."""
        return self.counts.top_pairs(n, min_count=1, words=words)

    def pair(self, w1: str, w2: str) -> tuple[str, str]:
        return min(w1, w2), max(w1, w2)

    def writePairsToFile(
        self, numPairs: int, wordPairs: Iterable[Pair], filename: FilePath
    ) -> None:
        """Write the first `numPairs` pairs, each as a line `pmi w1 w2`."""
        with writing(filename) as write:
            for pmi, w1, w2 in islice(wordPairs, numPairs):
                write(f"{pmi:f} {w1} {w2}\n".encode())
