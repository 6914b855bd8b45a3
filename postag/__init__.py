"""Part-of-speech tagging with pluggable models.

Each name is imported when it is first used, so that `import postag` loads no NumPy or Numba.
"""

lazy from postag import collocations as collocations
lazy from postag import course as course
lazy from postag import datasets as datasets
lazy from postag import errors as errors
lazy from postag import evaluation as evaluation
lazy from postag import formats as formats
lazy from postag import integrations as integrations
lazy from postag import parsing as parsing
lazy from postag import registries as registries
lazy from postag import testing as testing
lazy from postag.api import annotate, annotate_stream, load, tag, train
lazy from postag.arrays import Floats, Ids
lazy from postag.decoders.base import Decoder
lazy from postag.decoders.posterior import PosteriorDecoder
lazy from postag.decoders.viterbi import ViterbiDecoder
lazy from postag.errors import PostagError
lazy from postag.evaluation import Evaluation, audit, compare, cross_validate, evaluate, explain
lazy from postag.formats import read_corpus, write_corpus
lazy from postag.lattice import Candidates, Lattice, Transitions
lazy from postag.pipeline.lemmatizers.base import Lemmatizer
lazy from postag.pipeline.lemmatizers.edit_rules import EditRuleLemmatizer
lazy from postag.pipeline.pipeline import Pipeline
lazy from postag.pipeline.tokenizer import LearnedTokenizer
lazy from postag.selection.selecting import Selection, select
lazy from postag.smoothers.base import Counts, Smoother
lazy from postag.smoothers.deleted_interpolation import DeletedInterpolationSmoother
lazy from postag.smoothers.laplace import LaplaceSmoother
lazy from postag.smoothers.maximum_likelihood import MaximumLikelihoodSmoother
lazy from postag.smoothers.witten_bell import WittenBellSmoother
lazy from postag.taggers.base import LatticeTagger, Tagger
lazy from postag.taggers.crf.tagger import CRFTagger
lazy from postag.taggers.crf.word_features import WordFeatures
lazy from postag.taggers.distillation import distill
lazy from postag.taggers.hmm.suffixes import SuffixModel
lazy from postag.taggers.hmm.tagger import HMMTagger
lazy from postag.taggers.hmm.unseen import SeenOnceModel, SharedUnknownModel, UnseenWordModel
lazy from postag.taggers.most_frequent import MostFrequentTagger
lazy from postag.taggers.transformer.tagger import TransformerTagger
lazy from postag.taggers.word_counts import WordCounts
lazy from postag.text.batch import Batch
lazy from postag.text.corpus import Corpus, TaggedSentences, Word
lazy from postag.text.layer import Layer
lazy from postag.tokenizers.base import Token, Tokenizer

__all__ = [
    "Batch",
    "CRFTagger",
    "Candidates",
    "Corpus",
    "Counts",
    "Decoder",
    "DeletedInterpolationSmoother",
    "EditRuleLemmatizer",
    "Evaluation",
    "Floats",
    "HMMTagger",
    "Ids",
    "LaplaceSmoother",
    "Lattice",
    "LatticeTagger",
    "Layer",
    "LearnedTokenizer",
    "Lemmatizer",
    "MaximumLikelihoodSmoother",
    "MostFrequentTagger",
    "Pipeline",
    "PostagError",
    "PosteriorDecoder",
    "SeenOnceModel",
    "Selection",
    "SharedUnknownModel",
    "Smoother",
    "SuffixModel",
    "TaggedSentences",
    "Tagger",
    "Token",
    "Tokenizer",
    "TransformerTagger",
    "Transitions",
    "UnseenWordModel",
    "ViterbiDecoder",
    "WittenBellSmoother",
    "Word",
    "WordCounts",
    "WordFeatures",
    "annotate",
    "annotate_stream",
    "audit",
    "compare",
    "cross_validate",
    "distill",
    "evaluate",
    "explain",
    "load",
    "read_corpus",
    "select",
    "tag",
    "train",
    "write_corpus",
]
