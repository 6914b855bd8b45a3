import pytest
from hypothesis import given
from hypothesis import strategies as st

from postag.errors import InputError
from postag.formats import read_corpus
from postag.formats.brackets import escape, scan_trees


def trees(text):
    return list(scan_trees(text, lambda label, children: (label, *children)))


def test_trees_end_by_balance_and_leaves_know_their_lines(saved):
    corpus = read_corpus(saved("( (S (-LRB- -LRB-)\n\n(CD 1\\/2)))(S\n(-NONE- *))"))
    assert list(corpus) == [[("-LRB-", "-LRB-"), ("1\\/2", "CD")], [("*", "-NONE-")]]
    assert corpus.origin.lines.tolist() == [1, 3, 4]


@pytest.mark.parametrize("text", ["( (S a))", "(TOP (S a))", "( (TOP (S a)))"])
def test_a_root_without_a_label_is_one_top(text):
    assert trees(text) == [("TOP", ("S", "a"))]


@given(st.sampled_from(["friend(s)", ":)"]) | st.text("a()\\/\xa0", min_size=1))
def test_any_leaf_survives(word):
    written = escape(word)
    assert trees(f"({written} {written})") == [(word, word)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(S (N a))\n(S (N b)\n(S (N c))", "line 2: the brackets are unbalanced"),
        ("( (S (N a))\n( (S (N b)))", "line 1: .*unbalanced.*on line 2"),
        ("(S (N a))\n)", r"line 2: this \) closes no bracket"),
        ("(S (N a)) b", "line 1: 'b' is outside a tree"),
        ("(N friend(s))", r"line 1: \(s\) holds no word"),
    ],
)
def test_bad_brackets_are_named(text, message):
    with pytest.raises(InputError, match=message):
        trees(text)


def test_a_deep_tree_needs_no_recursion(read):
    assert read("(S " * 5000 + "(N a)" + ")" * 5000) == [[("a", "N")]]
