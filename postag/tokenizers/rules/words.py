"""Where a token ends. Each rule reads a sketch from `start`, and returns the token's end.

Time is linear, because a rule that looks far ahead takes what it has read into its token.
"""

from postag._jit import helper
from postag.arrays import Bytes
from postag.text.keys import KeyTable
from postag.tokenizers.rules import lexicon as lists
from postag.tokenizers.rules.lexicon import listed
from postag.tokenizers.rules.sketch import (
    ADDRESS,
    BLANK_LINE,
    CLOSER,
    DIGIT,
    FOREIGN,
    LETTER,
    LINK,
    LOWER,
    NOT_URL,
    RULE,
    SPACE,
    STOP,
    UPPER,
    URL_TAIL,
    WHITE,
    WORD,
    is_a,
    skip,
)

PERIOD, COMMA, COLON, SLASH, HYPHEN, APOSTROPHE, AMPERSAND, UNDERSCORE, QUOTE = b".,:/-'&_\""
AT, HASH, DOLLAR, BACKTICK, OPENING, CLOSING, SMALL_W, CAPITAL_I = b"@#$`()wI"

_LONGEST_MAILBOX = 64  # The part of an e-mail address before the @, by RFC 5321.
_LONGEST_EMOTICON = 3


@helper
def address_end(sketch: Bytes, start: int) -> int:
    """The end of the URL or e-mail address at `start`, or else `start`."""
    end = skip(sketch, start, WORD)
    scheme = (sketch[end] == COLON) & (sketch[end + 1] == SLASH) & (sketch[end + 2] == SLASH)
    www = sketch[start] == sketch[start + 1] == sketch[start + 2] == SMALL_W
    if scheme | www & (sketch[start + 3] == PERIOD):
        position, depth = end, 0
        while not is_a(sketch[position], NOT_URL):
            byte = sketch[position]
            position += 1
            depth += (byte == OPENING) - (byte == CLOSING)
            if depth < 0:  # The parenthesis opened before the URL.
                break
            if (byte == CLOSING) | (not is_a(byte, URL_TAIL)):
                end = position
        return end
    while is_a(sketch[end], WORD | ADDRESS) & (end - start < _LONGEST_MAILBOX):
        end += 1
    if (sketch[end] != AT) | (not is_a(sketch[end + 1], WORD)):
        return start
    end = skip(sketch, end + 1, WORD)
    while is_a(sketch[end], ADDRESS) & is_a(sketch[end + 1], WORD):
        end = skip(sketch, end + 1, WORD)
    return end


@helper
def word_end(sketch: Bytes, start: int, lexicon: KeyTable, english: bool) -> int:
    """Take runs of letters and digits for as long as the mark between two of them joins them."""
    part, end = start, skip(sketch, start, WORD)
    while is_a(sketch[end + 1], WORD) & (not is_a(sketch[end], WHITE)):
        mark, before, after = sketch[end], sketch[end - 1], sketch[end + 1]
        following = skip(sketch, end + 1, WORD)
        left, right = end - part, following - end - 1
        numbers = is_a(before, DIGIT) & is_a(after, DIGIT)
        if mark == APOSTROPHE:  # O'Neill, l'eau, but do|n't and it|'s
            if (end - 1 > start) & listed(lexicon, lists.CLITIC, sketch, end - 1, following):
                return end - 1
            joins = not listed(lexicon, lists.CLITIC, sketch, end, following)
            joins |= not is_a(before, LETTER)  # 1990's
        elif (mark == HYPHEN) & numbers:  # 555-0123 and 2024-01-31, but 10|-|12
            third = (sketch[following] == HYPHEN) & is_a(sketch[following + 1], DIGIT)
            joins = (left == 3) & (right == 4) | third | (sketch[part - 1] == HYPHEN)
        elif mark == HYPHEN:  # e-mail and кто-то, but well|-|known
            joins = (not english) | listed(lexicon, lists.PREFIX, sketch, part, end)
            for position in range(part, following):
                joins |= is_a(sketch[position], FOREIGN)
        elif mark == PERIOD:  # 3.5, U.S and example.org, but end|.|The
            joins = numbers | is_a(after, LOWER) | (left <= 2) & (right == 1)
            joins |= is_a(before, UPPER) & is_a(sketch[following - 1], UPPER)
        else:
            letters = (left == 1) & (right == 1)
            joins = (
                numbers & ((mark == COMMA) | (mark == COLON))
                | (mark == SLASH) & (numbers | letters)
                | (mark == AMPERSAND) & (letters | is_a(before, UPPER) & (right <= 2))
                | (mark == UNDERSCORE)
                | (mark == LINK)
            )
        if not joins:
            break
        part, end = end + 1, following
    unit = skip(sketch, part, DIGIT)
    if is_a(sketch[start], DIGIT) & (unit > part) & listed(lexicon, lists.UNIT, sketch, unit, end):
        return unit
    return end


@helper
def first_of_fused_end(sketch: Bytes, start: int, end: int, lexicon: KeyTable) -> int:
    """The end of "can" if the word is "cannot", and so on; or else `end`."""
    if listed(lexicon, lists.FUSED, sketch, start, end):
        while not listed(lexicon, lists.FUSED_TAIL, sketch, start, end):
            start += 1
        return start
    return end


@helper
def keeps_period(sketch: Bytes, start: int, end: int, lexicon: KeyTable) -> bool:
    """Whether the period after this word marks an abbreviation, and does not end the sentence."""
    after = skip(sketch, end + 1, CLOSER)
    if (sketch[after] == BLANK_LINE) | (sketch[end + 1] == PERIOD):
        return False
    capital = is_a(sketch[start], UPPER)
    if listed(lexicon, lists.TITLE if capital else lists.NEVER_LAST, sketch, start, end):
        return True
    after += sketch[after] == SPACE
    initial = (end - start == 1) & capital & (sketch[start] != CAPITAL_I)
    dotted = (sketch[end - 2] == PERIOD) & (end - start > 2) & is_a(sketch[end - 1], UPPER | LOWER)
    short = (
        initial
        | dotted
        | listed(lexicon, lists.ABBREVIATION, sketch, start, end)
        | capital & listed(lexicon, lists.CAPITALISED_ABBREVIATION, sketch, start, end)
        | is_a(sketch[after], DIGIT) & listed(lexicon, lists.BEFORE_NUMBER, sketch, start, end)
    )
    next_end = skip(sketch, after, LETTER)
    opens = is_a(sketch[after], UPPER) & listed(lexicon, lists.OPENER, sketch, after, next_end)
    return bool(short & ((not opens) | (sketch[next_end] == PERIOD)))


@helper
def emoticon_end(sketch: Bytes, start: int, lexicon: KeyTable) -> int:
    """The end of the emoticon at `start`, or else `start`."""
    for end in range(start + _LONGEST_EMOTICON, start + 1, -1):
        if listed(lexicon, lists.EMOTICON, sketch, start, end) & (not is_a(sketch[end], WORD)):
            return end
    return start


@helper
def punctuation_end(sketch: Bytes, start: int, lexicon: KeyTable) -> int:
    """The end of any other token that starts with neither a letter nor a digit."""
    first, second = sketch[start], sketch[start + 1]
    free = not is_a(sketch[start - 1], WORD | STOP | CLOSER)
    if (first == APOSTROPHE) & is_a(second, WORD):  # 's and '90s, but '|quoted|'
        end = skip(sketch, start + 1, WORD)
        year = free & (skip(sketch, start + 1, DIGIT) == start + 3) & (sketch[end] != APOSTROPHE)
        return end if year | listed(lexicon, lists.CLITIC, sketch, start, end) else start + 1
    name = ((first == AT) | (first == HASH)) & is_a(second, LETTER)
    if free & (name | (first == PERIOD) & is_a(second, DIGIT)):  # @name, #topic and .5
        end = skip(sketch, start + 1, WORD)
        while sketch[end] == UNDERSCORE:
            end = skip(sketch, end + 1, WORD)
        return end
    if is_a(first, STOP | RULE):
        return skip(sketch, start, STOP if is_a(first, STOP) else RULE)
    end = start + 1
    while (sketch[end] == first) & (first in (APOSTROPHE, BACKTICK, DOLLAR, COMMA)):
        end += 1
    return end
