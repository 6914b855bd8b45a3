"""Tags that were probably typed wrong."""

from collections import defaultdict

import numpy as np

from postag.errors import InputError
from postag.text.corpus import UNTAGGED, Corpus


def tag_typos(corpus: Corpus) -> list[str]:
    """A message for each group of tags that differ only by case or stray space, with counts."""
    groups = defaultdict(list)
    for index, tag in enumerate(corpus.tagset):
        groups["".join(tag.casefold().split())].append(index)
    counts = np.bincount(corpus.tags[corpus.tags != UNTAGGED], minlength=len(corpus.tagset))
    messages = []
    for group in groups.values():
        group.sort(key=lambda index: -counts[index])
        rarest = corpus.tagset[group[-1]]
        if len(group) > 1 or rarest != rarest.strip():
            listed = " and ".join(f"{corpus.tagset[i]!r} ({counts[i]:,})" for i in group)
            fault = "differ only by case or space" if len(group) > 1 else "has a stray space"
            place = corpus.place_of(int(np.argmax(corpus.tags == group[-1])))
            messages.append(
                str(InputError(f"the tag{'s' * (len(group) > 1)} {listed} {fault}", *place))
            )
    return messages
