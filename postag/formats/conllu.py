"""CoNLL-U, the format of Universal Dependencies."""

import re
import warnings
from collections.abc import Sequence
from typing import Self

import attrs
import numpy as np

from postag.arrays import Floats, Ids, rows_of
from postag.errors import OptionError
from postag.formats.base import NO_TAG, Chunk, Format, confidences_of, without_no_tag
from postag.formats.conllu_lines import FEATS, FORM, MISC, UPOS, XPOS, WordLines
from postag.formats.splicing import interleave, merged, replace
from postag.formats.tagsets import are_universal, column_for
from postag.text.batch import Batch
from postag.text.corpus import UNTAGGED, Corpus, Origin, renumber
from postag.text.strings import Strings

COLUMNS = {"upos": [UPOS], "xpos": [XPOS], "feats": [FEATS], "upos+feats": [UPOS, FEATS]}

_CONFIDENCE = re.compile(r"(\A|\|)Confidence=[^|]*")


@attrs.frozen(eq=False)
class _Fields(Origin):
    """An origin that knows where every field is, which spares `retag` a second scan."""

    found: WordLines


class ConlluFormat(Format):
    """Universal Dependencies' ten columns. Tagging fills one and keeps all else."""

    sentence_end = b"\n\n"
    chunk_size = 1 << 20
    holds = frozenset({"tags", "confidences"})

    def read(self, chunk: Chunk) -> Corpus:
        found, fields = WordLines.of(chunk), self._fields
        batch = Batch.of_strings(found.field(FORM), found.sentence_starts)
        origin = _Fields((chunk.path,), np.zeros(batch.n_tokens, np.int32), found.lines, found)

        def column(field: int) -> Corpus:
            return Corpus.of_strings(batch, found.field(field), origin)

        if FEATS not in fields:
            return without_no_tag(column(fields[0]))
        upos, features = without_no_tag(column(UPOS)), column(FEATS)
        if UPOS in fields:
            return _with_features(upos, without_no_tag(features))
        # Among words with features, a word that has a UPOS and `_` is annotated: it has none.
        annotated = without_no_tag(features).tags != UNTAGGED
        if annotated.any():
            annotated |= upos.tags != UNTAGGED
        return _renamed(features, np.where(annotated, features.tags, UNTAGGED), features.tagset)

    def write(self, corpus: Corpus) -> bytes:
        self.check_words(corpus, "\t\n\r")
        if not corpus.n_tokens:
            return b""
        (data, starts, ends), bounds = corpus.batch.written, corpus.batch.sentence_starts
        values, size = self._values(corpus), len(corpus.tagset) + 1
        columns = [values.get(field, [NO_TAG] * size) for field in range(FORM + 1, MISC)]
        tails = ["\t" + "\t".join(row) + "\t" for row in zip(*columns, strict=True)]
        numbers = np.arange(corpus.n_tokens) - bounds[rows_of(bounds)]
        # Only raw text has words that touch.
        touching = np.append(ends[:-1] == starts[1:], False).astype(np.int32)
        notes, noted = _noted([NO_TAG, "SpaceAfter=No"], touching, confidences_of(corpus))
        table, choices = merged(
            [[f"{n + 1}\t" for n in range(numbers.max() + 1)], tails, notes, ["\n", "\n\n"]],
            [numbers, corpus.tags % size, noted, np.roll(numbers, -1) == 0],
        )
        piece_starts, piece_ends = np.zeros((2, len(choices)), np.int64)
        piece_starts[1::4], piece_ends[1::4] = starts, ends
        return interleave(Strings(data, piece_starts, piece_ends), table, choices)

    def retag(self, chunk: Chunk, corpus: Corpus) -> bytes:
        found = corpus.origin.found if isinstance(corpus.origin, _Fields) else WordLines.of(chunk)
        choices = corpus.tags % (len(corpus.tagset) + 1)
        fields = [(found.field(f), names, choices) for f, names in self._values(corpus).items()]
        confidences = confidences_of(corpus)
        if confidences is not None:
            misc = Corpus.of_strings(corpus.batch, found.field(MISC))
            old = [*misc.tagset, NO_TAG]
            fields.append((found.field(MISC), *_noted(old, misc.tags % len(old), confidences)))
        return replace(fields)

    def for_tags(self, tagset: Sequence[str], head: Chunk | None, by_model: bool) -> Self:
        if self.column is not None and (head is not None or self.column.lower() in COLUMNS):
            return self  # Any other name is for the input, which is in another format.
        present = attrs.evolve(self, column="upos").read(head).tagset if head else ()
        column = column_for(tagset, present) if by_model else "upos"
        if column == "upos" and tagset and not are_universal(tagset):
            note = "these tags are not Universal Dependencies' own, and go to the UPOS column"
            warnings.warn(f"{note}; --column xpos or column= names another", stacklevel=1)
        return attrs.evolve(self, column=column)

    @property
    def _fields(self) -> list[int]:
        name = (self.column or "upos").lower()
        for column, fields in COLUMNS.items():
            if name == column or [name] == [str(field + 1) for field in fields]:
                return fields
        raise OptionError(f"CoNLL-U has no tag column {name!r}; choose from {', '.join(COLUMNS)}")

    def _values(self, corpus: Corpus) -> dict[int, list[str]]:
        """What each tag, and lastly no tag, puts in each of its fields."""
        fields = self._fields
        if fields == [FEATS]:
            tagset = tuple("none" if tag == NO_TAG else tag for tag in corpus.tagset)
            self.tag_names(attrs.evolve(corpus, tagset=tagset), "\t\n\r")
            return {FEATS: [*corpus.tagset, NO_TAG]}
        names = self.tag_names(corpus, "\t\n\r")
        if len(fields) == 1:
            return {fields[0]: names}
        parts = [name.partition("|") for name in names]
        return {UPOS: [p[0] or NO_TAG for p in parts], FEATS: [p[2] or NO_TAG for p in parts]}


def _with_features(upos: Corpus, features: Corpus) -> Corpus:
    """Tags such as `NOUN|Number=Plur`, or the UPOS alone for a word without features."""
    endings = [*(f"|{tag}" for tag in features.tagset), ""]
    pairs = upos.tags.astype(np.int64) * len(endings) + features.tags % len(endings)
    distinct, ids = np.unique(np.maximum(pairs, UNTAGGED), return_inverse=True)
    names = [
        upos.tagset[pair // len(endings)] + endings[pair % len(endings)] if pair >= 0 else NO_TAG
        for pair in distinct.tolist()
    ]
    return _renamed(upos, np.where(pairs < 0, UNTAGGED, ids), names)


def _renamed(corpus: Corpus, ids: Ids, names: Sequence[str]) -> Corpus:
    """The corpus with the tags `names[ids]`, numbered in the order of first sight."""
    tagset = tuple(dict.fromkeys(names[i] for i in dict.fromkeys(ids.tolist()) if i != UNTAGGED))
    return attrs.evolve(corpus, tags=renumber(ids, names, tagset), tagset=tagset)


def _noted(notes: list[str], choices: Ids, confidences: Floats | None) -> tuple[list[str], Ids]:
    """The MISC fields `notes[choices]`, each with its word's confidence."""
    if confidences is None:
        return notes, choices
    kept = [_CONFIDENCE.sub("", note).strip("|") for note in notes]
    kept = ["" if note in ("", NO_TAG) else f"{note}|" for note in kept]
    pairs = zip(choices.tolist(), confidences.tolist(), strict=True)
    noted = [f"{kept[choice]}Confidence={confidence:.4f}" for choice, confidence in pairs]
    return noted, np.arange(len(noted), dtype=np.int32)
