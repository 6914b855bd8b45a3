"""The leaves of bracketed trees."""

import re

import attrs
import numpy as np

from postag.formats.base import WHITE_SPACE, Chunk, Format, without_no_tag
from postag.formats.brackets import ROOT_LABEL, Leaf, escape, scan_trees
from postag.text.batch import names_of
from postag.text.corpus import Corpus

_ESCAPED = re.compile(rb"\\[\\()]")


class TreesFormat(Format):
    """The leaves of Penn Treebank brackets. Tagging keeps the trees."""

    def read(self, chunk: Chunk) -> Corpus:
        trees = _leaves(chunk)
        corpus = Corpus.of([[(leaf.word, leaf.tag) for leaf in tree] for tree in trees])
        origin = chunk.origin([leaf.line for tree in trees for leaf in tree])
        return without_no_tag(attrs.evolve(corpus, origin=origin))

    def write(self, corpus: Corpus) -> str:
        self.check_words(corpus, WHITE_SPACE)
        pairs = zip(self._labels(corpus), corpus.batch.written.tolist(), strict=True)
        trees = corpus.batch.split([f"({label} {escape(word)})" for label, word in pairs])
        return "".join(f"({ROOT_LABEL} {' '.join(tree)})\n" if tree else "\n" for tree in trees)

    def retag(self, chunk: Chunk, corpus: Corpus) -> str:
        text, done, parts = chunk.text, 0, []
        leaves = (leaf for tree in _leaves(chunk) for leaf in tree)
        for leaf, label in zip(leaves, self._labels(corpus), strict=True):
            if not leaf.tag:
                cause = f"{leaf.word[:40]!r} has no bracket of its own for a tag; choose --to"
                raise chunk.error(cause, leaf.line)
            parts += [text[done : leaf.tag_span[0]], label]
            done = leaf.tag_span[1]
        return "".join([*parts, text[done:]])

    def cut(self, chunk: Chunk) -> int:
        data = np.frombuffer(_ESCAPED.sub(b"__", chunk.data), np.uint8)
        depth = np.cumsum((data == ord("(")).astype(np.int32) - (data == ord(")")))
        return int(np.flatnonzero((depth <= 0) & (data == ord("\n"))).max(initial=-1)) + 1

    def _labels(self, corpus: Corpus) -> list[str]:
        return list(map(escape, names_of(corpus.tags, self.tag_names(corpus, WHITE_SPACE))))


def _leaves(chunk: Chunk) -> list[list[Leaf]]:
    trees = scan_trees(chunk.text, lambda label, children: None, chunk.path, chunk.line)
    return [tree.leaves for tree in trees]
