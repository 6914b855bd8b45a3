"""The formats that are CoNLL-U with other columns: CoNLL-U Plus, CoNLL-X and CoNLL-2009."""

import re
from collections.abc import Sequence
from typing import ClassVar, Self

import attrs

from postag.formats.base import Format
from postag.formats.builtin.conllu import FIELDS, ConlluFormat
from postag.formats.chunk import Chunk
from postag.text.corpus import CONFIDENCE, FEATS, LEMMA, UPOS, XPOS, Corpus

_DECLARATION = re.compile(rb"\s*# *global\.columns *=(.*)\n?")


@attrs.frozen(kw_only=True)
class ConlluPlusFormat(ConlluFormat):
    """CoNLL-U with the columns that its first line declares. Any layer gets a column."""

    has_columns = True

    def fitted(self, head: Chunk) -> Self:
        declared = _DECLARATION.match(head.data)
        fields = tuple(declared[1].decode().lower().split()) if declared else FIELDS
        if "form" not in fields or len(set(fields)) < len(fields):
            raise head.error("global.columns must name FORM, and no column twice", head.line)
        return ConlluFormat.fitted(attrs.evolve(self, fields=fields), head)

    def read(self, chunk: Chunk) -> Corpus:
        if chunk.line == 1 and (declared := _DECLARATION.match(chunk.data)):
            line = 1 + declared[0].count(b"\n")
            chunk = chunk._replace(data=chunk.data[declared.end() :], line=line)
        return super().read(chunk)

    def header(self) -> str:
        return f"# global.columns = {' '.join(self.fields).upper()}\n"

    def new_layer(self, kind: str, corpus: Corpus) -> str | None:
        widened = attrs.evolve(self, fields=(*self.fields, *kind.split("+")))
        return ConlluFormat.new_layer(widened, kind, corpus) or Format.new_layer(self, kind, corpus)

    def for_corpora(self, samples: Sequence[Corpus]) -> Self:
        writer = super().for_corpora(samples)
        names = [name for sample in samples for name in sample.layers if name != sample.main]
        names = [part for name in [writer.main, *names] for part in name.split("+")]
        names = [name for name in names if name != CONFIDENCE or "misc" not in self.fields]
        fields = dict.fromkeys([*self.fields, *map(self.field_for, names)])
        return attrs.evolve(writer, fields=tuple(fields))

    def field_for(self, name: str) -> str:
        return "_".join(name.lower().split())

    def write(self, corpus: Corpus) -> bytes:
        """The header declares the columns, so no comment from a CoNLL-U file may."""
        return re.sub(rb"(?m)^# *global\.columns *=.*\n", b"", super().write(corpus))


@attrs.frozen(kw_only=True)
class ConllXFormat(ConlluFormat):
    """The ten columns of CoNLL-X, or its first six or eight. The coarse tags are `cpos`."""

    fewest_fields: ClassVar[int] = 6

    fields: tuple[str, ...] = (*FIELDS[:3], "cpos", *FIELDS[4:8], "phead", "pdeprel")
    main: str = "cpos"

    def fitted(self, head: Chunk) -> Self:
        lines = (text for _, text in head.lines() if text.strip() and not text.startswith("#"))
        width = max(next(lines, "\t".join(self.fields)).count("\t") + 1, self.fewest_fields)
        return ConlluFormat.fitted(attrs.evolve(self, fields=self.fields[:width]), head)

    def field_for(self, name: str) -> str:
        return name if name != UPOS else "cpos" if "cpos" in self.fields else XPOS


@attrs.frozen(kw_only=True)
class Conll2009Format(ConllXFormat):
    """The columns of CoNLL-2009. Those with predictions are `plemma`, `ppos`, `pfeat`."""

    is_open_ended = True
    fewest_fields = 12

    fields: tuple[str, ...] = (
        *("id", "form", LEMMA, "plemma", XPOS, "ppos", FEATS, "pfeat"),
        *("head", "phead", "deprel", "pdeprel", "fillpred", "pred"),
    )
    main: str = XPOS
