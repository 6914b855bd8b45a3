"""The three calls that most programs start with."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from postag import storage
from postag.errors import InputTypeError, ModelFileError
from postag.files import FilePath
from postag.taggers.base import Tagger, taggers
from postag.taggers.options import check_options
from postag.text.batch import names_of
from postag.text.corpus import TaggedSentences
from postag.tokenizers.base import Token, Tokenizer, default_tokenizer, tokenizers, tokens_of

if TYPE_CHECKING:
    from postag.taggers.crf.tagger import CRFTagger
    from postag.taggers.hmm.tagger import HMMTagger

BUILT_IN_MODELS = ("en", "en-penn")


@overload
def train(name: Literal["crf"], corpus: TaggedSentences, **options: Any) -> "CRFTagger": ...
@overload
def train(
    name: Literal["hmm", "hmm-laplace", "hmm-mle"], corpus: TaggedSentences, **options: Any
) -> "HMMTagger": ...
@overload
def train(name: str, corpus: TaggedSentences, **options: Any) -> Tagger: ...
def train(name: str, corpus: TaggedSentences, **options: Any) -> Tagger:
    """Train the tagger that is registered under `name`, with the options of its `train`."""
    tagger_class = taggers[name]
    check_options(tagger_class, options)
    return tagger_class.train(corpus, **options)


@overload
def load(model: Literal["en", "en-penn"]) -> "CRFTagger": ...
@overload
def load(model: FilePath) -> Tagger: ...
def load(model: FilePath) -> Tagger:
    """Open a model file, or a built-in model: "en" (UPOS) or "en-penn" (Penn Treebank tags).

    Write "./en" for a file that has the name of a built-in model.
    """
    if isinstance(model, str) and model in BUILT_IN_MODELS:
        return _built_in(model)
    if not Path(model).exists():
        built_ins = " and ".join(BUILT_IN_MODELS)
        raise ModelFileError(f"{model}: no such file; the built-in models are {built_ins}")
    return storage.load(model, Tagger)  # type: ignore[type-abstract]


def tag(
    text: str, model: Tagger | FilePath = "en", tokenizer: Tokenizer | str | None = None
) -> list[list[Token]]:
    """Split raw text into sentences of tokens, and tag them."""
    if not isinstance(text, str):
        raise InputTypeError(
            f"pass raw text as one string, not {type(text).__name__}; "
            'postag.load("en").tag(words) takes a list of words'
        )
    tagger = model if isinstance(model, Tagger) else load(model)
    found = tokenizers.instance(tokenizer or default_tokenizer()).segment(text)
    return tokens_of(found, names_of(tagger.tag_batch(found.words), tagger.tagset))


@cache
def _built_in(name: str) -> Tagger:
    return load(Path(__file__).parent / "models" / f"{name}.postag")
