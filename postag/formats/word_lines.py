"""Files with one word a line: their markup lines, and sentences that end at punctuation."""

import re
from collections.abc import Sequence

import numpy as np

from postag.arrays import Mask
from postag.formats.distinct import has_only, matching
from postag.text.strings import Strings

MARKUP = (
    r"""<(?!(?i:unk)>)(?:/?[^\W\d][\w:.-]*(?:[ /](?:"[^\t\n"]*"|[^\t\n<>])*+)?|[?!][^\t\n]*)>"""
)
is_markup = re.compile(rf"[ \t]*{MARKUP}[ \t]*").fullmatch

# A file with blank lines has them between paragraphs if this many sentences come before the first.
SENTENCES_A_PARAGRAPH = 5

_STOPS = ".!?。！？؟۔।॥։።"
_is_stop = re.compile(f"[{_STOPS}]+").fullmatch
_CLOSERS = frozenset([*")]}”»’」』）", "''", "-RRB-"])


def starts_after_stops(words: Strings) -> Mask:
    """Whether each word is the first after final punctuation and the brackets that follow it."""
    is_closer = matching(words, has_only(words, "".join(_CLOSERS)), _CLOSERS.__contains__)
    places, starts = np.flatnonzero(~is_closer), np.zeros(words.size, np.bool_)
    is_stop = matching(words, has_only(words, _STOPS), _is_stop)[places]
    starts[places[1:]] = is_stop[:-1] & ~is_stop[1:]
    return starts


def ends_at_stops(words: Sequence[str], is_closed: bool) -> bool:
    """Whether only punctuation ends a file's sentences, given its words up to any blank line.

    `is_closed` says that there is such a line, or another mark that ends a sentence.
    """
    n_sentences = int(starts_after_stops(Strings.of([*words, "end"])).sum())
    return (SENTENCES_A_PARAGRAPH if is_closed else 1) <= n_sentences <= len(words) // 3
