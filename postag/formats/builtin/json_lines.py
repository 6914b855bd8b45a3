"""JSON Lines."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any, Self, TypeAlias

import attrs

from postag.errors import InputError, OutputError
from postag.formats.base import Format
from postag.formats.chunk import Chunk
from postag.formats.tables.headers import layer_names
from postag.text.batch import Batch
from postag.text.corpus import CONFIDENCE, TAG, UPOS, XPOS, Corpus
from postag.text.layer import Layer
from postag.text.strings import Strings, nfc
from postag.text.tagsets import are_labels
from postag.text.verbatim import Verbatim, blanks

Record: TypeAlias = dict[Any, Any]

WORD_KEYS = ("words", "tokens")
TAG_KEYS = ("tags", "upos", "pos", "pos_tags", "xpos")

_ADVICE = 'write each sentence as {"words": ["Time", "flies"], "tags": ["NOUN", "VERB"]}'
_SURROGATE = re.compile("[\ud800-\udfff]")
_PUNCTUATION = re.compile(r"[\s{,:]*")
_is_fraction = re.compile(r"\d\.\d+").fullmatch
_decode = json.JSONDecoder().raw_decode
_encode = json.JSONEncoder(ensure_ascii=False).encode


@attrs.frozen(kw_only=True)
class JsonLinesFormat(Format):
    """A JSON object a line. "words" is a list, and any other with a string a word is a layer."""

    holds = frozenset({"tags", "layers", "confidences", "n_best"})

    keys: tuple[str, ...] = ("tags",)
    """The keys of the layers, with the tags' key first."""

    other_keys: tuple[str, ...] = ()
    is_tagged: bool = False

    def extras(self, writer: Format) -> str:
        return ", ".join(self.other_keys)

    def fitted(self, head: Chunk) -> Self:
        _, layers, faults = self._columns(head)
        usual = [key for key in TAG_KEYS if key in layers and (key, self.column) != (UPOS, XPOS)]
        fit = [key for key in usual if not are_labels(list(filter(None, layers[key])))]
        main = [*fit, *usual, *(key for key in TAG_KEYS if key in faults), "tags"][0]
        if self.column in {*layers, *faults} or self.column not in (None, TAG, UPOS, XPOS):
            main = str(self.column)
        return attrs.evolve(self, keys=(main,), other_keys=tuple(faults), is_tagged=main in layers)

    def require_tags(self, head: Chunk) -> None:
        (_, layers, faults), main = self._columns(head), self.keys[0]
        if main in faults:
            raise faults[main]
        for key in (key for key in TAG_KEYS if key in layers and key != main and not self.column):
            if any(
                mine is None is not other
                for mine, other in zip(layers[main], layers[key], strict=True)
            ):
                cause = f'some lines have tags under "{main}", and others under "{key}"'
                raise head.error(f"{cause}; say which with --column", head.line)

    def read(self, chunk: Chunk) -> Corpus:
        (sentences, layers, faults), main = self._columns(chunk), self.keys[0]
        if self.is_tagged and main in faults:
            raise faults[main]
        keys, batch = tuple(dict.fromkeys([main, *layers])), Batch.of(sentences)
        names = dict(zip(keys, layer_names(keys), strict=True))
        lines = Strings.of([text for _, text in chunk.lines()])
        source = attrs.evolve(self, keys=keys, other_keys=tuple(faults))
        return Corpus(
            batch,
            {names[key]: Layer.of(layers[key]) for key in keys if key in layers},
            names[main],
            origin=chunk.origin_of_lines(batch.sentence_starts),
            verbatim=Verbatim.of(source, blanks(batch.n_tokens), lines),
        )

    def _columns(
        self, chunk: Chunk
    ) -> tuple[list[list[str]], dict[str, list[str | None]], dict[str, InputError]]:
        """The sentences, the values under each key that is a layer, and why the others are none."""
        sentences, n_words = [], 0
        layers: dict[str, list[str | None]] = {}
        faults: dict[str, InputError] = {}
        for line, record in _records(chunk):
            sentences.append(words := self._words(record, chunk, line))
            for key, items in record.items():
                if items is words or items is None or key in faults:
                    continue
                if fault := _fault_of(key, items, words):
                    faults[key] = chunk.error(fault, line)
                else:
                    values = layers.setdefault(key, [])
                    values += [None] * (n_words - len(values)) + items
            n_words += len(words)
        whole = {k: v + [None] * (n_words - len(v)) for k, v in layers.items() if k not in faults}
        return sentences, whole, faults

    def new_layer(self, kind: str, corpus: Corpus) -> str | None:
        source = (self.verbatim_of(corpus) or Verbatim.absent(corpus.batch)).first_format
        for name in layer_names(source.other_keys) if isinstance(source, JsonLinesFormat) else ():
            corpus = corpus.with_layer(name, Layer.empty(corpus.n_tokens))
        return super().new_layer(kind, corpus)

    def write(self, corpus: Corpus) -> bytes:
        verbatim, split = self.verbatim_of(corpus), corpus.batch.split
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
        columns: dict[str, list[Any]] = {}
        for name in sorted(corpus.layers, key=lambda n: (n != corpus.main, n == CONFIDENCE)):
            values: list[Any] = corpus.layer(name).tolist()
            if name == CONFIDENCE and all(map(_is_fraction, corpus.layer(name).values)):
                values = [value and float(value) for value in values]
            columns[keys.get(name, name)] = split(values)
        if corpus.n_best is not None:
            columns["n_best"] = [
                [{"tags": t, "probability": p} for t, p in n] for n in corpus.n_best
            ]
        if verbatim:
            lines = verbatim.after.tolist()
        else:
            lines = [_encode({"words": words}) for words in corpus.words()]
        for index, line in enumerate(lines):
            members = {key: column[index] for key, column in columns.items()}
            lines[index] = (line.strip() and _with_members(line, members, replaceable)) + "\n"
        return "".join(lines).encode(errors="backslashreplace")  # As JSON writes a lone surrogate.

    def _words(self, record: Record, chunk: Chunk, line: int) -> list[str]:
        keys = (self.word_column,) if self.word_column else WORD_KEYS
        words = next((record[key] for key in (*keys, None) if key in record), None)
        if not (isinstance(words, list) and set(map(type, words)) <= {str}):
            raise chunk.error(f'"{keys[0]}" must be a list of strings; {_ADVICE}', line)
        if _SURROGATE.search("".join(words)):
            raise chunk.error("a \\u escape is only half of a character", line)
        return words


def _records(chunk: Chunk) -> Iterator[tuple[int, Record]]:
    for line, text in chunk.lines():
        try:
            record = _as_record(json.loads(text)) if text.strip() else {None: []}
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise chunk.error(f"not JSON ({cause}); {_ADVICE}", line) from None
        if not isinstance(record, dict):
            raise chunk.error(f"not an object; {_ADVICE}", line)
        yield line, record


def _as_record(value: Any) -> Any:
    """A list of words, or of words with their tags, stands for an object."""
    if not isinstance(value, list):
        return value
    is_paired = value and all(isinstance(item, list) and len(item) == 2 for item in value)
    columns = map(list, zip(*value, strict=True)) if is_paired else [value]
    return dict(zip(("words", "tags"), columns, strict=False))


def _fault_of(key: str, items: object, words: list[str]) -> str:
    """Why a value is no layer of these words, if it is none."""
    if items is None:
        return ""
    if not (isinstance(items, list) and set(map(type, items)) <= {str, type(None)}):
        return f'"{key}" must be a list of strings, with null for no tag'
    if len(items) != len(words):
        return f"there are {len(words)} words, but {len(items)} {key}"
    return "a \\u escape is only half of a character" * bool(
        _SURROGATE.search("".join(filter(None, items)))
    )


def _with_members(line: str, members: Record, replaceable: Collection[str]) -> str:
    """The object on this line with these members. All its other text stays as it is."""
    if line.lstrip().startswith("["):
        line = _encode(_as_record(json.loads(line)))
    members, parts, done, end = dict(members), list[str](), 0, 0
    while line[start := _PUNCTUATION.match(line, end).end()] != "}":  # type: ignore[union-attr]
        key, end = _decode(line, start)
        old, end = _decode(line, start := _PUNCTUATION.match(line, end).end())  # type: ignore[union-attr]
        if key in members and (new := members.pop(key)) != old and (old or any(new)):
            is_ours = (
                key == "confidences"
                and isinstance(old, list)
                and all(type(p) is float and 0 <= p <= 1 for p in old)
            )
            if old and key not in replaceable and not is_ours:
                raise OutputError(f'a line has other data under "{key}"; name a key with --column')
            if nfc(_encode(old)) != _encode(new):
                parts, done = [*parts, line[done:start], _encode(new)], end
    added = [(key, new) for key, new in members.items() if new.count(None) < len(new) or not new]
    parts += [line[done:end], *(f", {_encode(key)}: {_encode(new)}" for key, new in added)]
    return "".join([*parts, line[end:]])
