"""JSON Lines."""

import json
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NamedTuple, Self
from weakref import WeakKeyDictionary

import attrs
import numpy as np

from postag.arrays import Mask, Offsets, starts_of
from postag.errors import InputError, OutputError
from postag.formats.base import Format
from postag.formats.builtin.json_records import (
    HALF_CHARACTER,
    NO_MEMBERS,
    NOT_STRINGS,
    SOUND,
    Edits,
    Members,
    Records,
    encode_json,
)
from postag.formats.chunk import Chunk
from postag.formats.distinct import as_layer, rewritten, starts_with
from postag.formats.joining import join_each, join_sentences, repeated
from postag.formats.json_values import NO_NODE, NULL, STRING
from postag.formats.tables.headers import layer_names
from postag.text.batch import Batch
from postag.text.corpus import CONFIDENCE, TAG, UPOS, XPOS, Corpus
from postag.text.layer import UNTAGGED, Layer
from postag.text.strings import Strings, nfc
from postag.text.tagsets import are_labels
from postag.text.verbatim import Verbatim, blanks

WORD_KEYS = ("words", "tokens")
TAG_KEYS = ("tags", "upos", "pos", "pos_tags", "xpos")

_ADVICE = 'write each sentence as {"words": ["Time", "flies"], "tags": ["NOUN", "VERB"]}'
_HALF_CHARACTER = "a \\u escape is only half of a character"
_SURROGATE_BYTE = 0xED
_is_fraction = re.compile(r"\d\.\d+").fullmatch

# Lines that are written back whole need not be parsed again. An entry goes when its corpus does.
_PARSED = WeakKeyDictionary[Verbatim, Records]()


class _Columns(NamedTuple):
    records: Records
    batch: Batch
    layers: dict[str, Layer]
    faults: dict[str, InputError]
    """Why each other key is no layer."""


@attrs.frozen(kw_only=True)
class JsonLinesFormat(Format):
    """A JSON object a line. "words" is a list, and any other with a string a word is a layer."""

    chunk_size = 1 << 19
    holds = frozenset({"tags", "layers", "confidences", "n_best"})

    keys: tuple[str, ...] = ("tags",)
    """The keys of the layers, with the tags' key first."""

    other_keys: tuple[str, ...] = ()
    is_tagged: bool = False

    def extras(self, writer: Format) -> str:
        return ", ".join(self.other_keys)

    def fitted(self, head: Chunk) -> Self:
        _, _, layers, faults = self._columns(head)
        usual = [key for key in TAG_KEYS if key in layers and (key, self.column) != (UPOS, XPOS)]
        fit = [key for key in usual if not are_labels(list(filter(None, layers[key].tolist())))]
        main = [*fit, *usual, *(key for key in TAG_KEYS if key in faults), "tags"][0]
        if self.column in {*layers, *faults} or self.column not in (None, TAG, UPOS, XPOS):
            main = str(self.column)
        return attrs.evolve(self, keys=(main,), other_keys=tuple(faults), is_tagged=main in layers)

    def require_tags(self, head: Chunk) -> None:
        (_, _, layers, faults), main = self._columns(head), self.keys[0]
        if main in faults:
            raise faults[main]
        for key in (key for key in TAG_KEYS if key in layers and key != main and not self.column):
            if ((layers[main].ids == UNTAGGED) & (layers[key].ids != UNTAGGED)).any():
                cause = f'some lines have tags under "{main}", and others under "{key}"'
                raise head.error(f"{cause}; say which with --column", head.line)

    def read(self, chunk: Chunk) -> Corpus:
        (records, batch, layers, faults), main = self._columns(chunk), self.keys[0]
        if self.is_tagged and main in faults:
            raise faults[main]
        keys = tuple(dict.fromkeys([main, *layers]))
        names = dict(zip(keys, layer_names(keys), strict=True))
        source = attrs.evolve(self, keys=keys, other_keys=tuple(faults))
        verbatim = Verbatim.of(source, blanks(batch.n_tokens), records.lines)
        _PARSED[verbatim] = records
        return Corpus(
            batch,
            {names[key]: layers[key] for key in keys if key in layers},
            names[main],
            origin=chunk.origin_of_lines(batch.sentence_starts),
            verbatim=verbatim,
        )

    def new_layer(self, kind: str, corpus: Corpus) -> str | None:
        source = (self.verbatim_of(corpus) or Verbatim.absent(corpus.batch)).first_format
        for name in layer_names(source.other_keys) if isinstance(source, JsonLinesFormat) else ():
            corpus = corpus.with_layer(name, Layer.empty(corpus.n_tokens))
        return super().new_layer(kind, corpus)

    def write(self, corpus: Corpus) -> bytes:
        verbatim, bounds = self.verbatim_of(corpus), corpus.batch.sentence_starts
        source = verbatim and verbatim.first_format
        keys = {TAG: "tags", CONFIDENCE: "confidences"}
        replaceable = {"n_best"}
        if isinstance(source, JsonLinesFormat):
            replaceable |= set(source.keys) - set(source.other_keys) | {
                source.keys[0] if self.column else ""
            }
            keys |= dict(zip(layer_names(source.keys), source.keys, strict=True))
        else:
            keys |= {TAG: "other_tags", "words": "other_words"} | {corpus.main: "tags"}
        names = sorted(corpus.layers, key=lambda name: (name != corpus.main, name == CONFIDENCE))
        names_by_key = {keys.get(name, name): name for name in names}
        if verbatim:
            records = _PARSED.get(verbatim) or Records.of(verbatim.after)
        else:
            words = _lists(as_layer(corpus.batch.written), bounds, '{"words": [', "]}")
            records = Records.of(words)
        edits = []
        for key, name in names_by_key.items():
            if key != "n_best" or corpus.n_best is None:
                edits += _with_layer(records, key, corpus, name, replaceable)
        if corpus.n_best is not None:
            lists = ([{"tags": t, "probability": p} for t, p in n] for n in corpus.n_best)
            texts = Strings.of(list(map(encode_json, lists)))
            old = records.members.get("n_best", NO_MEMBERS)
            edits.append(_replacing(records, "n_best", old, texts, replaceable))
            edits.append(records.adding("n_best", np.ones(texts.size, np.bool_), texts))
        text = records.edited(edits)
        if _SURROGATE_BYTE in text:  # JSON writes a lone surrogate as an escape.
            text = text.decode(errors="surrogatepass").encode(errors="backslashreplace")
        return text

    def _columns(self, chunk: Chunk) -> _Columns:
        lines = chunk.line_texts()
        records = Records.of(rewritten(lines, ~starts_with(lines, "{"), _as_object))
        batch, word_lists = self._words(records, chunk)
        layers, faults = [], []
        for key, members in records.members.items():
            is_null = records.nodes.kinds[members.values] == NULL
            members = members.only(~is_null & (members.values != word_lists[members.lines]))
            if not len(members.lines):
                continue
            layer, flaws = records.layer(members, batch.sentence_starts)
            if (flaws == SOUND).all():
                layers.append((members.values[0], key, layer))
                continue
            first = (flaws != SOUND).argmax()
            line, value = members.lines[first], members.values[first]
            cause = f"there are {batch.lengths[line]} words, but {records.nodes.sizes[value]} {key}"
            if flaws[first] == NOT_STRINGS:
                cause = f'"{key}" must be a list of strings, with null for no tag'
            elif flaws[first] == HALF_CHARACTER:
                cause = _HALF_CHARACTER
            faults.append((value, key, chunk.error(cause, chunk.line + line)))
        return _Columns(
            records,
            batch,
            {key: layer for _, key, layer in sorted(layers)},
            {key: fault for _, key, fault in sorted(faults)},
        )

    def _words(self, records: Records, chunk: Chunk) -> tuple[Batch, Offsets]:
        """The sentences, and the node of each line's list of words. Refuse a faulty line."""
        keys = (self.word_column,) if self.word_column else WORD_KEYS
        lists, n_lines = np.full(records.lines.size, NO_NODE), len(records.roots) - 1
        for lines, values in (records.members.get(key, NO_MEMBERS) for key in reversed(keys)):
            lists[lines] = values
        found = Members(np.arange(len(lists)), lists).only(lists != NO_NODE)
        found = found.only(records.nodes.are_lists_of(found.values, STRING))
        lengths, lacks_words = np.zeros(n_lines, np.int64), np.diff(records.roots) > 0
        lengths[found.lines], lacks_words[found.lines] = records.nodes.sizes[found.values], False
        bounds = starts_of(lengths)
        words, is_half = records.strings(records.items(found, bounds)[1])
        faults = dict.fromkeys(
            bounds.searchsorted(np.flatnonzero(is_half), "right") - 1, _HALF_CHARACTER
        )
        no_words = f'"{keys[0]}" must be a list of strings; {_ADVICE}, or use --text-field'
        faults |= dict.fromkeys(np.flatnonzero(lacks_words), no_words)
        if n_lines < records.lines.size:
            faults[n_lines] = f"{_why_no_object(records.lines.at(n_lines))}; {_ADVICE}"
        if faults:
            raise chunk.error(faults[min(faults)], chunk.line + min(faults))
        return Batch.of_strings(words, bounds), lists


def _as_object(line: str) -> str:
    """A list of words, or of words with their tags, stands for an object."""
    if line.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):  # The line is refused when its turn comes.
            items = json.loads(line)
            is_paired = items and all(isinstance(item, list) and len(item) == 2 for item in items)
            columns = zip(*items, strict=True) if is_paired else [items]
            line = encode_json(dict(zip(("words", "tags"), columns, strict=False)))
            return line.encode(errors="backslashreplace").decode()
    return line if line.strip() else ""


def _why_no_object(line: str) -> str:
    try:
        json.loads(line)
    except (ValueError, RecursionError) as error:
        return f"not JSON ({getattr(error, 'msg', error)})"
    return "not an object"


def _lists(
    layer: Layer,
    bounds: Offsets,
    opening: str = "[",
    closing: str = "]",
    spell: Callable[[str], str] = encode_json,
) -> Strings:
    """Each sentence's values as a JSON list."""
    items = Strings.of([*map(spell, layer.values), "null"]).take(layer.ids)
    inside = join_sentences([(items, ", ")], bounds, closing)
    return join_each([(repeated(opening, inside.size), ""), (inside, "")])


def _with_layer(
    records: Records, key: str, corpus: Corpus, name: str, replaceable: Collection[str]
) -> list[Edits]:
    """The edits that put a layer under a key. A list that has these values stays as it is."""
    layer, bounds = corpus.layer(name), corpus.batch.sentence_starts
    members = records.members.get(key, NO_MEMBERS)
    is_numeric = name == CONFIDENCE and all(map(_is_fraction, layer.values))
    texts = _lists(layer, bounds, spell=(lambda p: repr(float(p))) if is_numeric else encode_json)
    is_worth_adding = _in_sentences(layer.ids != UNTAGGED, bounds) | (np.diff(bounds) == 0)
    edits = [records.adding(key, is_worth_adding, texts)]
    if len(members.lines) and not is_numeric:
        old, flaws = records.layer(members, bounds)
        differs = old.ids_in(layer.values, absent=len(layer.values)) != layer.ids
        is_changed = (flaws == SOUND) & _in_sentences(differs, bounds)[members.lines]
        if is_changed.any() and key not in replaceable:
            raise _other_data(key)
        edits.append(records.replacing(members.only(is_changed), texts))
        members = members.only(flaws != SOUND)
    return [_replacing(records, key, members, texts, replaceable), *edits]


def _replacing(
    records: Records, key: str, members: Members, texts: Strings, replaceable: Collection[str]
) -> Edits:
    """The edits that put `texts` in the place of values that are no lists of tags."""

    def is_replaced(old_text: str, new_text: str) -> bool:
        old, new = json.loads(old_text), json.loads(new_text)
        if new == old or not (old or any(new)):
            return False
        is_ours = (
            key == "confidences"
            and isinstance(old, list)
            and all(type(p) is float and 0 <= p <= 1 for p in old)
        )
        if old and key not in replaceable and not is_ours:
            raise _other_data(key)
        return nfc(encode_json(old)) != new_text

    pairs = records.nodes.texts.take(members.values).tolist(), texts.take(members.lines).tolist()
    return records.replacing(
        members.only(np.fromiter(map(is_replaced, *pairs, strict=True), np.bool_)), texts
    )


def _in_sentences(is_marked: Mask, bounds: Offsets) -> Mask:
    """Whether each sentence has a marked word."""
    return np.diff(starts_of(is_marked)[bounds]) > 0


def _other_data(key: str) -> OutputError:
    return OutputError(f'a line has other data under "{key}"; name a key with --column')
