"""Parsing whole files and treebanks."""

from collections.abc import Iterable, Iterator

import attrs
import numpy as np

from postag.arrays import starts_of
from postag.formats import Chunk, Reader
from postag.formats.brackets import as_in_treebank
from postag.formats.sources import total_size
from postag.parsing.no_parse import flat_tree
from postag.parsing.parser import CKYParser, Parse
from postag.parsing.scoring import BracketScores, score_brackets
from postag.parsing.tree import Nodes, Tree
from postag.parsing.treebank import TRACE, cleaned
from postag.progress import progress
from postag.text.batch import Batch
from postag.text.corpus import Corpus


def evaluate(parser: CKYParser, gold: Iterable[Tree], workers: int = 1) -> BracketScores:
    """Parse the words of gold trees, and score the brackets."""
    trees = [cleaned(tree) for tree in gold]
    parses = parser.parse_many([tree.leaves() for tree in trees], workers)
    return score_brackets([None if parse is None else parse.tree for parse in parses], trees)


def parse_files(
    parser: CKYParser, source: list[str] | Chunk, reader: Reader, workers: int, shows_bar: bool
) -> Iterator[tuple[list[str], Parse | None]]:
    """The words and the parse of each sentence, lazily and in order."""
    n_bytes = n_words = 0

    def batches() -> Iterator[Batch]:
        nonlocal n_bytes, n_words
        for piece in attrs.evolve(reader, needs_sentences=True).pieces(source):
            batch = _without_traces(piece.read())
            n_bytes, n_words = n_bytes + len(piece.chunk.data), n_words + batch.n_tokens
            yield batch

    with progress("Parsing", None if isinstance(source, Chunk) else total_size(source)) as advance:
        for words, parse in parser.parse_batches(batches(), workers):
            yield words, parse
            if words and shows_bar:
                advance(len(words) * n_bytes / n_words)


def rendered(words: list[str], parse: Parse | None, form: str) -> str:
    """One sentence as "trees", "details", "drawing" or "svg". An empty one stays empty."""
    if not words:
        return ""
    tree = flat_tree(words) if parse is None else parse.tree
    if form in ("drawing", "svg"):
        return tree.draw() if form == "drawing" else tree.svg()
    brackets = str(tree.fold(_node, as_in_treebank))
    if form == "details":
        figures = "-inf | 0" if parse is None else f"{parse.log_probability} | {parse.count}"
        return f"{figures} | {' '.join(words)} | {brackets}"
    return brackets


def _node(node: Tree, children: Nodes) -> Tree | str:
    return Tree(node.label, children)


def _without_traces(corpus: Corpus) -> Batch:
    batch = corpus.batch
    if TRACE not in corpus.tagset:
        return batch
    kept = corpus.tags != corpus.tagset.index(TRACE)
    return Batch.of_strings(
        batch.written.take(np.flatnonzero(kept)), starts_of(kept)[batch.sentence_starts]
    )
