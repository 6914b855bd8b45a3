"""Which layer of a file a model's tags go to. Tagging adds: it replaces only tags of its kind."""

from collections.abc import Sequence

from postag.errors import InputError
from postag.formats.base import Format, source_of
from postag.formats.reading import Reader
from postag.text.corpus import CONFIDENCE, FEATS, LEMMA, UPOS, UPOS_AND_FEATS, XPOS, Corpus
from postag.text.tagsets import UNIVERSAL_TAGS, are_of_kind, is_features, kind_of

_NAMED_KINDS = (UPOS, XPOS, FEATS, UPOS_AND_FEATS)


def target_layer(
    head: Corpus, tagset: Sequence[str], kind: str | None, reader: Reader, writer: Format
) -> str:
    """The layer that `reader` names, one with such tags, an empty one for tags, or a new one.

    `head` is the start of the file. `kind` is the name that the model has for its layer, if any.
    """
    if reader.column:
        is_usual = reader.column.lower() in _NAMED_KINDS
        return reader.column.lower() if is_usual else head.main
    kind = kind if kind in _NAMED_KINDS else kind_of(tagset)
    # A column with the name of another kind takes these tags only if it has such tags already.
    places = [kind] if head.main in _NAMED_KINDS else [kind, head.main]
    empty = (name for name in places if name in head.layers and not head.layer(name).values)
    chosen = _own_layer(head, tagset, kind) or next(empty, None) or writer.new_layer(kind, head)
    if chosen is None and reader.format and "layers" not in writer.holds:
        return head.main  # To name a format that has one place for tags is to name that place.
    if chosen is None:
        raise refusal(head, kind if kind in head.layers else head.main)
    return chosen


def gold_layer(corpus: Corpus, tagset: Sequence[str]) -> str:
    """The layer to compare a model's tags with: one with such tags, or else the main layer."""
    return _own_layer(corpus, tagset, kind_of(tagset)) or corpus.main


def _own_layer(corpus: Corpus, tagset: Sequence[str], kind: str) -> str | None:
    if kind == UPOS_AND_FEATS and {UPOS, FEATS} <= set(corpus.layers):
        is_joint = UNIVERSAL_TAGS.issuperset(corpus.layer(UPOS).values)
        return kind if is_joint and all(map(is_features, corpus.layer(FEATS).values)) else None
    names = [name for name in corpus.layers if name not in (LEMMA, CONFIDENCE)]
    names.sort(key=lambda name: (name != kind, name != corpus.main))
    return next((name for name in names if are_of_kind(corpus.layer(name).values, tagset)), None)


def refusal(corpus: Corpus, name: str) -> InputError:
    """The error for a layer that the tags would have to replace, and must not."""
    layer, source = corpus.layer(name), source_of(corpus)
    values = ", ".join(map(repr, layer.values[:3]))
    options = f"--column {name} replaces them, and --to tsv keeps them beside the new tags"
    if source and "layers" not in source.holds:
        options += "; if this is raw text, use --format text"
    place = corpus.place_of(int((layer.ids >= 0).argmax())) if corpus.n_tokens else ()
    return InputError(
        f"values such as {values} are not this model's kind of tag; {options}", *place
    )
