"""The word lists of the built-in tokenizers. They are ASCII, and match in any case."""

from functools import cache

import numpy as np

from postag._jit import helper, kernel
from postag.arrays import Bytes, Keys, Offsets, starts_of
from postag.text.keys import ABSENT, EMPTY_KEY, KeyTable, extend, find, table_of

(
    EMOTICON,
    CLITIC,
    FUSED,
    FUSED_TAIL,
    PREFIX,
    UNIT,
    TITLE,
    NEVER_LAST,
    ABBREVIATION,
    CAPITALISED_ABBREVIATION,
    BEFORE_NUMBER,
    OPENER,
) = range(1, 13)

_UNIVERSAL = {
    EMOTICON: r":) :)) :-) :( :-( ;) ;-) :d :-d ;d :p :-p ;p :o :/ :-/ :'( =) =( =d <3 ^_^ -_-",
    TITLE: "dr prof",
}
_ENGLISH = {
    CLITIC: "'s 'm 'd 'll 've 're 'em n't",
    # Two words written as one. Forms that are words elsewhere, such as "dont" and "im", stay out.
    FUSED: """cannot gonna wanna gotta outta didnt doesnt isnt wasnt arent werent havent hasnt
        hadnt couldnt wouldnt shouldnt ive youve youre theyre thats whats""",
    FUSED_TAIL: "not na ta nt ve re s",
    # These keep the hyphen that follows them.
    PREFIX: """anti arch bi co counter cross de e eco ex extra hyper inter intra macro mega micro
        mid mini mis multi neo non over pan post pre pro pseudo psycho quasi re semi socio sub
        super tri ultra un vice""",
    # These are cut from the number before them.
    UNIT: """am pm k m b bn x mm cm km ft kg mg ml lb lbs oz mph hz khz mhz ghz kb mb gb tb hr hrs
        min mins yr yrs""",
    # Something must follow these, so their period never ends a sentence. Titles are capitalised.
    TITLE: """mr mrs ms messrs dr drs prof st sts mt ft gen lt col capt sgt maj adm cmdr rev gov sen
        reps pres hon vs e.g i.e attn p.s ps""",
    NEVER_LAST: "vs v e.g i.e eg cf viz mr mrs dr p.s",
    ABBREVIATION: """etc inc corp co ltd bros jr sr ph ph.d dept univ assn ave blvd rd approx esp
        ext misc vol ft lb lbs oz yrs hrs mins al""",
    CAPITALISED_ABBREVIATION: """jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed
        thu thur thurs fri sat sun rep calif fla va""",
    BEFORE_NUMBER: "no nos fig figs p pp art sec ch para tel ca c",
    # Capitalised after an abbreviation, these show that its period also ends the sentence.
    OPENER: """a an the this that these those there here i you he she it we they my your his her
        its our their and but or so if when while however then also in on at for as what who why
        how please thanks do does did is are can""",
}
_LONGEST = 8


@cache
def lexicon_of(english: bool) -> KeyTable:
    """One table for all the lists."""
    lists = [*_UNIVERSAL.items(), *(_ENGLISH.items() if english else ())]
    entries = ((role, word) for role, words in lists for word in words.split())
    roles, words = zip(*entries, strict=True)
    keys = np.empty(len(words), np.uint64)
    data = np.frombuffer(bytearray("".join(words), "ascii"), np.uint8)
    _fill_keys(np.array(roles), data, starts_of(list(map(len, words))), keys)
    return table_of(keys)


@helper
def _key(role: int, sketch: Bytes, start: int, end: int) -> np.uint64:
    key = extend(EMPTY_KEY, role)
    while start < end:
        byte = sketch[start]
        key = extend(key, byte + 32 * ((byte >= 65) & (byte <= 90)))  # In lower case.
        start += 1
    return key


@kernel
def _fill_keys(roles: Offsets, data: Bytes, starts: Offsets, keys: Keys) -> None:
    for index in range(len(keys)):
        keys[index] = _key(roles[index], data, starts[index], starts[index + 1])


@helper
def listed(lexicon: KeyTable, role: int, sketch: Bytes, start: int, end: int) -> bool:
    """Whether `sketch[start:end]` is in the list for `role`."""
    return end - start <= _LONGEST and find(lexicon, _key(role, sketch, start, end)) != ABSENT
