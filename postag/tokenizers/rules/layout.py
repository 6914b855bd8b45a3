"""Lists and headings: the lines whose first characters show that a sentence starts there.

No rule looks past the end of the marker's line, nor before the start of the open sentence.
"""

from postag._jit import helper
from postag.arrays import Bytes
from postag.text.keys import KeyTable
from postag.tokenizers.rules import lexicon as lists
from postag.tokenizers.rules.lexicon import listed, word_listed
from postag.tokenizers.rules.sketch import (
    BULLET,
    DIGIT,
    LETTER,
    LOWER,
    SPACE,
    STOP,
    UPPER,
    is_a,
    line_end,
    skip,
)
from postag.tokenizers.rules.words import (
    CLOSING,
    COLON,
    HASH,
    HYPHEN,
    OPENING,
    PERIOD,
    PLUS,
    STAR,
)

_LONGEST_HEADING = 200
_LONGEST_NUMBER = 2  # Longer ones are years and amounts far more often than they number items.
_FULL_LINE = 30  # Text is not wrapped to lines that are shorter than this.
_FUNCTION_WORD = 3  # Up to this length, a word of an unknown language may lead to a number.
_LONGEST_PARENTHESIS = 200


@helper
def marker_end(sketch: Bytes, start: int) -> int:
    """The end of a marker such as "-", "##", "2.", "1.3.", "b)" or "(4)", or else `start`."""
    first, end = sketch[start], start + 1
    if (first == BULLET) | (first == HYPHEN) & is_a(sketch[end], LETTER):
        return end
    if first == HASH:
        while sketch[end] == HASH:
            end += 1
    elif first not in (HYPHEN, STAR, PLUS):
        label = start + (first == OPENING)
        end = label + 1 if is_a(sketch[label], LETTER) else skip(sketch, label, DIGIT)
        if not 0 < end - label <= _LONGEST_NUMBER:
            return start
        while (sketch[end] == PERIOD) & is_a(sketch[end + 1], DIGIT):
            end = skip(sketch, end + 1, DIGIT)
        if sketch[end] not in (PERIOD, CLOSING):
            return start
        end += 1
    return end if sketch[end] == SPACE else start


@helper
def heading_end(sketch: Bytes, start: int) -> int:
    """The end of the line at `start` if it is a heading in Markdown, or else `start`."""
    if sketch[start] != HASH or marker_end(sketch, start) == start:
        return start
    end = line_end(sketch, start, _LONGEST_HEADING)
    return end if end - start < _LONGEST_HEADING else start


@helper
def starts_item(
    sketch: Bytes, sentence: int, previous: int, start: int, lexicon: KeyTable, english: bool
) -> bool:
    """Whether the line at `start` begins with a marker, and is not just wrapped at such a place.

    The open sentence starts at `sentence`, and its last token at `previous`.
    """
    first, last, end = sketch[start], sketch[start - 2], marker_end(sketch, start)
    if end == start:
        return False
    if first in (BULLET, STAR, HASH):
        return True
    if (sketch[end - 1] == CLOSING) & (first != OPENING) and _in_parentheses(
        sketch, sentence, start
    ):
        return False
    if is_a(first, UPPER) & (sketch[end - 1] == PERIOD):  # It may be an initial.
        follows = (sketch[sentence + 1] == PERIOD) & (sketch[sentence] + 1 == first)
        return bool(follows | (last == COLON))
    if last == COLON or marker_end(sketch, sentence) > sentence:
        return True
    if first in (HYPHEN, PLUS):
        return sketch[end] == SPACE and not _is_dash(sketch, sentence, start, lexicon)
    if is_a(first, LETTER) | (first == OPENING):  # "p. 3" and "(a) first, (b) then" are prose.
        return is_a(sketch[end + 1], UPPER) and sketch[end - 1] == CLOSING
    if last == PERIOD:  # "No." goes on, and a full stop does not.
        return previous == start - 2
    is_long = start - sentence >= _FULL_LINE
    if not english:
        is_short = start - 1 - previous <= _FUNCTION_WORD
        return not (is_long & is_short & is_a(sketch[previous], LOWER))
    if (sketch[end - 1] == PERIOD) & is_a(sketch[end + 1], LOWER):  # So it is no full stop.
        return True
    leading = lists.LINKING | lists.LABEL | lists.CALENDAR if is_long else lists.LINKING
    return not listed(lexicon, leading, sketch, previous, start - 1)


@helper
def _is_dash(sketch: Bytes, sentence: int, start: int, lexicon: KeyTable) -> bool:
    """Whether the hyphen that begins this line stands in running text."""
    if not is_a(sketch[start + 2], LOWER):
        return False
    end = line_end(sketch, start, _FULL_LINE)
    if (end - start < _FULL_LINE) & (not is_a(sketch[end - 1], STOP)):
        return False
    return start - sentence >= _FULL_LINE or word_listed(lexicon, lists.LINKING, sketch, start + 2)


@helper
def _in_parentheses(sketch: Bytes, sentence: int, start: int) -> bool:
    for position in range(start - 1, max(sentence, start - _LONGEST_PARENTHESIS) - 1, -1):
        if sketch[position] in (OPENING, CLOSING):
            return bool(sketch[position] == OPENING)
    return False
