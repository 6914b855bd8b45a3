import gc
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import postag
from postag.collector import collector_paused
from postag.errors import InputTypeError, PluginError
from postag.text.corpus import Corpus
from postag.tokenizers.base import Token, Tokenizer, default_tokenizer, tokenizers
from postag.tokenizers.rules import EnglishTokenizer


class Lines(Tokenizer):
    def spans(self, text):
        for line in re.finditer(".*", text):
            yield [word.span() for word in re.compile(r"\S+").finditer(text, *line.span())]


def giving(result):
    return type("Odd", (Tokenizer,), {"spans": lambda self, text: result})()


@pytest.fixture(scope="module")
def tagger():
    pairs = zip(["Caf\xe9", "🙂", "open", ".", "Go"], "ABCDE", strict=True)
    return postag.train("most-frequent", [list(pairs)])


def test_tokens_have_character_offsets_and_the_text_as_it_came(tagger):
    first = [("Cafe\u0301", "A", 0, 5), ("🙂", "B", 6, 7), ("open", "C", 8, 12), (".", "D", 12, 13)]
    found = postag.tag("Cafe\u0301 🙂 open. Go", tagger, default_tokenizer())
    assert found == [first, [("Go", "E", 14, 16)]]
    assert type(found[0][0]) is Token
    assert postag.tag("Cafe\u0301 🙂 open.", tagger, default_tokenizer()) == [first]


def test_the_collector_is_left_as_it_was():
    with pytest.raises(ZeroDivisionError), collector_paused():
        print(1 / gc.isenabled())
    assert gc.isenabled()
    gc.disable()
    try:
        with collector_paused():
            pass
        assert not gc.isenabled()
    finally:
        gc.enable()


@given(st.text(st.sampled_from("ab é\nक🙂\0\ud800")))
def test_a_plug_in_gets_its_spans_back(tagger, text):
    sentences = postag.tag(text, tagger, Lines())
    assert [[(t.start, t.end) for t in s] for s in sentences] == [*filter(len, Lines().spans(text))]
    assert all(text[t.start : t.end] == t.text for s in sentences for t in s)


@pytest.mark.parametrize(
    ("result", "problem"),
    [
        (None, "it gave None"),
        ([["one", "two"]], "holds 'one'"),
        ([(0, 3)], "holds 0"),
        ([[(0.0, 3.0)]], "holds"),
        ([[(0, 8)]], "between 0 and 7"),
        ([[(-1, 2)]], "between 0 and 7"),
        ([[(0, 10**30)]], "between 0 and 7"),
        ([[(2, 2)]], "end after"),
        ([[(0, 3)], [(2, 5)]], "overlap"),
    ],
)
def test_a_broken_plug_in_is_named(result, problem):
    with pytest.raises(PluginError, match=f"Odd.spans .*{problem}"):
        giving(result).batch("one two")


def test_a_subclass_can_amend_the_built_in():
    class OneSentence(EnglishTokenizer):
        def spans(self, text):
            return [[span for sentence in super().spans(text) for span in sentence]]

    assert OneSentence().tokenize("Hé. Go!") == [["Hé", ".", "Go", "!"]]


@pytest.mark.parametrize("text", [b"bytes", ["two", "words"], None])
def test_text_must_be_a_string(text):
    with pytest.raises(InputTypeError, match="one string"):
        default_tokenizer().batch(text)


def test_the_built_ins_are_registered():
    assert tokenizers["english"]() == default_tokenizer()
    assert tokenizers["universal"]().tokenize("it's") == [["it's"]]


def test_a_rule_tokenizer_learns_nothing(toy):
    tokenizer = EnglishTokenizer.train(Corpus.of(toy))
    assert tokenizer == EnglishTokenizer()
    assert tokenizer.continued(Corpus.of(toy)) is tokenizer
