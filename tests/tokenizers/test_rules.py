import re
import unicodedata

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from benchmarks.raw_text import read_gold, token_f1
from postag.text.folding import INVISIBLE_MARKS
from postag.tokenizers.rules import EnglishTokenizer, UniversalTokenizer

ENGLISH, UNIVERSAL = EnglishTokenizer(), UniversalTokenizer()
INVISIBLE = re.compile(f"[\\s{INVISIBLE_MARKS}\u034f\ufe00-\ufe0f\U000e0000-\U000effff]")


def check_tokens(tokenizer, marked):
    """In `marked`, a bar stands where two tokens touch."""
    sentences = tokenizer.tokenize(marked.replace("¦", ""))
    assert [word for words in sentences for word in words] == marked.replace("¦", " ").split()


@pytest.mark.parametrize(
    "marked",
    [
        "I do¦n't know¦, she ca¦n’t¦, we¦'ll see¦, IT¦'S Jo¦’s",
        "should¦n't¦'ve can¦not gon¦na did¦nt the dogs¦' bowls",
        "do n't split what 's split",
        "O'Neill at five o'clock in the '90s or 1990's",
        "a well¦-¦known e-mail from a non-profit co-worker¦, 10¦-¦12 times",
        "call 713-555-0123 or 555-0123 on 2024-01-31 or 1/31/2024 at 9:30",
        "$¦1,200.50 is 5¦% of .75 by 10¦pm¦, 3rd in the 1980s¦, 5¦km on",
        "Dr. J. R. Smith of Acme Inc. left the U.S. at 5 p.m. on Jan. 3¦, e.g. by car¦.",
        "a Ph.D. student¦, No. 5¦, said no¦. AT&T and¦/¦or R&D",
        "see (¦https://example.org/a_(b)?c=1&d=2¦)¦, www.example.org/x¦. Or example.org¦!",
        "write to <¦first.last+tag@mail.example-site.org¦>¦, @some_one or #topic¦.",
        "say \"¦hi¦\" and “¦bye¦” or ‘¦later¦’ and '¦no¦'",
        "wait¦... what¦?! yes¦--¦no¦—¦maybe¦… :) :-( <3",
        "the end¦.¦The start",
        "tea w/ milk¦, w/¦sugar¦, w/o lemon¦, W/O ice b/c of that¦, w/out",
        "open draft-2.DOC¦, my_list-v3.pdf or Get-A-Map.com¦, any .pdf on example.com.au",
        "dial +44 or 3-5213¦, zip 77415-0027¦, pay US$¦5 for 20¦minutes at 5¦'¦10",
        "to mailto:jo@example.org a¦lot¦, he¦s sure you¦ll ask Yahoo! first",
        "ca¦n`t be it¦`s Jo¦´s we¦ʼll O`Neill the dogs¦ʼ ``¦hi¦'' `¦x¦`",
        "good¦👍🏽¦👨‍👩‍👧¦❤️¦🇫🇷¦🇩🇪¦1️⃣¦🏴\U000e0067\U000e0062\U000e007f¦!",
        "Hello soft\xadware 10\xa0km a¦\0¦b",
    ],
)
def test_english_tokens(marked):
    check_tokens(ENGLISH, marked)


@pytest.mark.parametrize("tokenizer", [ENGLISH, UNIVERSAL])
@pytest.mark.parametrize(
    "marked",
    [
        "यह किताब है¦।",
        "இது ஒரு புத்தகம்¦.",
        "«¦Кто-то¦» пришёл из-за угла¦.",
        "Ankara'da İstanbul'un",
        "l'homme dont peut-être aujourd'hui",
        "im Haus¦, 3,5 Prozent",
        "می\u200cخواهم¦، لماذا¦؟",
        "צה״ל col·legi",
        "¿¦Qué¦? 한국어를 배운다¦.",
    ],
)
def test_other_languages_keep_their_words(tokenizer, marked):
    check_tokens(tokenizer, marked)


def test_the_universal_tokenizer_has_no_english_rules():
    check_tokens(UNIVERSAL, "geht's rendez-vous 1990-ben gonna 5km don't¦, 10¦-¦12")


@pytest.mark.parametrize(
    "marked",
    [
        "Time flies. ¦So do I. ¦Really?! ¦yes",
        "One line\nand the next\r\nand a third\rtoo",
        "A title\n\n¦the text\r\n \r\n¦more\r\r¦last\u2029¦one",
        "Mr. Lee met Dr. A. Jones in St. Louis. ¦They ate.",
        "She lives in the U.S. ¦He likes U.S. Open games, etc. and more.",
        '"Why?" she asked. ¦"Because." ¦(It was late.) ¦Then he left.',
        "Well... maybe not... ¦Or so. . . it seems.",
        "It took 5 ms. ¦The wall is 6 ft. ¦It stands.",
        "Thanks! :) ¦See you. 🙂 ¦€5 is enough.",
        "1. Boil water. ¦2. Add tea.",
        "Es war 2005. január, bzw. später. ¦« Oui. » ¦Non.",
        "यह है। ¦वह है। ¦你好。¦“再见！”¦好",
    ],
)
def test_sentences(marked):
    found = ["".join(words) for words in ENGLISH.tokenize(marked.replace("¦", ""))]
    assert found == ["".join(sentence.split()) for sentence in marked.split("¦")]


@pytest.mark.parametrize("text", ["", " ", "\n\n", "\xa0\t"])
def test_white_space_has_no_sentences(text):
    assert ENGLISH.tokenize(text) == []


PIECES = [*"aAnts1 \n\r.,'-@:/()!\"_#é\u0301\u200d🙂🇫。\0", "www.", "://", "n't", "Mr", "cannot"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join)


@settings(max_examples=400)
@given(TEXTS, st.sampled_from([ENGLISH, UNIVERSAL]))
def test_tokens_are_substrings_that_cover_all_that_is_visible(text, tokenizer):
    sentences = tokenizer.spans(text)
    spans = [span for sentence in sentences for span in sentence]
    assert all(sentences)
    assert all(start < end for start, end in spans)
    covered = [place for start, end in spans for place in range(start, end)]
    assert covered == sorted(set(covered))
    assert not any(text[place].isspace() for place in covered)
    assert all(INVISIBLE.fullmatch(text[place]) for place in set(range(len(text))) - set(covered))
    for start, _ in spans:
        if unicodedata.category(text[start]).startswith("M"):
            assert INVISIBLE.fullmatch(text[start - 1 : start] or " ")


@settings(max_examples=200)
@given(TEXTS, TEXTS)
@example(".", ")0")
def test_a_text_may_be_cut_at_a_blank_line(first, second):
    whole = ENGLISH.tokenize(f"{first}\n\n{second}")
    assert whole == ENGLISH.tokenize(first) + ENGLISH.tokenize(second)


def test_nfc_and_nfd_give_the_same_words():
    text = "É. Zola's café-bar in Hà Nội. 한국어 ≠ Å."
    decomposed = unicodedata.normalize("NFD", text)
    assert ENGLISH.batch(decomposed).sentences() == ENGLISH.tokenize(text)


@pytest.mark.parametrize(
    "piece",
    [
        "a",
        "a-",
        "a@",
        "a.",
        "1-",
        "'",
        "a.)",
        "a://)",
        "\u0301",
        "( ",
        ".[",
        '."a',
        "\n1) ",
        "a.[1]",
    ],
)
def test_a_megabyte_of_one_pattern(piece):
    """A rule that is not linear would take hours here."""
    text = piece * (1_000_000 // len(piece))
    written = ENGLISH.batch(text).written
    assert (written.ends - written.starts).sum() == len("".join(text.split()).encode())


def test_token_f1_on_ewt(shared):
    gold = read_gold(shared / "corpora/ud/english_ewt/test.conllu")
    assert token_f1(ENGLISH, gold) >= 0.992
