"""Trees in Penn Treebank brackets."""

import re

from postag.formats.brackets import ROOT_LABEL, has_lemmas, scan_trees
from postag.formats.sources import Paths, expand, read_text, shown
from postag.parsing.tree import Nodes, Tree

TRACE = "-NONE-"
_ROOTS = (ROOT_LABEL, "ROOT")
_FUNCTION_TAGS = re.compile(r"(?<=[^-=])[-=].*")


def read_trees(paths: Paths, encoding: str | None = None) -> list[Tree]:
    """The trees of a file, a folder, "-" for standard input, or a list of these, as they are."""
    texts = ((read_text(path, encoding), shown(path)) for path in expand(paths))
    scans = (scan_trees(text, Tree, path, with_lemmas=has_lemmas(text)) for text, path in texts)
    return [tree for scan in scans for tree in scan]


def cleaned(tree: Tree) -> Tree:
    """The tree that a parser learns and is scored on: under one `TOP`, and without traces, the
    phrases that held nothing else, and function tags such as `-SBJ-1`."""

    def clean(label: str, children: Nodes) -> Nodes:
        if label == TRACE or not children:
            return []
        is_tag = len(children) == 1 and isinstance(children[0], str)
        keeps = is_tag or label.startswith("-")
        return [Tree(label if keeps else _FUNCTION_TAGS.sub("", label), children)]

    tops = tree.rewritten(clean)
    if tops and isinstance(top := tops[0], Tree) and top.label in _ROOTS:
        return Tree(ROOT_LABEL, top.children)
    return Tree(ROOT_LABEL, tops)
