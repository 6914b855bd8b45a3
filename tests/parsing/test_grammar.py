from collections import Counter
from pathlib import Path

import pytest

import postag
from postag.errors import InputError, ModelFileError, OptionError
from postag.parsing import CKYParser, Grammar, Tree, cleaned, evaluate, read_trees

HERE = Path(__file__).parent
WORDS = ["The", "heron", "followed", "a", "boat", "."]
EXPECTED = "(TOP (S (NP (DT The) (NN heron)) (VP (VBD followed) (NP (DT a) (NN boat))) (. .)))"


@pytest.fixture(scope="module")
def trees():
    return read_trees(HERE.parents[1] / "data/trees.mrg")


@pytest.fixture(scope="module")
def grammar(trees):
    return Grammar.train(trees)


def test_a_plain_grammar_has_relative_frequencies():
    texts = ["(S (N a) (N b) (N a) (N a))", "(S-TPC (N a) (-NONE- *))"]
    assert Grammar.of_trees(map(Tree.from_text, texts)).to_text("course").splitlines() == [
        "1.0 TOP -> S",
        "0.8 N -> a",
        "0.2 N -> b",
        "0.5 S -> N N N N",
        "0.5 S -> N",
    ]


def test_the_rules_of_each_label_sum_to_one(grammar):
    totals = Counter()
    for rule in grammar.rules:
        totals[rule.parent] += rule.probability
    assert totals == pytest.approx(dict.fromkeys(totals, 1), abs=1e-4)


@pytest.mark.parametrize("tagger", [None, "hmm"])
def test_unseen_words_are_parsed_with_any_tagger_or_none(trees, tagger):
    assert str(CKYParser(Grammar.train(trees, tagger)).parse(WORDS).tree) == EXPECTED


def test_the_training_trees_come_back(grammar, trees):
    for exact in False, True:
        assert evaluate(CKYParser(grammar, exact=exact), trees).f1 > 0.95


def test_the_queries_agree_on_a_refined_grammar(grammar):
    parser = CKYParser(grammar)
    best, several = parser.parse(WORDS), parser.n_best(WORDS, 3)
    assert best.tree == several[0].tree != several[1].tree
    assert best.log_probability < parser.inside(WORDS) < 0
    assert best.count > 1


def test_typed_brackets_are_read_as_the_treebank_spells_them(grammar):
    words = ["The", "crossing", "(", "two", "hours", ")", "seemed", "short", "."]
    tagged = CKYParser(grammar).parse(words).tree.tagged()
    assert (tagged[2], tagged[5]) == (("(", "-LRB-"), (")", "-RRB-"))


def test_a_tagger_of_plain_tags_serves_any_grammar(grammar, trees, toy):
    tagger = postag.train("hmm", [cleaned(tree).tagged() for tree in trees])
    plain = Grammar.of_trees(trees)
    assert CKYParser(plain).parse(WORDS) is None
    for rules in plain, grammar:
        assert str(CKYParser(rules, tagger=tagger).parse(WORDS).tree) == EXPECTED
    with pytest.raises(OptionError, match=r"tagger's tags \(D, N, V\) are not the grammar's"):
        CKYParser(grammar, tagger=postag.train("hmm", toy)).parse(WORDS)


@pytest.mark.parametrize("name", ["g.postag", "g.pcfg", "g.txt.gz", "g"])
@pytest.mark.parametrize("notation", ["nltk", "course"])
def test_every_file_keeps_the_rules_and_the_tagger(grammar, tmp_path, name, notation):
    grammar.write(tmp_path / name, notation)
    again = Grammar.read(tmp_path / name)
    assert again.rules == grammar.rules
    assert CKYParser(again).parse(WORDS) == CKYParser(grammar).parse(WORDS)


def test_damaged_files_are_named(grammar, tmp_path):
    for name, error in ("g.pcfg", InputError), ("g.postag", ModelFileError):
        grammar.write(path := tmp_path / name)
        path.write_bytes(path.read_bytes()[:-1000])
        with pytest.raises(error, match=f"{name}: .*cut short"):
            Grammar.read(path)
    grammar.tagger.save(tmp_path / "tagger")
    with pytest.raises(ModelFileError, match="holds a CRFTagger"):
        Grammar.read(tmp_path / "tagger")


def test_a_grammar_saved_by_the_first_release_opens():
    saved = Grammar.read(HERE / "grammar-v1.postag")
    assert str(CKYParser(saved).parse(WORDS).tree) == EXPECTED
    assert saved.tagger.marginals(WORDS)[1]["NN^=^NP"] == pytest.approx(0.755, abs=0.02)


def test_odd_treebanks():
    with pytest.raises(InputError, match="no trees"):
        Grammar.train([Tree.from_text("(S (-NONE- *))")])
    with pytest.raises(TypeError, match="read_trees"):
        Grammar.train(["(S a)"])
    for text in "(TOP a)", "(TOP (S a (@N b) (A^B c) d))":
        tree = Tree.from_text(text)
        again = Grammar.from_text(Grammar.train([tree] * 3, None).to_text())
        assert CKYParser(again).parse(tree.leaves()).tree == tree


def test_a_few_penn_trees_already_give_a_fair_parser(shared):
    files = sorted((shared / "nltk_data/corpora/treebank/combined").glob("*.mrg"))
    parser = CKYParser(Grammar.train(read_trees(files[:45])))
    scores = evaluate(parser, read_trees(files[45:52]))
    assert scores.f1 > 0.7
    assert scores.failures == 0
