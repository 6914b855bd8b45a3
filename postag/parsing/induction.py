"""Grammars from treebanks. The constants were chosen on a fifth of the Penn training trees."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import cast

from postag.errors import InputError, InputTypeError
from postag.parsing.lexicon import UNSEEN, word_classes
from postag.parsing.refinement import HIDDEN, refined
from postag.parsing.rules import Rule, Word
from postag.parsing.tree import Tree
from postag.parsing.treebank import cleaned
from postag.taggers.base import Tagger, taggers
from postag.text.strings import nfc

OWN_TAG_SHARE = 1 / 400  # A word this frequent, such as "of" or "is", has a syntax of its own.
OWN_TAG_COUNT = 50  # But no word that is seen less often can show it.
RARE = 2  # Words seen this often stand in for unseen ones.
CLASS_SIZE = 10  # A class of fewer rare words yields to a more general class.
BORROWING = 3.0  # How many sightings a label borrows from other parents for each rule of its own.
LEAST_BORROWED = 5e-4  # A borrowed rule that is less probable only slows the search.
DIGITS = 6

type _Expansions = dict[str, Counter[tuple[str | Word, ...]]]


def treebank_rules(trees: Iterable[Tree]) -> list[Rule]:
    """P(A -> B C) = count(A -> B C) / count(A)"""
    return list(_relative_frequencies(_expansions(_prepared(trees))))


def refined_grammar(
    trees: Iterable[Tree], tagger: Tagger | str | None
) -> tuple[list[Rule], Tagger | None]:
    """The rules of the refined trees, and a tagger for their tags."""
    plain = _prepared(trees)
    own_tags = _own_tags(plain)
    marked = [refined(tree, own_tags) for tree in plain]
    sentences = [tree.tagged() for tree in marked]
    expansions = _expansions(marked)
    tags = {tag: expansions.pop(tag) for tag in dict.fromkeys(t for s in sentences for _, t in s)}
    for tag, name in _unseen_words(sentences):
        tags[tag][Word(name),] += 1
    rules = [*_smoothed(expansions), *_relative_frequencies(tags)]
    rules = [Rule(parent, children, float(f"{p:.{DIGITS}g}")) for parent, children, p in rules]
    return rules, taggers[tagger].train(sentences) if isinstance(tagger, str) else tagger


def _prepared(trees: Iterable[Tree]) -> list[Tree]:
    prepared = []
    for tree in trees:
        if not isinstance(tree, Tree):
            raise InputTypeError(f"pass trees, as read_trees(path) gives them, not {tree!r:.40}")
        if (clean := cleaned(tree)).children:
            prepared.append(cast(Tree, clean.fold(_normalized_node, nfc)))
    if not prepared:
        raise InputError("there are no trees with words to learn a grammar from")
    return prepared


def _normalized_node(node: Tree, children: list[Tree | str]) -> Tree | str:
    return Tree(nfc(node.label), children)


def _expansions(trees: Iterable[Tree]) -> _Expansions:
    counts: _Expansions = defaultdict(Counter)
    for tree in trees:
        counts[tree.label]  # The root's rules come first.
        for node in tree.subtrees():
            children = [Word(c) if isinstance(c, str) else c.label for c in node.children]
            counts[node.label][tuple(children)] += 1
    return counts


def _relative_frequencies(expansions: _Expansions) -> Iterator[Rule]:
    for parent, counts in expansions.items():
        total = counts.total()
        yield from (Rule(parent, children, n / total) for children, n in counts.most_common())


def _smoothed(expansions: _Expansions) -> Iterator[Rule]:
    """Witten-Bell smoothing: a label borrows the rules that it has under any parent."""
    pooled: _Expansions = defaultdict(Counter)
    for label, counts in expansions.items():
        for children, count in counts.items():
            pooled[_under(label, "")][_moved(children, "")] += count
    labels = list(expansions)
    listed = set(labels)
    for label in labels:  # Borrowed rules bring new labels, which join this list.
        own, shared = expansions.get(label, Counter()), pooled[_under(label, "")]
        borrowed = BORROWING * len(own) or 1.0
        total, scale = own.total() + borrowed, borrowed / shared.total()
        weights: dict[tuple[str | Word, ...], float] = {}
        for template, count in shared.most_common():
            children = _moved(template, label.rpartition("^")[2] if "^" in label else "")
            if children in own or count * scale >= LEAST_BORROWED * total or not weights:
                weights[children] = own[children] + count * scale
                if _is_beginning(first := str(children[0])) and first not in listed:
                    listed.add(first)
                    labels.append(first)
        kept = sum(weights.values())
        yield from (Rule(label, children, weight / kept) for children, weight in weights.items())


def _is_beginning(label: str) -> bool:
    return label.startswith(HIDDEN) and "|" in label


def _under(label: str, parent: str) -> str:
    return f"{label.rpartition('^')[0] or label}^{parent}"


def _moved(children: tuple[str | Word, ...], parent: str) -> tuple[str | Word, ...]:
    """The children of the same phrase under another parent. Only its own beginning changes."""
    first = str(children[0])
    return (_under(first, parent), *children[1:]) if _is_beginning(first) else children


def _own_tags(trees: Sequence[Tree]) -> set[tuple[str, str]]:
    counts = Counter((word.lower(), tag) for tree in trees for word, tag in tree.tagged())
    tags = Counter(tag for _, tag in counts.elements())
    least = max(OWN_TAG_SHARE * counts.total(), OWN_TAG_COUNT)
    return {pair for pair, count in counts.items() if least <= count < 0.95 * tags[pair[1]]}


def _unseen_words(sentences: Sequence[Sequence[tuple[str, str]]]) -> Iterator[tuple[str, str]]:
    """The tag and the class of each rare word. Each of those tags also gets the widest class."""
    counts = Counter(word for sentence in sentences for word, _ in sentence)
    most = max(RARE, min(counts.values()))
    rare = [
        (tag, word_classes(word, position == 0))
        for sentence in sentences
        for position, (word, tag) in enumerate(sentence)
        if counts[word] <= most
    ]
    sizes = Counter(name for _, names in rare for name in names)
    for tag, names in rare:
        yield tag, next((name for name in names if sizes[name] >= CLASS_SIZE), UNSEEN)
    yield from dict.fromkeys((tag, UNSEEN) for tag, _ in rare)
