# mypy: disable-error-code="import-not-found, no-untyped-call"
"""The spaCy component: `nlp.add_pipe("postag", config={"model": "en"})`.

spaCy imports this module for every pipeline, used or not, so it must not import the taggers.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from postag.errors import MissingExtraError
from postag.files import FilePath

if TYPE_CHECKING:
    from postag.taggers.base import Tagger

try:
    from spacy.language import Language
    from spacy.parts_of_speech import IDS
    from spacy.tokens import Doc, Token
    from spacy.util import minibatch
except ModuleNotFoundError as error:
    raise MissingExtraError.of("spacy") from error

__all__ = ["SpacyTagger"]

MODEL_FILE = "model.postag"


class SpacyTagger:
    """Sets `Token.tag_`. A model of universal tags sets `pos_`, and `tag_` only if it is empty."""

    def __init__(self, model: str) -> None:
        self._model = model

    @cached_property
    def tagger(self) -> "Tagger":
        """Opened on first use: a saved pipeline has its own copy, and the file may be gone."""
        return _load(self._model)

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            self._annotate(batch)
            yield from batch

    def to_disk(self, path: FilePath, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        self.tagger.save(Path(path, MODEL_FILE))

    def from_disk(self, path: FilePath, *, exclude: Iterable[str] = ()) -> Self:
        self.tagger = _load(Path(path, MODEL_FILE))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        from postag.storage import saved_bytes

        return saved_bytes(self.tagger)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        from postag.storage import load_bytes
        from postag.taggers.base import Tagger

        self.tagger = load_bytes(data, Tagger, "the postag component")  # type: ignore[type-abstract]
        return self

    def _annotate(self, docs: list[Doc]) -> None:
        is_universal = all(tag in IDS for tag in self.tagger.tagset)

        def assign(token: Token, tag: str, pos: str) -> None:
            if is_universal:
                token.pos_ = pos
            if not (is_universal and token.tag):
                token.tag_ = tag

        sentences: list[list[Token]] = []
        for doc in docs:
            for span in doc.sents if doc.has_annotation("SENT_START") else [doc[:]]:
                sentences.append([])
                for token in span:
                    if token.is_space:  # No word to the model. These are spaCy's names for it.
                        assign(token, "_SP", "SPACE")
                    else:
                        sentences[-1].append(token)
        tagged = self.tagger.tag_many([token.text for token in tokens] for tokens in sentences)
        for tokens, tags in zip(sentences, tagged, strict=True):
            for token, tag in zip(tokens, tags, strict=True):
                assign(token, tag, tag)


def _load(model: FilePath) -> "Tagger":
    from postag.api import load

    return load(model)


def make_component(nlp: Language, name: str, model: str) -> SpacyTagger:
    return SpacyTagger(model)


Language.factory(
    "postag",
    default_config={"model": "en"},
    assigns=["token.tag", "token.pos"],
    func=make_component,
)
