"""What postag writes must be readable by EVALB and NLTK, and by postag again."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from postag.cli import cli
from postag.parsing import CKYParser, Grammar, Rule, Tree, Word, read_trees, score_brackets

TREES = Path(__file__).parents[2] / "data" / "trees.mrg"
DELETED = {"TOP", "-NONE-", ",", ":", "``", "''", "."}  # By EVALB's usual parameter file.


def as_evalb_reads(line):
    """The words and the labels of phrases that EVALB keeps. It knows no escapes, wants one word
    in each innermost bracket, and cuts a phrase's label at the first - or =."""
    leaf = re.compile(r"\(([^\s()]+) ([^\s()]+)\)")
    rest = leaf.sub("", line)
    assert re.fullmatch(r"(\([^\s()]*|[ )])*", rest)
    assert rest.count("(") == rest.count(")")
    labels = [label for label in re.findall(r"\(([^\s()=-]*)", rest) if label not in DELETED]
    return [word for tag, word in leaf.findall(line) if tag not in DELETED], labels


def parsed(grammar, text, tmp_path):
    grammar.write(tmp_path / "g")
    arguments = ["parse", "-g", str(tmp_path / "g"), "--format", "tokens"]
    return CliRunner().invoke(cli, arguments, text).stdout.splitlines()


def test_brackets_come_out_as_the_penn_treebank_spells_them(tmp_path):
    words = ["(", "friend(s)", ":)", ")", "-LRB-", ":-RRB-", "1\\/2"]
    rules = [Rule("W", (Word(word),), 0.1) for word in words]
    grammar = Grammar([Rule("TOP", ("W",) * len(words), 1), *rules])
    expected = ["-LRB-", "friend-LRB-s-RRB-", ":-RRB-", "-RRB-", "-LRB-", ":-RRB-", "1\\/2"]
    lines = parsed(grammar, " ".join(words) + "\n" + " ".join(words[::-1] * 2), tmp_path)
    assert [as_evalb_reads(line)[0] for line in lines] == [expected, expected[::-1] * 2]
    assert Tree.from_text(lines[0]).leaves()[1:3] == ["friend(s)", ":)"]


def test_a_failure_has_the_words_of_the_gold_tree_and_no_phrase(tmp_path):
    gold = (
        "(TOP (S (`` ``) (NP (NP (NNS Dogs) (POS ')) (`` `) (NNS toys) ('' ')) (, ,) (: --)"
        " (VP (VBP go)) (. ?) ('' '')))"
    )
    text = " ".join(Tree.from_text(gold).leaves())
    [line] = parsed(Grammar.from_text("1 TOP -> a"), text, tmp_path)
    assert as_evalb_reads(line) == (as_evalb_reads(gold)[0], [])
    scores = score_brackets([Tree.from_text(line)], [Tree.from_text(gold)])
    assert (scores.failures, scores.predicted, scores.gold) == (1, 0, 4)


PIECES = ["(", ")", "-LRB-", "-RRB-", "-LRB", "RRB-", "LRB", "-", "\\", "a"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join))
def test_any_leaf_is_one_word_to_evalb_and_reads_back(word):
    tree = Tree("S", [Tree(word, [word])])
    assert len(as_evalb_reads(str(tree))[0]) == 1
    assert Tree.from_text(str(tree)) == tree


def test_brackets_after_a_backslash_are_read_too():
    tree = Tree.from_text(r"(S (N friend\(s\)) (\( \() (X :\)) (X a\\\)) (X \\) (-LRB- -LRB-))")
    assert tree.leaves() == ["friend(s)", "(", ":)", "a\\)", "\\", "-LRB-"]


@pytest.mark.parametrize("learn", [Grammar.of_trees, lambda trees: Grammar.train(trees, "hmm")])
def test_nltk_reads_a_treebank_grammar(learn, tmp_path):
    nltk = pytest.importorskip("nltk")
    grammar = learn(read_trees(TREES))
    grammar.write(tmp_path / "g")
    theirs = nltk.PCFG.fromstring((tmp_path / "g").read_text("utf-8"))
    assert [p.prob() for p in theirs.productions()] == [r.probability for r in grammar.rules]
    ours = Grammar.read(tmp_path / "g")
    assert (ours.rules, ours.start, ours.refined) == (grammar.rules, "TOP", grammar.refined)
    assert type(ours.tagger) is type(grammar.tagger)
    if not grammar.refined:
        words = min((tree.leaves() for tree in read_trees(TREES)), key=len)
        [best] = nltk.ViterbiParser(theirs).parse(words)
        assert best.logprob() / 1.442695 == pytest.approx(
            CKYParser(ours).parse(words).log_probability
        )


PARTS = [*"_,$-^<'\"#%|[\\a²é", "COMMA", "_COMMA_", "x2C", "->", "\u0903"]
names = st.lists(st.sampled_from(PARTS), min_size=1, max_size=4).map("".join)


@settings(max_examples=300)
@given(st.lists(names, min_size=1, max_size=4, unique=True), names)
def test_nltk_reads_any_labels_and_words_and_keeps_them_apart(labels, word):
    nltk = pytest.importorskip("nltk")
    grammar = Grammar([Rule(label, (Word(word), labels[0]), 1) for label in labels], labels[-1])
    theirs, ours = nltk.PCFG.fromstring(grammar.to_text()), Grammar.from_text(grammar.to_text())
    assert (ours.rules, ours.start) == (grammar.rules, grammar.start)
    assert len({rule.lhs() for rule in theirs.productions()}) == len(labels)
    assert {len(rule.rhs()) for rule in theirs.productions()} == {2}
    assert theirs.start() == theirs.productions()[-1].lhs()


def test_only_what_nltk_cannot_read_is_renamed():
    grammar = Grammar.from_text("S -> PRP$ , [1]\nPRP$ -> 'New_York' [1]\n, -> ',' [1]")
    assert grammar.to_text().splitlines()[-3:] == [
        "S -> PRP_DOLLAR_ _COMMA_ [1.0]",
        "PRP_DOLLAR_ -> 'New_York' [1.0]",
        "_COMMA_ -> ',' [1.0]",
    ]
    plain = "%start _COMMA_\n_COMMA_ -> 'a' [1.0]\n"
    assert Grammar.from_text(plain).start == "_COMMA_"
    assert Grammar.from_text(plain).to_text() == plain


def test_directives_after_a_percent_sign_are_read_too(tmp_path):
    Grammar.train(read_trees(TREES), "hmm").write(tmp_path / "g", "course")
    text = (tmp_path / "g").read_text("utf-8").replace("# postag: ", "%").replace("\n# ", "\n")
    (tmp_path / "g").write_text(text, "utf-8")
    grammar = Grammar.read(tmp_path / "g")
    assert grammar.refined
    assert grammar.tagger is not None
