import pickle
import sys
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import postag
from postag.text import strings
from postag.text.strings import Strings

FORMS = ["NFC", "NFD", "NFKC", "NFKD"]
# Marks of several classes, characters that decompose to marks, and starters that compose.
MARKS = "\u0301\u0316\u0323\u0308\u0344\u0345\u0f71\u0f73\u0f81\u3099\uff9e\U0001d165"
OTHERS = "a\u1ea1\u1e69\u304b\u1100\u1161\u09c7\u09be=\u0338\u2260\xa8 \0\ud800"


@pytest.fixture
def swaps(monkeypatch):
    """For each text that Python normalizes, how many neighbouring marks it has to swap."""
    counts, normalize = [], unicodedata.normalize

    def counting(form, text):
        decomposed = "".join(normalize("NFKD" if "K" in form else "NFD", c) for c in text)
        classes = map(unicodedata.combining, decomposed)
        counts.append(sum(first > second > 0 for first, second in pairwise(classes)))
        return normalize(form, text)

    monkeypatch.setattr(unicodedata, "normalize", counting)
    return counts


@pytest.mark.parametrize("marks", ["\u0301\u0316", "\u0f73"])
@pytest.mark.parametrize(
    "route",
    [
        lambda tagger, word: tagger.tag([word]),
        lambda tagger, word: tagger.tag_many([[word]]),
        lambda tagger, word: tagger.tag([word], lexicon={"dog": "N"}),
        lambda tagger, word: postag.tag(word, tagger),
        lambda tagger, word: postag.train("most-frequent", [[(word, "X")]]),
    ],
    ids=["shortcut", "batch", "lexicon", "raw text", "training"],
)
def test_pythons_quadratic_sort_never_gets_a_long_run_of_marks(route, marks, toy, swaps):
    route(postag.train("hmm", toy), "a" + marks * 500)
    assert max(swaps) == 0


@given(
    st.sampled_from(FORMS),
    st.lists(st.tuples(st.text(MARKS + OTHERS, max_size=4), st.sampled_from([1, 2, 130]))),
)
def test_it_normalizes_as_python_does(form, pieces):
    text = "".join(piece * times for piece, times in pieces)
    assert strings.normalize(form, text) == unicodedata.normalize(form, text)


def test_every_character_that_decomposes_to_a_mark_is_sorted(swaps):
    characters = map(chr, range(sys.maxunicode + 1))
    special = [c for c in characters if unicodedata.combining(c) or unicodedata.decomposition(c)]
    marks = [c for c in special if unicodedata.combining(unicodedata.normalize("NFKD", c)[0])]
    swaps.clear()
    strings.normalize("NFKC", "".join(f"{mark}\u0334" for mark in marks))
    assert max(swaps) == 0


@pytest.mark.parametrize("protocol", [4, 5])
def test_a_pickle_keeps_the_array_types_that_kernels_are_compiled_for(protocol):
    copy = pickle.loads(pickle.dumps(Strings.of(["a", "é"]), protocol))
    assert [array.flags.writeable for array in copy] == [False, True, True]
    assert copy.tolist() == ["a", "é"]
