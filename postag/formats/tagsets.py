"""Which of Universal Dependencies' columns a tagset belongs in."""

from collections.abc import Sequence

UNIVERSAL_TAGS = frozenset(
    {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN"}
    | {"PUNCT", "SCONJ", "SYM", "VERB", "X"}
)
PENN_TAGS = frozenset({"DT", "JJ", "NN", "NNP", "NNS", "PRP", "VB", "VBD", "VBP", "VBZ"})


def column_for(tagset: Sequence[str], present: Sequence[str] = ()) -> str:
    """The column that a model's tags belong in, in a file whose UPOS column holds `present`."""
    with_features = [tag for tag in tagset if "=" in tag[1:-1]]
    if 2 * len(with_features) >= len(tagset):
        return "feats" if all("=" in tag.split("|")[0] for tag in with_features) else "upos+feats"
    if are_universal(tagset):
        return "upos+feats" if with_features else "upos"
    if present:
        shared = len(set(present) & set(tagset))
        return "upos" if 2 * shared > min(len(present), len(tagset)) else "xpos"
    is_coarse = len(tagset) <= len(UNIVERSAL_TAGS) and PENN_TAGS.isdisjoint(tagset)
    return "upos" if is_coarse else "xpos"


def are_universal(tagset: Sequence[str]) -> bool:
    """Whether most are, as in earlier versions of the standard and in extensions of it."""
    return 2 * sum(tag.split("|")[0] in UNIVERSAL_TAGS for tag in tagset) > len(tagset)
