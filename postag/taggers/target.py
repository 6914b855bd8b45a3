"""Which layer of a file a model's tags go to. Tagging adds: it replaces only tags of its kind."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from postag.errors import InputError
from postag.formats.base import Format, source_of
from postag.formats.reading import Reader
from postag.formats.tables.headers import TAG_NAMES, plain
from postag.text.corpus import CONFIDENCE, FEATS, LEMMA, UPOS, UPOS_AND_FEATS, XPOS, Corpus
from postag.text.tagsets import UNIVERSAL_TAGS, are_of_kind, is_features, kind_of, layer_name_for

_NAMED_KINDS = (UPOS, XPOS, FEATS, UPOS_AND_FEATS)
_is_for_tags = re.compile(rf"{'|'.join(TAG_NAMES)}|postags|cpos|ppos|feats|column\d+").fullmatch
_is_entity = re.compile(r"[BIESLU]-\w").match


def target_layer(
    head: Corpus, tagset: Sequence[str], own_name: str, reader: Reader, writer: Format
) -> tuple[str, bool]:
    """The layer for a model's tags, and whether the user has chosen it.

    It is the one that `reader` names, a column for tags that is empty or has such tags, or a new
    one. `head` is the start of the file, and `own_name` what the model calls its main layer.
    """
    if reader.column:
        is_usual = reader.column.lower() in _NAMED_KINDS
        return reader.column.lower() if is_usual else head.main, True
    kind = own_name if own_name in _NAMED_KINDS else kind_of(tagset)
    # A column with the name of another kind takes these tags only if it has such tags already.
    places = [kind] if head.main in _NAMED_KINDS else [kind, head.main]
    empty = [name for name in places if name in head.layers and not head.layer(name).values]
    own = _own_layers(head, tagset, kind, (n for n in head.layers if _is_for_tags(plain(n))))
    # An empty column comes before another with such tags only if its name is truly the model's.
    is_standard = kind in (own_name, layer_name_for(tagset))
    choices = [*empty, *own] if is_standard and kind not in own else [*own, *empty]
    if chosen := next(iter(choices), None) or writer.new_layer(kind, head):
        return chosen, False
    if reader.format and "layers" not in writer.holds:
        return head.main, True  # With --format word/TAG, the user has said that these are the tags.
    raise _other_kind(head, kind if kind in head.layers else head.main)


def check_replaceable(corpus: Corpus, name: str, tagset: Sequence[str]) -> None:
    """Refuse a later part of a file that has entities, or only other data, among the tags."""
    values = corpus.layer(name).values
    foreign = [value for value in values if value not in tagset]
    entities = list(filter(_is_entity, foreign))
    if entities and not any(map(_is_entity, tagset)):
        raise _other_kind(corpus, name, entities)
    if len(foreign) == len(values) > 1 and not are_of_kind(values, tagset):
        raise _other_kind(corpus, name)


def gold_layer(corpus: Corpus, tagset: Sequence[str]) -> str:
    """The layer to compare a model's tags with: one with such tags, or else the main layer."""
    names = (name for name in corpus.layers if name not in (LEMMA, CONFIDENCE))
    return [*_own_layers(corpus, tagset, kind_of(tagset), names), corpus.main][0]


def refusal(corpus: Corpus, name: str, cause: str, values: Sequence[str] = ()) -> InputError:
    """The error for a layer that would have to be replaced, at the first of some of its values."""
    layer = corpus.layer(name)
    values = (values or layer.values)[:3]
    places = np.flatnonzero(layer.ids_in(values) >= 0)[:1]
    place = corpus.place_of(int(places[0])) if len(places) else (corpus.source,)
    return InputError(f"values such as {', '.join(map(repr, values))} {cause}", *place)


def _other_kind(corpus: Corpus, name: str, values: Sequence[str] = ()) -> InputError:
    source, beside = source_of(corpus), "--to tsv"
    if source and source.new_layer("other", corpus):
        beside = "another name after --column"
    cause = f"--column {name} replaces them, and {beside} keeps them beside the new tags"
    if source and "layers" not in source.holds:
        cause += "; if this is raw text, use --format text"
    return refusal(corpus, name, f"are not this model's kind of tag; {cause}", values)


def _own_layers(
    corpus: Corpus, tagset: Sequence[str], kind: str, names: Iterable[str]
) -> list[str]:
    """Those of the layers that have the model's kind of tag, the likeliest first."""
    if kind == UPOS_AND_FEATS and {UPOS, FEATS} <= set(corpus.layers):
        is_joint = UNIVERSAL_TAGS.issuperset(corpus.layer(UPOS).values)
        return [kind] * (is_joint and all(map(is_features, corpus.layer(FEATS).values)))
    ordered = sorted(names, key=lambda name: (name != kind, name != corpus.main))
    return [name for name in ordered if are_of_kind(corpus.layer(name).values, tagset)]
