"""The calls that most programs start with."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, overload

import attrs

from postag import storage
from postag.errors import InputTypeError, ModelFileError
from postag.files import FilePath
from postag.taggers.base import Tagger, taggers
from postag.taggers.layered import tokenizer_of
from postag.taggers.options import check_options
from postag.taggers.raw_text import tagged_tokens
from postag.text.corpus import Corpus, TaggedSentences
from postag.tokenizers.base import Token, Tokenizer, tokenizers
lazy from postag.pipeline.pipeline import Pipeline
lazy from postag.pipeline.text_groups import Text
lazy from postag.pipeline.texts import Annotator
lazy from postag.taggers.crf.tagger import CRFTagger
lazy from postag.taggers.hmm.tagger import HMMTagger

BUILT_IN_MODELS = ("en", "en-penn")
MODELS_KEPT = 8  # So many models that were named by a string or a path stay open.

_slots: dict[object, _Slot] = {}
_slots_lock = threading.Lock()


@overload
def train(name: Literal["crf"], corpus: TaggedSentences, **options: Any) -> CRFTagger: ...
@overload
def train(
    name: Literal["hmm", "hmm-laplace", "hmm-mle"], corpus: TaggedSentences, **options: Any
) -> HMMTagger: ...
@overload
def train(name: str, corpus: TaggedSentences, **options: Any) -> Tagger: ...
def train(name: str, corpus: TaggedSentences, **options: Any) -> Tagger:
    """Train the tagger that is registered under `name`, with the options of its `train`."""
    tagger_class = taggers[name]
    check_options(tagger_class, options)
    return tagger_class.train(corpus, **options)


@overload
def load(model: Literal["en", "en-penn"]) -> Pipeline: ...
@overload
def load(model: FilePath) -> Tagger: ...
def load(model: FilePath) -> Tagger:
    """Open a model file, a built-in model, or the pipeline for a treebank.

    The built-in models are pipelines for English: "en" tags with UPOS, and "en-penn" with Penn
    Treebank tags. A name such as "ud:Hungarian-Szeged" fetches that treebank and trains on it,
    once. Write "./en" for a file that has such a name.
    """
    if _is_name(model):
        return _shared(model)
    if not Path(model).exists():
        others = f"the built-in models are {' and '.join(BUILT_IN_MODELS)}, and ud:NAME trains one"
        raise ModelFileError(f"{model}: no such file; {others}")
    return storage.load(model, Tagger)  # type: ignore[type-abstract]


def tag(
    text: str, model: Tagger | FilePath = "en", tokenizer: Tokenizer | str | None = None
) -> list[list[Token]]:
    """Split raw text into sentences of tokens with the model's tokenizer, and tag them."""
    if not isinstance(text, str):
        raise InputTypeError(
            f"pass raw text as one string, not {type(text).__name__}; "
            'postag.annotate takes many texts, and postag.load("en").tag a list of words'
        )
    tagger = _shared(model)
    return tagged_tokens(text, tokenizers.instance(tokenizer or tokenizer_of(tagger)), tagger)


def annotate(
    texts: str | Iterable[Text],
    model: Tagger | FilePath = "en",
    layers: Sequence[str] | None = None,
    workers: int = 1,
    *,
    tokenizer: Tokenizer | str | None = None,
) -> Corpus:
    """A corpus with the model's layers, and one document for each text.

    `texts` is one string, or an iterable or an Arrow, pandas or Polars column of texts. Each is raw
    text, the words of one sentence, or `None`; anything else raises `InputTypeError`. `layers`
    names those that are wanted, of which the first is the main one. `workers` counts threads.
    """
    return _annotator(texts, model, layers, tokenizer).corpus(texts, workers)


def annotate_stream(
    texts: str | Iterable[Text],
    model: Tagger | FilePath = "en",
    layers: Sequence[str] | None = None,
    workers: int = 1,
    *,
    tokenizer: Tokenizer | str | None = None,
    batch_size: int = 2000,
) -> Iterator[Corpus]:
    """`annotate`, lazily and with flat memory: a corpus for every `batch_size` texts, in order.

    In each one's `to_arrow()`, the documents are numbered from the start of the stream. With one
    worker no text is read before it is needed. With more, another thread reads ahead.
    """
    return _annotator(texts, model, layers, tokenizer).stream(texts, batch_size, workers)


def _annotator(
    texts: object,
    model: Tagger | FilePath,
    layers: Sequence[str] | None,
    tokenizer: Tokenizer | str | None,
) -> Annotator:
    from postag.pipeline.text_groups import check_texts

    check_texts(texts)
    return Annotator.of(_shared(model), layers, tokenizer)


def _is_name(model: object) -> bool:
    return isinstance(model, str) and (model in BUILT_IN_MODELS or model.startswith("ud:"))


def _shared(model: Tagger | FilePath) -> Tagger:
    """The model, opened once for all calls and threads, and again if its file has changed."""
    if not isinstance(model, str) and isinstance(model, Tagger):  # The first test is the faster.
        return model
    key: object = model
    if not _is_name(model):
        try:
            status = Path(model).stat()
        except OSError:
            return load(model)
        key = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    # Each model has its own lock, so that a treebank in training holds up no other.
    slot = _slot(key)
    with slot.lock:
        if slot.model is None:
            slot.model = _open(model)
        return slot.model


def _open(model: FilePath) -> Tagger:
    if model in BUILT_IN_MODELS:
        from postag.pipeline.built_in import load_built_in

        return load_built_in(str(model))
    if _is_name(model):
        from postag.datasets.models import treebank_model

        return treebank_model(str(model))
    return load(model)


@attrs.define
class _Slot:
    lock: threading.Lock = attrs.Factory(threading.Lock)
    model: Tagger | None = None


def _slot(key: object) -> _Slot:
    with _slots_lock:
        _slots[key] = slot = _slots.pop(key, None) or _Slot()  # The latest used comes last.
        if len(_slots) > MODELS_KEPT:
            del _slots[next(iter(_slots))]
        return slot
