"""Every registry in one place: `@postag.registries.taggers.register("name")`."""

from postag.datasets import datasets
from postag.decoders.base import decoders
from postag.formats import formats
from postag.pipeline.lemmatizers.base import lemmatizers
from postag.registry import parts
from postag.smoothers.base import smoothers
from postag.taggers.base import taggers
from postag.taggers.crf.word_features import word_features
from postag.taggers.hmm.unseen import unseen_word_models
from postag.tokenizers.base import tokenizers

__all__ = [
    "datasets",
    "decoders",
    "formats",
    "lemmatizers",
    "parts",
    "smoothers",
    "taggers",
    "tokenizers",
    "unseen_word_models",
    "word_features",
]
