"""Which format a file is in, by its extension or its first lines."""

import re
from collections import Counter

from postag.files import FilePath
from postag.formats.base import Chunk, formats, items_of
from postag.formats.layout import is_header
from postag.formats.sources import extension_of

HEAD_SIZE = 1 << 15
UNTAGGED_FORMATS = ("text", "tokens")
SEPARATORS = "/=_"  # Of word/TAG and its relatives.

_OTHER_EXTENSIONS = {
    "mrg": "trees",
    "ptb": "trees",
    "tree": "trees",
    "ndjson": "jsonl",
    "tab": "tsv",
}
_CONLLU = re.compile(
    r"# ?(?:(?:sent_id|text|global\.columns) ?=|newdoc\b|newpar\b)|\d[\d.-]*(\t[^\t]*){9}"
)
_JSON = re.compile(r'\s*(\{\s*".*\}|\[(\[?".*)?\])\s*')
_TREE_START = re.compile(
    r"\s*\((\s*|[^\s()/=_]+\s*)(\([^\s()/=]|\(_ |\( +[A-Z]+ +\(|[^\s()]+\)$|$)"
)
_TREE_LEAF = re.compile(r"\([^\s()]+\s+[^\s()]+\)|\( [A-Z]+ \( [A-Z]+ ")
_LOOSE_MARK = re.compile(r"(?<!\S)[.,;:!?।۔،؟]+(?!\S)")
_CLINGING_MARK = re.compile(r"""[^\s.,;:!?]([,;:!?।۔،؟](?!\S)|\.["”')]*[ \t]*$|[。，、])""", re.M)
_OTHER_SIGNS_OF_PROSE = re.compile(r"""\w\w['’]\w|\bI['’]\w|["“(]\w|\w["”)]|[a-z]{3}\. [A-Z]""")


def named_by_extension(path: FilePath) -> str | None:
    extension = extension_of(path)
    name = _OTHER_EXTENSIONS.get(extension, extension)
    return name if name not in ("", "txt") and name in formats else None


def detect(path: FilePath, head: Chunk) -> str:
    """The name of the format of the file that starts with `head`."""
    text = head.data[:HEAD_SIZE].decode(errors="ignore")
    rows = text.split("\n")
    if len(head.data) > HEAD_SIZE and any(map(str.strip, rows[:-1])):
        rows.pop()  # It is cut short.
    lines = [row for row in rows if row.strip()]
    named = named_by_extension(path)
    if named in (None, "conll", "tsv") and _is_conllu(lines):
        return "conllu"
    if named == "tsv" and "\t" not in text and _with_header(lines):
        return "csv"
    if named or not lines:
        return named or "tokens"
    if _JSON.fullmatch(lines[0]) or (lines[0].startswith(('{"', '["', '[["')) and len(rows) == 1):
        return "jsonl"
    if _TREE_START.match(lines[0]) and (_TREE_LEAF.search(text) or lines[0].strip() in "( (S"):
        return "trees"
    return _with_header(lines) or _with_tags(lines, head) or untagged_format(text)


def _is_conllu(lines: list[str]) -> bool:
    comments = next((n for n, line in enumerate(lines) if not line.startswith("#")), len(lines))
    if comments < len(lines):
        first = lines[comments]
        if 0 < first.count("\t") < 7:  # Fewer columns, under CoNLL-U's comments.
            return False
    return any(map(_CONLLU.match, lines[: comments + 1]))


def _with_header(lines: list[str]) -> str | None:
    for line in lines[:5]:
        for separator, name in {"\t": "tsv", ",": "csv", ";": "csv"}.items():
            if is_header([cell.strip(' "') for cell in line.split(separator)]):
                return name
    return None


def _with_tags(lines: list[str], head: Chunk) -> str | None:
    items = items_of("\n".join(lines))
    counts = {f"word{mark}TAG": sum(mark in item for item in items) for mark in SEPARATORS}
    best, second = sorted(counts, key=lambda name: -counts[name])[:2]
    if 2 * counts[best] > len(items):
        if counts[best] == counts[second]:
            cause = f"this could be {best} or {second}; say which with --format or format="
            raise head.error(cause, head.line)
        return best
    cells = [line.strip().split("\t") for line in lines]
    # Prose may have tabs too, but with more words between them.
    n_pairs = sum(len(row) > 1 and row[0].count(" ") + row[1].count(" ") < 4 for row in cells)
    if 2 * n_pairs > len(lines):
        return "tsv"
    for separator, name in ((None, "conll"), (",", "csv"), (";", "csv")):
        if _is_table([line.split(separator) for line in lines if "-DOCSTART-" not in line]):
            return name
    return None


def _is_table(rows: list[list[str]]) -> bool:
    """Whether nearly all rows are equally long, with a word and then a tag in capitals."""
    if len(rows) < 2:
        return False
    width = Counter(map(len, rows)).most_common(1)[0][0]
    full = [row for row in rows if len(row) == width > 1]
    words, tags = ("".join(row[column] for row in full) for column in (0, 1))
    return 5 * len(full) > 4 * len(rows) and tags.isupper() and not words.isupper()


def untagged_format(text: str) -> str:
    """Prose has its punctuation against its words, and tokenized text has it apart."""
    loose, clinging = len(_LOOSE_MARK.findall(text)), len(_CLINGING_MARK.findall(text))
    is_prose = clinging > loose or (not loose and _OTHER_SIGNS_OF_PROSE.search(text))
    return "text" if is_prose else "tokens"
