"""The pass over a sketch that finds its tokens, and groups them into sentences."""

from postag._jit import helper, kernel
from postag.arrays import Bytes, Mask, Offsets
from postag.text.keys import KeyTable
from postag.tokenizers.rules.lexicon import CLITIC, listed
from postag.tokenizers.rules.sketch import (
    BLANK_LINE,
    CLOSER,
    DIGIT,
    ELLIPSIS,
    FOREIGN_STOP,
    LETTER,
    LOWER,
    SPACE,
    STOP,
    SYMBOL,
    UPPER,
    WHITE,
    WORD,
    is_a,
    skip,
)
from postag.tokenizers.rules.words import (
    COMMA,
    PERIOD,
    QUOTE,
    address_end,
    emoticon_end,
    first_of_fused_end,
    keeps_period,
    punctuation_end,
    word_end,
)

# How strongly a mark says that the sentence is over, and how much the next token needs to hear.
_NONE, _WEAK, _FAIR, _STRONG = range(4)

_SHORT_WORD = 3  # Up to this length, a word before a period may be an abbreviation on no list.


@kernel
def cut(
    sketch: Bytes,
    lexicon: KeyTable,
    english: bool,
    starts: Offsets,
    ends: Offsets,
    joined: Mask,
    firsts: Offsets,
) -> tuple[int, int]:
    """Fill in each token's span and each sentence's first token, and count both.

    A token is `joined` to the one before if it is the second half of "don't" or "cannot".
    """
    tokens, sentences, signal = 0, 0, _NONE
    start, previous = 1, 0
    while sketch[start] != BLANK_LINE:
        first, before = sketch[start], sketch[start - 1]
        if before == BLANK_LINE:  # Nothing carries over, so a text may be cut here.
            signal, previous = _NONE, start - 1
        end, emoticon = skip(sketch, start, WORD), False
        if end == start:
            end = emoticon_end(sketch, start, lexicon)
            emoticon = end > start
            if not emoticon:
                end = punctuation_end(sketch, start, lexicon)
        elif is_a(first, DIGIT) | (not is_a(sketch[end], WHITE)):
            end = address_end(sketch, start)
            if end == start:
                end = word_end(sketch, start, lexicon, english)
                if sketch[end] == PERIOD:
                    end += keeps_period(sketch, start, end, lexicon)
        end = first_of_fused_end(sketch, start, end, lexicon)

        # What follows a stop and still belongs to its sentence: Go." or « Oui. » or Yes! :)
        touches, apart = before != SPACE, is_a(sketch[end], WHITE)
        closes = emoticon | (first == SYMBOL) & apart | is_a(first, CLOSER) & (touches | apart)
        if first == QUOTE:
            closes = touches & (not is_a(sketch[end], WORD))
        stops = is_a(first, STOP) & is_a(sketch[end - 1], STOP)
        needed = _WEAK if is_a(first, UPPER) else _STRONG if is_a(first, LOWER) else _FAIR
        if (before == BLANK_LINE) | (signal >= needed) & (not (closes | stops | (first == COMMA))):
            firsts[sentences] = tokens
            sentences += 1
        if stops:
            second = tokens == firsts[sentences - 1] + 1
            signal = _signal_of(sketch, previous, start, end, second)
        else:
            signal = min(signal, _FAIR) if closes else _NONE  # "Why?" she asked.
        starts[tokens], ends[tokens] = start, end
        joined[tokens] = is_a(before, WORD) and (
            is_a(before, LETTER) & is_a(first, LETTER)
            or listed(lexicon, CLITIC, sketch, start, end)
        )
        tokens += 1
        previous, start = start, end + is_a(sketch[end], WHITE)
    firsts[sentences] = tokens
    return tokens, sentences


@helper
def _signal_of(sketch: Bytes, previous: int, start: int, end: int, second: bool) -> int:
    """The signal of a run of stops. `second` tells that only one token is before it."""
    last, lead = sketch[end - 1], sketch[previous]
    period, number = last == PERIOD, is_a(lead, DIGIT)
    if last == FOREIGN_STOP:
        return _STRONG
    if period & second & number & (start - previous <= 2):  # 1. An item of a list
        return _NONE
    dots = (last == ELLIPSIS) | period & ((sketch[end - 2] == PERIOD) | (lead == PERIOD))
    if dots | (not is_a(sketch[end], WHITE | CLOSER)):
        return _WEAK
    short = number | (start - previous <= _SHORT_WORD)
    return _FAIR if period & short & is_a(lead, WORD) else _STRONG
