"""One sentence a line, and a user's abbreviations, for every kind of tokenizer."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import postag
from postag.cli import cli
from postag.errors import InputTypeError, OptionError

FRENCH = Path(__file__).parents[2] / "data" / "french.conllu"


class Spaces(postag.Tokenizer):
    def spans(self, text):
        for sentence in re.finditer(r"[^.]*\.?", text):
            yield [m.span() for m in re.compile(r"\w+|\S").finditer(text, *sentence.span())]


@pytest.fixture(scope="module", params=["english", "universal", "en", "learned", "plug-in"])
def tokenizer(request):
    if request.param == "en":
        return postag.load("en").tokenizer
    if request.param == "learned":
        return postag.LearnedTokenizer.train(postag.read_corpus(FRENCH))
    return Spaces() if request.param == "plug-in" else postag.registries.tokenizers[request.param]()


pieces = st.sampled_from(["du", " ", "\n", "\r\n", "\r", ". ", "Dr.", "e\u0301", "It", "Abb.", "3"])
texts = st.lists(pieces, max_size=12).map("".join)


@given(texts)
def test_each_line_is_one_sentence_with_the_tokens_that_it_has_alone(tokenizer, text):
    lines = re.split("[\r\n]", text)
    alone = [[word for s in tokenizer.batch(line).sentences() for word in s] for line in lines]
    by_line = tokenizer.with_sentence_per_line()
    assert by_line.batch(text).sentences() == list(filter(None, alone))
    assert [[text[a:b] for a, b in spans] for spans in by_line.spans(text)] == by_line.tokenize(
        text
    )


@pytest.mark.parametrize(
    "word", ["Abb.", "Bzgl.", "bzgl.", "u.a.", "Übers.", "U\u0308bers.", "т.е."]
)
def test_an_abbreviation_is_one_token_and_ends_no_sentence(tokenizer, word):
    own = tokenizer.with_abbreviations(["Abb", "bzgl.", "u. a.", "Übers.", "т.е."])
    assert own.tokenize(f"Il voit {word} Le chat dort.") == [
        ["Il", "voit", word, "Le", "chat", "dort", "."]
    ]
    assert own.tokenize(f"Il voit {word}\n\nLe chat")[0] == ["Il", "voit", word]


@given(texts)
def test_abbreviations_lose_no_character(tokenizer, text):
    def characters(sentences):
        return "".join("".join(map("".join, sentences)).split())

    own = tokenizer.with_abbreviations(["Abb.", "du", "Dr. Abb."])
    assert characters(own.tokenize(text)) == characters(tokenizer.tokenize(text))
    assert own.corpus(text).batch.lengths.all()


def test_only_a_whole_word_is_an_abbreviation(tokenizer):
    text = "Il voit le chat. Le chien dort."
    assert tokenizer.with_abbreviations(["hat.", "Chat."]).tokenize(text) == tokenizer.tokenize(
        text
    )


def test_a_line_ends_its_sentence_after_an_abbreviation_too(tokenizer):
    one = tokenizer.with_sentence_per_line().with_abbreviations(["Abb."])
    other = tokenizer.with_abbreviations(["Abb."]).with_sentence_per_line()
    assert one.tokenize("Il Abb.\nLe") == other.tokenize("Il Abb.\nLe") == [["Il", "Abb."], ["Le"]]


def test_wrong_abbreviations(tokenizer):
    with pytest.raises(InputTypeError, match="a list of abbreviations"):
        tokenizer.with_abbreviations("Abb.")
    with pytest.raises(OptionError, match="no abbreviation"):
        tokenizer.with_abbreviations(["."])


def test_the_command(tmp_path):
    def words(text, *options):
        result = CliRunner().invoke(cli, ["tag", *map(str, options)], text)
        return re.sub(r"/\w+", "", result.output)

    assert words("Stop. Go on\n\nno stop\n", "--sentence-per-line") == "Stop . Go on\n\nno stop\n"
    listed = tmp_path / "list.txt"
    listed.write_bytes(b"\xef\xbb\xbf# Mine\r\n\r\nInsp.;\r\n")
    assert words("Ask Insp. Rao.", "--abbreviations", listed) == "Ask Insp. Rao .\n"
    listed.write_text("Insp., Supt.")
    assert ".txt:1: write one abbreviation a line" in words("a", "--abbreviations", listed)
