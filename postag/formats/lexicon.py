"""Files that list the tags that words may take."""

from postag.errors import InputError
from postag.files import FilePath
from postag.formats.base import Chunk, items_of
from postag.formats.layout import is_header
from postag.formats.sources import extension_of, read_blocks, shown
from postag.text.strings import nfc


def read_lexicon(path: FilePath, encoding: str | None = None) -> dict[str, list[str]]:
    """Read a word and its tags from each line. A word may come again, with more tags.

    A tab ends a word that has spaces. A `.csv` file has the word in its first column.
    """
    chunk = Chunk(b"".join(read_blocks(path, encoding)), shown(path))
    if extension_of(path) == "csv":
        from postag.formats.columns import CsvFormat, delimiter_of

        table = CsvFormat(delimiter=delimiter_of(chunk))
        rows = [(line, list(map(table.value_of, cells))) for line, cells in table.rows(chunk)]
    else:
        lines = ((line, text.strip(" \t")) for line, text in chunk.lines())
        rows = [(n, text.split("\t") if "\t" in text else items_of(text)) for n, text in lines]
    rows = [(line, cells) for line, cells in rows if "".join(cells).strip()]
    lexicon: dict[str, list[str]] = {}
    for line, (word, *cells) in rows[1:] if rows and is_header(rows[0][1]) else rows:
        word, tags = nfc(word.strip(" ")), items_of(nfc(" ".join(cells)))
        if not (word and tags):
            raise chunk.error(
                f"a line needs a word and then its tags, not {word[:40]!r} alone", line
            )
        lexicon[word] = list(dict.fromkeys([*lexicon.get(word, ()), *tags]))
    if not lexicon:
        raise InputError("this lexicon has no words", chunk.path)
    return lexicon
