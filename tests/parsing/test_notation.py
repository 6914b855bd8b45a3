import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from postag.errors import InputError, OutputError
from postag.parsing import Grammar, Rule, Word

COURSE = """# Comments and blank lines are skipped.
0.8 S -> NP VP  # So is this.

0.2 S -> hi
1e-05 NP -> -LRB- PRP$ , VP
1.0 PRP$ -> her
1.0 -LRB- -> -LRB-
1.0 , -> ,
1.0 VP -> 'ran away'
"""
NLTK = """# Comments and blank lines are skipped.
S -> NP VP [0.8] | 'hi' [0.2]  # So is this [0.5].

NP -> -LRB- PRP$ \\
      , VP [1e-05]
PRP$->"her"[1]
-LRB- -> '-LRB-' [1.0]
, -> ',' [1.0]
VP → 'ran away' [1.0]"""
RULES = (
    Rule("S", ("NP", "VP"), 0.8),
    Rule("S", (Word("hi"),), 0.2),
    Rule("NP", ("-LRB-", "PRP$", ",", "VP"), 1e-5),
    Rule("PRP$", (Word("her"),), 1),
    Rule("-LRB-", (Word("-LRB-"),), 1),
    Rule(",", (Word(","),), 1),
    Rule("VP", (Word("ran away"),), 1),
)


@pytest.mark.parametrize("text", [COURSE, NLTK])
def test_both_notations_say_the_same(text, tmp_path):
    saved = ("\ufeff" + text.replace("\n", "\r\n")).encode()
    (tmp_path / "g.pcfg.gz").write_bytes(gzip.compress(saved))
    for grammar in Grammar.from_text(text), Grammar.read(tmp_path / "g.pcfg.gz"):
        assert (grammar.rules, grammar.start) == (RULES, "S")


def test_a_label_and_a_word_of_the_same_spelling():
    lines = ["1 TOP -> NP .", "1 . -> .", ".5 NP -> NP", ".5 NP -> # ''", "1 # -> #", "1 '' -> ''"]
    children = [rule.children for rule in Grammar.from_text("\n".join(lines)).rules]
    assert children[1:] == [(Word("."),), ("NP",), ("#", "''"), (Word("#"),), (Word("''"),)]


def test_alternatives_on_lines_of_their_own():
    grammar = Grammar.from_text("S -> 'a' [0.5]\n  | 'b' [0.25]|'c' [0.25]")
    assert [rule.probability for rule in grammar.rules] == [0.5, 0.25, 0.25]


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("1 S -> a\n1 TOP -> S", "TOP"),
        ("S -> 'a' [1]\nTOP -> S [1]", "TOP"),
        ("E -> S [1]\nS -> 'a' [1]", "E"),
        ("%start E\n1 S -> a\n1 E -> S", "E"),
    ],
)
def test_the_start_symbol(text, start):
    assert Grammar.from_text(text).start == start
    assert Grammar.from_text(text, start="S").start == "S"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("S -> b", "probability is missing"),
        ("S -> 'b' | 'c' [0.5]", "probability is missing"),
        ("S -> 'b' [0.5] | 'c'", "probability is missing"),
        ("-0.1 S -> b", "negative"),
        ("S -> 'b' [-0.1]", "negative"),
        ("nan S -> b", "NaN"),
        ("S -> 'b' [NaN]", "NaN"),
        ("1.5 S -> b", "above 1"),
        ("S -> 'b' [inf]", "above 1"),
        ("0,5 S -> b", "'0,5' is not a number"),
        ("0.1 S -> a", "duplicate of the rule on line 1"),
        ("0.1 S ->", "empty right side"),
        ("0.1 S = b", "is not a rule"),
    ],
)
def test_each_fault_has_its_message(line, message, tmp_path):
    (tmp_path / "g").write_text(f"0.5 S -> a\n\n{line}\n")
    with pytest.raises(InputError, match=f"g:3: .*{message}"):
        Grammar.read(tmp_path / "g")


@pytest.mark.parametrize("text", ["1.0 NP -> dog", "%start X\nS -> 'a' [1]", "# Nothing."])
def test_a_missing_start_symbol(text):
    with pytest.raises(InputError, match="start symbol"):
        Grammar.from_text(text)


def test_a_word_without_quotes_is_pointed_out():
    with pytest.warns(UserWarning, match="line 1: no rule has dog"):
        Grammar.from_text("S -> dog [1.0]")


ODD = ["''", "'", '"', "#", "|", "[", "[1]", "->", "\\", "%", "S", ".", "'n'", "a\u00a0b", "'\""]
words = (st.sampled_from(ODD) | st.text("a'\"#|[]\\", min_size=1, max_size=4)).map(Word)
labels = ["S", "''", "#", ",", "PRP$", "NP|<DT-NN>", "ADVP|PRT"]
sides = st.lists(words | st.sampled_from(labels), min_size=1, max_size=3).map(tuple)


@given(st.lists(sides, unique=True), st.floats(0, 1), st.sampled_from(["nltk", "course"]))
def test_what_is_written_reads_back(sides, probability, notation):
    rules = [Rule(label, (Word("word"),), 1) for label in labels]
    grammar = Grammar([*rules, *(Rule("S", side, probability) for side in sides)], "S")
    assert Grammar.from_text(grammar.to_text(notation)).rules == grammar.rules


def test_what_cannot_read_back_is_refused():
    with pytest.raises(OutputError, match="cannot hold"):
        Grammar([Rule("two words", (Word("a"),), 1)], "two words").to_text("course")
