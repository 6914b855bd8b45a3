"""Part-of-speech tagging with pluggable models.

Each name is imported when it is first used, so that `import postag` loads no NumPy or Numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from postag import collocations as collocations
    from postag import course as course
    from postag import datasets as datasets
    from postag import errors as errors
    from postag import evaluation as evaluation
    from postag import formats as formats
    from postag import integrations as integrations
    from postag import parsing as parsing
    from postag import registries as registries
    from postag import testing as testing
    from postag.api import annotate as annotate
    from postag.api import annotate_stream as annotate_stream
    from postag.api import load as load
    from postag.api import tag as tag
    from postag.api import train as train
    from postag.arrays import Floats as Floats
    from postag.arrays import Ids as Ids
    from postag.decoders.base import Decoder as Decoder
    from postag.decoders.posterior import PosteriorDecoder as PosteriorDecoder
    from postag.decoders.viterbi import ViterbiDecoder as ViterbiDecoder
    from postag.errors import PostagError as PostagError
    from postag.evaluation import Evaluation as Evaluation
    from postag.evaluation import audit as audit
    from postag.evaluation import compare as compare
    from postag.evaluation import cross_validate as cross_validate
    from postag.evaluation import evaluate as evaluate
    from postag.evaluation import explain as explain
    from postag.formats import read_corpus as read_corpus
    from postag.formats import write_corpus as write_corpus
    from postag.lattice import Candidates as Candidates
    from postag.lattice import Lattice as Lattice
    from postag.lattice import Transitions as Transitions
    from postag.pipeline.lemmatizers.base import Lemmatizer as Lemmatizer
    from postag.pipeline.lemmatizers.edit_rules import EditRuleLemmatizer as EditRuleLemmatizer
    from postag.pipeline.pipeline import Pipeline as Pipeline
    from postag.pipeline.tokenizer import LearnedTokenizer as LearnedTokenizer
    from postag.selection.selecting import Selection as Selection
    from postag.selection.selecting import select as select
    from postag.smoothers.base import Counts as Counts
    from postag.smoothers.base import Smoother as Smoother
    from postag.smoothers.deleted_interpolation import (
        DeletedInterpolationSmoother as DeletedInterpolationSmoother,
    )
    from postag.smoothers.laplace import LaplaceSmoother as LaplaceSmoother
    from postag.smoothers.maximum_likelihood import (
        MaximumLikelihoodSmoother as MaximumLikelihoodSmoother,
    )
    from postag.smoothers.witten_bell import WittenBellSmoother as WittenBellSmoother
    from postag.taggers.base import LatticeTagger as LatticeTagger
    from postag.taggers.base import Tagger as Tagger
    from postag.taggers.crf.tagger import CRFTagger as CRFTagger
    from postag.taggers.crf.word_features import WordFeatures as WordFeatures
    from postag.taggers.distillation import distill as distill
    from postag.taggers.hmm.suffixes import SuffixModel as SuffixModel
    from postag.taggers.hmm.tagger import HMMTagger as HMMTagger
    from postag.taggers.hmm.unseen import SeenOnceModel as SeenOnceModel
    from postag.taggers.hmm.unseen import SharedUnknownModel as SharedUnknownModel
    from postag.taggers.hmm.unseen import UnseenWordModel as UnseenWordModel
    from postag.taggers.most_frequent import MostFrequentTagger as MostFrequentTagger
    from postag.taggers.transformer.tagger import TransformerTagger as TransformerTagger
    from postag.taggers.word_counts import WordCounts as WordCounts
    from postag.text.batch import Batch as Batch
    from postag.text.corpus import Corpus as Corpus
    from postag.text.corpus import TaggedSentences as TaggedSentences
    from postag.text.corpus import Word as Word
    from postag.text.layer import Layer as Layer
    from postag.tokenizers.base import Token as Token
    from postag.tokenizers.base import Tokenizer as Tokenizer

_SUBMODULES = (
    "collocations",
    "course",
    "datasets",
    "errors",
    "evaluation",
    "formats",
    "integrations",
    "parsing",
    "registries",
    "testing",
)
_NAMES_BY_MODULE = {
    "api": ["annotate", "annotate_stream", "load", "tag", "train"],
    "arrays": ["Floats", "Ids"],
    "decoders.base": ["Decoder"],
    "decoders.posterior": ["PosteriorDecoder"],
    "decoders.viterbi": ["ViterbiDecoder"],
    "errors": ["PostagError"],
    "evaluation": ["Evaluation", "audit", "compare", "cross_validate", "evaluate", "explain"],
    "formats": ["read_corpus", "write_corpus"],
    "lattice": ["Candidates", "Lattice", "Transitions"],
    "pipeline.lemmatizers.base": ["Lemmatizer"],
    "pipeline.lemmatizers.edit_rules": ["EditRuleLemmatizer"],
    "pipeline.pipeline": ["Pipeline"],
    "pipeline.tokenizer": ["LearnedTokenizer"],
    "selection.selecting": ["Selection", "select"],
    "smoothers.base": ["Counts", "Smoother"],
    "smoothers.deleted_interpolation": ["DeletedInterpolationSmoother"],
    "smoothers.laplace": ["LaplaceSmoother"],
    "smoothers.maximum_likelihood": ["MaximumLikelihoodSmoother"],
    "smoothers.witten_bell": ["WittenBellSmoother"],
    "taggers.base": ["LatticeTagger", "Tagger"],
    "taggers.crf.tagger": ["CRFTagger"],
    "taggers.crf.word_features": ["WordFeatures"],
    "taggers.distillation": ["distill"],
    "taggers.hmm.suffixes": ["SuffixModel"],
    "taggers.hmm.tagger": ["HMMTagger"],
    "taggers.hmm.unseen": ["SeenOnceModel", "SharedUnknownModel", "UnseenWordModel"],
    "taggers.most_frequent": ["MostFrequentTagger"],
    "taggers.transformer.tagger": ["TransformerTagger"],
    "taggers.word_counts": ["WordCounts"],
    "text.batch": ["Batch"],
    "text.corpus": ["Corpus", "TaggedSentences", "Word"],
    "text.layer": ["Layer"],
    "tokenizers.base": ["Token", "Tokenizer"],
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}

if not TYPE_CHECKING:  # A type checker would take every misspelt name for one of these.
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name):
        if name in _SUBMODULES:
            return import_module(f"postag.{name}")
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'postag' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"postag.{_MODULE_OF[name]}"), name)
        return value

    def __dir__():
        return sorted([*_MODULE_OF, *_SUBMODULES])
