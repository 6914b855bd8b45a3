"""The formats of one sentence a line, raw text, and telling formats apart."""

import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from postag.errors import InputError, OptionError, OutputError
from postag.formats import Chunk, Reader, read_batches, read_corpus, read_lexicon, write_corpus
from postag.formats.builtin.tokens import split_lines
from postag.formats.detection import detect
from postag.taggers.tag_typos import tag_typos
from postag.text.corpus import Corpus
from postag.tokenizers.base import default_tokenizer


def sentences_in(path, **options):
    return [words for batch in read_batches(path, **options) for words in batch.sentences()]


@given(st.text("ab \t\n\v\f\x1c\xa0\x85\u2028"))
def test_only_ascii_white_space_separates_tokens(text):
    items, starts = split_lines(Chunk(text.encode()))
    origin = Chunk(text.encode()).origin_of_lines(starts)
    lines = [line.split() for line in re.findall(rb"[^\n]*\n|[^\n]+", text.encode())]
    assert items.tolist() == [item.decode() for line in lines for item in line]
    assert (starts[1:] - starts[:-1]).tolist() == list(map(len, lines))
    assert origin.lines.tolist() == [n for n, line in enumerate(lines, 1) for _ in line]


def test_items_are_split_at_their_last_separator(read):
    assert read("1/2/CD //SYM") == [[("1/2", "CD"), ("/", "SYM")]]
    assert read("===SYM and=or=CONJ") == [[("==", "SYM"), ("and=or", "CONJ")]]
    assert read("a_b_NN __SYM") == [[("a_b", "NN"), ("_", "SYM")]]


@pytest.mark.parametrize("mark", "/=_")
@pytest.mark.parametrize(("item", "lacks"), [("a", "tag"), ("a/", "tag"), ("/NN", "word")])
def test_an_item_needs_a_word_and_a_tag(read, mark, item, lacks):
    with pytest.raises(InputError, match=rf"sample.txt:3: '.*' has no {lacks}"):
        read(f"the/D dog/N\n\nthe/D {item}\n".replace("/", mark))


def test_a_long_file_keeps_the_rare_flaws_of_its_published_corpus(read):
    sound = "the/D dog/N\n" * 100
    with pytest.warns(UserWarning, match=r"sample.txt:101: '=X' has no word"):
        assert read(sound.replace("/", "=") + "=X")[-1] == [("", "X")]
    with pytest.warns(UserWarning, match=r"'D.' has no tag"):
        assert read(sound.replace("/", "_") + "D. C._N")[-1] == [("D.", None), ("C.", "N")]
    with pytest.raises(InputError, match=":101: '/X' has no word"):
        read(sound + "/X")


def test_no_word_is_special_and_tags_keep_their_case(read):
    words = ["START", "END", "<UNK>", "NA", "null", "_", "#"]
    assert read(" ".join(f"{word}/np-Tl" for word in words)) == [[(w, "np-Tl") for w in words]]


def test_an_underscore_is_no_tag(read):
    assert read("the/D dog/_") == [[("the", "D"), ("dog", None)]]


def test_nfd_is_the_same_word_and_tag_but_is_written_as_it_came(saved):
    apart = unicodedata.normalize("NFD", "café")
    corpus = read_corpus(saved(f"café/É {apart}/E\u0301"))
    assert corpus.batch.words() == ["café", "café"]
    assert list(corpus) == [[("café", "É"), (apart, "É")]]


def test_a_word_with_a_space_is_refused_and_the_old_file_stays(saved):
    path = saved("old/A\n")
    with pytest.raises(OutputError, match=r"word/TAG cannot hold the word 'Hà Nội'.*CoNLL-U"):
        write_corpus([[("Hà Nội", "N")]], path)
    assert path.read_text() == "old/A\n"


def test_an_untagged_file_is_no_corpus_unless_its_format_is_named(read):
    with pytest.raises(InputError, match=r"sample.txt:1: 'the' has no tag.*--format"):
        read("the dog runs")
    assert read("the dog", format="tokens") == [[("the", None), ("dog", None)]]
    with pytest.raises(OptionError, match="choose from conll, conll2009, conllu"):
        read("the dog", format="xml")


def test_batches_keep_empty_lines(saved):
    assert sentences_in(saved("a b\n\n \nc"), format="tokens") == [["a", "b"], [], [], ["c"]]
    text = saved("\nThe dog\nruns. Yes!\n\nNo.\n")
    assert sentences_in(text) == [[], ["The", "dog", "runs", "."], ["Yes", "!"], [], ["No", "."]]
    assert sentences_in(saved("")) == sentences_in(saved(""), format="text") == []


def test_long_raw_text_is_cut_between_sentences(saved):
    text = "The old dog, which\nnever runs, sleeps.\n" * 20_000
    pieces = list(Reader().pieces(saved(text)))
    assert len(pieces) > 1
    found = [words for piece in pieces for words in piece.read().words()]
    assert found == default_tokenizer().tokenize(text)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("the dog runs\nthe cat sleeps\n", "text"),
        ("the dog runs\n" * 20, "tokens"),
        ("Great place .\n", "text"),
        ("Bonjour !\nÇa va ?\n", "text"),
        ("so friendly .\nand a great job .\ni was pleased.\n", "text"),
        ("mr. lee runs .\n" * 9 + "so does acme inc.\n", "tokens"),
        ("what's the deal ?\nand/or so .\n", "tokens"),
        ("( so it goes )\n", "text"),
        ("# is a word\n", "text"),
        ("[ sic ]\n", "text"),
        ("The dog runs.\n", "text"),
        ("I don't know\n", "text"),
        ("(The dog (a poodle) runs.)\n", "text"),
        ("(Reuters)\nPrices rose.\n", "text"),
        ("(a) The dog runs (very fast).\n", "text"),
        ("\tSee http://example.org/a, please.\n", "text"),
        ("Well,I think\nYes,I do.\n", "text"),
        ("Word, text, notes and more are here.\n", "text"),
        ("狗在跑。\n", "text"),
        ("\n\n\tThe/at dog/nn\n", "word/TAG"),
        ("(/( a/D )/)\n", "word/TAG"),
        ("and/or=CONJ a=DET\n", "word=TAG"),
        ("The_DT dog_NN\n", "word_TAG"),
        ("# sent_id = 1\n", "conllu"),
        ("# any comment\n1\ta\t_\tX\t_\t_\t_\t_\t_\t_\n", "conllu"),
        ("The DT B-NP\ndog NN I-NP\n\nGo VB B-VP\n", "conll"),
        ("the\tdet\ndog\tnoun\n", "tsv"),
        ("the\tDET\tA=b\ndog\tNOUN\tA=c\n", "tsv"),
        ("My corpus\nWord\tPOS\n", "tsv"),
        ("Token;Tag\nthe;D\n", "csv"),
        ("the,D\ndog,N\n", "csv"),
        ('{"words": ["a"]}\n', "jsonl"),
        ('["a", "b"]\n', "jsonl"),
        ("( (S\n  (N dogs) (V bark)))\n", "trees"),
        ("(S (N dogs) (V bark))\n", "trees"),
        ("(TOP\n  (S (N dogs) (V bark)))\n", "trees"),
    ],
)
def test_the_first_lines_tell_the_format(text, name):
    assert detect(Chunk(text.encode())) == [name]


@pytest.mark.parametrize(
    "text",
    [
        "watch TV\nuse AI\n",
        "dog/SB",
        "./a.txt\n./b.txt\n",
        "<bob> hello\n<ann> hi\n",
        "((sorry folks))\n",
        "[1] See above.\n",
        "Windows XP\nApple TV\nSony PS\n",
        "Austin, TX\nBoston, MA\n",
        "https://example.org/a",
        "src/my_file.py",
        "and/or",
        "docs/",
        "TCP/IP",
        "user_id\nfoo_bar baz_qux\n",
        "Chapter 1\tThe start\nChapter 2\tThe end\n",
        "(see above)\n",
    ],
)
def test_plain_text_is_not_taken_for_tags(text):
    assert detect(Chunk(text.encode()), ()) == ["text"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("dog/NOUN", "word/TAG"),
        ("and/or", "word/TAG"),  # The model has the tag "or".
        ("the/_ dog/_", "word/TAG"),
        ("na/PRO lala/VI", "word/TAG"),
        ("na_pro lala_vi ._f\nwewe_pro kula_vi\n", "word_TAG"),
        ("na PRO\nlala VI\n. F\nwewe PRO\n", "conll"),
        ("word,frequency\ndog,12\n", "csv"),
        ("the, D\ndog, N\n", "csv"),
        ("1\tna\tPRO\n1\tlala\tVI\n", "tsv"),
        ("我\t代\n走\t动\n。\t标\n\n你\t代\n来\t动\n", "tsv"),
    ],
)
def test_any_tagset_is_evidence_of_a_tagged_file(text, name):
    assert detect(Chunk(text.encode()), ["or"]) == [name]


@pytest.mark.parametrize("text", ["foo_bar baz_qux a_b c_d", "dog\tHund\ncat\tKatze\n"])
def test_what_may_be_tagged_or_plain_is_tagged_only_as_a_corpus(saved, text):
    with pytest.raises(InputError, match=r"or text; .* or --format text"):
        sentences_in(saved(text))
    assert read_corpus(saved(text)).tagset


def test_two_readings_are_both_named_and_an_option_chooses(read):
    with pytest.raises(InputError, match="could be word/TAG or word=TAG"):
        read("a/b=C")
    assert read("a/b=C", format="word=TAG") == [[("a/b", "C")]]


def test_json_lines_take_objects_lists_and_pairs(read):
    lines = '{"id": 1, "tokens": ["a"], "tags": ["D"]}\n\n[["b", "N"], ["c", null]]\n["d"]'
    assert read(lines) == [[("a", "D")], [("b", "N"), ("c", None)], [("d", None)]]
    assert read('{"words": ["a"], "ner": ["O"]}', column="ner") == [[("a", "O")]]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"words": ["a"],}', "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("7", "not an object"),
        ('{"text": "a b"}', '"words" must be a list of strings'),
        ('{"words": ["a"], "tags": [1]}', '"tags" must be a list of strings'),
        ('{"words": ["a"], "tags": []}', "there are 1 words, but 0 tags"),
        ('["\\ud800"]', "a .u escape"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_json_lines_are_named(read, line, cause):
    with pytest.raises(InputError, match=f"a.jsonl:2: {cause}"):
        read(f'["fine"]\n{line}\n', "a.jsonl")


def test_lexicons(saved):
    expected = {"fish": ["N", "V"], "Hà Nội": ["N"], "#": ["SYM"]}
    assert read_lexicon(saved("fish N\n\nHà Nội\tN\nfish  V N\r\n# SYM")) == expected
    assert read_lexicon(saved("Word;Tags\nfish;N V\nHà Nội;N\n#;SYM;\n", "a.csv")) == expected
    with pytest.raises(InputError, match=r"sample.txt:2: .*'dog'"):
        read_lexicon(saved("fish N\ndog\n"))


@pytest.mark.parametrize(
    "text",
    [
        "word,tag,gloss\nduck,N V,bird",
        "gloss,word,tag 1,tag 2\nbird,duck,N,V",
        "word,tags,\nduck,N,V",
        "word,category\nduck,N V",
        "My words,\n,\nword,tags\nduck,N V",
    ],
)
def test_a_lexicons_other_columns_are_no_tags(saved, text):
    assert read_lexicon(saved(text, "a.csv")) == {"duck": ["N", "V"]}


def test_tags_that_differ_by_case_or_space_are_reported():
    corpus = Corpus.of([[("a", tag) for tag in ["nn", "NN", "NN", "NN ", "V", " X"]]])
    assert tag_typos(corpus) == [
        "the tags 'NN' (2) and 'nn' (1) and 'NN ' (1) differ only by case or space",
        "the tag ' X' (1) has a stray space",
    ]
