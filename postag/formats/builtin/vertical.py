"""Vertical text, as TreeTagger, the Corpus Workbench and Sketch Engine have it."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from html import escape, unescape
from typing import Self

import attrs
import numpy as np

from postag.formats.base import Format
from postag.formats.chunk import Chunk
from postag.formats.tables.base import TableFormat
from postag.formats.tables.headers import TAG_NAMES, Row
from postag.text.corpus import Corpus, Structure
from postag.text.outline import DOCUMENT, PARAGRAPH, SENTENCE, Outline
from postag.text.surface import Surface

GLUE = "<g/>\n"

_GLUE = re.compile(r"<g ?/>")
_DOCUMENT = re.compile(r"""<(?:doc|text)(?: (?:[^>]* )?id=["']?([^"'>]*))?[ "'>]""")
_PARAGRAPH = re.compile(r"<p[ >]")


@attrs.frozen(kw_only=True)
class VerticalFormat(TableFormat):
    """A word a line with tabs before its layers, among lines of markup. `<g/>` means no space."""

    sentence_end = b"</s>\n"
    has_header = False
    forbidden = "\t\n\r"

    has_documents: bool = False
    """Whether a new file has `<doc>` and `<p>` around its sentences."""

    def extras(self, writer: Format) -> str:
        return "markup"

    def rows(self, chunk: Chunk) -> Iterator[Row]:
        return (Row(line, text.split("\t"), text) for line, text in chunk.lines())

    def join(self, cells: Sequence[str]) -> str:
        return "\t".join(cells)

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

    def framed(self, corpus: Corpus, lines: list[str]) -> str:
        if corpus.surface:
            for word in np.flatnonzero(~corpus.surface.space_after).tolist():
                lines[word] += GLUE
        outline, parts = corpus.outline, list[str]()
        for index, rows in enumerate(corpus.batch.split(lines)):
            opens = outline.opens[index] if self.has_documents and rows else SENTENCE
            if opens >= PARAGRAPH and (self.n_written or any(parts[-1:])):
                parts.append("</p>\n" + "</doc>\n" * int(opens == DOCUMENT))
            if opens == DOCUMENT:
                name = escape(outline.document_ids[outline.documents[index]])
                parts.append(f'<doc id="{name}">\n' if name else "<doc>\n")
            if rows:
                parts.append("<p>\n" * int(opens >= PARAGRAPH) + f"<s>\n{''.join(rows)}</s>\n")
        return "".join(parts)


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
