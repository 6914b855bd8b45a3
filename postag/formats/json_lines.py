"""JSON Lines."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

import attrs

from postag.formats.base import Chunk, Format, confidences_of, n_best_of
from postag.formats.layout import UD_COLUMNS, tag_names_for
from postag.text.batch import names_of
from postag.text.corpus import Corpus

WORD_KEYS = ("words", "tokens")
TAG_KEYS = ("tags", "upos", "pos", "pos_tags", "xpos")

_ADVICE = 'write each sentence as {"words": ["Time", "flies"], "tags": ["NOUN", "VERB"]}'
_SURROGATE = re.compile("[\ud800-\udfff]")


class JsonLinesFormat(Format):
    """A JSON object a line, with the lists "words" and "tags". Tagging keeps its other keys."""

    holds = frozenset({"tags", "confidences", "n_best"})

    def read(self, chunk: Chunk) -> Corpus:
        sentences = [self._pairs(record, chunk, line) for line, record in _records(chunk)]
        corpus = Corpus.of(sentences)
        return attrs.evolve(corpus, origin=chunk.origin_of_lines(corpus.batch.sentence_starts))

    def write(self, corpus: Corpus) -> bytes:
        return _lines([{"words": words} for words in corpus.words()], corpus, lambda _: "tags")

    def retag(self, chunk: Chunk, corpus: Corpus) -> bytes:
        return _lines([record for _, record in _records(chunk)], corpus, self._tag_key)

    def _tag_key(self, record: dict[str, Any]) -> str:
        if self.column in record or self.column not in (None, *UD_COLUMNS):
            return str(self.column)
        return next((key for key in tag_names_for(self.column, TAG_KEYS) if key in record), "tags")

    def _pairs(
        self, record: dict[str, Any] | None, chunk: Chunk, line: int
    ) -> list[tuple[str, str | None]]:
        if record is None:
            return []
        keys = (self.word_column,) if self.word_column else WORD_KEYS
        words = next((record[key] for key in keys if key in record), None)
        if not (isinstance(words, list) and set(map(type, words)) <= {str}):
            raise chunk.error(f'"{keys[0]}" must be a list of strings; {_ADVICE}', line)
        key = self._tag_key(record)
        tags = [None] * len(words) if record.get(key) is None else record[key]
        if not (isinstance(tags, list) and set(map(type, tags)) <= {str, type(None)}):
            raise chunk.error(f'"{key}" must be a list of strings, with null for no tag', line)
        if len(words) != len(tags):
            raise chunk.error(f"there are {len(words)} words, but {len(tags)} tags", line)
        if _SURROGATE.search("".join([*words, *filter(None, tags)])):
            raise chunk.error("a \\u escape is only half of a character", line)
        return list(zip(words, tags, strict=True))


def _records(chunk: Chunk) -> Iterator[tuple[int, dict[str, Any] | None]]:
    """Each line's object. A list of words or of pairs becomes one, and a blank line `None`."""
    for line, text in chunk.lines():
        if not text.strip():
            yield line, None
            continue
        try:
            record = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise chunk.error(
                f"not JSON ({getattr(error, 'msg', error)}); {_ADVICE}", line
            ) from None
        if isinstance(record, list):
            paired = record and all(isinstance(item, list) and len(item) == 2 for item in record)
            columns = map(list, zip(*record, strict=True)) if paired else [record]
            record = dict(zip(("words", "tags"), columns, strict=False))
        if not isinstance(record, dict):
            raise chunk.error(f"not an object; {_ADVICE}", line)
        yield line, record


def _lines(
    records: list[dict[str, Any] | None], corpus: Corpus, key_of: Callable[[dict[str, Any]], str]
) -> bytes:
    split, confidences, lists = corpus.batch.split, confidences_of(corpus), n_best_of(corpus)
    tags = split(names_of(corpus.tags, [*corpus.tagset, None]))
    rounded = None if confidences is None else split(confidences.round(4).tolist())
    lines = []
    for index, record in enumerate(records):
        if record is not None:
            if any(tag is not None for tag in tags[index]) or not tags[index]:
                record[key_of(record)] = tags[index]
            if rounded is not None:
                record["confidences"] = rounded[index]
            if lists is not None:
                record["n_best"] = [{"tags": t, "probability": p} for t, p in lists[index]]
        lines.append("\n" if record is None else json.dumps(record, ensure_ascii=False) + "\n")
    return "".join(lines).encode(errors="backslashreplace")  # As JSON writes a lone surrogate.
