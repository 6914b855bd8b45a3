import pickle
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from postag.errors import InputError, OutputError
from postag.parsing import Grammar, Tree, cleaned, read_trees, score_brackets
from postag.parsing.refinement import refined, restored

tree = Tree.from_text
labels = st.sampled_from(["NP", "VP", "VBZ", "@X", "A^B", "ADVP|PRT", "%5E", "CC"])
trees = st.builds(
    Tree,
    labels,
    st.lists(
        st.recursive(
            st.sampled_from(["is", "^", "friend(s)", ":)", "1\\/2"]),
            lambda nodes: st.builds(Tree, labels, st.lists(nodes, min_size=1, max_size=5)),
            max_leaves=10,
        ),
        min_size=1,
        max_size=4,
    ),
)


def test_trees_end_by_bracket_balance(tmp_path):
    (tmp_path / "t").write_text("( (S (N a)\n\n (V b)) )(S (N c))\n( (TOP (N d)))")
    found = list(map(str, read_trees(tmp_path / "t")))
    assert found == ["(TOP (S (N a) (V b)))", "(S (N c))", "(TOP (N d))"]


@pytest.mark.parametrize("text", ["(S (N a)", "(S (N a)))", "(S a) (S b)", ""])
def test_anything_but_one_balanced_tree_is_an_error(text):
    with pytest.raises(InputError):
        tree(text)


def test_cleaning():
    gold = tree(
        "(S (NP-SBJ-1 (NP (-NONE- *))) (NP=2 (-LRB- -LRB-) (NN a)) (PP-LOC (NN-TL b) (-NONE- 0)))"
    )
    assert cleaned(gold) == tree("(TOP (S (NP (-LRB- -LRB-) (NN a)) (PP (NN-TL b))))")
    assert cleaned(tree("(ROOT (N a))")) == cleaned(tree("( (N a))")) == tree("(TOP (N a))")


@given(trees)
def test_a_tree_survives_writing_and_reading(original):
    assert tree(str(original)) == original


def test_a_word_with_a_space_is_refused():
    with pytest.raises(OutputError, match="space"):
        str(Tree("N", ["New York"]))


@given(trees)
def test_refinement_is_binary_and_reversible(original):
    marked = refined(original, {("is", "VBZ"), ("^", "NP")})
    assert max(len(node.children) for node in marked.subtrees()) <= 2
    assert restored(marked) == original


def test_a_tree_5000_deep():
    text = "(TOP " + "(A " * 5000 + "a" + ")" * 5001
    deep = tree(text)
    assert str(deep) == text
    assert pickle.loads(pickle.dumps(deep)) == cleaned(deep) == restored(refined(deep)) == deep
    assert deep.tagged() == [("a", "A")]
    assert deep.draw().count("\n") == 5000
    assert deep.svg().count("<text") == 5002
    assert score_brackets([deep], [deep]).matched == 4999
    assert len(Grammar.of_trees([deep]).rules) == 3


def test_drawings_keep_words_as_text():
    drawn = Tree("S", [Tree("NP", [Tree("N", ["<b>&"]), "x"]), Tree("V", ["\x1b[2J"])])
    assert drawn.draw() == "S\n├─ NP\n│  ├─ N <b>&\n│  └─ x\n└─ V \\x1b[2J"
    texts = {node.text: node for node in ElementTree.fromstring(drawn.svg()) if node.text}
    assert list(texts) == ["S", "NP", "N", "<b>&", "x", "V", "\\x1b[2J"]
    across = [float(texts[word].get("x")) for word in ("<b>&", "x", "\\x1b[2J")]
    assert across == sorted(set(across))


GOLD = tree("( (S (NP-SBJ (N a) (, ,)) (VP (V b) (PRT (R c)) (NP (-NONE- *))) (. .)))")


def test_scores_ignore_punctuation_tags_and_the_root():
    guess = tree("(S (NP (V a)) (VP (N ,) (V b) (ADVP (R c)) (X (N .))))")
    assert score_brackets([guess], [GOLD]).f1 == 1


def test_a_bracket_matches_once():
    scores = score_brackets([tree("(S (NP (NP (N a))) (, ,) (V b) (R c) (. .))")], [GOLD])
    assert (scores.precision, scores.recall) == (2 / 3, 2 / 4)


def test_a_failed_parse_counts_against_recall():
    scores = score_brackets([GOLD, None, tree("(NO-PARSE a , b c .)")], [GOLD] * 3)
    assert (scores.precision, scores.recall, scores.failures) == (1, 1 / 3, 2)


def test_trees_out_of_step_are_an_error():
    with pytest.raises(InputError, match="sentence 2 has 'z' where the gold has 'a'"):
        score_brackets([GOLD, tree("(S z)")], [GOLD, GOLD])
    with pytest.raises(InputError, match="1 parses, but 2 gold"):
        score_brackets([GOLD], [GOLD, GOLD])
