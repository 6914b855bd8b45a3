"""What CoNLL-U says about raw text: ranges, `SpaceAfter=No`, `newdoc`, `newpar` and `text`."""

import re
from collections.abc import Sequence

import numpy as np

from postag.arrays import Mask, Offsets, rows_of
from postag.formats.distinct import replaced, stripped
from postag.formats.joining import join_each, join_sentences, only, where, without_empty
from postag.text.batch import Batch
from postag.text.corpus import Corpus, Structure
from postag.text.layer import NO_VALUE, Cells, Layer
from postag.text.outline import DOCUMENT, PARAGRAPH, Outline
from postag.text.strings import Strings
from postag.text.surface import Surface
from postag.text.verbatim import Verbatim, blanks, scattered

NO_SPACE = "SpaceAfter=No"

_OTHER_NODE = re.compile(r"^([^#\n].*\t.*)\n", re.MULTILINE)
_COMMENT = re.compile(r"^# *(newdoc|newpar|text(?= *=))\b(?: +id)? *=? *(.*)", re.MULTILINE)


def read_structure(batch: Batch, verbatim: Verbatim, fields: Sequence[str]) -> Structure:
    """Interpret the lines that stand before the words."""
    sentences, n_words = rows_of(batch.sentence_starts), batch.n_tokens
    opens, ids, texts = np.zeros(batch.n_sentences, np.uint8), {}, {}
    joined, space_after = np.zeros(n_words, np.bool_), np.ones(n_words, np.bool_)
    tokens: dict[int, str] = {}
    if "misc" in verbatim.columns:
        notes = Cells(verbatim.columns["misc"]).decoded
        space_after = np.array([*(NO_SPACE not in note for note in notes.values), True])[notes.ids]
    places = np.flatnonzero(verbatim.before.ends - verbatim.before.starts > 1)
    for word, lines in zip(places.tolist(), verbatim.before.take(places).tolist(), strict=True):
        sentence = sentences[word]
        for key, value in _COMMENT.findall(lines):
            if key == "text":
                texts[sentence] = value
            elif key == "newdoc":
                opens[sentence], ids[sentence] = DOCUMENT, value.strip()
            else:
                opens[sentence] = max(opens[sentence], PARAGRAPH)
        for line in lines.split("\n"):
            cells = dict(zip(fields, line.split("\t"), strict=False))
            if not line.startswith("#") and "-" in cells.get("id", ""):
                first, last = map(int, cells["id"].split("-"))
                end = word + last - first + 1
                joined[word + 1 : end] = True
                space_after[end - 1] &= NO_SPACE not in cells.get("misc", "")
                tokens |= dict.fromkeys(range(word, end), cells["form"])
    inside = np.append(joined[1:], False)[:n_words]
    is_marked = not (space_after | inside).all()
    places = np.arange(n_words)
    places[list(tokens)] = n_words + np.arange(len(tokens))
    forms = Strings.concatenate([batch.written, Strings.of(list(tokens.values()))]).take(places)
    for sentence, text in () if is_marked else texts.items():
        words = np.arange(*batch.sentence_starts[sentence : sentence + 2])
        words = words[~inside[words]]
        space_after[words] = _spaces_in(text, forms.take(words).tolist())
    has_spacing = np.full(n_words, is_marked or bool(texts))
    surface = Surface(forms, joined, space_after & ~inside, has_spacing=has_spacing)
    return Structure(surface, Outline.of(opens, list(ids.values())))


def lines_before(corpus: Corpus, first_number: int, fields: Sequence[str]) -> Strings:
    """The comments and the range line that stand before each word."""
    surface, lines = corpus.surface, blanks(corpus.n_tokens)
    if surface is None:
        return lines
    firsts = without_empty(corpus.batch.sentence_starts)[:-1]
    comments = _comments(corpus, surface, first_number)
    lines = replaced(lines, firsts, comments)
    if "id" not in fields or not surface.joined.any():
        return lines
    places, ranges = _ranges(corpus.batch.sentence_starts, surface, fields)
    return replaced(lines, places, join_each([(lines.take(places), ""), (ranges, "")]))


def _comments(corpus: Corpus, surface: Surface, first_number: int) -> Strings:
    """The comments of each sentence that has words."""
    outline, filled = corpus.outline, np.flatnonzero(corpus.batch.lengths)
    documents = np.flatnonzero(outline.opens[filled] == DOCUMENT)
    ids = (outline.document_ids[number] for number in outline.documents[filled[documents]].tolist())
    names = ("_".join(id.split()) for id in ids)
    newdocs = Strings.of([f"# newdoc id = {name}\n" if name else "# newdoc\n" for name in names])
    has_text = surface.has_spacing[corpus.batch.sentence_starts[filled]]
    parts = [
        replaced(blanks(len(filled)), documents, newdocs),
        where(outline.opens[filled] >= PARAGRAPH, "# newpar\n# sent_id = ", "# sent_id = "),
        Strings.of(list(map(str, range(first_number, first_number + len(filled))))),
        where(has_text, "\n# text = "),
    ]
    texts = only(_texts(corpus, surface).take(filled), has_text)
    return join_each([*((part, "") for part in parts), (texts, "\n")])


def _ranges(bounds: Offsets, surface: Surface, fields: Sequence[str]) -> tuple[Offsets, Strings]:
    """The first word of each token that has several, and the token's line."""
    starts = surface.token_starts
    several = np.flatnonzero(np.diff(starts) > 1)
    firsts, lasts = starts[several], starts[several + 1] - 1
    shifts = bounds[bounds.searchsorted(firsts, "right") - 1] - 1
    cells = {"id": "{0}-{1}", "form": "{2}", "misc": "{3}"}
    range_line = "\t".join(cells.get(field, NO_VALUE) for field in fields) + "\n"
    notes = [
        NO_VALUE if has_space else NO_SPACE for has_space in surface.space_after[lasts].tolist()
    ]
    ranges = (
        (firsts - shifts).tolist(),
        (lasts - shifts).tolist(),
        surface.tokens.take(firsts).tolist(),
    )
    return firsts, Strings.of(list(map(range_line.format, *ranges, notes, strict=True)))


def with_fields(texts: Strings, old: Sequence[str], new: Sequence[str]) -> Strings:
    """Uninterpreted lines for a file with other fields: ranges and empty nodes get those."""
    if old == new:
        return texts

    def moved(line: re.Match[str]) -> str:
        cells = dict(zip(old, line[1].split("\t"), strict=False))
        return "\t".join(cells.get(field, NO_VALUE) for field in new) + "\n" if "id" in new else ""

    places = np.flatnonzero(texts.ends > texts.starts)
    lines = (_OTHER_NODE.sub(moved, text) for text in texts.take(places).tolist())
    return scattered(dict(zip(places.tolist(), lines, strict=True)), texts.size)


def spacing_notes(corpus: Corpus) -> Layer:
    """`NO_SPACE` for each word that is a whole token, and touches the next."""
    touches: Mask = np.zeros(corpus.n_tokens, np.bool_)
    if surface := corpus.surface:
        touches = ~(surface.space_after | surface.joined | np.roll(surface.joined, -1))
    return Layer(touches.astype(np.int32) - 1, (NO_SPACE,))


def _texts(corpus: Corpus, surface: Surface) -> Strings:
    """Each sentence on one line. A token of one word is spelled as that word is."""
    several = np.flatnonzero(~surface.joined[:-1] & surface.joined[1:])
    forms = replaced(corpus.batch.written, several, surface.tokens.take(several).packed())
    columns = [(only(forms, ~surface.joined), ""), (where(surface.space_after, " "), "")]
    texts = join_sentences(columns, corpus.batch.sentence_starts, "")
    return texts._replace(ends=stripped(texts, " ").ends)


def _spaces_in(text: str, tokens: list[str]) -> list[bool]:
    """Whether a space follows each token, for a file that has `text` but no `SpaceAfter`."""
    spaces, position = [], 0
    for token in tokens:
        position = text.find(token, position) + len(token)
        if position < len(token):
            return [True] * len(tokens)
        spaces.append(not text[position : position + 1].strip())
    return spaces
