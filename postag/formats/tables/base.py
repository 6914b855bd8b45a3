"""What the formats with one word a row share: rows are read into layers, and written from them."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import zip_longest
from typing import ClassVar, Self, cast

import attrs

from postag.arrays import starts_of
from postag.errors import OutputError
from postag.formats.base import Format, is_tag_without, source_of
from postag.formats.chunk import Chunk
from postag.formats.joining import spelled
from postag.formats.tables.headers import Row, find_header, may_be_header, plain
from postag.formats.tables.layout import WORDS, Layout
from postag.formats.tables.sentences import CLOSER, FIRST_WORD, WORD, SentenceEnds, role_of
from postag.text.batch import Batch
from postag.text.corpus import CONFIDENCE, LEMMA, TAG, Corpus
from postag.text.layer import Cells
from postag.text.strings import Strings
from postag.text.tagsets import is_number
from postag.text.verbatim import Verbatim, scattered

_MAIN = "\0main"  # The files of one run may each have another name for their tags.


@attrs.frozen(kw_only=True)
class TableFormat(Format):
    """A subclass splits lines into cells, and joins them again. Every column is a layer."""

    sentence_end = b"\n\n"
    holds = frozenset({"tags", "layers", "confidences"})
    has_columns = True
    has_header: ClassVar[bool] = True
    forbidden: ClassVar[str]
    """The characters that a cell cannot hold."""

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

    @abstractmethod
    def rows(self, chunk: Chunk) -> Iterator[Row]: ...

    @abstractmethod
    def join(self, cells: Sequence[str]) -> str: ...

    def whole_rows(self, chunk: Chunk) -> Chunk:
        """The chunk, less a last row that goes on after it because a cell has several lines."""
        return chunk

    def value_of(self, cell: str) -> str:
        """The word or other value that a cell stands for."""
        return cell

    def cell_for(self, value: str) -> str:
        return value

    def fitted(self, head: Chunk) -> Self:
        rows = list(self.rows(self.whole_rows(head)))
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
        line = after_word = chunk.line  # With no empty line, the rows say where sentences end.
        for row, role in self._classified(self.whole_rows(chunk)):
            line = after_word if role == FIRST_WORD else line
            if role in (FIRST_WORD, WORD, CLOSER):
                after_word = row.line + 1 + row.text.count("\n")
            line = after_word if role == CLOSER else line
        return len(chunk.data) - len(chunk.data.split(b"\n", line - chunk.line)[-1])

    def read(self, chunk: Chunk) -> Corpus:
        rows: list[Row] = []
        lengths: list[int] = []
        before, after = {}, {}
        closing = waiting = ""  # The rows since the last word: up to the last closer, and after it.
        for row, role in self._classified(chunk):
            if role > WORD:
                waiting += row.text + "\n"
                if role == CLOSER and rows:
                    closing, waiting = closing + waiting, ""
                continue
            if role == FIRST_WORD:
                after[len(lengths) - 1], closing = closing, ""
                lengths.append(0)
            if waiting:
                before[len(rows)], waiting = waiting, ""
            rows.append(row)
            lengths[-1] += 1
        after[len(lengths) - 1] = closing + waiting
        rest = after.pop(-1).encode()
        columns = dict(zip(self.layout.names, self._columns_of(rows, chunk), strict=True))
        words = Strings.of([self.value_of(cell.strip(" ")) for cell in columns.pop(WORDS)])
        cells = {name: Strings.of(column) for name, column in columns.items()}
        layers = {name: Cells(self._values_of(columns[name], cells[name])) for name in columns}
        texts = scattered(before, len(rows)), scattered(after, len(lengths))
        return Corpus(
            Batch.of_strings(words, starts_of(lengths)),
            layers,
            self.layout.main,
            origin=chunk.origin([row.line for row in rows]),
            verbatim=Verbatim.of(self, *texts, cells, rest),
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
        return "".join(self.join(cells) + "\n" for cells in rows)

    def write(self, corpus: Corpus) -> str:
        for name in set(corpus.layers) - {corpus.main, *dict(self.columns)}:
            raise OutputError(f"{corpus.source}: the output has no column for {name!r}")
        rows = list(zip(*(self._cells(corpus, name) for name, _ in self.columns), strict=True))
        lines, verbatim = [self.join(cells) + "\n" for cells in rows], self.verbatim_of(corpus)
        if verbatim is None:
            titles = [title for _, title in self.columns]
            header = Row(0, titles, "") if self.header() else None
            for token, (cells, line) in enumerate(zip(rows, lines, strict=True)):
                if role_of(Row(0, list(cells), line[:-1]), header, not header) != WORD:
                    raise self.refusal(f"the word {cells[0]!r}", corpus, token)
            return self.framed(corpus, lines)
        redone = cache(partial(self._redone, cast(TableFormat, source_of(corpus))))
        lines = list(map(str.__add__, map(redone, verbatim.before.tolist()), lines))
        sentences = map("".join, corpus.batch.split(lines))
        texts = map(str.__add__, sentences, map(redone, verbatim.after.tolist()))
        return "".join(texts) + redone(verbatim.rest.decode())

    def framed(self, corpus: Corpus, lines: list[str]) -> str:
        """The lines of the words, with what marks the sentences in a new file."""
        return "".join("".join(rows) + "\n" for rows in corpus.batch.split(lines) if rows)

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

    def _classified(self, chunk: Chunk) -> Iterator[tuple[Row, int]]:
        first = self.layout.header.line + 1 if self.layout.header else 0
        return self.ends.classified([r for r in self.rows(chunk) if r.line >= first], self.layout)

    def _columns_of(self, rows: list[Row], chunk: Chunk) -> list[tuple[str, ...]]:
        layout, words = self.layout, self.layout.words
        tags = layout.names.index(layout.main) if layout.main in layout.names else words
        for line, cells, text in rows:
            if len(cells) <= max(words, tags) or any(cells[layout.width :]):
                found = f"{text[:60]!r} has {len(cells)}"
                raise chunk.error(f"the table has {layout.width} columns, but {found}", line)
            if not cells[words].strip(" "):
                raise chunk.error(f"column {words + 1} has no word", line)
            if "\n" in cells[words] or "\n" in cells[tags]:
                raise chunk.error(
                    'a quoted cell runs past its line; write the word " as """"', line
                )
        columns = zip_longest(layout.names, *(row.cells for row in rows), fillvalue="")
        return [column[1:] for column in columns][: layout.width]

    def _values_of(self, cells: Sequence[str], strings: Strings) -> Strings:
        if not (self.layout.is_padded or ord("'") in strings.data):
            return strings
        return Strings.of(
            [self.value_of(c.strip(" ") if self.layout.is_padded else c) for c in cells]
        )

    def _cells(self, corpus: Corpus, name: str) -> list[str]:
        """One column as it is written. One that was read from a file like this stays as it was."""
        if name == WORDS:
            is_own = type(source_of(corpus)) is type(self)
            self.check_words(
                corpus, "\n" if is_own and self.verbatim_of(corpus) else self.forbidden + "\n"
            )
            words = corpus.batch.written.tolist()
            for token in (i for i, word in enumerate(words) if word != word.strip(" ")):
                raise self.refusal(f"the word {words[token]!r}", corpus, token)
            return list(map(self.cell_for, words))
        column = None if name == corpus.main else corpus.columns.get(name)
        if name == _MAIN:
            name, column = corpus.main, corpus.columns.get(corpus.main)
        if isinstance(column, Cells) and corpus.verbatim and type(source_of(corpus)) is type(self):
            return corpus.verbatim.columns.get(name, column.strings).tolist()
        if column is None:
            return ["_"] * corpus.n_tokens
        self.check_values(
            corpus, name, is_tag_without(self.forbidden + "\n" * (name == corpus.main))
        )
        values = spelled(column if self.has_header else corpus.layer(name)).tolist()
        return [value if is_number(value) else self.cell_for(value) for value in values]

    def _redone(self, source: "TableFormat", text: str) -> str:
        """Rows without words in this table's notation. A repeated header gets the new columns."""
        header, titles = source.layout.header, [title for _, title in self.columns]
        if not header:
            return text
        rows = [row.cells for row in source.rows(Chunk(text.encode()))]
        return "".join(self.join(titles if row == header.cells else row) + "\n" for row in rows)
