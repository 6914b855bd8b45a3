"""Where a token ends. Each rule reads a sketch from `start`, and returns the token's end.

Time is linear, because a rule that looks far ahead takes what it has read into its token.
"""

from postag._jit import helper
from postag.arrays import Bytes
from postag.text.keys import KeyTable
from postag.tokenizers.rules import lexicon as lists
from postag.tokenizers.rules.lexicon import listed, roles_of, word_listed
from postag.tokenizers.rules.sketch import (
    ADDRESS,
    BLANK_LINE,
    BREAK,
    CLOSER,
    DIGIT,
    FOREIGN,
    LETTER,
    LINE_BREAK,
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
OPENING_BRACKET, CLOSING_BRACKET, EXCLAMATION, QUESTION, PLUS, STAR, ZERO = b"[]!?+*0"

_LONGEST_MAILBOX = 64  # The part of an e-mail address before the @, by RFC 5321.
_MAILTO = tuple(b"mailto")
_LONGEST_EMOTICON = 3
_LONGEST_CITATION = 40


@helper
def token_end(
    sketch: Bytes, previous: int, start: int, lexicon: KeyTable, english: bool
) -> tuple[int, bool]:
    """The end of the token at `start`, and whether it is an emoticon.

    The token before it starts at `previous`.
    """
    end = skip(sketch, start, WORD)
    if end == start:
        end = _emoticon_end(sketch, start, lexicon)
        if end > start:
            return end, True
        return _punctuation_end(sketch, start, lexicon), False
    if is_a(sketch[start], DIGIT) | (not is_a(sketch[end], WHITE)):
        end = max(address_end(sketch, start), _file_name_end(sketch, start, lexicon))
        if end == start:
            end = _word_end(sketch, start, lexicon, english)
            end += _keeps_mark(sketch, previous, start, end, lexicon)
    return _first_of_fused_end(sketch, start, end, lexicon), False


@helper
def _file_name_end(sketch: Bytes, start: int, lexicon: KeyTable) -> int:
    """The end of a name such as "draft-2.DOC" at `start`, or else `start`."""
    end = position = start
    while position - start < _LONGEST_MAILBOX:
        while is_a(sketch[position], WORD) & (position - start < _LONGEST_MAILBOX):
            position += 1
        if sketch[position] not in (PERIOD, HYPHEN, UNDERSCORE):
            break
        position += 1 + (sketch[position + 1] == HASH)
        if not is_a(sketch[position], WORD):
            break
        if sketch[position - 1] == PERIOD and word_listed(
            lexicon, lists.EXTENSION, sketch, position
        ):
            end = skip(sketch, position, WORD)
    goes_on = (sketch[end] == PERIOD) & is_a(sketch[end + 1], LOWER)  # example.com.au
    return start if goes_on else end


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
    if (end - start == len(_MAILTO)) & (sketch[end] == COLON):
        end += sketch[start] == _MAILTO[0] and sketch[end - 1] == _MAILTO[-1]
    while is_a(sketch[end], WORD | ADDRESS) & (end - start < _LONGEST_MAILBOX):
        end += 1
    if (sketch[end] != AT) | (not is_a(sketch[end + 1], WORD)):
        return start
    end = skip(sketch, end + 1, WORD)
    while is_a(sketch[end], ADDRESS) & is_a(sketch[end + 1], WORD):
        end = skip(sketch, end + 1, WORD)
    return end


@helper
def _word_end(sketch: Bytes, start: int, lexicon: KeyTable, english: bool) -> int:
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
            joins &= not (english & numbers)  # 5|'|10
        elif (mark == HYPHEN) & numbers:  # 555-0123 and 2024-01-31, but 10|-|12
            third = (sketch[following] == HYPHEN) & is_a(sketch[following + 1], DIGIT)
            joins = (left in (1, 3, 5)) & (right == 4) & (sketch[following - 2] != ZERO)
            joins |= (left == 3) & (right == 4)
            joins |= third | (sketch[part - 1] == HYPHEN)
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
                | (mark == SLASH) & listed(lexicon, lists.SLASHED, sketch, part, following)
                | (mark == AMPERSAND) & (letters | is_a(before, UPPER) & (right <= 2))
                | (mark == STAR) & english & is_a(after, LOWER) & (left <= 2) & (left + right > 2)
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
def _first_of_fused_end(sketch: Bytes, start: int, end: int, lexicon: KeyTable) -> int:
    """The end of "can" if the word is "cannot", and so on; or else `end`."""
    roles = roles_of(lexicon, sketch, start, end)
    is_fused = bool(roles & lists.FUSED)
    if roles & (lists.FUSED_BEFORE_WORD | lists.POSSESSIVE) and sketch[end] in (SPACE, LINE_BREAK):
        if roles & lists.POSSESSIVE:
            is_fused = word_listed(lexicon, lists.NOT_POSSESSED, sketch, end + 1)
            is_fused &= sketch[skip(sketch, end + 1, WORD)] != HYPHEN  # its all-time high
        else:
            is_fused = (end - start > 2) | is_a(sketch[start + 1], LOWER)  # Im, but not IM
    if not is_fused:
        return end
    while not listed(lexicon, lists.FUSED_TAIL, sketch, start, end):
        start += 1
    return start


@helper
def _keeps_mark(sketch: Bytes, previous: int, start: int, end: int, lexicon: KeyTable) -> bool:
    """Whether the mark after this word is part of it, as in "Dr.", "w/", "US$" and "Yahoo!"."""
    mark = sketch[end]
    if mark == PERIOD:
        return _keeps_period(sketch, previous, start, end, lexicon)
    if mark == SLASH:
        return listed(lexicon, lists.SLASHED, sketch, start, end + 1)
    if mark == DOLLAR:
        return listed(lexicon, lists.CURRENCY, sketch, start, end)
    if (mark == EXCLAMATION) & is_a(sketch[start], UPPER) & (sketch[end + 1] != EXCLAMATION):
        is_name = listed(lexicon, lists.EXCLAIMED_NAME, sketch, start, end)
        return is_name and not _opener_at(sketch, _next_word(sketch, end + 1), lexicon)
    return False


@helper
def _keeps_period(sketch: Bytes, previous: int, start: int, end: int, lexicon: KeyTable) -> bool:
    """Whether the period after this word marks an abbreviation, and does not end the sentence."""
    after, capital = _next_word(sketch, end + 1), is_a(sketch[start], UPPER)
    if (sketch[after] == BLANK_LINE) | (sketch[end + 1] == PERIOD) & (sketch[end + 2] == PERIOD):
        return False
    roles = roles_of(lexicon, sketch, start, end)
    if roles & (lists.TITLE if capital else lists.NEVER_LAST):
        return True
    initial = (end - start == 1) & capital
    if initial & (sketch[after + 1] != PERIOD):  # The next word is no initial.
        is_label = previous < start - 1 and listed(
            lexicon, lists.LABEL, sketch, previous, start - 1
        )
        is_label |= word_listed(lexicon, lists.NOT_SURNAME, sketch, after)
        initial = (sketch[start] != CAPITAL_I) & (not (is_label & is_a(sketch[after], UPPER)))
    dotted = (sketch[end - 2] == PERIOD) & (end - start > 2) & is_a(sketch[end - 1], UPPER | LOWER)
    wanted = lists.ABBREVIATION
    if capital:
        wanted |= lists.CAPITALISED_ABBREVIATION
    if is_a(sketch[after + (sketch[after] == OPENING)], DIGIT):
        wanted |= lists.BEFORE_NUMBER
    is_short = initial or dotted or roles & wanted != 0
    return bool(is_short) and not _opener_at(sketch, after, lexicon)


@helper
def _next_word(sketch: Bytes, position: int) -> int:
    """Step over closing marks, citations and white space, but not over a blank line."""
    position = skip(sketch, position, CLOSER)
    while citation_end(sketch, position) > position:
        position = citation_end(sketch, position)
    return position + (sketch[position] in (SPACE, LINE_BREAK))


@helper
def _opener_at(sketch: Bytes, start: int, lexicon: KeyTable) -> bool:
    """Whether the paragraph ends here, or a word stands here that only begins sentences."""
    end = skip(sketch, start, LETTER)
    is_capitalised = is_a(sketch[start], UPPER) & (sketch[end] != PERIOD)
    roles = roles_of(lexicon, sketch, start, end) if is_capitalised else 0
    if roles & lists.IN_HEADLINE and _in_title_case(sketch, end):
        return False
    return bool(roles & lists.OPENER) or sketch[start] == BLANK_LINE


@helper
def _in_title_case(sketch: Bytes, position: int) -> bool:
    """Whether the next three words have capitals, or all that this line has left."""
    for word in range(3):
        if sketch[position] != SPACE:
            return word > 0 and is_a(sketch[position], BREAK)
        if not is_a(sketch[position + 1], UPPER):
            return False
        position = skip(sketch, position + 1, WORD)
    return True


@helper
def citation_end(sketch: Bytes, start: int) -> int:
    """The end of a note such as "[3]" or "[citation needed]" at `start`, or else `start`."""
    if sketch[start] != OPENING_BRACKET:
        return start
    for end in range(start + 1, start + _LONGEST_CITATION):
        if sketch[end] in (BLANK_LINE, OPENING_BRACKET):
            break
        if sketch[end] == CLOSING_BRACKET:
            return end + 1
    return start


@helper
def _emoticon_end(sketch: Bytes, start: int, lexicon: KeyTable) -> int:
    """The end of the emoticon at `start`, or else `start`."""
    for end in range(start + _LONGEST_EMOTICON, start + 1, -1):
        if listed(lexicon, lists.EMOTICON, sketch, start, end) & (not is_a(sketch[end], WORD)):
            return end
    return start


@helper
def _punctuation_end(sketch: Bytes, start: int, lexicon: KeyTable) -> int:
    """The end of any other token that starts with neither a letter nor a digit."""
    first, second = sketch[start], sketch[start + 1]
    free = not is_a(sketch[start - 1], WORD | STOP | CLOSER)
    if (first == APOSTROPHE) & is_a(second, WORD):  # 's and '90s, but '|quoted|'
        end = skip(sketch, start + 1, WORD)
        year = free & (skip(sketch, start + 1, DIGIT) == start + 3) & (sketch[end] != APOSTROPHE)
        return end if year | listed(lexicon, lists.CLITIC, sketch, start, end) else start + 1
    name = ((first == AT) | (first == HASH)) & is_a(second, LETTER)
    number = ((first == PERIOD) | (first == PLUS)) & is_a(second, DIGIT)
    extension = first == PERIOD and word_listed(lexicon, lists.EXTENSION, sketch, start + 1)
    if free & (name | number) | extension:  # @name, #topic, .5, +44 and .pdf
        end = skip(sketch, start + 1, WORD)
        while (sketch[end] == UNDERSCORE) | (
            (first == PLUS) & (sketch[end] in (PERIOD, COMMA)) & is_a(sketch[end + 1], DIGIT)
        ):
            end = skip(sketch, end + 1, WORD)
        return end
    if is_a(first, STOP | RULE):
        return skip(sketch, start, STOP if is_a(first, STOP) else RULE)
    end = start + 1
    while (sketch[end] == first) & (first in (APOSTROPHE, BACKTICK, DOLLAR, COMMA)):
        end += 1
    return end
