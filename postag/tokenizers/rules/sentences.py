"""The pass over a sketch that finds its tokens, and groups them into sentences.

A file or a pipe may be cut between any two sentences. So whether one starts at a token depends
only on the open sentence and on the token's own line. And at the end of a line, either a sentence
ends whatever follows, or a lower-case word goes on with it.
"""

from postag._jit import helper, kernel
from postag.arrays import Bytes, Keys, Mask, Offsets, Weights
from postag.text.keys import KeyTable
from postag.tokenizers.rules import lexicon as lists
from postag.tokenizers.rules.features import fill_features, says_opens
from postag.tokenizers.rules.layout import heading_end, marker_end, starts_item
from postag.tokenizers.rules.lexicon import listed, word_listed
from postag.tokenizers.rules.sketch import (
    BLANK_LINE,
    BREAK,
    CLOSER,
    CLOSING_MARK,
    DIGIT,
    ELLIPSIS,
    FOREIGN_STOP,
    LETTER,
    LINE_BREAK,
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
    APOSTROPHE,
    BACKTICK,
    CAPITAL_I,
    CLOSING,
    CLOSING_BRACKET,
    COLON,
    COMMA,
    EXCLAMATION,
    HYPHEN,
    OPENING,
    OPENING_BRACKET,
    PERIOD,
    QUESTION,
    QUOTE,
    SLASH,
    STAR,
    UNDERSCORE,
    citation_end,
    token_end,
)

# The rules' verdict on a token, as bits. It `OPENS` a sentence or not. If that is `DOUBTFUL`, a
# classifier may decide otherwise. If it is `FIRM`, it holds whatever a treebank has shown.
OPENS, DOUBTFUL, FIRM = 1, 2, 4

# How strongly a mark says that the sentence is over, and how much the next token needs to hear.
_NONE, _WEAK, _FAIR, _STRONG = range(4)

_SHORT_WORD = 3  # Up to this length, a word before a period may be an abbreviation on no list.
_LONGEST_WORD = 12  # A longer token with punctuation in it is taken for an address.
_SHORT_SENTENCE = 40  # Greetings, signatures and titles are shorter than this.
_LONGEST_NAME = 4  # In words.
_LONGEST_REFERENCE = 8
_MOST_EMOJI = 8  # After a stop. A longer row of them begins the next sentence.


@kernel
def cut(
    sketch: Bytes,
    lexicon: KeyTable,
    english: bool,
    weights: Weights,
    places: Keys,
    spans: Offsets,
    joined: Mask,
    verdicts: Bytes,
) -> tuple[int, int]:
    """Find the tokens and the sentences, and count both.

    The rows of `spans` get each token's start, each token's end, and each sentence's first token.
    A token is `joined` to the one before if it is the second half of "don't" or "cannot".
    The classifier's `weights` may be empty. `places` is room for its features.
    """
    tokens, sentences, signal = 0, 0, _NONE
    start, previous, sentence = 1, 0, 1
    held = heading = 0  # A marker or a citation holds the text up to one, a heading to the other.
    while sketch[start] != BLANK_LINE:
        first, before = sketch[start], sketch[start - 1]
        if before == BLANK_LINE:  # Nothing carries over, so a text may be cut here.
            signal, previous = _NONE, start - 1
        end, emoticon = token_end(sketch, previous, start, lexicon, english)
        stops = is_a(first, STOP) & is_a(sketch[end - 1], STOP)
        closes = False

        if before == BLANK_LINE:
            verdict = OPENS
        elif (start <= held) | (start < heading):
            verdict, closes = FIRM, start <= held
        elif before == LINE_BREAK and (
            start == heading + 1 or starts_item(sketch, sentence, previous, start, lexicon, english)
        ):
            verdict = OPENS | FIRM
        elif signal == _NONE:
            verdict = DOUBTFUL if _may_lack_stop(sketch, sentence, previous, start, lexicon) else 0
        elif before == LINE_BREAK and _stop_ends_line(sketch, previous, start, signal):
            verdict = OPENS
        elif _own_citation_end(sketch, start) > start:
            verdict, closes, held = FIRM, True, _own_citation_end(sketch, start) - 1
        else:
            closes = emoticon or _closes(sketch, start, end)
            verdict = 0 if closes | stops else _after_stop(sketch, start, signal, lexicon)

        opens = verdict & OPENS != 0
        if verdict & DOUBTFUL and len(weights):
            fill_features(sketch, lexicon, sentence, start, verdict, places)
            opens = says_opens(weights, places)
        if opens:
            spans[2, sentences], sentence, signal = tokens, start, _NONE
            sentences += 1
            held = _held_by_marker(sketch, start)
            heading = heading_end(sketch, start) if is_a(before, BREAK) else start
            heading = heading if heading > start else 0
        if start < held:
            signal = min(signal, _FAIR)
        elif stops:
            signal = _signal_of(sketch, sentence, previous, start, end)
        else:
            signal = min(signal, _FAIR) if closes else _NONE  # "Why?" she asked.

        spans[0, tokens], spans[1, tokens], verdicts[tokens] = start, end, verdict
        joined[tokens] = is_a(before, WORD) and (
            is_a(before, LETTER) & is_a(first, LETTER)
            or listed(lexicon, lists.CLITIC, sketch, start, end)
        )
        tokens += 1
        previous, start = start, end + is_a(sketch[end], WHITE)
    spans[2, sentences] = tokens
    return tokens, sentences


@helper
def _held_by_marker(sketch: Bytes, start: int) -> int:
    """Where the text starts after one or two markers that begin this sentence, or else 0."""
    held = 0
    for _ in range(2):
        end = marker_end(sketch, start)
        if end > start:
            held = start = end + (sketch[end] == SPACE)
    return held


@helper
def _signal_of(sketch: Bytes, sentence: int, previous: int, start: int, end: int) -> int:
    """The signal of a run of stops."""
    last, lead = sketch[end - 1], sketch[previous]
    period, number = last == PERIOD, is_a(lead, DIGIT)
    if last == FOREIGN_STOP:
        return _STRONG
    if period & number & (previous == sentence) & (start - previous <= 2):  # 1.Item
        return _NONE
    dots = (last == ELLIPSIS) | period & ((sketch[end - 2] == PERIOD) | (lead == PERIOD))
    dots &= not (is_a(lead, LETTER) & (end - start == 1) & period)  # One period is in "etc..".
    is_followed = not is_a(sketch[end], WHITE | CLOSER) and citation_end(sketch, end) == end
    if dots | is_followed:
        return _WEAK
    if period:
        return _FAIR if is_a(lead, WORD) & (number | (start - previous <= _SHORT_WORD)) else _STRONG
    in_title = is_a(lead, UPPER) & is_a(sketch[start - 1], LOWER) & (previous > sentence)
    return _FAIR if in_title & (end - start == 1) else _STRONG  # We saw Mamma Mia! twice.


@helper
def _stop_ends_line(sketch: Bytes, previous: int, start: int, signal: int) -> bool:
    """Whether the line before ends with a stop that needs no look at this line.

    The period of a number, or of one or two letters, may mark an abbreviation.
    """
    if (signal == _WEAK) | (not is_a(sketch[previous], STOP)):
        return False
    if (signal == _STRONG) | (sketch[previous] != PERIOD):
        return True
    letters = 0
    while letters < _SHORT_WORD and is_a(sketch[previous - 1 - letters], LETTER):
        letters += 1
    return letters == _SHORT_WORD


@helper
def _own_citation_end(sketch: Bytes, start: int) -> int:
    """The end of a citation that belongs to the stop before it, or else `start`."""
    if not is_a(sketch[start - 1], WHITE):
        return citation_end(sketch, start)
    if (sketch[start] != OPENING_BRACKET) | (sketch[start - 1] != SPACE):
        return start
    end = skip(sketch, start + 1, DIGIT)
    return end + 1 if (end > start + 1) & (sketch[end] == CLOSING_BRACKET) else start


@helper
def _closes(sketch: Bytes, start: int, end: int) -> bool:
    """Whether a token after a stop still belongs to its sentence: Go." or « Oui. » or Yes! 🙂"""
    first = sketch[start]
    touches, apart = not is_a(sketch[start - 1], WHITE), is_a(sketch[end], WHITE)
    if first == QUOTE:
        return touches and not (is_a(sketch[end], WORD) and _is_closed_later(sketch, end))
    if first in (STAR, UNDERSCORE):  # **Emphasis.**
        return touches & apart
    if first == SYMBOL:
        return is_a(sketch[_skip_symbols(sketch, end)], WHITE)
    return is_a(first, CLOSER) & (touches | apart)


@helper
def _skip_symbols(sketch: Bytes, start: int) -> int:
    end = start
    while (sketch[end] == SYMBOL) & (end - start < _MOST_EMOJI):
        end += 1
    return end


@helper
def _is_closed_later(sketch: Bytes, position: int) -> bool:
    """Whether the next quotation mark on this line is a closing one."""
    while (sketch[position] not in (QUOTE, CLOSING_MARK)) & (not is_a(sketch[position], BREAK)):
        position += 1
    return not (is_a(sketch[position], BREAK) | is_a(sketch[position - 1], WHITE))


@helper
def _after_stop(sketch: Bytes, start: int, signal: int, lexicon: KeyTable) -> int:
    """The verdict on the first token after a stop and its closing marks."""
    first, spaced = sketch[start], is_a(sketch[start - 1], WHITE)
    last = start - 1 - spaced
    if (first == COMMA) | (first == COLON) & (not spaced):
        return 0
    if (sketch[last] == CLOSING_BRACKET) & is_a(first, DIGIT) & (signal == _FAIR):
        return OPENS | FIRM
    if is_a(first, UPPER):
        if sketch[last] in (EXCLAMATION, QUESTION):
            if word_listed(lexicon, lists.COMPANY, sketch, start):
                return FIRM
        elif is_a(sketch[last], CLOSER):
            if (not spaced) | (sketch[last] == CLOSING_BRACKET):
                return OPENS | FIRM
            asks = sketch[last - 1] in (EXCLAMATION, QUESTION)
            quoted = sketch[last] in (QUOTE, APOSTROPHE, CLOSING_MARK)
            if asks & quoted and _names_speaker(sketch, start, lexicon):
                return FIRM
        is_plain = (signal > _WEAK) & (not is_a(sketch[last - 1], DIGIT))
        return OPENS if is_plain | (not spaced) else OPENS | DOUBTFUL
    if (signal == _FAIR) & (sketch[last] == PERIOD) and _is_reference(sketch, start):
        return FIRM
    doubt = DOUBTFUL if spaced else 0
    if not is_a(first, LOWER):
        return (OPENS if signal >= _FAIR else 0) | doubt
    if sketch[start - 1] == LINE_BREAK:  # A stop that can end its line has done so already.
        return 0
    if signal == _STRONG:
        return OPENS | doubt
    is_unit = is_a(sketch[last - 4], DIGIT) & (sketch[last - 3] == SPACE)  # 30 mg. daily
    return doubt if (signal == _FAIR) & (sketch[last] == PERIOD) & (not is_unit) else 0


@helper
def _names_speaker(sketch: Bytes, start: int, lexicon: KeyTable) -> bool:
    """Whether a name and a verb of speech follow on this line, as in "Aunt May asked"."""
    is_i = (sketch[start] == CAPITAL_I) & (sketch[start + 1] == SPACE)
    if not is_i and word_listed(lexicon, lists.OPENER, sketch, start):
        return False
    if word_listed(lexicon, lists.SPEECH_VERB, sketch, start):  # In a headline.
        return True
    for _ in range(_LONGEST_NAME):
        end = skip(sketch, start, LETTER)
        if sketch[end] in (APOSTROPHE, HYPHEN):
            end = skip(sketch, end + 1, LETTER)
        elif sketch[end] == PERIOD:
            end += end - start == 1 or listed(lexicon, lists.TITLE, sketch, start, end)
        if (end == start) | (sketch[end] != SPACE):
            break
        is_name, start = is_a(sketch[start], UPPER), end + 1
        if word_listed(lexicon, lists.SPEECH_VERB, sketch, start):
            return True
        if not is_name:  # One other word may come first, as in "Jo's son asked".
            break
    return False


@helper
def _is_reference(sketch: Bytes, start: int) -> bool:
    """Whether this is a number in parentheses that a sentence goes on after: Eq. (3) shows"""
    if sketch[start] != OPENING:
        return False
    end, has_digit = start + 1, False
    while (end - start < _LONGEST_REFERENCE) & (sketch[end] != CLOSING):
        if is_a(sketch[end], WHITE):
            return False
        end, has_digit = end + 1, has_digit | is_a(sketch[end], DIGIT)
    capital = (sketch[end + 1] == SPACE) & is_a(sketch[end + 2], UPPER)
    return bool(has_digit & (sketch[end] == CLOSING) & (not capital))


@helper
def _may_lack_stop(
    sketch: Bytes, sentence: int, previous: int, start: int, lexicon: KeyTable
) -> bool:
    """Whether a sentence might start here though no stop has ended the one before.

    Places that are common in prose and in titles are ruled out, which also saves most of the time.
    """
    first, before, last = sketch[start], sketch[start - 1], sketch[start - 2]
    if (before != SPACE) & ((before != LINE_BREAK) | is_a(first, LOWER)):
        return False
    if start - previous > _LONGEST_WORD and skip(sketch, previous, WORD) < start - 1:
        return True
    if last == PERIOD:  # It is part of an abbreviation.
        return False
    after_word = is_a(last, WORD) | (last == COMMA)
    if is_a(first, LOWER):
        after_time = is_a(last, UPPER) & (previous > sentence) and is_a(sketch[previous - 2], DIGIT)
        return after_time or not (after_word | (last in (QUOTE, APOSTROPHE, BACKTICK, SLASH)))
    is_short = start - sentence < _SHORT_SENTENCE
    if (last == COLON) & is_a(first, UPPER):  # Not in "Star Wars: The Story" or after a clause.
        return is_short & (previous == skip(sketch, sentence, WORD))
    if not after_word:
        return previous > sentence or start - sentence > _SHORT_WORD
    if first in (QUOTE, OPENING):
        return False
    if last == COMMA:
        return is_short and word_listed(lexicon, lists.GREETING, sketch, sentence)
    if is_a(last, LOWER):
        in_name = is_a(sketch[previous], UPPER) & (previous > sentence)
        needs_opener = is_a(first, UPPER) & (in_name | (not is_short))
        if needs_opener and not word_listed(lexicon, lists.OPENER, sketch, start):
            return False
        if listed(lexicon, lists.LINKING, sketch, previous, start - 1):
            return False
    return not word_listed(lexicon, lists.CALENDAR, sketch, start)
