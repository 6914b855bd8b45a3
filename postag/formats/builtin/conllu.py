"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar, Self

import attrs
import numpy as np

from postag.errors import OptionError, OutputError
from postag.formats.base import WHITE_SPACE, Format, is_tag_without, source_of
from postag.formats.builtin.conllu_lines import Shape, WordLines
from postag.formats.builtin.conllu_structure import (
    lines_before,
    read_structure,
    spacing_notes,
    with_fields,
)
from postag.formats.chunk import Chunk
from postag.formats.joining import LONGEST_SEPARATOR, join_words, spelled, without_empty
from postag.text.batch import Batch
from postag.text.corpus import FEATS, LEMMA, TAG, UPOS, UPOS_AND_FEATS, XPOS, Corpus
from postag.text.layer import NO_VALUE, Cells, Column, Layer
from postag.text.strings import Strings
from postag.text.tagsets import UNIVERSAL_TAGS, is_features, kind_of

FIELDS = ("id", "form", LEMMA, UPOS, XPOS, FEATS, "head", "deprel", "deps", "misc")
UD_LAYERS = (UPOS, XPOS, FEATS, LEMMA)

_NO_LAYERS = re.compile("id|form|p?head|p?deprel|deps|misc|fillpred|pred|apreds").fullmatch
_is_cell = re.compile(r"[^\t\n\r]+").fullmatch
_ESCAPES = str.maketrans({"|": r"\p", "\t": r"\t", "\n": r"\n", "\r": r"\r"})  # As in SpacesAfter.
_ALLOWED: dict[str, Callable[[str], object]] = {
    UPOS: UNIVERSAL_TAGS.__contains__,
    XPOS: is_tag_without(WHITE_SPACE),
    FEATS: is_features,
}


@attrs.frozen(kw_only=True)
class ConlluFormat(Format):
    """Universal Dependencies' ten columns. Layers that have no column go to MISC."""

    sentence_end = b"\n\n"
    chunk_size = 1 << 19
    holds = frozenset({"tags", "layers", "confidences", "documents"})
    is_open_ended: ClassVar[bool] = False

    fields: tuple[str, ...] = FIELDS
    main: str = UPOS
    """The field that is read as the tags, or that a main layer of another name is written to."""

    def extras(self, writer: Format) -> str:
        if not isinstance(writer, ConlluFormat):
            return "comments and dependencies"
        return ", ".join(f.upper() for f in self.fields if _NO_LAYERS(f) and f not in writer.fields)

    def fitted(self, head: Chunk) -> Self:
        names = [name for name in (*self.fields, UPOS_AND_FEATS) if not _NO_LAYERS(name)]
        if self.column is None:
            corpus = self.read(head._replace(data=head.data[: self.cut(head) or None]))
            usual = [name for name in (self.main, XPOS, "ppos") if name in names]
            filled = (name for name in usual if corpus.layer(name).values)
            return attrs.evolve(self, main=next(filled, [*usual, self.main][0]))
        numbered = {str(number): name for number, name in enumerate(self.fields, 1)}
        main = numbered.get(self.column, self.column.lower())
        if main not in names:
            choices = f"choose from {', '.join(names)}"
            raise OptionError(f"{self.name} has no tag column {self.column!r}; {choices}")
        return attrs.evolve(self, main=main)

    def read(self, chunk: Chunk) -> Corpus:
        fields, last = self.fields, len(self.fields) - 1
        id = fields.index("id") if "id" in fields else -1
        found = WordLines.of(chunk, Shape(last + 1, id, fields.index("form"), self.is_open_ended))
        cells = {name: found.fields(number, number) for number, name in enumerate(fields)}
        batch = Batch.of_strings(cells.pop("form"), found.sentence_starts)
        names = [name for name in (*UD_LAYERS, *cells) if name in cells and not _NO_LAYERS(name)]
        layers: dict[str, Column] = {name: Cells(cells.pop(name)) for name in dict.fromkeys(names)}
        bounds = found.sentence_starts, found.sentence_ends
        verbatim = chunk.around(found.fields(0, last), *bounds, self, cells)
        structure = partial(read_structure, batch, verbatim, fields)
        origin = chunk.origin(found.lines)
        corpus = Corpus(
            batch, layers, self.main, origin=origin, structure=structure, verbatim=verbatim
        )
        return corpus.with_main(self.main)

    def field_for(self, name: str) -> str:
        """The field that a layer belongs in."""
        return name

    def new_layer(self, kind: str, corpus: Corpus) -> str | None:
        filled = {name for name in corpus.layers if corpus.layer(name).values}
        is_free = set(map(self.field_for, kind.split("+"))) <= set(self.fields) - filled
        return kind if is_free else None

    def for_corpora(self, samples: Sequence[Corpus]) -> Self:
        corpus, chosen = samples[0], (self.column or "").lower()
        if chosen in (*UD_LAYERS, UPOS_AND_FEATS):
            return attrs.evolve(self, main=chosen, column=chosen)
        kind = kind_of(tuple({tag for sample in samples for tag in sample.tagset}))
        is_named = corpus.main in (*self.fields, *UD_LAYERS, UPOS_AND_FEATS)
        field = corpus.main if is_named else self.new_layer(kind, corpus) or "misc"
        return attrs.evolve(self, main=field, column=None)

    def write(self, corpus: Corpus) -> bytes:
        verbatim, source = self.verbatim_of(corpus), source_of(corpus)
        bounds = corpus.batch.sentence_starts
        cells = {"form": corpus.batch.written}
        after: Strings | str
        if verbatim and isinstance(source, ConlluFormat):
            cells |= verbatim.columns
            before, after = (
                with_fields(lines, source.fields, self.fields)
                for lines in (verbatim.before, verbatim.after)
            )
        else:
            self.check_words(corpus, "\t\n\r")
            before, after = lines_before(corpus, self.n_written + 1, self.fields), "\n\n"
            cells["misc"], bounds = spelled(spacing_notes(corpus)), without_empty(bounds)
        if "id" not in cells:
            lengths = np.diff(bounds)
            numbers = Strings.of([str(n + 1) for n in range(lengths.max(initial=0))])
            cells["id"] = numbers.take(np.arange(corpus.n_tokens) - bounds[:-1].repeat(lengths))
        placed, others = self._placed(corpus)
        cells |= {field: spelled(column) for field, column in placed.items()}
        empty = spelled(Layer.empty(corpus.n_tokens))
        for name, layer in others.items():
            cells["misc"] = self._noted(cells.get("misc", empty), name, layer)
        columns = [(before, "")]
        for field in self.fields[:-1]:
            previous, mark = columns[-1]
            if field in cells or len(mark) + 2 > LONGEST_SEPARATOR:
                columns.append((cells.get(field, empty), "\t"))
            else:  # As a part of a separator, an empty field costs no time.
                columns[-1] = previous, f"{mark}{NO_VALUE}\t"
        columns.append((cells.get(self.fields[-1], empty), "" if verbatim else "\n"))
        return join_words(columns, bounds, after) + (verbatim.rest if verbatim else b"")

    def redoes(self, source: Format) -> bool:
        return isinstance(source, ConlluFormat)

    def _placed(self, corpus: Corpus) -> tuple[dict[str, Column], dict[str, Layer]]:
        """The column for each field, and by layer the values that no field may hold."""
        placed: dict[str, Column] = {}
        source, others = source_of(corpus), {}
        is_redone = isinstance(source, ConlluFormat) and (
            type(source) is type(self) or source.fields == self.fields
        )
        moves = self.column is not None or corpus.main not in (*self.fields, UPOS_AND_FEATS)
        for name in sorted(corpus.layers, key=lambda n: (n != corpus.main, n not in self.fields)):
            is_main, column = name == corpus.main, corpus.columns[name]
            field = self.field_for(
                self.main if is_main and moves else XPOS if name == TAG else name
            )
            if field == UPOS_AND_FEATS and {UPOS, FEATS} <= set(self.fields):
                self.check_values(corpus, name, _ALLOWED[XPOS])
                parts = [tag.partition("|") for tag in corpus.layer(name).values]
                placed[UPOS] = corpus.layer(name).renamed([part[0] or None for part in parts])
                placed[FEATS] = corpus.layer(name).renamed([part[2] or None for part in parts])
            elif field in placed and field == name:
                continue  # The main layer was asked to take its place.
            elif field in placed or field not in self.fields or _NO_LAYERS(field):
                others[name] = corpus.layer(name)
            elif is_redone and isinstance(column, Cells) and field == name:
                placed[field] = column
            else:
                # Where a file or its user calls a column UPOS, their own tagset may stay in it.
                is_own = field == UPOS and (name == UPOS or self.column is not None)
                is_allowed, layer = (
                    _ALLOWED.get(XPOS if is_own else field, _is_cell),
                    corpus.layer(name),
                )
                placed[field] = layer
                if not all(map(is_allowed, layer.values)):
                    if is_main:
                        self.check_values(corpus, name, is_allowed)
                    placed[field] = layer.renamed(
                        [v if is_allowed(v) else None for v in layer.values]
                    )
                    others[name] = layer.renamed(
                        [None if is_allowed(v) else v for v in layer.values]
                    )
        return placed, {name: layer for name, layer in others.items() if layer.values}

    def _noted(self, misc: Strings, name: str, layer: Layer) -> Strings:
        """The MISC field with a layer's values in it, such as `Confidence=0.9`."""
        if "misc" not in self.fields:
            raise OutputError(f"{self.name} has no column for {name!r}; write conllu with --to")
        key, old = re.sub(r"[\s|=]", "", name.title()), Cells(misc).decoded
        notes = [f"{key}={value.strip().translate(_ESCAPES)}" for value in layer.values]
        outdated = re.compile(rf"(\A|\|){re.escape(key)}=[^|]*")
        old = old.renamed([outdated.sub("", value).strip("|") or None for value in old.values])
        pairs = zip(old.tolist(), layer.renamed(notes).tolist(), strict=True)
        return Strings.of(["|".join(filter(None, pair)) or NO_VALUE for pair in pairs])
