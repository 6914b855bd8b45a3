"""What the formats with one word a row share."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import ClassVar, Self

import attrs

from postag.errors import OutputError
from postag.formats.base import NO_TAG, Chunk, Format, confidences_of
from postag.formats.evidence import are_span_labels, are_tags
from postag.formats.headers import Row, plain
from postag.formats.layout import Layout
from postag.formats.tagsets import column_for
from postag.text.batch import names_of
from postag.text.corpus import Corpus

DOCUMENT_START = "-DOCSTART-"
HEAD_ROWS = 200

_HEADER = ["word", "tag"]
_CONFIDENCE = "confidence"


@attrs.frozen(kw_only=True)
class TableFormat(Format):
    """A subclass splits lines into cells, and joins them again."""

    sentence_end = b"\n\n"
    holds = frozenset({"tags", "confidences"})
    is_table = True
    has_header: ClassVar[bool] = True
    forbidden: ClassVar[str]
    """The characters that a word or a tag cannot hold."""

    layout: Layout = attrs.Factory(Layout)

    @abstractmethod
    def rows(self, chunk: Chunk) -> Iterator[Row]: ...

    @abstractmethod
    def join(self, cells: Sequence[str]) -> str: ...

    def value_of(self, cell: str) -> str:
        """The word or tag that a cell stands for."""
        return cell

    def cell_for(self, value: str) -> str:
        return value

    def fitted(self, head: Chunk) -> Self:
        rows = list(islice((row for row in self.rows(head) if _is_filled(row.cells)), HEAD_ROWS))
        layout = Layout.of(rows, head, self.word_column, self.column, self.has_header)
        return attrs.evolve(self, layout=layout)

    def for_tags(self, tagset: Sequence[str], head: Chunk | None, by_model: bool) -> Self:
        if head and self.column is None and column_for(tagset) == "xpos":
            return attrs.evolve(self, column="xpos").fitted(head)
        return self

    def require_tags(self, head: Chunk) -> None:
        self.layout.require_tags(self.column, head)

    def check_replaceable(self, head: Chunk, tagset: Sequence[str]) -> None:
        """Refuse to put a model's tags in the place of what may be other data."""
        header, column = self.layout.header, self.layout.tag
        sentences = [[(word, tag or "") for word, tag in pairs] for pairs in self.read(head)]
        old = [tag for pairs in sentences for _, tag in pairs]
        name = header.cells[column] if header and column < self.layout.width else ""
        if are_span_labels(old) and set(tagset).isdisjoint(old):
            kind = "entities"
        elif plain(name) in ("", "label") and not are_tags(sentences, tagset, in_table=True):
            kind = "other data"
        else:
            return
        new = "NAME" if header else self.layout.width + 1
        cause = f"column {column + 1} could hold tags or {kind}"
        advice = f"--column {column + 1} replaces them, and --column {new} adds a column"
        raise head.error(f"{cause}; {advice}", header.line if header else head.line)

    def read(self, chunk: Chunk) -> Corpus:
        sentences: list[list[tuple[str, str | None]]] = []
        lines = []
        for row, starts_sentence in self._classified(chunk):
            if starts_sentence:
                sentences.append([])
            if starts_sentence is not None:
                sentences[-1].append(self._pair(row, chunk))
                lines.append(row.line)
        return attrs.evolve(Corpus.of(sentences), origin=chunk.origin(lines))

    def header(self, scores: Sequence[str] = ()) -> str:
        return self.join(_HEADER + [_CONFIDENCE] * bool(scores)) + "\n" if self.has_header else ""

    def write(self, corpus: Corpus) -> str:
        self.check_words(corpus, self.forbidden)
        words, lines = corpus.batch.written.tolist(), []
        for token, (word, cells) in enumerate(zip(words, self._results(corpus), strict=True)):
            row = [self.cell_for(word), *cells]
            is_header = self.has_header and row[:2] == _HEADER
            if is_header or word != word.strip(" ") or not _is_filled([row[0], ""]):
                raise self.refusal(f"the word {word!r}", corpus, token)
            lines.append(self.join(row) + "\n")
        return "".join("".join(rows) + "\n" for rows in corpus.batch.split(lines) if rows)

    def retag(self, chunk: Chunk, corpus: Corpus, into: "TableFormat | None" = None) -> str:
        """Every column is kept, also `into` another kind of table."""
        layout, results, lines = self.layout, iter(self._results(corpus)), []
        names = layout.header.cells if layout.header else [""] * layout.width
        is_named = self.column and self.column != "upos" and not self.column.isdecimal()
        added = [str(self.column) if is_named else _HEADER[1]] * (layout.tag == len(names))
        columns, header = [layout.tag], names + added
        if confidences_of(corpus) is not None:
            header += [_CONFIDENCE] * (_CONFIDENCE not in map(plain, header))
            columns.append([*map(plain, header)].index(_CONFIDENCE))
        for (line, cells), starts_sentence in self._classified(chunk):
            if starts_sentence is not None:
                cells = cells + [""] * (len(header) - len(cells))
                cells[layout.word] = self.cell_for(self.value_of(cells[layout.word]))
                for column, cell in zip(columns, next(results), strict=True):
                    cells[column] = cell
            is_header = layout.header and cells == names
            cells = header if is_header else cells
            if into:
                cells = [into.cell_for(self.value_of(cell)) for cell in cells]
                if not set(into.forbidden).isdisjoint("".join(cells)):
                    cause = f"the format {into.name} cannot hold a cell's tab or line end"
                    raise OutputError(f"{chunk.path}:{line}: {cause}; write {self.name}")
            lines.append((into or self).join(cells) + "\n")
        return "".join(lines)

    def cut(self, chunk: Chunk) -> int:
        end = super().cut(chunk)
        if end and not self.is_inside_cell(chunk.data[:end]):
            return end
        if self.is_inside_cell(chunk.data):
            return 0
        # With no empty line, the rows must be read to find where the last sentence starts.
        line = chunk.line
        for row, starts_sentence in self._classified(chunk):
            if starts_sentence:
                line = row.line
            elif not any(row.cells):
                line = row.line + 1
        return len(chunk.data) - len(chunk.data.split(b"\n", line - chunk.line)[-1])

    def is_inside_cell(self, data: bytes) -> bool:
        """Whether the line end that `data` stops at belongs to a cell."""
        return False

    def _classified(self, chunk: Chunk) -> Iterator[tuple[Row, bool | None]]:
        """Each row, and whether its word starts a sentence; `None` for a row without a word."""
        header, ids, is_open = self.layout.header, self.layout.ids, False
        current: dict[int, str] = {}
        for row in self.rows(chunk):
            line, cells = row
            is_above = header and (line <= header.line or cells == header.cells)
            if is_above or not _is_filled(cells):
                is_open = False
                yield row, None
                continue
            yield row, ids.starts_sentence(cells, current) or not is_open
            is_open = True

    def _pair(self, row: Row, chunk: Chunk) -> tuple[str, str | None]:
        layout, (line, cells) = self.layout, row
        has_tags = layout.tag < layout.width
        if len(cells) <= max(layout.word, layout.tag * has_tags) or any(cells[layout.width :]):
            found = f"{self.join(cells)[:60]!r} has {len(cells)}"
            raise chunk.error(f"the table has {layout.width} columns, but {found}", line)
        word, tag = cells[layout.word].strip(" "), cells[layout.tag] if has_tags else ""
        if layout.is_padded:
            tag = tag.strip(" ")
        if not word:
            raise chunk.error(f"column {layout.word + 1} has no word", line)
        if "\n" in word or "\n" in tag:
            raise chunk.error('a quoted cell runs past its line; write the word " as """"', line)
        return self.value_of(word), None if tag.strip(" ") in ("", NO_TAG) else self.value_of(tag)

    def _results(self, corpus: Corpus) -> list[list[str]]:
        """For each token, the cells of its tag and of its confidence."""
        cells = [self.cell_for(name) for name in self.tag_names(corpus, self.forbidden)]
        tags, confidences = names_of(corpus.tags, cells), confidences_of(corpus)
        if confidences is None:
            return [[tag] for tag in tags]
        return [[tag, f"{p:.4f}"] for tag, p in zip(tags, confidences.tolist(), strict=True)]


def _is_filled(cells: list[str]) -> bool:
    """Whether a row is neither blank, nor a document's start, nor a comment."""
    if len(cells) == 1 and cells[0].startswith("# "):
        return False
    return bool("".join(cells).strip(" \t")) and cells[0] != DOCUMENT_START
