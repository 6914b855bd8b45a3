"""JSON Lines."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any, Self, TypeAlias

import attrs

from postag.arrays import starts_of
from postag.errors import OutputError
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
_decode = json.JSONDecoder().raw_decode
_encode = json.JSONEncoder(ensure_ascii=False).encode


@attrs.frozen(kw_only=True)
class JsonLinesFormat(Format):
    """A JSON object a line. "words" is a list, and any other with a string a word is a layer."""

    holds = frozenset({"tags", "layers", "confidences", "n_best"})

    keys: tuple[str, ...] = ("tags",)
    """The keys of the layers, with the tags' key first."""

    other_keys: tuple[str, ...] = ()
    stand_ins: tuple[str, ...] = ()
    """The keys that hold the tags in a line that lacks the usual one."""

    @property
    def extras(self) -> str:
        return ", ".join(self.other_keys)

    def fitted(self, head: Chunk) -> Self:
        values: dict[str, list[str]] = {}
        others: dict[str, None] = {}
        for line, record in _records(head):
            words = self._words(record, head, line)
            for key, items in record.items():
                if items is not words and _fault_of(key, items, words):
                    others[key] = None
                elif items is not words and items is not None:
                    values.setdefault(key, []).extend(filter(None, items))
        keys = [key for key in values if key not in others]
        usual = [key for key in TAG_KEYS if key in values and (key, self.column) != (UPOS, XPOS)]
        fit = [key for key in usual if key in keys and not are_labels(values[key])]
        main = [*fit, *usual, "tags"][0]
        if self.column in {*values, *others} or self.column not in (None, TAG, UPOS, XPOS):
            main, fit = str(self.column), []
        layers = tuple(dict.fromkeys([main, *keys]))
        return attrs.evolve(self, keys=layers, other_keys=tuple(others), stand_ins=tuple(fit))

    def require_tags(self, head: Chunk) -> None:
        for key in self.other_keys:
            if key == self.keys[0] or (key in TAG_KEYS and not self.read(head).tagset):
                attrs.evolve(self, keys=(key,), other_keys=()).read(head)

    def read(self, chunk: Chunk) -> Corpus:
        sentences: list[list[str]] = []
        columns: dict[str, list[str | None]] = {
            k: [] for k in self.keys if k not in self.other_keys
        }
        for line, record in _records(chunk):
            sentences.append(words := self._words(record, chunk, line))
            for key in filter(record.__contains__, self.stand_ins):
                record.setdefault(self.keys[0], record[key])
            for key, column in columns.items():
                if fault := _fault_of(key, record.get(key), words):
                    raise chunk.error(fault, line)
                column += record.get(key) or [None] * len(words)
        batch, names = (
            Batch.of(sentences),
            dict(zip(self.keys, layer_names(self.keys), strict=True)),
        )
        lines = Strings.of([text for _, text in chunk.lines()])
        return Corpus(
            batch,
            {names[key]: Layer.of(column) for key, column in columns.items()},
            names[self.keys[0]],
            origin=chunk.origin_of_lines(starts_of(list(map(len, sentences)))),
            verbatim=Verbatim.of(self, blanks(batch.n_tokens), lines),
        )

    def new_layer(self, kind: str, corpus: Corpus) -> str | None:
        source = (self.verbatim_of(corpus) or Verbatim.absent(corpus.batch)).first_format
        for name in layer_names(source.other_keys) if isinstance(source, JsonLinesFormat) else ():
            corpus = corpus.with_layer(name, Layer.empty(corpus.n_tokens))
        return super().new_layer(kind, corpus)

    def write(self, corpus: Corpus) -> bytes:
        verbatim, split = self.verbatim_of(corpus), corpus.batch.split
        source = verbatim and verbatim.first_format
        keys = {TAG: "tags", CONFIDENCE: "confidences"}
        replaceable = {"confidences", "n_best"}
        if isinstance(source, JsonLinesFormat):
            replaceable.update(source.keys)
            keys |= dict(zip(layer_names(source.keys), source.keys, strict=True))
        else:
            keys |= {TAG: "other_tags", "words": "other_words"} | {corpus.main: "tags"}
        columns: dict[str, list[Any]] = {}
        for name in sorted(
            corpus.layers, key=lambda name: (name != corpus.main, name == CONFIDENCE)
        ):
            values = corpus.layer(name).tolist()
            if name == CONFIDENCE and all(
                re.fullmatch(r"\d\.\d+", v) for v in corpus.layer(name).values
            ):
                values = [value and float(value) for value in values]  # type: ignore[misc]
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
            if old and key not in replaceable:
                raise OutputError(f'a line has other data under "{key}"; name a key with --column')
            if nfc(_encode(old)) != _encode(new):
                parts, done = [*parts, line[done:start], _encode(new)], end
    added = [(key, new) for key, new in members.items() if new.count(None) < len(new) or not new]
    parts += [line[done:end], *(f", {_encode(key)}: {_encode(new)}" for key, new in added)]
    return "".join([*parts, line[end:]])
