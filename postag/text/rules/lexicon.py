"""The word lists of the built-in tokenizers. They are ASCII, and match in any case."""

from functools import cache

from postag._jit import helper
from postag.arrays import Bytes
from postag.text.keys import ABSENT, KeyTable, find, key_of_packed, keys_of, table_of
from postag.text.strings import Strings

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
        hadnt couldnt wouldnt ive youve youre theyre thats whats""",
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
_LONGEST = 7  # With its list's number, an entry fits in eight bytes.


@cache
def lexicon_of(english: bool) -> KeyTable:
    """One table for all the lists: an entry is a list's number followed by the word."""
    lists = [*_UNIVERSAL.items(), *(_ENGLISH.items() if english else ())]
    entries = [chr(role) + word for role, words in lists for word in words.split()]
    return table_of(keys_of(Strings.of(entries)))


@helper
def listed(lexicon: KeyTable, role: int, sketch: Bytes, start: int, end: int) -> bool:
    """Whether `sketch[start:end]` is in the list for `role`."""
    if end - start > _LONGEST:
        return False
    entry = role
    for index in range(end - start):
        byte = sketch[start + index]
        entry |= (byte + 32 * ((byte >= 65) & (byte <= 90))) << 8 * (index + 1)  # In lower case.
    return find(lexicon, key_of_packed(entry, end - start + 1)) != ABSENT
