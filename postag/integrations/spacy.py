# mypy: disable-error-code="import-not-found, no-untyped-call"
"""The spaCy component: `nlp.add_pipe("postag", config={"model": "en"})`.

spaCy imports this module for every pipeline, used or not, so it must not import the taggers.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from postag.errors import MissingExtraError, ModelFileError
from postag.files import FilePath
lazy from postag.taggers.base import Tagger

try:
    from spacy.language import Language
    from spacy.parts_of_speech import IDS
    from spacy.scorer import Scorer
    from spacy.tokens import Doc, Token
    from spacy.training import Example
    from spacy.util import minibatch, raise_error
except ModuleNotFoundError as error:
    raise MissingExtraError.of("spacy") from error

__all__ = ["SpacyTagger"]

MODEL_FILE = "model.postag"
ATTRIBUTES = {"upos": "pos", "xpos": "tag", "feats": "morph", "lemma": "lemma"}

ErrorHandler = Callable[[str, Any, list[Doc], Exception], object]


class SpacyTagger:
    """Sets `pos_`, `tag_`, `morph` and `lemma_` from a model's layers upos, xpos, feats and lemma.

    A main layer of any other name sets `tag_`. So do universal tags, where it would stay empty.
    """

    def __init__(
        self, model: str, name: str = "postag", on_error: ErrorHandler = raise_error
    ) -> None:
        self._model, self.name, self._on_error = model, name, on_error

    @cached_property
    def tagger(self) -> Tagger:
        """Opened on first use: a saved pipeline has its own copy, and the file may be gone."""
        return _load(self._model)

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        """A document that fails goes to the error handler, and costs its batch no other."""
        for batch in minibatch(docs, batch_size):
            try:
                self._annotate(batch)
            except Exception:
                yield from self._one_by_one(batch)
            else:
                yield from batch

    @property
    def labels(self) -> tuple[str, ...]:
        """The tags. spaCy also asks for them before it has restored a saved pipeline's model."""
        with suppress(ModelFileError):
            return self.tagger.tagset
        return ()

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        """spaCy's own scores for the attributes that the model sets."""
        examples, scores = list(examples), dict[str, Any]()
        for attribute in dict.fromkeys(map(ATTRIBUTES.__getitem__, self._layers)):
            getter = (lambda token, _: token.morph.key) if attribute == "morph" else getattr
            scores |= Scorer.score_token_attr(examples, attribute, getter=getter)
            if attribute == "morph":
                scores |= Scorer.score_token_attr_per_feat(examples, attribute, getter=getter)
        return scores

    def get_error_handler(self) -> ErrorHandler:
        return self._on_error

    def set_error_handler(self, error_handler: ErrorHandler) -> None:
        self._on_error = error_handler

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

        self.tagger = load_bytes(data, Tagger, "the postag component")  # type: ignore[type-abstract]
        return self

    @property
    def _layers(self) -> list[str]:
        """The model's layers that spaCy has an attribute for, with upos+feats as its two parts."""
        from postag.taggers.layered import layers_of

        main, *others = layers_of(self.tagger)
        is_universal = all(tag.split("|")[0] in IDS for tag in self.tagger.tagset)
        first = (
            main.split("+")
            if main == "upos+feats"
            else [main if main == "feats" else "upos" if is_universal else "xpos"]
        )
        return [*first, *(name for name in others if name in ATTRIBUTES and name not in first)]

    def _one_by_one(self, docs: list[Doc]) -> Iterator[Doc]:
        for doc in docs:
            try:
                self._annotate([doc])
            except Exception as error:
                self._on_error(self.name, self, [doc], error)
            else:
                yield doc

    def _annotate(self, docs: list[Doc]) -> None:
        from postag.taggers.layered import layers_of, predicted_layers
        from postag.text.batch import Batch

        spans = (s for d in docs for s in (d.sents if d.has_annotation("SENT_START") else [d[:]]))
        sentences = [[token for token in span if not token.is_space] for span in spans]
        batch, names = (
            Batch.of([[token.text for token in tokens] for tokens in sentences]),
            self._layers,
        )
        (_, main), *others = predicted_layers(self.tagger, batch, layers_of(self.tagger)).items()
        columns = {name: layer.tolist() for name, layer in others}
        columns[names[0]] = main.tolist()
        if layers_of(self.tagger)[0] == "upos+feats":
            parts = [str(tag).partition("|") for tag in main.tolist()]
            columns |= {"upos": [part[0] for part in parts], "feats": [part[2] for part in parts]}
        words = (token for tokens in sentences for token in tokens)
        for token, *values in zip(words, *(columns[name] for name in names), strict=True):
            _assign(token, dict(zip(names, values, strict=True)))
        # White space is no word to the model. These are spaCy's own values for it.
        for token in (token for doc in docs for token in doc if token.is_space):
            own = {"upos": "SPACE", "xpos": "_SP", "feats": None, "lemma": token.text}
            _assign(token, {name: own[name] for name in names}, stand_in="_SP")


def _assign(token: Token, values: dict[str, str | None], stand_in: str | None = None) -> None:
    for name, value in values.items():
        if name == "feats":
            token.set_morph(value or "_")  # type: ignore[attr-defined]
        elif value is not None and (name != "upos" or value in IDS):
            setattr(token, f"{ATTRIBUTES[name]}_", value)
    if not token.tag and values.get("upos"):
        token.tag_ = stand_in or str(values["upos"])


def _load(model: FilePath) -> Tagger:
    from postag.api import load

    return load(model)


def make_component(nlp: Language, name: str, model: str) -> SpacyTagger:
    return SpacyTagger(model, name, nlp.default_error_handler)


Language.factory(
    "postag",
    default_config={"model": "en"},
    assigns=["token.tag", "token.pos", "token.morph", "token.lemma"],
    func=make_component,
)
