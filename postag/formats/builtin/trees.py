"""The leaves of bracketed trees."""

import re
from typing import Self

import attrs
import numpy as np

from postag.arrays import starts_of
from postag.formats.base import WHITE_SPACE, Format, is_tag_without
from postag.formats.brackets import ROOT_LABEL, escape, has_lemmas, scan_trees
from postag.formats.chunk import Chunk
from postag.formats.joining import spelled
from postag.text.batch import Batch
from postag.text.corpus import LEMMA, TAG, Corpus
from postag.text.layer import NO_VALUE, Cells
from postag.text.strings import Strings
from postag.text.verbatim import Verbatim

_ESCAPED = re.compile(rb"\\[\\()]")


@attrs.frozen(kw_only=True)
class TreesFormat(Format):
    """The leaves of Penn Treebank brackets: `(TAG word)`, or `(TAG word lemma)`."""

    has_lemmas: bool = False

    def extras(self, writer: Format) -> str:
        return "trees"

    def fitted(self, head: Chunk) -> Self:
        return attrs.evolve(self, has_lemmas=has_lemmas(head.text))

    def cut(self, chunk: Chunk, is_paused: bool = False) -> int:
        data = np.frombuffer(_ESCAPED.sub(b"__", chunk.data), np.uint8)
        depth = np.cumsum((data == ord("(")).astype(np.int32) - (data == ord(")")))
        return int(np.flatnonzero((depth <= 0) & (data == ord("\n"))).max(initial=-1)) + 1

    def read(self, chunk: Chunk) -> Corpus:
        text, done, before, after = chunk.text, 0, [], []
        trees = list(scan_trees(text, lambda *_: None, chunk.path, chunk.line, self.has_lemmas))
        for tree in trees:
            for leaf in tree.leaves:
                before.append(text[done : leaf.start])
                done = leaf.end
            end = tree.end + text.startswith("\n", tree.end) if tree is not trees[-1] else len(text)
            after.append(text[done:end])
            done = end
        leaves = [leaf for tree in trees for leaf in tree.leaves]
        layers = {TAG: Cells(Strings.of([leaf.tag for leaf in leaves]))}
        if self.has_lemmas:
            layers[LEMMA] = Cells(Strings.of([leaf.lemma for leaf in leaves]))
        texts, labels = (Strings.of(before), Strings.of(after)), {"label": layers[TAG].strings}
        words = Strings.of([leaf.word for leaf in leaves])
        return Corpus(
            Batch.of_strings(words, starts_of([len(tree.leaves) for tree in trees])),
            layers,
            origin=chunk.origin([leaf.line for leaf in leaves]),
            verbatim=Verbatim.of(self, *texts, labels, b"" if trees else chunk.data),
        )

    def write(self, corpus: Corpus) -> str:
        self.check_words(corpus, WHITE_SPACE)
        self.check_values(corpus, corpus.main, is_tag_without(WHITE_SPACE))
        verbatim, tags = self.verbatim_of(corpus), spelled(corpus.layer(corpus.main)).tolist()
        leaves = list(map(escape, corpus.batch.written.tolist()))
        if verbatim is None:
            leaves = [f"({escape(tag)} {word})" for tag, word in zip(tags, leaves, strict=True)]
            trees = corpus.batch.split(leaves)
            return "".join(f"({ROOT_LABEL} {' '.join(tree)})\n" if tree else "\n" for tree in trees)
        lemmas = spelled(corpus.columns[LEMMA]).tolist() if self.has_lemmas else [""] * len(tags)
        rows = verbatim.before.tolist(), verbatim.columns["label"].tolist(), tags, leaves, lemmas
        for index, (before, label, tag, word, lemma) in enumerate(zip(*rows, strict=True)):
            leaf = f"{escape(tag)} {word} {lemma and escape(lemma)}".rstrip(" ")
            # A word that had no bracket of its own gets one for its tag.
            leaves[index] = before + (leaf if label else word if tag == NO_VALUE else f"({leaf})")
        pairs = zip(corpus.batch.split(leaves), verbatim.after.tolist(), strict=True)
        return "".join("".join(tree) + end for tree, end in pairs) + verbatim.rest.decode()
