"""The learned tokenizer's kernels, each beside a slow and obvious way to get the same answer."""

import re
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from postag.pipeline.tokenizer import atoms as names
from postag.pipeline.tokenizer.affixes import AffixRule, apply_rules, rules_for
from postag.pipeline.tokenizer.atoms import INSIDE, PARAGRAPH_GAP, SENTENCE_END, TOKEN_END, atoms_of
from postag.pipeline.tokenizer.classifier import Classifier
from postag.pipeline.tokenizer.contexts import (
    LABEL_SETS,
    choices_for,
    label_dictionary,
    labelled_contexts,
)
from postag.pipeline.tokenizer.counts import KeyCounts
from postag.pipeline.tokenizer.features import TEMPLATES, feature_keys
from postag.pipeline.tokenizer.folding import fold, folded_keys
from postag.pipeline.tokenizer.lexicon import LONGEST_MATCH, lexicon_keys, mark_known_tokens
from postag.pipeline.tokenizer.proposals import RuleIndex, propose
from postag.pipeline.tokenizer.split_features import split_features
from postag.text.batch import Batch
from postag.text.strings import Strings, encode
from postag.tokenizers.rules import UniversalTokenizer

texts = st.lists(st.sampled_from([*"aAé大学12.,' ", "\n\n"]), max_size=30).map("".join)
short_words = st.text("abé", min_size=1, max_size=4)


def read(text):
    """The atoms of a text, and the text of each."""
    data = np.frombuffer(encode(text), np.uint8)
    atoms = atoms_of(data)
    mark_known_tokens(KeyCounts().table, atoms.attributes)
    return atoms, Strings(data, atoms.starts, atoms.ends).tolist()


def any_labels(data, atoms):
    size = len(atoms.starts)
    labels = np.array(
        data.draw(st.lists(st.integers(0, 2), min_size=size, max_size=size)), np.int32
    )
    labels[atoms.attributes[:, names.GAP] == PARAGRAPH_GAP] = SENTENCE_END
    return labels


def assert_same_groups(keys, values):
    """Two keys are equal if and only if their values are."""
    assert len(set(keys)) == len(set(values)) == len(set(zip(keys, values, strict=True)))


@given(st.lists(st.text("aAİéÉ'’\u200d𠀀", max_size=3)))
def test_strings_have_one_key_if_they_fold_alike(strings):
    assert_same_groups(folded_keys(Strings.of(strings)).tolist(), list(map(fold, strings)))
    assert fold("“L’İÉ𠀀”") == '"l\'ié𠀀"'


@given(texts)
def test_atoms_are_runs_of_letters_or_digits_or_single_characters(text):
    atoms, pieces = read(text)
    expected = re.findall(r"([aAé]+|\d+|\S)(\s*)", text + "\n\n")
    assert pieces == [piece for piece, _ in expected]
    gaps = [2 if "\n" in white else len(white[:1]) for _, white in expected]
    assert atoms.attributes[:, names.GAP].tolist() == gaps
    forms = [re.sub(r"\d", "0", piece.lower()) for piece in pieces]
    assert_same_groups(atoms.attributes[:, names.FORM].tolist(), forms)
    assert_same_groups(atoms.attributes[:, names.SUFFIX].tolist(), [form[-3:] for form in forms])


@given(texts.map(lambda text: re.sub("[大学]", "", text)))
def test_the_rule_labels_give_the_rule_tokenizers_tokens(text):
    atoms, _ = read(text)
    labels = atoms.attributes[:, names.RULE].astype(np.int32)
    tokens = atoms.tokens(np.frombuffer(encode(text), np.uint8), labels)
    assert tokens.sentences() == UniversalTokenizer().tokenize(text)


@given(st.text("大学 ", max_size=12), st.text("大学 \u2029", max_size=12), st.data())
def test_the_longest_known_tokens_are_marked(training, text, data):
    training, text = (re.sub(" +", " ", t) for t in (training, text))
    seen, _ = read(training)
    labels = any_labels(data, seen)
    known = seen.tokens(np.frombuffer(encode(training), np.uint8), labels).words()
    atoms, pieces = read(text)
    lexicon = KeyCounts().plus([lexicon_keys(seen.attributes, labels)])
    mark_known_tokens(lexicon.table, atoms.attributes)

    expected = np.zeros((len(pieces), 3), int)
    for last in range(len(pieces)):
        for first in range(last + 1):
            if encode(text)[atoms.starts[first] : atoms.ends[last]].decode() in known:
                found = np.zeros_like(expected)
                length = min(last - first + 1, LONGEST_MATCH)
                found[first, 0] = found[last, 1] = found[first:last, 2] = length
                expected = np.maximum(expected, found)
    marked = atoms.attributes[:, [names.KNOWN_START, names.KNOWN_END, names.KNOWN_ACROSS]]
    assert marked.tolist() == expected.tolist()


@given(texts)
def test_a_feature_is_its_templates_attributes_within_the_paragraph(text):
    rows = read(text)[0].attributes
    paragraphs = dict(enumerate(np.cumsum([0, *(rows[:, names.GAP] == PARAGRAPH_GAP)])[:-1]))
    expected = [
        (
            template,
            *(
                rows[i + d, n] if paragraphs.get(i + d) == paragraphs[i] else None
                for n, d in template
            ),
        )
        for i in range(len(rows))
        for template in TEMPLATES
    ]
    assert_same_groups(feature_keys(rows, np.arange(len(rows))).ravel().tolist(), expected)


@given(texts, st.data())
def test_a_rare_context_allows_the_labels_that_it_had_and_the_rules(text, data):
    atoms, _ = read(text)
    rows, labels = atoms.attributes, any_labels(data, atoms)
    contexts = [
        (row[names.SHAPE], row[names.RULE], rows[i + 1, names.SHAPE] // 2)
        if row[names.GAP] != PARAGRAPH_GAP
        else None
        for i, row in enumerate(rows)
    ]
    expected = defaultdict(set)
    for context, label, rule in zip(contexts, labels, rows[:, names.RULE].tolist(), strict=True):
        expected[context] |= {label, rule}

    found = choices_for(label_dictionary(KeyCounts().plus([labelled_contexts(rows, labels)])), rows)
    allowed = [{label} for label in found.labels]
    for atom, bits in zip(found.doubtful, found.allowed, strict=True):
        allowed[atom] = set(np.flatnonzero(LABEL_SETS[bits]))
    assert allowed == [expected[context] for context in contexts]
    run_starts = np.flatnonzero(np.diff(found.doubtful, prepend=-2) > 1).tolist()
    assert found.run_starts.tolist() == [*run_starts, len(found.doubtful)]


def test_a_common_context_overrules_the_rules_and_forgets_rare_exceptions():
    rows = read("a b")[0].attributes
    sightings = [
        labelled_contexts(rows, np.array([label, SENTENCE_END], np.int32)).repeat(times)
        for label, times in [(INSIDE, 1000), (TOKEN_END, 1)]
    ]
    found = choices_for(label_dictionary(KeyCounts().plus(sightings)), rows)
    assert (found.labels.tolist(), found.doubtful.tolist()) == ([INSIDE, SENTENCE_END], [])


@given(st.lists(st.lists(st.integers(0, 5)), min_size=1))
def test_counts_leave_out_each_part(parts):
    start = KeyCounts(np.array([5], np.uint64), [2])
    found = start.leaving_out_each([np.array(part, np.uint64) for part in parts])
    total = Counter([5, 5, *(key for part in parts for key in part)])
    for part, counts in zip(parts, found, strict=True):
        assert dict(zip(counts.keys.tolist(), counts.counts, strict=True)) == total - Counter(part)


@given(st.lists(st.tuples(short_words, st.lists(short_words, min_size=2, max_size=3).map(tuple))))
def test_the_rules_for_a_split_give_that_split(splits):
    for (token, words), rules in rules_for(splits).items():
        assert tuple(apply_rules(token, rules)) == words


def test_the_stem_is_chosen_so_that_tokens_share_a_rule():
    found = rules_for([("evdeki", ("evde", "ki")), ("oki", ("o", "ki")), ("buki", ("bu", "ki"))])
    assert set(found.values()) == {(AffixRule(True, "ki", "\tki"),)}


@given(
    st.dictionaries(
        st.builds(AffixRule, st.booleans(), st.text("aé", max_size=2), short_words),
        st.integers(1, 2),
    ),
    st.lists(st.text("aéÉ", min_size=1, max_size=3), max_size=5),
)
def test_an_unseen_token_gets_the_general_rules_that_leave_it_a_stem(uses, words):
    uses, tokens, nothing = dict(sorted(uses.items())), Batch.of([words]), KeyCounts().table
    index, keys = RuleIndex.of(uses), folded_keys(tokens.strings)
    found = propose(index, nothing, tokens.strings, keys)
    expected = {
        (token, number): re.fullmatch(f"(.+){affix}" if is_suffix else f"{affix}(.+)", word.lower())
        for token, word in enumerate(words)
        for number, ((is_suffix, affix, _), count) in enumerate(uses.items())
        if count > 1
    }
    pairs = list(zip(found.tokens.tolist(), found.rules.tolist(), strict=True))
    assert sorted(pairs) == [pair for pair, match in expected.items() if match]

    features = split_features(index, nothing, tokens.strings, tokens.sentence_starts, keys, found)
    assert_same_groups(features[:, -1].tolist(), [(p[1], expected[p][1]) for p in pairs])


@given(st.lists(st.lists(st.integers(0, 9), min_size=3, max_size=3), max_size=200))
def test_scores_are_sums_of_weights(rows):
    table = np.vstack([np.random.default_rng(0).normal(size=(8, 6)), np.zeros((2, 6))])
    classifier = Classifier.of_table(np.arange(8, dtype=np.uint64), table[:8])
    keys = np.array(rows, np.uint64).reshape(-1, 3)
    assert classifier.scores(keys) == pytest.approx(table[keys].sum(axis=1), abs=1e-5)
