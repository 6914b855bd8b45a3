"""Which format a file is in: by its extension, by a signature, or else raw text."""

import re
from collections.abc import Collection, Iterator

from postag.errors import OutputError
from postag.files import FilePath
from postag.formats.base import formats, items_of
from postag.formats.chunk import Chunk
from postag.formats.sources import extension_of
from postag.formats.tables.headers import (
    KNOWN_NAMES,
    MOST_TITLE_ROWS,
    column_of,
    is_header,
    is_id,
    names_words,
    plain,
    usual_width,
)
from postag.formats.word_lines import is_markup
from postag.text.tagsets import FAMILIAR_TAGS, UNIVERSAL_TAGS, are_labels, mostly

SEPARATORS = "/=_"  # Of word/TAG and its relatives.
TOKENIZED_LINES = 5  # So many lines of free-standing punctuation are not a writer's habit.
BARE_LINES = 20  # Nor are so many lines with nothing but letters and digits.

_OTHER_EXTENSIONS = {
    **dict.fromkeys(["mrg", "ptb", "tree"], "trees"),
    **dict.fromkeys(["vrt", "vert"], "vertical"),
    **{"ndjson": "jsonl", "tab": "tsv", "conll09": "conll2009"},
}
_FOREIGN_EXTENSIONS = re.compile(r"xls|docx?|od[st]|json|xml|html?|pdf|zip")
_CONLLU_COMMENT = re.compile(r"# ?(?:(?:sent_id|text) ?=|newdoc\b|newpar\b)")
_USUAL_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
_JSON_LINE = re.compile(r'\s*(\{\s*"[^"]*"\s*:.*\}|\[(\[?".*"\]?)?\])\s*')
_LABEL = r"\(\s*[^\s()]+\s*"
_TREE = re.compile(rf"\s*(\(\s*)?({_LABEL}){{2,}}+[^()]+\)(\s*[()]|\s*\Z)|\s*\(\s*({_LABEL})*\Z")
_PROLOGUE = re.compile(r"\s*<(\?xml|!doctype|html)", re.IGNORECASE)
_CLOSING_TAG = re.compile(r"</\w[\w:.-]*>|/>")
_is_bare = re.compile(r"[\w\s]*").fullmatch
_LOOSE_MARK = re.compile(r"(?<!\S)(?<!\. )[.,،。，](?!\S| \.)")  # An ellipsis stands free in prose.
_LOOSE_END = re.compile(r"(?<!\S)[.!?।۔؟。]( \W+)*\s*\Z")
_CLINGING_MARK = re.compile(
    r"""[^\s.,;:!?]([,;:!?।۔،؟](?!\S)|\.["”')]*\s*\Z|[。，、])|[a-z]{3}\. [A-Z]|\s,[^\W\d]"""
)


def named_by_extension(path: FilePath) -> str | None:
    extension = extension_of(path)
    name = _OTHER_EXTENSIONS.get(extension, extension)
    return name if name not in ("", "txt") and name in formats else None


def records_named_by_extension(path: FilePath) -> str | None:
    """`named_by_extension` for records, whose JSON Lines many programs call `.json`."""
    return "jsonl" if extension_of(path) == "json" else named_by_extension(path)


def named_for_output(path: FilePath) -> str | None:
    """`named_by_extension`, refusing an extension that promises another kind of file."""
    name, extension = named_by_extension(path), extension_of(path)
    if name is None and _FOREIGN_EXTENSIONS.fullmatch(extension):
        advice = (
            "write .xlsx or .csv for a spreadsheet, .jsonl for JSON, or name a format with --to"
        )
        raise OutputError(f"{path}: postag writes no .{extension} files; {advice}")
    return name


def detect(
    head: Chunk,
    tagset: Collection[str] | None = None,
    is_whole: bool = True,
    bare_lines: int | None = BARE_LINES,
) -> list[str]:
    """The format of the file that starts with `head`, and any that later lines might still show.

    With a `tagset`, such as a model's, the file may be raw text, so tags need evidence. Without
    one it is a corpus, and its shape is enough. A text of `bare_lines` lines or more
    that has no punctuation at all has one sentence a line.
    """
    lines = [line for _, line in head.lines() if line.strip()]
    named, content = named_by_extension(head.path), [line for line in lines if not is_markup(line)]
    if named in (None, "conll", "conllu", "tsv") and (name := _with_numbered_words(lines, named)):
        return [name]
    if named == "tsv" and "\t" not in head.text and _with_header(lines):
        return ["csv"]
    if named or not lines:
        return [named or "text"]
    if _JSON_LINE.fullmatch(lines[0]) and mostly(line.lstrip()[0] in "{[" for line in lines):
        return ["jsonl"]
    if _TREE.match(head.text) and not re.search(r"\)\s+[^\s()]+\s+[^\s()]", lines[0]):
        return ["trees"]
    if not (content or is_whole):
        return []
    is_marked_up = is_markup(lines[0]) and (_CLOSING_TAG.search(head.text) or not is_whole)
    is_vertical = is_marked_up and mostly(map(_is_word_line, content))
    if is_vertical and not any(is_sure for _, is_sure in _as_tagged_items(content, tagset or ())):
        return ["vertical"]
    if name := _with_header(lines) or _with_tags(content, head, tagset):
        return [name]
    has_tags = _CLOSING_TAG.search(head.text) and mostly("<" in line for line in lines)
    is_xml = _PROLOGUE.match(lines[0]) or (has_tags and lines[0].lstrip()[0] == "<")
    if is_xml or extension_of(head.path) in ("json", "xml", "html", "htm"):
        kind = "XML or HTML" if is_xml or "<" in head.text else "JSON, but not one object a line"
        raise head.error(f"this is {kind}; take its text out, or use --format text", head.line)
    return _untagged(lines, is_whole, bare_lines)


def _with_numbered_words(lines: list[str], named: str | None) -> str | None:
    """CoNLL-U or one of its relatives, which are told apart by the column of HEAD."""
    if declared := re.match(r"# *global\.columns *=(.*)", "".join(lines[:1])):
        return "conllu" if declared[1].split() == _USUAL_COLUMNS.split() else "conllup"
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    if named == "conllu" or not rows:
        return "conllu" if any(map(_CONLLU_COMMENT.match, lines)) else None
    if not re.fullmatch(r"1|1-\d+|0\.1", rows[0][0]):
        return None
    width, are_heads = len(rows[0]), re.compile(r"[\d_]*").fullmatch
    if width == 10:
        is_ud = len(rows) < len(lines) or "=" in "".join(column_of(rows, 9))
        is_ud |= mostly(tag in UNIVERSAL_TAGS or tag == "_" for tag in column_of(rows, 3))
        return "conllu" if is_ud else "conllx"
    if (width == 8 and are_heads("".join(column_of(rows, 6)))) or (width, named) == (6, "conll"):
        return "conllx"
    if width >= 12 and are_heads("".join(column_of(rows, 8))):
        return "conll2009"
    return "conllu" if width > 8 and any(map(_CONLLU_COMMENT.match, lines)) else None


def _with_header(lines: list[str]) -> str | None:
    """A table with known names in its header, and rows that are as long as that."""
    for separator, name in {"\t": "tsv", ",": "csv", ";": "csv"}.items():
        rows = [re.sub(r'(?<=[,;])"[^"]*[,;][^"]*"', "", line).split(separator) for line in lines]
        for number, titles in enumerate(rows[:MOST_TITLE_ROWS]):
            # Words in a sentence may look like names, as in "Words, notes, and music".
            is_prose = f"{separator} " in lines[number] and not set(KNOWN_NAMES).issuperset(
                map(plain, titles)
            )
            is_short = all(len(t.split()) < 4 for t in titles) and titles[-1][-1:] not in [*".!?"]
            is_even = mostly(1 < len(row) <= len(titles) for row in rows[number:])
            is_named = not number and len(titles) in map(len, rows[1:2]) and names_words(rows)
            if is_short and is_even and not is_prose and (is_header(titles) or is_named):
                return name
    return None


def _with_tags(lines: list[str], head: Chunk, tagset: Collection[str] | None) -> str | None:
    """A format of words and tags. Where its shape is there but the tags are in doubt, this asks."""
    verdicts = dict(_as_tagged_items(lines, tagset))
    if not any(verdicts.values()):
        verdicts |= _as_table(lines, tagset)
    names = [name for name, is_sure in verdicts.items() if is_sure] or [*verdicts, "text"]
    if len(names) > 1:
        options = " or ".join(f"--format {name}" for name in names)
        raise head.error(f"this could be {' or '.join(names)}; say which with {options}", head.line)
    return names[0] if verdicts else None


def _as_tagged_items(
    lines: list[str], tagset: Collection[str] | None
) -> Iterator[tuple[str, bool]]:
    """Each relative of word/TAG that the lines have the shape of, and whether that is sure."""
    items = [item for line in lines for item in items_of(line)]
    counts = {mark: sum(mark in item for item in items) for mark in SEPARATORS}
    for mark, count in counts.items():
        if count == max(counts.values()) > len(items) * (0.5 if tagset is None else 0.75):
            words, _, tags = zip(*(i.rpartition(mark) for i in items if mark in i), strict=True)
            is_sure = tagset is None or _are_tags(words, tags, tagset, is_apart=True)
            if is_sure or len(items) >= max(2 * len(lines), 4):  # Not a list of paths or names.
                yield f"word{mark}TAG", is_sure


def _as_table(lines: list[str], tagset: Collection[str] | None) -> dict[str, bool]:
    """The kind of table without a header that the lines have the shape of, and if that is sure."""
    if lines[:1] and lines[0].startswith("-DOCSTART- "):
        return {"conll": True}
    known = FAMILIAR_TAGS.union(tagset or ())
    for separator, name in (("\t", "tsv"), (",", "csv"), (";", "csv"), (None, "conll")):
        rows = [line.split(separator) for line in lines if not line.startswith("# ")]
        width, is_tabbed = usual_width(rows), separator == "\t"
        is_even = sum(len(row) == width > 1 for row in rows) > 0.8 * len(rows)
        if is_even and (is_tabbed or len(rows) > 1):
            columns = [column_of(rows, column) for column in range(width)]
            words, *others = columns[width > 2 and all(map(is_id, columns[0])) :]
            if any(mostly(cell.count(" ") > 1 for cell in cells) for cells in columns):
                return {}  # It is a transcript, a log or indented prose.
            is_apart = is_tabbed or tagset is None
            # A word and one capital, as in "Model X", are common in any list.
            others = [
                c for c in others if is_apart or max(map(len, c)) > 1 or len(set(c) & known) > 1
            ]
            if any(_are_tags(words, cells, tagset or (), is_apart) for cells in others):
                return {name: True}
            if is_tabbed and all(words) and not mostly(" " in cell for cell in words + others[0]):
                return {name: tagset is None}
    return {}


def _are_tags(
    words: Collection[str], tags: Collection[str], tagset: Collection[str], is_apart: bool
) -> bool:
    """Whether most tags are known, or else they are fewer than the words, which run like a text.

    Capitals count only where more than a space or a comma sets the tags apart: not in `watch TV`.
    """
    known = FAMILIAR_TAGS.union(tagset)
    if mostly(not known.isdisjoint([tag, tag.split("|")[0]]) for tag in tags):
        return True
    if are_labels(list(tags)) and any(tag.startswith("B-") for tag in tags):
        return True
    if not (all(tags) and 1 < len(set(tags)) <= len(set(words))):
        return False
    in_capitals = is_apart and "".join(tags).isupper() and not "".join(words).isupper()
    return in_capitals or any(word in ".,!?。।" for word in words if word)


def _is_word_line(line: str) -> bool:
    word = line.split("\t")[0].strip()
    return " " not in word and not re.search("<.*>", word)


def _untagged(lines: list[str], is_whole: bool, bare_lines: int | None) -> list[str]:
    """Text is tokenized if its punctuation stands free, line after line. The first lines decide.

    So is text whose punctuation has been taken out, where only the lines still mark the sentences.
    """
    first = lines[:BARE_LINES]
    is_bare = all(map(_is_bare, first)) and mostly(" " in line.strip() for line in first)
    if bare_lines and is_bare and len(first) >= (bare_lines if is_whole else BARE_LINES):
        return ["tokens"]
    n_loose = n_clinging = n_tokenized = 0
    for number, line in enumerate(lines, 1):
        n_loose += (found := len(_LOOSE_MARK.findall(line)))
        n_clinging += len(_CLINGING_MARK.findall(line))
        n_tokenized += bool(found or _LOOSE_END.search(line))
        if 5 * n_clinging > n_loose:
            return ["text"]
        is_tokenized = n_loose and 2 * n_tokenized > number
        if is_tokenized and n_tokenized >= TOKENIZED_LINES:
            return ["tokens"]
    names = ["tokens", "text"] if is_tokenized and n_tokenized > 1 else ["text", "tokens"]
    return names[:1] if is_whole else names
