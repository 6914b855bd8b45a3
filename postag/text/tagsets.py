"""What kind of values a column holds: which tagset, lemmas, or labels that are no tags."""

import re
from collections.abc import Collection, Iterable, Sequence

from postag.text.corpus import FEATS, TAG, UPOS, UPOS_AND_FEATS, XPOS
from postag.text.layer import NO_VALUE

UNIVERSAL_TAGS = frozenset(
    {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN"}
    | {"PUNCT", "SCONJ", "SYM", "VERB", "X"}
)
PENN_TAGS = frozenset({"DT", "JJ", "NN", "NNP", "NNS", "PRP", "VB", "VBD", "VBP", "VBZ"})
FAMILIAR_TAGS = UNIVERSAL_TAGS | PENN_TAGS | {"D", "N", "V", NO_VALUE}

type Values = Sequence[str]

_FEATURE = r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[^\s|=]+"
is_features = re.compile(rf"{_FEATURE}(\|{_FEATURE})*|{NO_VALUE}").fullmatch
_is_span_label = re.compile(r"O|[BIESLU]-\S+").fullmatch
is_number = re.compile(r"[-+]?[\d.,]*\d").fullmatch


def kind_of(tagset: Values) -> str:
    """The column of CoNLL-U that may hold these tags: upos, feats, upos+feats, or else xpos."""
    if UNIVERSAL_TAGS.issuperset(tagset):
        return UPOS
    if all(map(is_features, tagset)):
        return FEATS
    parts = [tag.partition("|") for tag in tagset]
    is_joint = all(
        upos in UNIVERSAL_TAGS and is_features(rest or NO_VALUE) for upos, _, rest in parts
    )
    return UPOS_AND_FEATS if is_joint else XPOS


def layer_name_for(tagset: Values) -> str:
    """`kind_of` where the tags are of a standard kind, as Penn's are for xpos, and else "tag"."""
    kind = kind_of(tagset)
    return kind if kind != XPOS or mostly(tag in tagset for tag in PENN_TAGS) else TAG


def are_of_kind(values: Collection[str], tagset: Collection[str]) -> bool:
    """Whether some different values are plainly the kind of tag that `tagset` has."""
    known = set(tagset)
    for standard in (UNIVERSAL_TAGS, PENN_TAGS):  # A small model may not have met all of its kind.
        known |= standard if mostly(tag in standard for tag in tagset) else set()
    if mostly(map(is_features, tagset)):
        return mostly(map(is_features, values))
    marked = [value for value in values if any(map(str.isalnum, value))]  # "," is in any column.
    return mostly(value in known for value in marked or values)


def are_labels(cells: Values) -> bool:
    """Whether a column has numbers, or marks entities or chunks as `B-geo`, `I-geo` and `O` do."""
    filled = [cell for cell in cells if cell not in ("", NO_VALUE)]
    return bool(filled) and (all(map(_is_span_label, filled)) or all(map(is_number, filled)))


def are_lemmas(cells: Values, words: Values) -> bool:
    """Whether most cells start like their words, as lemmas do and tags do not."""
    pairs = {(c, w) for c, w in zip(cells, words, strict=True) if len(w) > 1 and w[0].isalpha()}
    return mostly(
        cell[:1].casefold() == word[0].casefold() and cell.isupper() <= word.isupper()
        for cell, word in pairs
    )


def mostly(verdicts: Iterable[object]) -> bool:
    found = list(map(bool, verdicts))
    return 2 * sum(found) > len(found)
