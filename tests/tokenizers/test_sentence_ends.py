"""Kinds of raw text that every built-in tokenizer must split well. `‖` is a sentence boundary."""

import random

import pytest

import postag
from postag.formats.builtin.text import TextFormat
from postag.formats.chunk import Chunk
from postag.text.folding import INVISIBLE_MARKS
from postag.tokenizers.base import tokenizers

ANY_LANGUAGE = [
    # Invisible characters
    "It rained.\u200b ‖We stayed in.",
    "It rained.\u200b‖We stayed in.",
    "It rained. \u200b ‖We stayed in.\u200b",
    "\ufeffIt rained\u200e.\u2060 \u202a‖We stayed in.\u202c",
    'She said "go.\u200b" ‖We left. \ufe0f ‖They came.',
    "It rained.\u200d\n‖we stayed in",
    # Quotes with no space after them
    'She said "stop."‖Then she left.',
    "She said “stop!”‖Then she left.",
    "She said 'stop.'‖Then she left.",
    'He asked "why?"‖Nobody said "because."‖We left.',
    'He left.‖"Then go," she said.',
    "(It was late.)‖Then she left.",
    # Citations
    "Rates fell.[3] ‖Later work agreed.[4][5] ‖None failed.",
    "Rates fell.[12] ‖Prices rose.[a] ‖Wages held.[3, 4] ‖Some left.[citation needed] ‖Few came.",
    'He called it "a fraud."[7] ‖Courts agreed.[note 2][8–10] ‖Was it?[9] ‖1990 saw more.',
    "Rates fell. [3] ‖Later work agreed. [4] [5] ‖None failed.",
    "Rates fell[3]. ‖Later work [4] agreed,[5] as Lee[6] shows.",
    "Rates fell.[3]‖Later work agreed.[4]\n‖None failed.[citation\nneeded] ‖It ended in 1990.[2]",
    # Lists and headings
    "Steps\n‖1. Boil water\n‖2. Add tea\n‖3. Wait",
    "Do this:\n‖1) boil water\n‖2) add tea\n‖10) wait",
    "1. Boil water. ‖Then let it stand for a good long while\n‖2. Add tea.\n‖3. Serve.",
    "Shopping list\n‖- eggs\n‖- milk\n‖- brown bread",
    "You will need all of these things for the trip\n‖- a tent\n‖- two maps",
    "Notes\r\n  ‖* first point\r\n  ‖* Second point.\r\n    ‖+ nested",
    "Features\n‖• Fast\n‖• small\n‖•Free\n‖◦ really",
    "Choose:\n‖a) red\n‖b) green\n‖(c) blue",
    "Options:\n‖A. Red\n‖B. Green",
    "To do:\n‖-buy milk\n‖-call Jo",
    "1.1. Scope\n‖1.2. Terms",
    "# Title\n‖Some text here\n‖## Second part\n‖more text",
    "## 2. Why? A Short Answer\n‖Because.\n‖### Notes\n‖- one",
    "- Fixed a crash. ‖It was rare.\n‖- 3 new options",
    # Wrapped lines that only look like those
    "The company was founded by two brothers in\n1999. ‖It grew fast.",
    "The result of the second trial in the city\n- which nobody had expected - was a draw.",
    "They walked all the way home through the rain\n- a long way.",
    "The figures for the whole year (see table\n2) are higher.",
    "The temperature that night had fallen to\n-5 degrees.",
    "The whole argument is set out at length on\n12. ‖Nobody read it.",
    "The song went straight to\n#1 in the charts.",
    "The book was written last year by\nJ. Smith and others.",
    # Stops inside a sentence
    "See Eq. (3) for details.",
    "It follows from Eqs. (4a) and (5), and from Eq. (2.1).",
    "Yahoo! Inc. rose.",
    "Shares of Wham! Ltd and Guess? Inc fell.",
    '"Is it far?" she asked.',
    "John D. Smith came.",
    "Great job 😀 thanks 👍",
]
ENGLISH = [
    '"Is it far?" Maria asked.',
    "“Get out!” Mr. O'Neill shouted. ‖We ran.",
    "'Who is there?' Aunt Mary-Jo whispered to him.",
    '"Why not?" I said.',
    '"Is it far?" Tom\'s sister wondered.',
    '"Is it far?" ‖Maria did not know.',
    '"Stop!" ‖He said nothing more.',
    '"It is far." ‖Maria asked for a map.',
    "We saw Mamma Mia! twice last year.",
    "She won on Jeopardy! in May, and joined Yahoo! Finance.",
    "He works at Yahoo! ‖She does not.",
    "Yum! Brands rose.",
    "See Fig. S1, Ref. [4] and eqs. (1) to (3).",
    "She takes vitamin D. ‖Doctors approve.",
    "We chose Plan B. ‖Critics objected.",
    "He had hepatitis C. ‖Treatment helped.",
    "She got an A. ‖Teachers cheered.",
    "We teach Python and R. ‖Students like them.",
    "The things to bring with you to the camp are\n‖1. a tent\n‖2. a map",
    "See Appendix F. ‖Results follow.",
    "It is written in C. ‖Most people like it.",
    "A book by J. K. Rowling and author P. Smith sold well.",
    "It is sold in the U.S.[3] ‖The rest is not.",
    "The full argument of the case is given on page\n12. ‖Nobody read it.",
    "He was given 30 mg. daily, and `x.run` was not used.",
    "**Guess little.** ‖The format is known. 🎉🎉 ‖Use it.",
    "U.S. To Cut Tariffs On Steel",
    "Acme Inc. And Rival Agree",
    "It is owned by Acme Inc. ‖In March, the firm was sold.",
    "Indeed, Maria, I think so: The reason is plain.",
    "Star Wars: The Last Jedi",
    "Council Backs Plan for New Bridge",
    "Storm Delays Flights Across Region",
    "Gone With The Wind Returns To Cinemas",
    "Apple, Google Face New Rules In Europe",
    "Review: A Quiet Film About The Sea",
    "Mayor Says 3 Schools Will Close In 2025",
    "On Monday, May 7, 2001, The Times reported that I had left.",
    "Thanks to Maria, John and I met at 9:30 AM Tuesday in Paris, Texas.",
]


@pytest.fixture(scope="module")
def learned(ewt):
    return postag.LearnedTokenizer.train(ewt[:2000])


@pytest.fixture(params=["universal", "english", "english_learned", "learned"])
def tokenizer(request):
    name = request.param
    return request.getfixturevalue(name) if "learned" in name else tokenizers[name]()


english_only = pytest.mark.parametrize("tokenizer", ["english", "english_learned"], indirect=True)


def check_sentences(tokenizer, marked):
    text = marked.replace("‖", "")
    starts = [sentence[0][0] for sentence in tokenizer.spans(text)]
    for start in reversed(starts[1:]):
        text = f"{text[:start]}‖{text[start:]}"
    assert text == marked


@pytest.mark.parametrize("marked", ANY_LANGUAGE)
def test_sentences_in_any_language(tokenizer, marked):
    check_sentences(tokenizer, marked)


@english_only
@pytest.mark.parametrize("marked", ENGLISH)
def test_sentences_in_english(tokenizer, marked):
    check_sentences(tokenizer, marked)


@pytest.mark.parametrize("mark", INVISIBLE_MARKS)
def test_an_invisible_mark_changes_no_token(tokenizer, mark):
    text = "~It rained~.~ ~We~ stayed ~ (~in~)~,~ 5~ days.~"
    assert tokenizer.tokenize(text.replace("~", mark)) == tokenizer.tokenize(text.replace("~", ""))


@pytest.mark.parametrize(("plain", "variant"), ["-−", "'`", "'´", "'ʼ", "'’"])
def test_equivalent_characters_are_cut_alike(tokenizer, plain, variant):
    text = "I can't say it's O'Neill's. It fell to -5, by 3-4 or (-0.5), a 10-12 loss."
    assert tokenizer.spans(text.replace(plain, variant)) == tokenizer.spans(text)


def test_each_emoji_is_a_token(tokenizer):
    emoji = ["😀", "😀", "👍🏽", "❤️", "👨‍👩‍👧", "🇫🇷", "⭐", "⭐"]
    assert tokenizer.tokenize(f"good{''.join(emoji)}job") == [["good", *emoji, "job"]]


def test_a_pause_after_any_line_changes_nothing(tokenizer):
    chance, format = random.Random(0), TextFormat(tokenizer=tokenizer)
    headers = ["Thanks, Jo Lee 03/15/2001 04:03 PM Please call", "its a dog http://a.org/b ok"]
    for _ in range(150):
        chosen = chance.choices(ANY_LANGUAGE + ENGLISH + 10 * headers, k=4)
        words = " ".join(chosen).replace("‖", "").split(" ")
        text = "".join(word + chance.choice("   \n") for word in words) + "\n"
        found, waiting = [], b""
        for line in text.encode().splitlines(keepends=True):
            waiting += line
            place = format.cut(Chunk(waiting, "pipe"), is_paused=True)
            found += tokenizer.tokenize(waiting[:place].decode())
            waiting = waiting[place:]
        assert found + tokenizer.tokenize(waiting.decode()) == tokenizer.tokenize(text), text
