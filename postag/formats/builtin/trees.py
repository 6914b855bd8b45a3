"""The leaves of bracketed trees."""

from typing import Self

import attrs
import numpy as np

from postag.arrays import rows_of
from postag.formats import brackets
from postag.formats.base import WHITE_SPACE, Format, is_tag_without
from postag.formats.brackets import ROOT_LABEL, Items, end_of_trees, escaped, has_lemmas, unescaped
from postag.formats.chunk import Chunk
from postag.formats.joining import join_words, only, spelled, where
from postag.formats.positions import positions_of
from postag.text.batch import Batch
from postag.text.corpus import LEMMA, TAG, Corpus
from postag.text.layer import UNTAGGED, Cells
from postag.text.strings import Strings


@attrs.frozen(kw_only=True)
class TreesFormat(Format):
    """The leaves of Penn Treebank brackets: `(TAG word)`, or `(TAG word lemma)`."""

    chunk_size = 1 << 19

    has_lemmas: bool = False

    def extras(self, writer: Format) -> str:
        return "trees"

    def fitted(self, head: Chunk) -> Self:
        return attrs.evolve(self, has_lemmas=has_lemmas(head.text))

    def cut(self, chunk: Chunk, is_paused: bool = False) -> int:
        return end_of_trees(chunk.data)

    def read(self, chunk: Chunk) -> Corpus:
        items = Items.of(chunk.data, chunk.path, chunk.line, self.has_lemmas)
        (data, starts, ends), roles = items.texts, items.roles
        words, tree_ends = (positions_of(roles == role) for role in (brackets.WORD, brackets.END))
        # A leaf goes from its tag to its lemma. Only a word alone in its bracket has a tag.
        lasts = words + (roles[words + 1] == brackets.LEMMA)
        firsts = words - (
            (roles[words - 1] == brackets.LABEL) & (roles[lasts + 1] >= brackets.CLOSE)
        )
        layers = {TAG: Cells(unescaped(only(items.texts.take(firsts), firsts < words)))}
        if self.has_lemmas:
            layers[LEMMA] = Cells(unescaped(only(items.texts.take(lasts), lasts > words)))
        bounds, limits = np.append(0, words.searchsorted(tree_ends)), ends[tree_ends]
        limits[:-1] += data[limits[:-1]] == ord("\n")
        leaves, labels = Strings(data, starts[firsts], ends[lasts]), {"label": layers[TAG].strings}
        return Corpus(
            Batch.of_strings(unescaped(items.texts.take(words)), bounds),
            layers,
            origin=chunk.origin(chunk.line + items.lines_of(words)),
            verbatim=chunk.around(leaves, bounds, limits, self, labels),
        )

    def write(self, corpus: Corpus) -> bytes:
        self.check_words(corpus, WHITE_SPACE)
        self.check_values(corpus, corpus.main, is_tag_without(WHITE_SPACE))
        verbatim, bounds = self.verbatim_of(corpus), corpus.batch.sentence_starts
        tags, words = escaped(spelled(corpus.layer(corpus.main))), escaped(corpus.batch.written)
        if verbatim is None:
            is_first = np.diff(rows_of(bounds), prepend=-1) > 0
            columns = [(where(is_first, f"({ROOT_LABEL} (", " ("), ""), (tags, " "), (words, ")")]
            return join_words(columns, bounds, where(corpus.batch.lengths > 0, "))\n", "\n"))
        labels = verbatim.columns["label"]
        # A word that had no bracket of its own gets one for its tag.
        is_bare = labels.starts == labels.ends
        is_shown = ~is_bare | (corpus.tags != UNTAGGED)
        parts = [only(tags, is_shown), where(is_shown, " "), words]
        if self.has_lemmas:
            lemmas = escaped(spelled(corpus.columns[LEMMA]))
            lemmas = only(lemmas, is_shown)
            parts += [where(lemmas.ends > lemmas.starts, " "), lemmas]
        parts = [
            verbatim.before,
            where(is_bare & is_shown, "("),
            *parts,
            where(is_bare & is_shown, ")"),
        ]
        return join_words([(part, "") for part in parts], bounds, verbatim.after) + verbatim.rest
