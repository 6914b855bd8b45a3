"""What the formats with one word a row share: rows are read into layers, and written from them."""

from collections.abc import Sequence
from typing import ClassVar, Self, cast

import attrs
import numpy as np

from postag.arrays import Offsets, starts_of
from postag.errors import OutputError
from postag.formats.base import Format, is_tag_without, source_of
from postag.formats.chunk import Chunk
from postag.formats.distinct import has_any, matching, replaced, rewritten, starts_with, stripped
from postag.formats.joining import join_each, join_sentences, join_words, spelled, without_empty
from postag.formats.tables.grid import Grid
from postag.formats.tables.headers import Row, find_header, may_be_header, plain
from postag.formats.tables.layout import WORDS, Layout
from postag.formats.tables.sentences import CLOSER, OPENER, WORD, SentenceEnds, role_of, roles_of
from postag.text.batch import Batch
from postag.text.corpus import CONFIDENCE, LEMMA, TAG, Corpus
from postag.text.layer import Cells, Layer
from postag.text.strings import Strings, decode
from postag.text.tagsets import is_number
from postag.text.verbatim import blanks
from postag.text.vocabulary import number_strings

# This stands for the main layer, because each file of a run may have its own name for that.
_MAIN = "\0main"


@attrs.frozen(kw_only=True)
class TableFormat(Format):
    """A subclass says how cells are separated and quoted. Every column is a layer."""

    sentence_end = b"\n\n"
    chunk_size = 1 << 19
    holds = frozenset({"tags", "layers", "confidences"})
    has_columns = True
    has_header: ClassVar[bool] = True
    forbidden: ClassVar[str]
    """The characters that a cell cannot hold."""

    formula_marks: ClassVar[str] = ""
    """The first characters of the values that `cell_for` may change."""

    delimiter: str = "\t"
    layout: Layout = attrs.Factory(Layout)
    ends: SentenceEnds = attrs.Factory(SentenceEnds)
    above: tuple[Row, ...] = attrs.field(default=(), eq=False)
    """The rows above the header, such as a title."""

    columns: tuple[tuple[str, str], ...] = ((WORDS, "word"), (_MAIN, TAG))
    """The layer and the title of each column to write."""

    def extras(self, writer: Format) -> str:
        has_title = any(
            row.text.strip(",;\t ") and not row.text.startswith("sep=") for row in self.above
        )
        return "title" * (has_title and not writer.redoes(self))

    def grid(self, chunk: Chunk) -> Grid:
        """The rows of a chunk, with their cells out of any quotes."""
        return Grid.of(chunk, self.delimiter)

    def quoted(self, cells: Strings) -> Strings:
        """The cells as they stand between delimiters."""
        return cells

    def rows(self, chunk: Chunk) -> list[Row]:
        return self.grid(chunk).rows()

    def lines_of(self, rows: Sequence[Sequence[str]]) -> Strings:
        """The text of each row, with its line end."""
        cells = self.quoted(Strings.of([cell for row in rows for cell in row]))
        return join_sentences([(cells, self.delimiter)], starts_of(list(map(len, rows))), "\n")

    def whole_rows(self, chunk: Chunk) -> Chunk:
        """The chunk, less a last row that goes on after it because a cell has several lines."""
        return chunk

    def value_of(self, cell: str) -> str:
        """The word or other value that a cell stands for."""
        return cell

    def cell_for(self, value: str) -> str:
        return value

    def fitted(self, head: Chunk) -> Self:
        rows = self.rows(self.whole_rows(head))
        has_markup = not self.has_header or b"</" in head.data or b"/>" in head.data
        header = self._header_among([r for r in rows if role_of(r, None, has_markup) == WORD], head)
        above = tuple(row for row in rows if header and row.line < header.line)
        has_markup &= not header
        rows = rows[len(above) + bool(header) :]
        roles = [role_of(row, header, has_markup) for row in rows]
        body = [row for row, role in zip(rows, roles, strict=True) if role == WORD]
        layout = Layout.of(header, body, head, self, tag_is_first=not self.has_header)
        layout = attrs.evolve(layout, has_markup=has_markup)
        if self.has_header and not (header or self.word_column) and layout.main in layout.names:
            tags = layout.names.index(layout.main)
            if may_be_header([row.cells for row in body], layout.words, tags):
                cause = "this row looks like a header, and may be a word with its tag"
                advice = "name its columns with --word-column and --column, or put a header above"
                raise head.error(f"{cause}; {advice}", body[0].line)
        ends = SentenceEnds.of(rows, layout)
        is_closed = bool(body) and CLOSER in roles[roles.index(WORD) :]
        is_settled = bool(ends.groups) or (is_closed and not ends.at_stops)
        return attrs.evolve(
            self, layout=layout, ends=ends, above=above, is_settled=is_settled, has_bom=head.has_bom
        )

    def require_tags(self, head: Chunk) -> None:
        if self.layout.doubt:
            raise head.error(self.layout.doubt, 1 + len(self.above))

    def cut(self, chunk: Chunk, is_paused: bool = False) -> int:
        start = chunk._replace(data=chunk.data[: super().cut(chunk)])
        if start.data and self.whole_rows(start) == start:
            return len(start.data)
        # With no empty line, the rows say where sentences end.
        start = self.whole_rows(chunk)
        below = self._below_header(start)
        ends = self._sentences(below)[2]
        return len(start.data) - len(below.data) + int(ends[-1]) if len(ends) else 0

    def read(self, chunk: Chunk) -> Corpus:
        chunk, layout = self._below_header(chunk.ended()), self.layout
        body, starts, ends = self._sentences(chunk)
        cells = {name: body.column(number) for number, name in enumerate(layout.names)}
        words = stripped(cells.pop(WORDS), " ")
        self._check_rows(body, words, cells.get(layout.main, words), chunk)
        layers = {
            name: Cells(self._values_of(stripped(column, " ") if layout.is_padded else column))
            for name, column in cells.items()
        }
        rows = body.texts._replace(ends=body.texts.ends + 1)
        ends = np.append(ends, len(chunk.data))[: len(starts) - 1]
        return Corpus(
            Batch.of_strings(self._values_of(words), starts),
            layers,
            layout.main,
            origin=chunk.origin(body.lines),
            verbatim=chunk.around(rows, starts, ends, self, cells),
        )

    def for_source(self, source: Format) -> Format:
        is_other_kind = type(source) is not type(self) and self.has_header
        if is_other_kind and isinstance(source, TableFormat) and source.layout.header:
            return attrs.evolve(self, layout=source.layout, ends=source.ends, above=source.above)
        return super().for_source(source)

    def for_corpora(self, samples: Sequence[Corpus]) -> Self:
        layout, main = self.layout, samples[0].main
        titles = layout.header.cells if layout.header else layout.names
        columns = {_MAIN if n == main else n: t for n, t in zip(layout.names, titles, strict=True)}
        columns = columns or {WORDS: "word", _MAIN: TAG}
        names = [_MAIN if n == sample.main else n for sample in samples for n in sample.layers]
        for name in sorted(
            names, key=lambda name: (name != _MAIN, name != CONFIDENCE, name != LEMMA)
        ):
            title = main if name == _MAIN else name
            is_taken = plain(title) in map(plain, columns.values())
            columns.setdefault(name, f"other {title}" if is_taken else title)
        return attrs.evolve(self, columns=tuple(columns.items()))

    def redoes(self, source: Format) -> bool:
        own = self.layout.names, self.ends
        return isinstance(source, TableFormat) and (source.layout.names, source.ends) == own

    def header(self) -> str:
        if not (self.layout.header if self.layout.names else self.has_header and self.columns):
            return ""
        rows = [*(row.cells for row in self.above), [title for _, title in self.columns]]
        return decode(self.lines_of(rows).data)

    def write(self, corpus: Corpus) -> bytes:
        for name in set(corpus.layers) - {corpus.main, *dict(self.columns)}:
            raise OutputError(f"{corpus.source}: the output has no column for {name!r}")
        *others, last = (self.quoted(self._cells(corpus, name)) for name, _ in self.columns)
        columns = [*((cells, self.delimiter) for cells in others), (last, "\n")]
        bounds, verbatim = corpus.batch.sentence_starts, self.verbatim_of(corpus)
        if verbatim is None:
            grid = self.grid(Chunk(join_words(columns, without_empty(bounds), "\n")))
            header = Row(0, [title for _, title in self.columns], "") if self.header() else None
            for token in np.flatnonzero(roles_of(grid, header, not header) != WORD)[:1].tolist():
                raise self.refusal(f"the word {grid.column(0).at(token)!r}", corpus, token)
            return self.framed(corpus, grid.texts)
        source = cast(TableFormat, source_of(corpus))
        before, after, rest = (
            self._redone(source, texts)
            for texts in (verbatim.before, verbatim.after, Strings.of([verbatim.rest.decode()]))
        )
        # The empty column keeps the line end of a sentence's last word.
        columns = [(before, ""), *columns, (blanks(corpus.n_tokens), "")]
        return join_words(columns, bounds, after) + rest.at(0).encode()

    def framed(self, corpus: Corpus, rows: Strings) -> bytes:
        """The rows of the words, with what marks the sentences in a new file."""
        return join_words([(rows, "\n")], without_empty(corpus.batch.sentence_starts), "\n\n")

    def _header_among(self, rows: list[Row], head: Chunk) -> Row | None:
        """A title is narrower than the header below it, or has a blank row after it."""
        choices = [self.word_column, self.column]
        header = find_header(rows, choices) if self.has_header else None
        above = next((row for row in rows if header and row.line == header.line - 1), None)
        if not (header and above) or sum(map(bool, above.cells)) < sum(map(bool, header.cells)):
            return header
        if not any(choices):
            cause = "this row could be a header below a title, or a word like the row above"
            raise head.error(f"{cause}; give --column a name or a number", header.line)
        return None if all((choice or "1").isdecimal() for choice in choices) else header

    def _below_header(self, chunk: Chunk) -> Chunk:
        header = self.layout.header
        if not header or chunk.line > header.line:
            return chunk
        line = header.line + 1 + header.text.count("\n")
        return chunk._replace(data=chunk.data.split(b"\n", line - chunk.line)[-1], line=line)

    def _sentences(self, chunk: Chunk) -> tuple[Grid, Offsets, Offsets]:
        """The rows of the words, each sentence's first word, and the byte after each closed one.

        A sentence takes the rows up to the last closer before the next. The last may be still open.
        """
        grid = self.grid(chunk)
        roles = roles_of(grid, self.layout.header, self.layout.has_markup)
        words = np.flatnonzero(roles == WORD)
        body, n_breaks = grid.take(words), np.cumsum(roles >= OPENER)[words]
        is_first = self.ends.starts(body, self.layout) | (np.diff(n_breaks, prepend=-1) > 0)
        firsts = np.flatnonzero(is_first)
        owned = np.flatnonzero((roles == WORD) | (roles == CLOSER))
        lasts = owned[owned.searchsorted(words[firsts[1:]]) - 1]
        if len(owned) and roles[owned[-1]] == CLOSER:
            lasts = np.append(lasts, owned[-1])
        return body, np.append(firsts, len(words)), grid.texts.ends[lasts] + 1

    def _check_rows(self, body: Grid, words: Strings, tags: Strings, chunk: Chunk) -> None:
        layout = self.layout
        fewest = 1 + max(layout.names.index(n) for n in (WORDS, layout.main) if n in layout.names)
        is_uneven = body.widths < fewest
        wide = np.flatnonzero(body.widths > layout.width)
        n_bytes = starts_of(body.cells.ends - body.cells.starts) if len(wide) else wide
        firsts = body.firsts[wide]
        is_uneven[wide] = n_bytes[firsts + body.widths[wide]] > n_bytes[firsts + layout.width]
        is_empty = words.starts == words.ends
        is_broken = has_any(words, "\n") | has_any(tags, "\n")
        for row in np.flatnonzero(is_uneven | is_empty | is_broken)[:1]:
            cause = 'a quoted cell runs past its line; write the word " as """"'
            if is_uneven[row]:
                found = f"{body.texts.at(row)[:60]!r} has {body.widths[row]}"
                cause = f"the table has {layout.width} columns, but {found}"
            elif is_empty[row]:
                cause = f"column {layout.words + 1} has no word"
            raise chunk.error(cause, body.lines[row])

    def _values_of(self, cells: Strings) -> Strings:
        return rewritten(cells, starts_with(cells, "'"), self.value_of)

    def _cells(self, corpus: Corpus, name: str) -> Strings:
        """One column as it is written. One that was read from a file like this stays as it was."""
        if name == WORDS:
            is_own = type(source_of(corpus)) is type(self)
            self.check_words(
                corpus, "\n" if is_own and self.verbatim_of(corpus) else self.forbidden + "\n"
            )
            words = corpus.batch.written
            bare = stripped(words, " ")
            for token in np.flatnonzero(bare.ends - bare.starts < words.ends - words.starts)[:1]:
                raise self.refusal(f"the word {words.at(token)!r}", corpus, token)
            return rewritten(words, starts_with(words, self.formula_marks), self.cell_for)
        column = None if name == corpus.main else corpus.columns.get(name)
        if name == _MAIN:
            name, column = corpus.main, corpus.columns.get(corpus.main)
        if isinstance(column, Cells) and corpus.verbatim and type(source_of(corpus)) is type(self):
            return corpus.verbatim.columns.get(name, column.strings)
        if column is None:
            return spelled(Layer.empty(corpus.n_tokens))
        self.check_values(
            corpus, name, is_tag_without(self.forbidden + "\n" * (name == corpus.main))
        )
        values = spelled(column if self.has_header else corpus.layer(name))
        may_change = starts_with(values, self.formula_marks)
        return rewritten(
            values, may_change & ~matching(values, may_change, is_number), self.cell_for
        )

    def _redone(self, source: TableFormat, texts: Strings) -> Strings:
        """Rows without words in this table's notation. A repeated header gets the new columns."""
        header, titles = source.layout.header, [title for _, title in self.columns]
        places = np.flatnonzero(texts.ends > texts.starts)
        if not (header and len(places)):
            return texts
        ids, distinct = number_strings(texts.take(places))
        old = join_each([(distinct, "")])
        grid = source.grid(Chunk(old.data.tobytes()))
        lines = self.lines_of([titles if r.cells == header.cells else r.cells for r in grid.rows()])
        bounds = np.append(grid.texts.starts.searchsorted(old.starts), lines.size)
        return replaced(texts, places, join_sentences([(lines, "")], bounds, "").take(ids))
