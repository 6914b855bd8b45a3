import math
import pickle
from functools import cache
from itertools import combinations, pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from postag.errors import LimitError, OptionError
from postag.parsing import CKYParser, Grammar, Rule, Tree, Word

LABELS, WORDS = ["S", "A", "B"], [Word("x"), Word("y")]
CATALAN = "0.5 S -> S S\n0.5 S -> a"


@st.composite
def grammars(draw):
    """Rules of one to four children, with words among them. Most sentences have a parse."""
    sides = st.lists(st.sampled_from(2 * LABELS + WORDS), min_size=1, max_size=4).map(tuple)
    shapes = draw(st.lists(st.tuples(st.sampled_from(LABELS), sides), max_size=9))
    shapes += [("S", ("A", "S")), *product(LABELS, [(draw(st.sampled_from(WORDS)),)])]
    shapes += [("S", (WORDS[0],)), ("A", (WORDS[1],))]
    weights = st.sampled_from([0.03, 0.1, 0.17, 0.25])
    return Grammar([Rule(*shape, draw(weights)) for shape in dict.fromkeys(shapes)], "S")


sentences = st.lists(st.sampled_from("xy"), min_size=1, max_size=4)


def parser_of(text):
    return CKYParser(Grammar.from_text(text))


def expansions(grammar, label, start, end):
    for rule in grammar.rules:
        if rule.parent == label:
            for cuts in combinations(range(start + 1, end), len(rule.children) - 1):
                yield rule, list(zip(rule.children, pairwise([start, *cuts, end]), strict=True))


def total(grammar, words, weight, longest_chain):
    """The sum over the trees that have no longer chain of unary rules."""

    @cache
    def below(symbol, start, end, room):
        if isinstance(symbol, Word):
            return words[start:end] == [symbol.text]
        return room and sum(
            weight(rule)
            * math.prod(
                below(child, *span, room - 1 if len(parts) == 1 else longest_chain)
                for child, span in parts
            )
            for rule, parts in expansions(grammar, symbol, start, end)
        )

    return below("S", 0, len(words), longest_chain)


def trees_above(grammar, words, symbol, start, end, least):
    """Every tree whose probability is `least` or more."""
    if isinstance(symbol, Word):
        return {symbol.text: 1} if words[start:end] == [symbol.text] else {}
    found = {}
    for rule, parts in expansions(grammar, symbol, start, end):
        partial = {(): rule.probability} if rule.probability >= least else {}
        for child, span in parts:
            partial = {
                (*children, tree): p * q
                for children, p in partial.items()
                for tree, q in trees_above(grammar, words, child, *span, least / p).items()
            }
        found |= {Tree(symbol, children): p for children, p in partial.items()}
    return found


@settings(max_examples=150)
@given(grammars(), sentences)
def test_count_and_inside_match_brute_force(grammar, words):
    parser = CKYParser(grammar)
    few, more = (total(grammar, words, lambda rule: 1, chain) for chain in (4, 8))
    assert parser.count(words) == (few if few == more else math.inf)
    inside = total(grammar, words, lambda rule: rule.probability, 40)
    assert math.exp(parser.inside(words)) == pytest.approx(inside, rel=1e-5, abs=0)
    assert (parser.parse(words) is None) == (few == 0)


@settings(max_examples=150)
@given(grammars(), sentences)
def test_the_best_trees_match_brute_force(grammar, words):
    parser = CKYParser(grammar)
    parses = parser.n_best(words, 6)
    assert len(parses) == min(6, parser.count(words))
    if parses:
        found = [math.exp(parse.log_probability) for parse in parses]
        expected = trees_above(grammar, words, "S", 0, len(words), 0.999 * found[-1])
        assert found == pytest.approx(sorted(expected.values(), reverse=True)[:6], rel=1e-9, abs=0)
        assert found == pytest.approx([expected[parse.tree] for parse in parses], rel=1e-9, abs=0)
        assert parser.parse(words) == parses[0]


@given(grammars(), sentences)
def test_the_best_probability_matches_nltk(grammar, words):
    nltk = pytest.importorskip("nltk")
    totals = {a: sum(r.probability for r in grammar.rules if r.parent == a) for a in LABELS}
    rules = [rule._replace(probability=rule[2] / totals[rule.parent]) for rule in grammar.rules]
    grammar = Grammar(rules, "S")
    theirs = next(nltk.ViterbiParser(nltk.PCFG.fromstring(grammar.to_text())).parse(words), None)
    ours = CKYParser(grammar).parse(words)
    assert (ours and math.exp(ours.log_probability)) == (theirs and pytest.approx(theirs.prob()))


def test_a_count_is_exact_at_any_size():
    parse = parser_of(CATALAN).parse(["a"] * 40)
    tree, log_probability, count = pickle.loads(pickle.dumps(parse))
    assert count == 680425371729975800390
    assert log_probability == pytest.approx(79 * math.log(0.5))
    assert tree.leaves() == ["a"] * 40


def test_an_inside_probability_does_not_underflow():
    inside = parser_of("0.5 S -> S S\n1e-30 S -> a").inside(["a"] * 40)
    assert inside == pytest.approx(math.log(680425371729975800390 / 2**39) + 40 * math.log(1e-30))


def test_a_cycle_makes_the_count_infinite_only_in_a_full_parse():
    parser = parser_of("S -> A 'y' [0.5] | 'x' [0.5]\nA -> B [0.5] | 'x' [0.5]\nB -> A [1.0]")
    assert parser.parse(["x"]).count == 1
    parse = parser.parse(["x", "y"])
    assert (str(parse.tree), parse.count) == ("(S (A x) y)", math.inf)
    assert parser.inside(["x", "y"]) == pytest.approx(math.log(0.5))
    assert str(parser.n_best(["x", "y"], 2)[1].tree) == "(S (A (B (A x))) y)"


def test_a_cycle_that_costs_nothing():
    parser = parser_of("1 S -> A\n1 A -> S\n1 A -> x")
    assert str(parser.parse(["x"]).tree) == "(S (A x))"
    assert len({parse.tree for parse in parser.n_best(["x"], 5)}) == 5
    assert parser.inside(["x"]) == math.inf


def test_a_rule_of_probability_zero_is_never_used():
    assert parser_of("0 S -> a\n1 S -> b").parse(["a"]) is None


def test_no_parse_keeps_its_place():
    parser = pickle.loads(pickle.dumps(parser_of("1.0 S -> a b")))
    batch = [["a", "b"], ["b", "a"], [], ["a", "zebra"]] * 200
    for workers in (1, 3):
        found = [parse and str(parse.tree) for parse in parser.parse_many(batch, workers)]
        assert found == ["(S a b)", None, None, None] * 200
    assert (parser.count(["b"]), parser.inside([]), parser.n_best(["b"], 3)) == (0, -math.inf, [])


def test_a_sentence_of_500_words_is_refused_and_the_batch_goes_on():
    parser = parser_of(CATALAN)
    with pytest.raises(LimitError, match="the limit is 300"):
        parser.parse(["a"] * 500)
    with pytest.warns(UserWarning, match="500 words"):
        parses = parser.parse_many([["a"], ["a"] * 500, ["a", "a"]])
    assert [parse and parse.count for parse in parses] == [1, None, 1]


def test_a_chart_grows_when_it_is_full():
    rules = [f"0.001 S -> A{n}\n1 A{n} -> a" for n in range(1000)]
    assert parser_of("\n".join([*rules, "1 TOP -> S S S S"])).count(["a"] * 4) == 1000**4


def test_spellings_are_one_word_and_come_out_as_they_came():
    for rule, word in product(["caf\u00e9", "cafe\u0301"], repeat=2):
        assert parser_of(f"1 S -> {rule}").parse([word]).tree == Tree("S", [word])
        built = Grammar([Rule("S", (Word(rule),), 1)], "S")
        assert CKYParser(built).parse([word]).tree == Tree("S", [word])


def test_bad_arguments_are_named():
    parser = parser_of(CATALAN)
    with pytest.raises(TypeError, match="list of strings"):
        parser.parse("a a")
    with pytest.raises(TypeError, match=r"Grammar\.read"):
        CKYParser("grammar.pcfg")
    with pytest.raises(OptionError, match="1 or more"):
        parser.n_best(["a"], 0)
    with pytest.raises(LimitError, match="10,000 trees"):
        parser.n_best(["a"] * 20, 10**9)
    assert len(parser.n_best(["a"] * 4, 10**9)) == 5
