"""The textbook functions under their usual names, each a thin view of the framework."""

from postag.course.accuracy import analyze_ambiguous_words as analyze_ambiguous_words
from postag.course.accuracy import evaluate_accuracies as evaluate_accuracies
from postag.course.accuracy import specialword_accuracies as specialword_accuracies
from postag.course.cky import PCFG as PCFG
from postag.course.cky import InternalItem as InternalItem
from postag.course.cky import LeafItem as LeafItem
from postag.course.data import load_dataset as load_dataset
from postag.course.data import strip_tags as strip_tags
from postag.course.hmm import collect_hmm_counts as collect_hmm_counts
from postag.course.hmm import compute_emission_logprobs as compute_emission_logprobs
from postag.course.hmm import compute_tag_trans_probs as compute_tag_trans_probs
from postag.course.hmm import compute_transition_logprobs as compute_transition_logprobs
from postag.course.hmm import emission_probs as emission_probs
from postag.course.hmm import viterbi_decode as viterbi_decode
from postag.course.pmi import PMI as PMI
from postag.course.tagging import baseline as baseline
from postag.course.tagging import compute_word_tag_counts as compute_word_tag_counts
from postag.course.tagging import get_most_frequent_tag as get_most_frequent_tag
from postag.course.tagging import predict_baseline_tag as predict_baseline_tag
from postag.course.tagging import viterbi as viterbi
