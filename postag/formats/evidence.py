"""Whether what stands in the place of tags is tags, which tagging would replace."""

import re
from collections.abc import Collection, Sequence

from postag.formats.base import NO_TAG
from postag.formats.tagsets import PENN_TAGS, UNIVERSAL_TAGS

FAMILIAR_TAGS = UNIVERSAL_TAGS | PENN_TAGS | {"D", "N", "V", NO_TAG}
LONG_LINE = 5  # Items with a separator. Plain text seldom has so many in a row.

Pairs = Sequence[tuple[str, str]]

_SPAN_LABEL = re.compile(r"O|[BIESLU]-[^\W\d]+")


def are_tags(
    sentences: Sequence[Pairs], known: Collection[str], in_table: bool, is_spaced: bool = False
) -> bool | None:
    """Whether these are words with their tags, or `None` if the signs disagree.

    Unless most are `known` or familiar, there are two signs: the tags are spelled or repeat like
    a tagset, and the words run like a text, not like a list of names, paths or counts.
    Where a mere space stands between the two, as in `watch TV`, capitals say nothing.
    """
    pairs = [(word, tag.strip()) for pairs in sentences for word, tag in pairs if tag.strip()]
    tags, familiar = [tag for _, tag in pairs], FAMILIAR_TAGS.union(known)
    if not tags:
        return in_table  # A column may be empty, but `docs/` is no tagged word.
    if 2 * sum(not familiar.isdisjoint([t, t.split("|")[0]]) for t in tags) > len(tags):
        return True
    are_names = all(word != word.lower() for word, _ in pairs)
    in_capitals = "".join(tags).isupper() and not is_spaced
    is_spelled = in_capitals or 4 * sum(t.upper() in familiar for t in tags) > len(tags)
    n_kinds, is_long = len(set(tags)), not in_table and len(tags) >= LONG_LINE * len(sentences)
    repeats = 1 < n_kinds <= (len(tags) - 1 if is_long else 2 * len(tags) / 3)
    like_tagset = (is_spelled and not are_names) or repeats
    like_text = len(tags) >= 2 * len(sentences)
    if in_table:
        is_list = are_names or "".join(tags).isdecimal()
        like_text = (like_text and len(sentences) > 1) or not is_list
    return like_tagset if like_tagset == like_text else None


def are_span_labels(cells: Sequence[str]) -> bool:
    """Whether a column marks entities or chunks, as `B-geo`, `I-geo` and `O` do."""
    return any(cells) and all(_SPAN_LABEL.fullmatch(cell) for cell in cells if cell)
