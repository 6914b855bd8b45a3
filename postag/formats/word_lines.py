"""Files with one word a line: their markup lines, and sentences that end at punctuation."""

import re
from collections.abc import Sequence

import numpy as np

from postag.arrays import Mask

MARKUP = (
    r"""<(?!(?i:unk)>)(?:/?[^\W\d][\w:.-]*(?:[ /](?:"[^\t\n"]*"|[^\t\n<>])*+)?|[?!][^\t\n]*)>"""
)
is_markup = re.compile(rf"[ \t]*{MARKUP}[ \t]*").fullmatch

# A file with blank lines has them between paragraphs if this many sentences come before the first.
SENTENCES_A_PARAGRAPH = 5

_is_stop = re.compile("[.!?。！？؟۔।॥։።]+").fullmatch
_CLOSERS = frozenset([*")]}”»’」』）", "''", "-RRB-"])


def starts_after_stops(words: Sequence[str]) -> Mask:
    """Whether each word is the first after final punctuation and the brackets that follow it."""
    starts, has_ended = np.zeros(len(words), np.bool_), False
    for index, word in enumerate(words):
        if _is_stop(word):
            has_ended = True
        elif has_ended and word not in _CLOSERS:
            starts[index], has_ended = True, False
    return starts


def ends_at_stops(words: Sequence[str], is_closed: bool) -> bool:
    """Whether only punctuation ends a file's sentences, given its words up to any blank line.

    `is_closed` says that there is such a line, or another mark that ends a sentence.
    """
    n_sentences = int(starts_after_stops([*words, "end"]).sum())
    return (SENTENCES_A_PARAGRAPH if is_closed else 1) <= n_sentences <= len(words) // 3
