"""Tagged sentences rewritten as other kinds of text, in ways that keep their tags right."""

import random
import re
import unicodedata
from collections import Counter
from itertools import takewhile
from typing import NamedTuple

import postag
from postag.text.layer import Layer


class Word(NamedTuple):
    text: str
    upos: str
    xpos: str
    feats: str | None


LAYERS = Word._fields[1:]
ARTICLES = ("a", "an", "the")
SHORT_FORMS = {"with": "w/", "without": "w/o", "because": "b/c"}
PENN_SPELLINGS = dict(
    zip("()[]{}", ["-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-"], strict=True)
)
IMPERATIVE = "Mood=Imp|VerbForm=Fin"
PRESENT = "Mood=Ind|Number={}|Person=3|Tense=Pres|VerbForm=Fin"
EMOJI = [
    chr(point)
    for point in (*range(0x1F300, 0x1F650), *range(0x1F910, 0x1FAD0), *range(0x2600, 0x2770))
    if unicodedata.category(chr(point)) == "So"
]
TIMES_A_VERB = 12  # No verb heads more rewritten sentences, so that rare ones are learned too.


def sentences_of(corpus):
    columns = (corpus.layer(name).tolist() for name in LAYERS)
    return corpus.batch.split(list(map(Word, corpus.batch.words(), *columns, strict=True)))


def corpus_of(sentences):
    batch = postag.Batch.of([[word.text for word in words] for words in sentences])
    columns = {
        name: Layer.of([getattr(word, name) for words in sentences for word in words])
        for name in LAYERS
    }
    return postag.Corpus(batch, columns, LAYERS[0])


def in_lower_case(words):
    return [word._replace(text=word.text.lower()) for word in words]


def in_title_case(words, chance: random.Random):
    """Mostly with short function words in lower case, and sometimes all in capitals."""
    [style] = chance.choices(["usual", "every word", "capitals"], [14, 5, 1])

    def spelled(place, word):
        if style == "capitals":
            return word.text.upper()
        is_small = word.upos in ("ADP", "DET", "CCONJ", "SCONJ", "PART") and len(word.text) < 5
        is_kept = place > 0 and is_small and (style == "usual" or word.text == "n't")
        return word.text if is_kept else _capitalised(word.text)

    return [word._replace(text=spelled(place, word)) for place, word in enumerate(words)]


def in_penn_tokens(words):
    """With the Penn Treebank's brackets and quotation marks, and each compound as one word."""
    result, place = [], 0
    while place < len(words):
        end = place + 1
        while end + 1 < len(words) and words[end].xpos == "HYPH" and words[end].text == "-":
            end += 2
        word = words[place] if end == place + 1 else _compound(words[place:end], words[end:])
        is_quote = word.xpos in ("``", "''") and word.text in '"“”'
        text = word.xpos if is_quote else PENN_SPELLINGS.get(word.text, word.text)
        result.append(word._replace(text=text))
        place = end
    return result


def _compound(parts, following):
    """A compound before a noun is an adjective. Any other is tagged by its last part."""
    first, last, text = parts[0], parts[-1], "".join(part.text for part in parts)
    if first.upos == last.upos and last.upos in ("PROPN", "NUM"):
        return last._replace(text=text)
    modifies = bool(following) and following[0].upos in ("NOUN", "PROPN", "ADJ")
    if modifies or last.xpos in ("JJ", "VBN", "VBG"):
        return Word(text, "ADJ", "JJ", "Degree=Pos")
    if last.upos == "ADP":  # As in "a break-up".
        return Word(text, "NOUN", "NN", "Number=Sing")
    return last._replace(text=text)


def as_a_message(words, chance: random.Random):
    """With short forms such as `w/`, and emoji after the sentence or one of its clauses."""
    words = [
        word._replace(text=SHORT_FORMS[word.text], feats="Abbr=Yes")
        if word.text in SHORT_FORMS
        else word
        for word in words
    ]
    emoji = [Word(text, "SYM", "NFP", None) for text in chance.sample(EMOJI, chance.randint(1, 2))]
    ends = [place + 1 for place, word in enumerate(words) if word.upos in ("NOUN", "INTJ", "PUNCT")]
    place = chance.choice([0, len(words), len(words), *ends])
    has_stop = place > 0 and words[place - 1].upos == "PUNCT" and chance.random() < 0.6
    return [*words[: place - 1 if has_stop else place], *emoji, *words[place:]]


def with_emoji_as_symbols(words):
    """The teacher has seen no emoji, so its tags for them are guesses."""
    return [
        Word(word.text, "SYM", "NFP", None) if re.match("[☀-➿🀄-🫸]", word.text) else word
        for word in words
    ]


def imperatives(sentences, chance: random.Random):
    """From "you must heat the oil, ...", "Heat the oil." or "Heat oil."."""
    uses = Counter()
    for words in sentences:
        for place, verb in enumerate(words[1:], 1):
            is_infinitive = (verb.upos, verb.xpos) == ("VERB", "VB") and verb.text.islower()
            if not is_infinitive or uses[verb.text] >= TIMES_A_VERB:
                continue
            rest = list(takewhile(lambda word: word.upos != "PUNCT", words[place + 1 :]))
            if 1 <= len(rest) <= 9 and not any(map(_is_finite, rest)):
                uses[verb.text] += 1
                rest = _without_articles(rest) if chance.random() < 0.5 else rest
                first = verb._replace(text=_capitalised(verb.text), feats=IMPERATIVE)
                yield [first, *rest, Word(".", "PUNCT", ".", None)]


def headlines(sentences, lemmatizer):
    """From "The storm delayed the flights, ...", "Storm delays flights"."""
    uses = Counter()
    for words in sentences:
        clause = _without_articles(takewhile(_fits_a_headline, words))
        subject = list(takewhile(lambda word: word.upos in ("NOUN", "PROPN", "ADJ"), clause))
        if not (subject and subject[-1].upos != "ADJ" and len(subject) + 2 <= len(clause) <= 10):
            continue
        verb, *rest = clause[len(subject) :]
        is_whole = rest[-1].upos in ("NOUN", "PROPN") and not any(map(_is_finite, rest))
        if verb.upos == "VERB" and _is_finite(verb) and is_whole:
            lemma = lemmatizer.lemma(verb.text.lower(), "VERB")
            uses[lemma] += 1
            if uses[lemma] <= TIMES_A_VERB:
                first = subject[0]._replace(text=_capitalised(subject[0].text))
                yield [first, *subject[1:], _in_present_tense(lemma, subject[-1]), *rest]


def _fits_a_headline(word):
    return word.upos not in ("PUNCT", "CCONJ", "SCONJ", "PRON", "AUX") or word.xpos == "HYPH"


def _in_present_tense(lemma, subject):
    if subject.xpos.endswith("S"):
        return Word(lemma, "VERB", "VBP", PRESENT.format("Plur"))
    stem = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|x|z|ch|sh|[^o]o)$", r"\1e", lemma))
    return Word("has" if lemma == "have" else f"{stem}s", "VERB", "VBZ", PRESENT.format("Sing"))


def _is_finite(word):
    return word.xpos in ("VBD", "VBZ", "VBP", "MD")


def _without_articles(words):
    return [word for word in words if word.text.lower() not in ARTICLES]


def _capitalised(text):
    return text[:1].upper() + text[1:]
