"""What CoNLL-U says about raw text: ranges, `SpaceAfter=No`, `newdoc`, `newpar` and `text`."""

import re
from collections.abc import Sequence

import numpy as np

from postag.arrays import Mask, rows_of
from postag.formats.joining import join_words
from postag.text.batch import Batch
from postag.text.corpus import Corpus, Structure
from postag.text.layer import NO_VALUE, Cells, Layer
from postag.text.outline import DOCUMENT, PARAGRAPH, Outline
from postag.text.strings import Strings
from postag.text.surface import Surface
from postag.text.verbatim import Verbatim, scattered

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


def lines_before(corpus: Corpus, numbers: Sequence[int], fields: Sequence[str]) -> Strings:
    """The comments and the range line that stand before each word. Sentences get `numbers`."""
    bounds, outline, surface = corpus.batch.sentence_starts, corpus.outline, corpus.surface
    lines: dict[int, str] = {}
    if surface is None:
        return scattered(lines, corpus.n_tokens)
    starts, texts = surface.token_starts, _texts(corpus, surface)
    filled = np.flatnonzero(np.diff(bounds))
    sentences = zip(
        filled.tolist(), bounds[filled].tolist(), outline.opens[filled].tolist(), strict=True
    )
    for index, first, opens in sentences:
        comments = f"# sent_id = {numbers[index]}\n"
        if opens >= PARAGRAPH:
            comments = f"# newpar\n{comments}"
        if opens == DOCUMENT:
            name = "_".join(outline.document_ids[outline.documents[index]].split())
            comments = f"# newdoc id = {name}\n{comments}" if name else f"# newdoc\n{comments}"
        lines[first] = (
            f"{comments}# text = {texts[index]}\n" if surface.has_spacing[first] else comments
        )
    several = np.flatnonzero(np.diff(starts) > 1) if "id" in fields else starts[:0]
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
    for first, line in zip(firsts.tolist(), map(range_line.format, *ranges, notes), strict=True):
        lines[first] = lines.get(first, "") + line
    return scattered(lines, corpus.n_tokens)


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


def _texts(corpus: Corpus, surface: Surface) -> list[str]:
    """Each sentence on one line. A token of one word is spelled as that word is."""
    starts = surface.token_starts
    firsts, is_word = starts[:-1], np.diff(starts) == 1
    both = Strings.concatenate([corpus.batch.written, surface.tokens.take(firsts[~is_word])])
    forms = both.take(np.where(is_word, firsts, corpus.n_tokens + np.cumsum(~is_word) - 1))
    gaps = Strings.of(["", " "]).take(surface.space_after[starts[1:] - 1])
    bounds = firsts.searchsorted(corpus.batch.sentence_starts)
    text = join_words([(forms, ""), (gaps, "")], bounds, "\n").decode(errors="surrogatepass")
    return [line.rstrip(" ") for line in text.split("\n")]


def _spaces_in(text: str, tokens: list[str]) -> list[bool]:
    """Whether a space follows each token, for a file that has `text` but no `SpaceAfter`."""
    spaces, position = [], 0
    for token in tokens:
        position = text.find(token, position) + len(token)
        if position < len(token):
            return [True] * len(tokens)
        spaces.append(not text[position : position + 1].strip())
    return spaces
