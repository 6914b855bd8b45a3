"""The flat tree that stands in for a sentence without a parse."""

from collections.abc import Sequence

from postag.parsing.tree import Tree

NO_PARSE = "NO-PARSE"

# EVALB cuts a label at its first hyphen and does not score TOP, so this root counts as no phrase.
ROOT = f"TOP-{NO_PARSE}"
UNKNOWN_TAG = "X"

# EVALB deletes punctuation by its tag, and rejects a tree that is left with other words than the
# gold tree. So these words get the tags that the Penn Treebank gives them.
_PUNCTUATION_TAGS = {
    ",": ",",
    **dict.fromkeys(".?!", "."),
    **dict.fromkeys([":", ";", "-", "--", "...", "—", "…"], ":"),
    **dict.fromkeys(["``", "`", "“", "‘"], "``"),
    **dict.fromkeys(["''", '"', "”"], "''"),
}


def flat_tree(words: Sequence[str]) -> Tree:
    leaves, in_quotes = [], False
    for word in words:
        closes = in_quotes and word in ("'", "’")  # Elsewhere an apostrophe is a possessive.
        in_quotes = word in ("`", "‘") or (in_quotes and not closes)
        leaves.append(Tree("''" if closes else _PUNCTUATION_TAGS.get(word, UNKNOWN_TAG), [word]))
    return Tree(ROOT, leaves)


def is_no_parse(tree: Tree) -> bool:
    return tree.label in (ROOT, NO_PARSE)
