"""Grammars as text: `0.8 S -> NP VP`, and NLTK's `S -> NP VP [0.8] | 'hi' [0.2]`."""

import re
import warnings
from collections.abc import Callable, Iterator, Sequence, Set
from functools import cache
from typing import NamedTuple

import numpy as np

from postag.errors import InputError, OptionError, OutputError
from postag.parsing import nltk_symbols
from postag.parsing.rules import Rule, Word, check_rules
from postag.text.strings import nfc

NOTATIONS = ("nltk", "course")
USUAL_STARTS = ("TOP", "ROOT", "S")
MARK = "# postag: "  # NLTK refuses any directive but %start, so postag's own are comments.

_BLANKS = " \t\r\f\v"
_RULE = re.compile(r"(?:(\S+)\s+)??(\S+?)\s*(?:-+>|→)(.*)", re.ASCII)
_SPACED_RULE = re.compile(r"(?:(\S++)\s+)?(\S++)\s+->(\s.*|)", re.ASCII)
_DIRECTIVE = re.compile(r"%\s*(?:start\s+(\S+)|(refined|escaped))(\s+#.*)?", re.ASCII)
_COURSE_START = re.compile(r"\S+\s+\S+\s+->", re.ASCII)
_QUOTED = r"""(?:'(?!\s)(?:[^']|'')+(?<!\s)'|"(?!\s)(?:[^"]|"")+(?<!\s)")"""
_BRACKETS = r"\[\s*[^\s\[\]]*\s*\](?![^\s|#])"
_COURSE_ITEM = re.compile(rf"{_QUOTED}(?!\S)|\S+", re.ASCII)
_LABEL = rf"(?:[^\s\[]++|(?!{_BRACKETS})\[)+"
_NLTK_ITEM = re.compile(rf"{_BRACKETS}|\||{_QUOTED}(?![^\s\[|])|{_LABEL}", re.ASCII)
_IS_QUOTED, _IS_BRACKETS = re.compile(_QUOTED, re.ASCII), re.compile(_BRACKETS, re.ASCII)
_ADVICE = "write a rule as 0.8 S -> NP VP, or as S -> NP VP [0.8]"

type _Alternatives = Iterator[tuple[tuple[str | Word, ...], str | None]]


class Definition(NamedTuple):
    """All that the text of a grammar says."""

    rules: tuple[Rule, ...]
    start: str
    refined: bool


class _Line(NamedTuple):
    number: int
    probability: str | None  # None in NLTK's notation.
    parent: str
    right: str


def parse_definition(text: str, path: str | None = None, start: str | None = None) -> Definition:
    lines, flags, declared = [], set(), None
    for number, statement in _statements(nfc(text)):
        if directive := _DIRECTIVE.fullmatch(statement):
            declared = declared or directive[1]
            flags.add(directive[2])
        elif match := _SPACED_RULE.fullmatch(statement) or _RULE.fullmatch(statement):
            lines.append(_Line(number, match[1], match[2], match[3]))
        else:
            raise InputError(f"{statement[:40]!r} is not a rule; {_ADVICE}", path, number)
    if not lines:
        raise InputError(f"there are no rules, and so no start symbol; {_ADVICE}", path)
    labels = {line.parent for line in lines}
    rules, origins = list[Rule](), list[_Line]()
    for line in lines:
        read = _nltk_alternatives if line.probability is None else _course_alternative
        for children, probability in read(line, labels):
            rules.append(Rule(line.parent, children, _number(probability, line, path)))
            origins.append(line)
    if "escaped" in flags:
        rules = [_respelled(rule, nltk_symbols.unescape, nltk_symbols.unescape) for rule in rules]
        labels, declared = {rule.parent for rule in rules}, nltk_symbols.unescape(declared or "")
    start = start or declared or _start_of(rules, labels, lines[0].probability is None)
    _find_words_spelled_like_tags(rules, origins, start)
    check_rules(rules, start, path, [line.number for line in origins])
    for rule, line in zip(rules, origins, strict=True):
        if idle := [c for c in rule.children if isinstance(c, str) and c not in labels]:
            cause = f"no rule has {idle[0]} on its left side; if it is a word, put it in quotes"
            warnings.warn(str(InputError(cause, path, line.number)), stacklevel=3)
            break
    return Definition(tuple(rules), start, "refined" in flags)


def format_definition(definition: Definition, notation: str) -> str:
    """Text that reads back as the same rules, or an `OutputError`."""
    if notation not in NOTATIONS:
        raise OptionError(f"there is no notation {notation!r}; choose from {', '.join(NOTATIONS)}")
    rules, start, refined = definition
    written, lines = rules, [f"{MARK}refined"] * refined
    if notation == "nltk" and not _nltk_can_read(rules):
        label = cache(nltk_symbols.escape_label)
        written = tuple(_respelled(rule, label, nltk_symbols.escape_word) for rule in rules)
        start, lines = label(start), [*lines, f"{MARK}escaped"]
    labels = {rule.parent for rule in written}
    lines += [] if start == rules[0].parent == "TOP" else [f"%start {start}"]
    lines += [_line_of(rule, labels, notation) for rule in written]
    text = "\n".join([*lines, ""])
    try:
        with warnings.catch_warnings(action="ignore"):
            again = parse_definition(text).rules
    except InputError as error:
        raise OutputError(f"the {notation} notation cannot hold this grammar: {error}") from error
    for rule, other in zip(rules, again, strict=False):
        if rule != other:
            raise OutputError(f"the {notation} notation cannot hold the rule {rule}")
    return text


def _nltk_can_read(rules: Sequence[Rule]) -> bool:
    symbols = {symbol for rule in rules for symbol in (rule.parent, *rule.children)}
    return all(
        nltk_symbols.is_word(s.text) if isinstance(s, Word) else nltk_symbols.is_label(s)
        for s in symbols
    )


def _respelled(rule: Rule, label: Callable[[str], str], word: Callable[[str], str]) -> Rule:
    children = (Word(word(c.text)) if isinstance(c, Word) else label(c) for c in rule.children)
    return Rule(label(rule.parent), tuple(children), rule.probability)


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are no comments. One goes on after a final `\\`, or before a leading `|`."""
    first, statement = 0, ""
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip(_BLANKS)
        if line in (f"{MARK}refined", f"{MARK}escaped"):
            line = line.replace(MARK, "%")
        if not line or (line[0] == "#" and not re.match(r"#(\^\S*)?\s+->\s.*\[", line)):
            continue
        continued = statement.endswith("\\") and not _COURSE_START.match(statement)
        if continued or (statement and line[0] == "|" and not re.match(r"\S+\s+->", line)):
            statement = statement.removesuffix("\\") + " " + line
            continue
        if statement:
            yield first, statement
        first, statement = number, line
    if statement:
        yield first, statement


def _course_alternative(line: _Line, labels: Set[str]) -> _Alternatives:
    """A symbol is a word unless some rule has it on its left side."""
    items = _COURSE_ITEM.findall(line.right)
    if "#" in line.right:  # It is also a word, and a tag of the Penn Treebank.
        sure = [item in labels or bool(_IS_QUOTED.fullmatch(item)) for item in items]
        comments = (n for n, item in enumerate(items) if n and item[0] == "#")
        items = items[: next((n for n in comments if not all(sure[n:])), None)]
    yield tuple(item if item in labels else _word(item) for item in items), line.probability


def _nltk_alternatives(line: _Line, labels: Set[str]) -> _Alternatives:
    """A symbol is a label unless it is in quotes."""
    children: list[str | Word] = []
    closed = False
    for item in _NLTK_ITEM.findall(line.right):
        if closed and item[0] == "#":
            break
        if item == "|":
            if not closed:
                yield tuple(children), None
            closed = False
        elif closed := item[0] == "[" and bool(_IS_BRACKETS.fullmatch(item)):
            yield tuple(children), item[1:-1]
            children = []
        else:
            children.append(_word(item) if _IS_QUOTED.fullmatch(item) else item)
    if not closed:
        yield tuple(children), None


def _word(item: str) -> Word:
    quote = item[0]
    return Word(item[1:-1].replace(2 * quote, quote) if _IS_QUOTED.fullmatch(item) else item)


def _number(text: str | None, line: _Line, path: str | None) -> float:
    try:
        return float(text or "")
    except ValueError:
        cause = f"{text[:40]!r} is not a number" if text else "the probability is missing"
        cause = f"{cause} in this rule for {line.parent}; {_ADVICE}"
        raise InputError(cause, path, line.number) from None


def _start_of(rules: Sequence[Rule], labels: Set[str], is_nltk: bool) -> str:
    """NLTK starts at the first rule, which postag does too unless a root stands above all."""
    below = {child for rule in rules for child in rule.children} if is_nltk else set()
    usual = [label for label in USUAL_STARTS if label in labels and label not in below]
    if is_nltk:
        return usual[0] if usual and usual[0] != "S" else rules[0].parent
    return usual[0] if usual else USUAL_STARTS[0]


def _find_words_spelled_like_tags(rules: list[Rule], origins: Sequence[_Line], start: str) -> None:
    """In `1.0 . -> .` the child is a word. In `0.1 NP -> NP`, where NP is a phrase, it is not."""
    phrases = {start} | {
        parent
        for parent, children, _ in rules
        if len(children) > 1
        or (children and isinstance(children[0], str) and children != (parent,))
    }
    for index, (rule, line) in enumerate(zip(rules, origins, strict=True)):
        is_loop = rule.children == (rule.parent,) and line.probability is not None
        if is_loop and not (rule.parent in phrases and any(map(str.isalpha, rule.parent))):
            rules[index] = rule._replace(children=(Word(rule.parent),))


def _line_of(rule: Rule, labels: Set[str], notation: str) -> str:
    # After the label #, a bare word would read as a comment.
    is_bare = notation == "course" and not any(str(c).startswith("#") for c in rule.children)

    def spelled(child: str | Word) -> str:
        if isinstance(child, str):
            return child
        text = child.text
        if is_bare and text not in labels and re.fullmatch(r"[^\s'\"#]\S*", text):
            return text
        quote = '"' if "'" in text else "'"
        return quote + text.replace(quote, 2 * quote) + quote

    number = np.format_float_positional(rule.probability, trim="0")  # NLTK reads no exponent.
    body = " ".join([rule.parent, "->", *map(spelled, rule.children)])
    return f"{number} {body}" if notation == "course" else f"{body} [{number}]"
