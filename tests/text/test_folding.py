import pytest
from hypothesis import given
from hypothesis import strategies as st

import postag
from postag.text import folding
from postag.text.strings import Strings

FOLDING = folding.HYPHENS + folding.APOSTROPHES + folding.OPENING_QUOTES + folding.INVISIBLE_MARKS
CORPUS = [
    [("I", "P"), ("ca", "M"), ("n’t", "N"), ("re-enter", "V"), ("-5", "NUM"), ("`", "OPEN")],
    [("I", "P"), ("do", "M"), ("n't", "N"), ("go", "V"), ("5", "NUM"), ("'", "CLOSE")],
] * 5


def slow_fold(word):
    others = [c for c in word if c not in FOLDING + folding.JOINERS]
    folded, previous = "", "\0"
    for character in word:
        if character in folding.HYPHENS:
            folded += "-"
        elif character in folding.APOSTROPHES or (others and character in folding.OPENING_QUOTES):
            folded += "'"
        elif character in folding.JOINERS:
            folded += character if previous >= "\u0600" else ""
        elif character not in folding.INVISIBLE_MARKS:
            folded += character
        previous = character if character in others else previous
    return folded


@given(st.lists(st.text(FOLDING + folding.JOINERS + "ab'-\0éم😀", max_size=6)))
def test_folding_agrees_with_a_slow_oracle_and_is_final(words):
    folded = folding.fold(Strings.of(words))
    assert folded.tolist() == list(map(slow_fold, words))
    assert folding.fold(folded).tolist() == folded.tolist()


def test_opening_quotes_and_persian_spelling_are_kept():
    words = ["``", "‘", "می\u200cخواهم"]
    assert folding.fold(Strings.of(words)).tolist() == words


@pytest.mark.parametrize("name", ["crf", "hmm", "hmm-laplace", "most-frequent"])
def test_equivalent_characters_make_no_difference_to_a_new_model(name, tmp_path):
    postag.train(name, CORPUS[:1]).continued(CORPUS).save(tmp_path / "m")
    tagger = postag.load(tmp_path / "m")
    plain = ["I", "ca", "n't", "re-enter", "-5", "-77", "`"]
    typed = ["\ufeffI", "ca", "n`t", "re\u2011en\xadter", "−5", "−77", "`"]
    assert tagger.tag(typed) == tagger.tag_many([typed])[0] == tagger.tag(plain)
    assert tagger.tag(typed)[:5] == ["P", "M", "N", "V", "NUM"]
    assert tagger.word_counts.of_word("nʼt") == {"N": 11}
    if name != "most-frequent":
        assert tagger.marginals(typed) == [
            pytest.approx(m, abs=1e-5) for m in tagger.marginals(plain)
        ]


def test_an_unseen_emoji_is_tagged_like_the_seen_ones():
    symbols = {"PUNCT": "!?;:,", "SYM": "😀👍🎉☕⭐"}
    corpus = [[("ok", "INTJ"), (s, tag)] for tag, listed in symbols.items() for s in listed]
    tagger = postag.train("crf", corpus + [[("ok", "INTJ"), ("!", "PUNCT")]] * 5)
    assert {tagger.tag(["ok", emoji])[1] for emoji in ["🦊", "👩\u200d🚀", "\U0001fae8"]} == {"SYM"}
