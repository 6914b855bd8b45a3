"""The word lists of the built-in tokenizers. They are ASCII, and match in any case."""

from collections import defaultdict
from functools import cache

import numpy as np

from postag._jit import eight_bytes, helper, kernel
from postag.arrays import Bytes, Keys, Offsets, starts_of
from postag.text.keys import EMPTY_KEY, KeyTable, extend, find, table_of
from postag.tokenizers.rules.sketch import WORD, skip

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
    FUSED_BEFORE_WORD,
    POSSESSIVE,
    NOT_POSSESSED,
    EXTENSION,
    SLASHED,
    CURRENCY,
    LABEL,
    LINKING,
    EXCLAIMED_NAME,
    COMPANY,
    SPEECH_VERB,
    CALENDAR,
    GREETING,
    IN_HEADLINE,
    NOT_SURNAME,
) = (1 << bit for bit in range(27))

_UNIVERSAL = {
    EMOTICON: """:) :)) :-) :( :-( ;) ;-) :d :-d ;d :p :-p ;p :o :/ :-/ :'( =) =( =d <3 ^_^ -_-
        >:( (:""",
    TITLE: "dr prof",
    # These end the name of a file or a site, which is one token with all its hyphens.
    EXTENSION: """com org net edu gov doc docx xls xlsx ppt pptx pdf txt rtf csv htm html xml json
        jpg jpeg gif png zip exe wpd mp3 mp4 wav""",
    # After "!" or "?", these show that the mark is part of a name.
    COMPANY: "inc corp co ltd llc plc gmbh ag corporation brands",
}
_ENGLISH = {
    CLITIC: "'s 'm 'd 'll 've 're 'em n't",
    # Two words written as one. Forms that are words elsewhere, such as "dont" and "im", stay out.
    FUSED: """cannot gonna wanna gotta outta didnt doesnt isnt wasnt arent werent havent hasnt
        hadnt couldnt wouldnt shouldnt ive youve youre theyre thats whats aint arnt hes shes theres
        heres whos youll youd itll theyll theyve weve wouldve couldve shouldve alot atleast
        infact""",
    FUSED_TAIL: "not na ta nt ve re s m ll d r lot least fact",
    SLASHED: "w/ w/out",
    CURRENCY: "us u au nz hk ca c",
    # These keep the hyphen that follows them.
    PREFIX: """anti arch bi co counter cross de e eco ex extra hyper inter intra macro mega micro
        mid mini mis multi neo non over pan post pre pro pseudo psycho quasi re semi socio sub
        super tri ultra un vice""",
    # These are cut from the number before them.
    UNIT: """am pm k m b bn x mm cm km ft kg mg ml lb lbs oz mph hz khz mhz ghz kb mb gb tb hr hrs
        min mins yr yrs sec secs seconds minute minutes hour hours day days week weeks month
        months year years percent mile miles inch inches feet watt watts tbsp tsp""",
    # Something must follow these, so their period never ends a sentence. Titles are capitalised.
    TITLE: """mr mrs ms messrs dr drs prof st sts mt ft gen lt col capt sgt maj adm cmdr rev gov sen
        reps pres hon vs e.g i.e attn p.s ps""",
    NEVER_LAST: "vs v e.g i.e eg cf viz mr mrs dr p.s",
    ABBREVIATION: """etc inc corp co ltd bros jr sr ph ph.d dept univ assn ave blvd rd approx esp
        ext misc vol incl excl govt intl natl pvt mfg tbsp tsp sq ft lb lbs oz yrs hrs mins al""",
    CAPITALISED_ABBREVIATION: """jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed
        thu thur thurs fri sat sun rep calif fla va la ga pa ky md vt ala ariz colo conn kan
        mich minn neb nev okla ore tenn wis wyo eq eqs eqn eqns fig figs ref refs sect thm""",
    BEFORE_NUMBER: """no nos fig figs p pp art sec secs ch chap para tel fax mob ca c eq eqs eqn ref
        refs vols tab ex sc pt pg op ver def prop lem cor alg app sch est""",
    # A capital letter after one of these is a label, as in "vitamin D", and not an initial.
    LABEL: """a an vitamin vitamins hepatitis influenza plan type grade class group category option
        choice answer letter appendix annex exhibit schedule section part chapter figure table
        page step phase stage level point item model series size row column line side team
        building block gate terminal platform room wing unit zone area site route avenue track
        drive division tier form version variant protein factor complex generation gen war
        planet brand product company sample patient vector matrix axis variable set node
        degrees""",
    # Nor is a capital letter an initial before one of these common subjects.
    NOT_SURNAME: """people children parents students teachers doctors nurses patients researchers
        scientists experts critics officials users readers customers studies results tests""",
    # No line of a list ends with one of these, and they begin an aside after a dash.
    LINKING: """of to in on at by for from with and or but nor than as the is was are were which who
        though although because not about aged only""",
    # These go on with a date or a time, capital and all.
    CALENDAR: """january february march april may june july august september october november
        december monday tuesday wednesday thursday friday saturday sunday eastern central pacific
        gmt utc est edt cst cdt mst mdt pst pdt et pt cet bst""",
    # Only a sentence that begins with one of these may end at a comma.
    GREETING: """dear hi hello hey greetings good thanks thank thx many regards best kind kindest
        warm warmest sincerely yours cheers love respectfully take""",
    # These openers also stand inside headlines, as in "U.S. To Cut Tariffs".
    IN_HEADLINE: """to of in on at by for from with and or but as is are was were can not no now
        still after before""",
    EXCLAIMED_NAME: "yahoo jeopardy",
    SPEECH_VERB: """said says asked asks replied replies answered answers cried cries shouted shouts
        yelled yells screamed screams whispered whispers called calls exclaimed exclaims demanded
        demands inquired enquired wondered wonders muttered mutters murmured snapped added adds
        continued repeated insisted begged pleaded gasped roared barked growled hissed shrieked
        wrote writes thought queried retorted protested warned urged ordered commanded stammered
        teased joked groaned moaned sobbed bellowed blurted interrupted suggested offered
        responded announced declared mumbled grumbled squealed wailed told tells ask say""",
    # Capitalised after an abbreviation, these show that its period also ends the sentence.
    OPENER: """a an the this that these those there here i you he she it we they my your his her
        its our their and but or so if when while however then also in on at for as what who why
        how please thanks do does did is are can some many most all both each every no not nobody
        none nothing everyone everything someone one two after before although though because
        since yet now today later still thus instead meanwhile therefore finally with without from
        by to of such other others another where which was were""",
}
# Contractions without their apostrophes that are other words in edited text or in other languages.
_INFORMAL = {
    FUSED_BEFORE_WORD: "dont wont cant im",
    # These are "it's" and "you're" before a word that cannot follow a possessive.
    POSSESSIVE: "its your",
    NOT_POSSESSED: """a an the not been so too just really going gonna ok okay all in on at for from
        to like because about my your his her our their this that no now always never still also
        probably definitely actually pretty kinda nice hard easy worth better up called""",
}
_LISTS = {"universal": _UNIVERSAL, "english": _ENGLISH, "informal": _INFORMAL}
_LONGEST = 16  # Two loads of eight bytes.
_LETTER_BITS = np.uint64(0x4040404040404040)


@cache
def lexicon_of(names: tuple[str, ...]) -> KeyTable:
    """One table for all the lists that have these names. A word's number has a bit for each."""
    roles: defaultdict[str, int] = defaultdict(int)
    for name in names:
        for role, words in _LISTS[name].items():
            for word in words.split():
                roles[word] |= role
    keys = np.empty(len(roles), np.uint64)
    data = np.frombuffer(bytearray("".join(roles) + " " * _LONGEST, "ascii"), np.uint8)
    _fill_keys(data, starts_of(list(map(len, roles))), keys)
    return table_of(keys, np.array(list(roles.values())))


@helper
def folded_key(sketch: Bytes, start: int, end: int) -> np.uint64:
    """The key of a span's length and its first 16 bytes, in any case."""
    key = extend(extend(EMPTY_KEY, end - start), _folded_bytes(sketch, start, end))
    return extend(key, _folded_bytes(sketch, start + 8, end)) if end - start > 8 else key


@helper
def _folded_bytes(sketch: Bytes, start: int, end: int) -> np.uint64:
    """Up to eight bytes as one number. A letter has bit 6, and in lower case also bit 5."""
    unused = np.uint64(4 * max(8 - (end - start), 0))  # In two halves: a shift by 64 is undefined.
    value = eight_bytes(sketch, start) & (~np.uint64(0) >> unused >> unused)
    return np.uint64(value | (value & _LETTER_BITS) >> np.uint64(1))


@kernel
def _fill_keys(data: Bytes, starts: Offsets, keys: Keys) -> None:
    for index in range(len(keys)):
        keys[index] = folded_key(data, starts[index], starts[index + 1])


@helper
def roles_of(lexicon: KeyTable, sketch: Bytes, start: int, end: int) -> int:
    """The bits of the lists that hold `sketch[start:end]`."""
    return max(find(lexicon, folded_key(sketch, start, end)), 0)


@helper
def listed(lexicon: KeyTable, roles: int, sketch: Bytes, start: int, end: int) -> bool:
    """Whether `sketch[start:end]` is in the list for any of `roles`."""
    return bool(roles_of(lexicon, sketch, start, end) & roles)


@helper
def word_listed(lexicon: KeyTable, roles: int, sketch: Bytes, start: int) -> bool:
    """Whether the letters and digits from `start` on are in the list for any of `roles`."""
    return listed(lexicon, roles, sketch, start, skip(sketch, start, WORD))
