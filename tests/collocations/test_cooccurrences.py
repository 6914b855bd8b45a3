import math
import pickle
import tracemalloc
from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import postag
from postag.collocations import SCORES, Cooccurrences, search, top_pairs
from postag.errors import InputError, OptionError

corpora = st.lists(st.lists(st.sampled_from("hgfedcba"), max_size=6), max_size=12)
TEXT = [line.split() for line in ["a b a", "a b", "a c", "d"]]


def by_definition(score, both, first, second, total):
    pmi = math.log2(Fraction(both * total, first * second))
    if score == "pmi":
        return pmi
    if score == "npmi":
        return pmi / -math.log2(both / total) if both < total else 1
    seen = np.array([[both, first - both], [second - both, total - first - second + both]])
    expected = np.outer(seen.sum(1), seen.sum(0)) / total
    cells = zip(seen.flat, expected.flat, strict=True)
    return math.copysign(2 * sum(o * math.log(o / e) for o, e in cells if o), pmi)


def all_pairs(sentences, min_count, score):
    words = Counter(word for sentence in sentences for word in set(sentence))
    pairs = Counter(pair for s in sentences for pair in combinations(sorted(set(s)), 2))
    return {
        (a, b): by_definition(score, both, words[a], words[b], len(sentences))
        for (a, b), both in pairs.items()
        if min(words[a], words[b]) >= min_count
    }


@given(corpora, st.integers(0, 30), st.integers(1, 3), st.sampled_from(SCORES))
def test_top_pairs_match_the_definitions(monkeypatch, sentences, n, min_count, score):
    monkeypatch.setattr(search, "SPARE_ROOM", 0)  # So that the bar rises even here.
    everything = top_pairs(sentences, 1000, min_count, score=score)
    expected = all_pairs(sentences, min_count, score)
    assert {(a, b): value for value, a, b in everything} == pytest.approx(expected, abs=1e-9)
    assert everything == sorted(everything, key=lambda pair: (-pair[0], *pair[1:]))
    assert top_pairs(sentences, n, min_count, score=score) == everything[:n]


@given(corpora, st.sampled_from(SCORES))
def test_one_pair_and_partners_agree_with_the_top_pairs(sentences, score):
    counts = Cooccurrences.of([*sentences, ["a"]])
    pairs = [pair for pair in counts.top_pairs(1000, 1, score) if pair[1] == "a"]
    assert counts.partners("a", 1000, 1, score) == [(value, b) for value, _, b in pairs]
    for value, a, b in pairs:
        assert counts.score(a, b, score) == counts.score(b, a, score) == value


@given(corpora, corpora)
def test_counts_pickle_and_merge(first, second):
    merged = pickle.loads(pickle.dumps(Cooccurrences.of(first))) + Cooccurrences.of(iter(second))
    assert merged.top_pairs(1000, 1) == top_pairs(first + second, 1000, 1)


def test_a_repeat_within_a_sentence_counts_once():
    counts = Cooccurrences.of(TEXT)
    assert (counts.count("a"), counts.count("a", "b"), counts.count("zebra")) == (3, 2, 0)
    assert counts.score("a", "b") == math.log2(4 / 3)
    assert counts.vocabulary(2) == ["a", "b"]


def test_words_that_never_meet():
    counts = Cooccurrences.of(TEXT)
    assert counts.score("b", "c") == -math.inf
    assert counts.score("b", "c", "npmi") == -1
    assert counts.score("b", "c", "llr") < 0


def test_spellings_are_one_word_and_come_out_as_they_came():
    parts = [Cooccurrences.of([[word, "noir"], ["x"]]) for word in ("cafe\u0301", "caf\u00e9")]
    counts = parts[0] + parts[1]
    assert counts.top_pairs() == [(1.0, "cafe\u0301", "noir")]
    assert counts.count("caf\u00e9") == 2


def test_tags_restrict_pairs():
    tagged = [[("red", "A"), ("big", "A"), ("car", "N"), ("bus", "N"), ("go", "V")]]
    options = {"tagger": postag.train("most-frequent", tagged), "min_count": 1}
    text = [["red", "car", "go"], ["big", "red", "bus", "car"], ["go"], ["go"]]
    assert top_pairs(text, tags=("A", "N"), **options) == [
        (2.0, "big", "bus"),
        (1.0, "big", "car"),
        (1.0, "red", "bus"),
        (1.0, "red", "car"),
    ]
    assert top_pairs(text, tags=("N", "N"), **options) == [(1.0, "bus", "car")]
    assert top_pairs(text, 1, tags=({"N", "V"}, "A"), **options) == [(2.0, "bus", "big")]
    parts = [Cooccurrences.of([s], tagger=options["tagger"], tags=("A", "N")) for s in text]
    assert Cooccurrences.concatenate(parts).partners("bus", 9, 1) == [(2.0, "big"), (1.0, "red")]
    with pytest.raises(OptionError, match="no tag 'ADJ'; its tags are A, N, V"):
        top_pairs(text, tags=("ADJ", "N"), **options)
    with pytest.raises(OptionError, match="same tags"):
        parts[0] + Cooccurrences.of(text)


def test_bad_arguments_are_named():
    with pytest.raises(TypeError, match="list of strings"):
        top_pairs(["a b", "a c"])
    with pytest.raises(OptionError, match="pmi, npmi, llr"):
        top_pairs(TEXT, score="dice")
    with pytest.raises(OptionError, match="a tagger and two tags"):
        top_pairs(TEXT, tags=("A", "N"))
    with pytest.raises(InputError, match="'zebra' is not among"):
        Cooccurrences.of(TEXT).score("a", "zebra")


def test_a_line_of_50000_words_needs_no_table_of_pairs():
    text = [[f"w{n:05}" for n in range(50_000)], ["x", "y"]]
    top_pairs(TEXT)  # Compiles.
    tracemalloc.start()
    best = top_pairs(text, 2, 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert best == [(1.0, "w00000", "w00001"), (1.0, "w00000", "w00002")]
    assert peak < 50e6


def test_the_film_reviews_match_scipy(shared):
    pytest.importorskip("scipy")
    from benchmarks.pmi import scipy_top_scores

    path = shared / "corpora/movies.txt"
    counts = Cooccurrences.read(path)
    assert counts.top_pairs()[0][0] == pytest.approx(14.981924, abs=1e-6)
    expected = scipy_top_scores(map(str.split, path.read_text().splitlines()), 100, 50)
    assert [pair[0] for pair in counts.top_pairs(100, 50)] == pytest.approx(expected)
