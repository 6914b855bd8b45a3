"""Files that list the tags that words may take."""

from codecs import BOM_UTF8

from postag.errors import InputError
from postag.files import FilePath
from postag.formats.base import formats, items_of
from postag.formats.chunk import Chunk
from postag.formats.sources import BLOCK_SIZE, extension_of, shown
from postag.formats.tables.headers import (
    OTHER_NAMES,
    TAG_NAMES,
    WORD_NAMES,
    is_header,
    names_words,
    plain,
)
from postag.text.strings import nfc

_Rows = list[tuple[int, list[str]]]


def read_lexicon(path: FilePath, encoding: str | None = None) -> dict[str, list[str]]:
    """Read a word and its tags from each line. A word may come again, with more tags.

    A tab ends a word that has spaces. Under a header, only the tags' columns count.
    """
    from postag.formats.builtin.delimited import CsvFormat, delimiter_of

    format = formats[extension_of(path) if extension_of(path) in ("csv", "xlsx") else "tsv"]
    data = b"".join(format.blocks(path, encoding, BLOCK_SIZE)).removeprefix(BOM_UTF8)
    chunk = Chunk(data, shown(path))
    if issubclass(format, CsvFormat):
        table = format(delimiter=delimiter_of(chunk))
        rows = [(row.line, list(map(table.value_of, row.cells))) for row in table.rows(chunk)]
    else:
        lines = ((line, text.strip(" \t")) for line, text in chunk.lines())
        rows = [(n, text.split("\t") if "\t" in text else items_of(text)) for n, text in lines]
    rows = [(line, cells) for line, cells in rows if "".join(cells).strip()]
    # Rows of one cell above a header are titles.
    first = next((n for n, (_, cells) in enumerate(rows) if sum(map(bool, cells)) > 1), 0)
    if rows and (is_header(rows[first][1]) or names_words([cells for _, cells in rows])):
        rows = _under_header(rows[first:], chunk)
    lexicon: dict[str, list[str]] = {}
    for line, (word, *cells) in rows:
        word, tags = nfc(word.strip(" ")), items_of(nfc(" ".join(cells)))
        if not (word and tags):
            raise chunk.error(
                f"a line needs a word and then its tags, not {word[:40]!r} alone", line
            )
        lexicon[word] = list(dict.fromkeys([*lexicon.get(word, ()), *tags]))
    if not lexicon:
        raise InputError("this lexicon has no words", chunk.path)
    return lexicon


def _under_header(rows: _Rows, chunk: Chunk) -> _Rows:
    """Each row's word, and the cells under `tag`, `tag 2` and so on, or past the last name."""
    (line, header), *body = rows
    names = [plain(cell).rstrip("0123456789") for cell in header]
    while not names[-1]:
        names.pop()
    word = next(names.index(name) for name in WORD_NAMES if name in names)
    only = [names[1 - word]] if len(names) == 2 and names[1 - word] not in OTHER_NAMES else []
    tag = next((name for name in (*TAG_NAMES, *only) if name in names), None)
    if tag is None:
        raise chunk.error(f"call the tags' column 'tag'; the columns are {header}", line)
    last = len(names) - 1

    def kept(cells: list[str]) -> list[str]:
        tags = [cell for column, cell in enumerate(cells) if names[min(column, last)] == tag]
        return ["".join(cells[word : word + 1]), *tags]

    return [(line, kept(cells)) for line, cells in body]
