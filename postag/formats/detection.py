"""Which format a file is in, by its extension or its first lines."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import groupby

from postag.errors import OutputError
from postag.files import FilePath
from postag.formats.base import Chunk, formats, items_of
from postag.formats.evidence import Pairs, are_tags
from postag.formats.headers import is_header, is_id, names_words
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
_FOREIGN_EXTENSIONS = re.compile(r"(xls|doc)x?|od[st]|json|xml|html?|pdf|parquet|zip")
_CONLLU = re.compile(
    r"# ?(?:(?:sent_id|text|global\.columns) ?=|newdoc\b|newpar\b)|\d[\d.-]*(\t[^\t]*){9}"
)
_JSON = re.compile(r'\s*(\{\s*".*\}|\[(\[?".*)?\])\s*')
_TREE_START = re.compile(
    r"\s*\((\s*|[^\s()/=_]+\s*)(\([^\s()/=]|\(_ |\( +[A-Z]+ +\(|[^\s()]+\)$|$)"
)
_TREE_LEAF = re.compile(r"\([^\s()]+\s+[^\s()]+\)|\( [A-Z]+ \( [A-Z]+ ")
_ASIDE = re.compile(r"\s*\(\w*[a-z] [^()]+\)\s*")
_LOOSE_MARK = re.compile(r"(?<!\S)[.,;:!?।۔،؟]+(?!\S)")
_CLINGING_MARK = re.compile(r"""[^\s.,;:!?]([,;:!?।۔،؟](?!\S)|\.["”')]*[ \t]*$|[。，、])""", re.M)
_OTHER_SIGNS_OF_PROSE = re.compile(r"""\w\w['’]\w|\bI['’]\w|["“(]\w|\w["”)]|[a-z]{3}\. [A-Z]""")


def named_by_extension(path: FilePath) -> str | None:
    extension = extension_of(path)
    name = _OTHER_EXTENSIONS.get(extension, extension)
    return name if name not in ("", "txt") and name in formats else None


def named_for_output(path: FilePath) -> str | None:
    """`named_by_extension`, refusing an extension that promises another kind of file."""
    name, extension = named_by_extension(path), extension_of(path)
    if name is None and _FOREIGN_EXTENSIONS.fullmatch(extension):
        advice = "write .csv for a spreadsheet or .jsonl for JSON, or name a format with --to"
        raise OutputError(f"{path}: postag writes no .{extension} files; {advice}")
    return name


def detect(path: FilePath, head: Chunk, tagset: Collection[str] | None = None) -> str:
    """The name of the format of the file that starts with `head`.

    With a `tagset`, such as a model's, the file may well be plain text, so tags need evidence.
    """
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
    opens_tree = _TREE_START.match(lines[0]) and not _ASIDE.fullmatch(lines[0])
    if opens_tree and (_TREE_LEAF.search(text) or lines[0].strip() in "( (S"):
        return "trees"
    return _with_header(lines) or _with_tags(rows, head, tagset) or untagged_format(text)


def _is_conllu(lines: list[str]) -> bool:
    comments = next((n for n, line in enumerate(lines) if not line.startswith("#")), len(lines))
    if comments < len(lines):
        first = lines[comments]
        if 0 < first.count("\t") < 7:  # Fewer columns, under CoNLL-U's comments.
            return False
    return any(map(_CONLLU.match, lines[: comments + 1]))


def _with_header(lines: list[str]) -> str | None:
    for number, line in enumerate(lines[:5]):
        for separator, name in {"\t": "tsv", ",": "csv", ";": "csv"}.items():
            rows = [[cell.strip(' "') for cell in row.split(separator)] for row in lines[:20]]
            is_even = len(rows) > 1 and len(set(map(len, rows))) == 1 and ", " not in line
            if is_header(rows[number]) or (not number and is_even and names_words(rows)):
                return name
    return None


def _with_tags(rows: list[str], head: Chunk, tagset: Collection[str] | None) -> str | None:
    readings = _line_readings(rows)
    in_table = not readings
    readings = readings or _table_readings(rows)
    verdicts = {
        name: are_tags(found, tagset or (), in_table, name == "conll")
        for name, found in readings.items()
    }
    names = [name for name in readings if verdicts[name]]
    if not names and tagset is None:
        names = list(readings)
    elif not names and None in verdicts.values():
        plain = untagged_format("\n".join(rows))
        names = [*(name for name in readings if verdicts[name] is None), f"untagged {plain}"]
    if len(names) > 1:
        options = " or ".join(f"--format {name.split()[-1]}" for name in names)
        raise head.error(f"this could be {' or '.join(names)}; say which with {options}", head.line)
    return names[0] if names else None


def _line_readings(rows: list[str]) -> dict[str, list[Pairs]]:
    """The sentences in each relative of word/TAG that splits the most items, and over half."""
    lines = [items for items in map(items_of, rows) if items]
    counts = {mark: sum(mark in item for items in lines for item in items) for mark in SEPARATORS}
    return {
        f"word{mark}TAG": [[i.rpartition(mark)[::2] for i in items if mark in i] for items in lines]
        for mark, count in counts.items()
        if count == max(counts.values()) and 2 * count > sum(map(len, lines))
    }


def _table_readings(rows: list[str]) -> dict[str, list[Pairs]]:
    """The sentences in the kind of table that the rows could be, if any."""
    lines = [row for row in rows if row.strip() and "-DOCSTART-" not in row]
    cells = [line.strip().split("\t") for line in lines]
    # Prose may have tabs too, but with more words between them.
    n_pairs = sum(len(row) > 1 and row[0].count(" ") + row[1].count(" ") < 4 for row in cells)
    if 2 * n_pairs > len(lines):
        return {"tsv": _sentences_of([row.split("\t") for row in rows])}
    for separator, name in ((",", "csv"), (";", "csv"), (None, "conll")):
        if _is_table([line.split(separator) for line in lines]):
            return {name: _sentences_of([row.split(separator) for row in rows])}
    return {}


def _sentences_of(rows: list[list[str]]) -> list[Pairs]:
    """The first two cells after any ids, of the rows between blank ones."""

    def pair(cells: list[str]) -> tuple[str, str]:
        first = next((n for n, cell in enumerate(cells[:-2]) if not is_id(cell)), len(cells) - 2)
        return cells[first], cells[first + 1]

    runs = groupby(rows, lambda cells: len(cells) > 1 and any(cells))
    return [list(map(pair, run)) for is_filled, run in runs if is_filled]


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
