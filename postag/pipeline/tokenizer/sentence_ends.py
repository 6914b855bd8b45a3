"""Training the classifier that the rule tokenizer asks about doubtful sentence ends."""

import textwrap
from itertools import pairwise

import numpy as np

from postag._jit import kernel
from postag.arrays import Bytes, Keys, Offsets, Weights, starts_of
from postag.pipeline.tokenizer.atoms import PARAGRAPH_GAP
from postag.pipeline.tokenizer.classifier import Classifier, Examples
from postag.pipeline.tokenizer.gold import GoldText
from postag.progress import progress
from postag.taggers.crf.fitting import Schedule
from postag.text.corpus import Corpus
from postag.text.keys import KeyTable
from postag.text.strings import encode
from postag.tokenizers.rules import UniversalTokenizer
from postag.tokenizers.rules.features import N_FEATURES, N_WEIGHTS, fill_features
from postag.tokenizers.rules.sentences import DOUBTFUL, OPENS
from postag.tokenizers.rules.sketch import sketch_of

# Chosen on the development data of the English Web Treebank.
SCHEDULE = Schedule(passes=10, rate=0.1, dropout=0.5)

# The classifier starts with this weight for the rules' verdict, so that it needs few examples.
RULE_PRIOR = 2.0

# With fewer examples than this the learning rate is lowered, so that they undo nothing.
ENOUGH_EXAMPLES = 10_000

WRAPPED_WIDTH = 60


def learn_weights(rules: UniversalTokenizer, weights: Weights, corpus: Corpus) -> Weights:
    """Go on from `weights`, which may be empty, at the places where `rules` are in doubt."""
    paragraphs = _paragraphs(GoldText.of(corpus))
    texts = paragraphs, _wrapped(paragraphs), _headlines(paragraphs)
    parts = [_examples(rules, text) for text in texts]
    if not len(weights):
        weights = np.zeros(N_WEIGHTS, np.float32)
        weights[[DOUBTFUL, DOUBTFUL | OPENS]] = -RULE_PRIOR, RULE_PRIOR
    share = min(len(parts[0].tags) / ENOUGH_EXAMPLES, 1)
    if not share:
        return weights
    halves = np.column_stack([-weights, weights]).astype(np.float64) / 2
    start = Classifier.of_table(np.arange(N_WEIGHTS, dtype=np.uint64), halves)
    with progress("Training the tokenizer", SCHEDULE.passes) as advance:
        learned = start.continued(parts, SCHEDULE._replace(rate=SCHEDULE.rate * share), advance)
    return (
        _table_of(learned).astype(np.float16).astype(np.float32)
    )  # These are stored in two bytes.


def _table_of(classifier: Classifier) -> Weights:
    """How much each feature speaks for a sentence end. The verdict's weights take in the bias."""
    places = np.arange(N_WEIGHTS, dtype=np.uint64)[:, None]
    table = np.diff(classifier.scores(places)).ravel()
    for place in DOUBTFUL, DOUBTFUL | OPENS:
        table[place] = np.diff(classifier.scores_alone(places[place : place + 1])).item()
    return table


def _paragraphs(gold: GoldText) -> list[list[str]]:
    """The sentences of each paragraph, each with the space that follows it."""
    gaps = gold.gaps.tolist()
    tokens = [
        word + " " if gap else word for word, gap in zip(gold.tokens.words(), gaps, strict=True)
    ]
    paragraphs: list[list[str]] = [[]]
    for first, last in pairwise(gold.tokens.sentence_starts.tolist()):
        paragraphs[-1].append("".join(tokens[first:last]))
        if gaps[last - 1] == PARAGRAPH_GAP:
            paragraphs.append([])
    return paragraphs


def _wrapped(paragraphs: list[list[str]]) -> list[list[str]]:
    """The same text in short lines, since a treebank has no line breaks but other text does."""

    def wrap(sentence: str) -> str:
        lines = textwrap.wrap(
            sentence, WRAPPED_WIDTH, break_long_words=False, break_on_hyphens=False
        )
        return "\n".join(lines) + " "

    return [list(map(wrap, sentences)) for sentences in paragraphs]


def _headlines(paragraphs: list[list[str]]) -> list[list[str]]:
    """Ordinary sentences in title case and without their stops, to show that these stay whole."""
    sentences = [s.rstrip() for sentences in paragraphs for s in sentences]
    plain = [s[:-1].split() for s in sentences if s.endswith((".", "?")) and len(s) < 100]
    return [[" ".join(word[:1].upper() + word[1:] for word in words)] for words in plain]


def _examples(rules: UniversalTokenizer, paragraphs: list[list[str]]) -> Examples:
    pieces = [encode(piece) for sentences in paragraphs for piece in (*sentences, "\n\n")]
    sketch, byte_starts, _ = sketch_of(np.frombuffer(b"".join(pieces), np.uint8))
    starts, _, _, verdicts, _ = rules.cut_sketch(sketch)
    offsets = byte_starts[starts]
    opens = np.zeros(len(starts) + 1, np.bool_)
    opens[offsets.searchsorted(starts_of(list(map(len, pieces))))] = True
    doubtful, firsts = np.flatnonzero(verdicts & DOUBTFUL), np.flatnonzero(opens)
    sentences = starts[firsts[firsts.searchsorted(doubtful) - 1]]
    places = _feature_places(sketch, rules.lexicon, sentences, starts[doubtful], verdicts[doubtful])
    return Examples(np.ones(len(doubtful), np.int64), places, opens[doubtful].astype(np.int32))


@kernel
def _feature_places(
    sketch: Bytes, lexicon: KeyTable, sentences: Offsets, starts: Offsets, verdicts: Bytes
) -> Keys:
    places = np.empty((len(starts), N_FEATURES), np.uint64)
    for index in range(len(starts)):
        fill_features(
            sketch, lexicon, sentences[index], starts[index], verdicts[index], places[index]
        )
    return places
