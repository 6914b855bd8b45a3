"""Vertical text, as TreeTagger, the Corpus Workbench and Sketch Engine have it."""

import re
from collections.abc import Sequence
from functools import partial
from html import escape, unescape
from typing import Self

import attrs
import numpy as np

from postag.formats.base import Format
from postag.formats.chunk import Chunk
from postag.formats.joining import join_words, where, without_empty
from postag.formats.tables.base import TableFormat
from postag.formats.tables.headers import TAG_NAMES
from postag.text.corpus import Corpus, Structure
from postag.text.outline import DOCUMENT, PARAGRAPH, SENTENCE, Outline
from postag.text.strings import Strings
from postag.text.surface import Surface
from postag.text.verbatim import scattered

GLUE = "<g/>\n"

_GLUE = re.compile(r"<g ?/>")
_DOCUMENT = re.compile(r"""<(?:doc|text)(?: (?:[^>]* )?id=["']?([^"'>]*))?[ "'>]""")
_PARAGRAPH = re.compile(r"<p[ >]")


@attrs.frozen(kw_only=True)
class VerticalFormat(TableFormat):
    """A word a line with tabs before its layers, among lines of markup. `<g/>` means no space."""

    sentence_end = b"</s>\n"
    holds = TableFormat.holds | {"documents"}
    has_header = False
    forbidden = "\t\n\r"

    has_documents: bool = False
    """Whether a new file has `<doc>` and `<p>` around its sentences."""

    def extras(self, writer: Format) -> str:
        return "markup"

    def fitted(self, head: Chunk) -> Self:
        """Korp's files name their columns in a comment."""
        declared = re.search(r"<!-- #vrt positional-attributes: (.*?)-->", head.text)
        names = declared[1].lower().split() if declared else []
        wanted = [self.column.lower()] if self.column else TAG_NAMES
        column = next((str(names.index(name) + 1) for name in wanted if name in names), self.column)
        return attrs.evolve(
            TableFormat.fitted(attrs.evolve(self, column=column), head), column=self.column
        )

    def read(self, chunk: Chunk) -> Corpus:
        corpus = super().read(chunk)
        return attrs.evolve(corpus, structure=partial(_structure, corpus))

    def for_corpora(self, samples: Sequence[Corpus]) -> Self:
        is_new = self.verbatim_of(samples[0]) is None
        has_documents = is_new and samples[0].outline.opens[:1].tolist() == [DOCUMENT]
        return attrs.evolve(super().for_corpora(samples), has_documents=has_documents)

    def footer(self) -> str:
        return "</p>\n</doc>\n" * self.has_documents

    def framed(self, corpus: Corpus, rows: Strings) -> bytes:
        bounds, outline, openings = without_empty(corpus.batch.sentence_starts), corpus.outline, {}
        filled = np.flatnonzero(corpus.batch.lengths)
        for index, first in zip(filled.tolist(), bounds.tolist(), strict=False):
            opens = outline.opens[index] if self.has_documents else SENTENCE
            markup = ""
            if opens >= PARAGRAPH and (self.n_written or first):
                markup = "</p>\n</doc>\n" if opens == DOCUMENT else "</p>\n"
            if opens == DOCUMENT:
                name = escape(outline.document_ids[outline.documents[index]])
                markup += f'<doc id="{name}">\n' if name else "<doc>\n"
            openings[first] = markup + ("<p>\n<s>\n" if opens >= PARAGRAPH else "<s>\n")
        touches = ~corpus.surface.space_after if corpus.surface else np.zeros(rows.size, np.bool_)
        columns = [(scattered(openings, rows.size), ""), (rows, "\n"), (where(touches, GLUE), "")]
        return join_words(columns, bounds, "</s>\n")


def _structure(corpus: Corpus) -> Structure:
    """Interpret the markup between each word and the one before it."""
    assert corpus.verbatim
    bounds, between = corpus.batch.sentence_starts, [*corpus.verbatim.before.tolist(), ""]
    for first, text in zip(bounds[1:].tolist(), corpus.verbatim.after.tolist(), strict=True):
        between[first] = text + between[first]
    space_after = np.array([not _GLUE.search(text) for text in between[1:]], np.bool_)
    opens, ids = np.zeros(len(corpus), np.uint8), []
    for index, first in enumerate(bounds[:-1].tolist()):
        document = _DOCUMENT.search(between[first])
        opens[index] = DOCUMENT if document else PARAGRAPH * bool(_PARAGRAPH.search(between[first]))
        ids += [unescape(document[1] or "")] if document else []
    joined, has_spacing = (
        np.zeros_like(space_after),
        np.full_like(space_after, not space_after.all()),
    )
    surface = Surface(corpus.batch.written, joined, space_after, has_spacing=has_spacing)
    return Structure(surface, Outline.of(opens, ids))
