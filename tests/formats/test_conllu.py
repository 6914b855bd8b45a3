import csv
import pickle
import re
from pathlib import Path

import pytest

import postag
from postag.errors import InputError, OptionError, OutputError
from postag.formats import convert, read_corpus, write_corpus
from postag.taggers.most_frequent import MostFrequentTagger
from postag.taggers.streaming import Tagging
from postag.text.corpus import Corpus
from postag.text.tagsets import kind_of


def conllu(*lines):
    """Lines of "ID FORM UPOS XPOS FEATS", or of fewer fields, as CoNLL-U."""

    def widened(line):
        if not line.strip() or line.startswith("#") or "\t" in line:
            return line
        number, form, *tags = line.split(" ")
        return "\t".join([number, form.replace("~", " "), "_", *tags, *"_" * (7 - len(tags))])

    return "".join(widened(line) + "\n" for line in lines)


SAMPLE = conllu(
    "# text = Hà Nội's",
    "1-2 Hà~Nội's",
    "1 Hà~Nội PROPN NNP Number=Sing",
    "2 's PART POS",
    "2.1 is AUX",
    "",
    "1 _",
    "2 # SYM",
)


@pytest.mark.parametrize(
    ("column", "tags"),
    [
        ("upos", ["PROPN", "PART", None, "SYM"]),
        ("XPOS", ["NNP", "POS", None, None]),
        (5, ["NNP", "POS", None, None]),
        ("feats", ["Number=Sing", "_", None, "_"]),
        ("upos+feats", ["PROPN|Number=Sing", "PART", None, "SYM"]),
    ],
)
def test_ranges_and_empty_nodes_are_no_words(saved, column, tags):
    corpus = read_corpus(saved(SAMPLE), column=column)
    assert corpus.words() == [["Hà Nội", "'s"], ["_", "#"]]
    assert [tag for sentence in corpus for _, tag in sentence] == tags
    assert corpus.origin.lines.tolist() == [3, 4, 7, 8]


def test_an_unknown_column_lists_the_choices(read):
    with pytest.raises(OptionError, match=r"choose from lemma, upos, xpos, feats, upos\+feats"):
        read(SAMPLE, column="head")


@pytest.mark.parametrize("column", ["xpos", "feats"])
def test_training_on_an_empty_column_says_so(saved, column):
    with pytest.raises(InputError, match=r"sample.txt: no word has a tag"):
        MostFrequentTagger.train(read_corpus(saved(conllu("1 a DET")), column=column))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("2\tb\tc", "10 fields.*has 3"),
        ("2" + "\t_" * 10, "has 11"),
        ("2\t" + "\t_" * 8, "FORM field is empty"),
        ("\t" * 9, "'' is not an ID"),
        ("x b", "'x' is not an ID"),
        ("2-x b", "'2-x' is not an ID"),
        ("9" * 30 + " b", "is not an ID"),
        ("1 b", "the ID 1 is out of order"),
        ("3 b", "the ID 3 is out of order"),
        ("2-1 b", "the range 2-1"),
        ("2-3 b", "ends before the last word of the range 2-3"),
    ],
)
def test_a_bad_line_is_named(read, line, cause):
    with pytest.raises(InputError, match=f"a.conllu:2: .*{cause}"):
        read(conllu("1 a", line), "a.conllu")


def test_raw_text_gives_comments_ranges_and_spacing(saved, tmp_path):
    convert(saved("Go,\nnow. I can't.\n\nOk"), tmp_path / "a.conllu")
    lines = [line.split("\t") for line in (tmp_path / "a.conllu").read_text().split("\n")]
    assert [" ".join(cells[:2] + cells[9:]) for cells in lines] == [
        *("# newdoc id = sample.txt", "# newpar", "# sent_id = 1", "# text = Go, now."),
        *("1 Go SpaceAfter=No", "2 , _", "3 now SpaceAfter=No", "4 . _", ""),
        *("# sent_id = 2", "# text = I can't.", "1 I _", "2-3 can't SpaceAfter=No"),
        *("2 ca _", "3 n't _", "4 . _", ""),
        *("# newpar", "# sent_id = 3", "# text = Ok", "1 Ok _", "", ""),
    ]


def test_sentence_ids_run_on_through_chunks_files_and_workers(saved, tmp_path):
    paths = [saved("The dog runs. It is far.\n\n" * 20_000, name) for name in ("a.txt", "b.txt")]
    Tagging(postag.load("en")).files(paths, tmp_path / "out.conllu", workers=2)
    text = (tmp_path / "out.conllu").read_text()
    assert re.findall(r"# sent_id = (.*)", text) == [str(n + 1) for n in range(80_000)]
    assert (text.count("# newdoc"), text.count("# newpar")) == (2, 40_000)


def test_a_treebank_knows_its_tokens_spaces_and_documents(saved):
    text = (
        "# newdoc id = d1\n" + SAMPLE + "\n# newdoc\n# text = a,b\n" + conllu("1 a", "2 ,", "3 b")
    )
    corpus = read_corpus(saved(text))
    assert corpus.layers == ("upos", "xpos", "feats", "lemma")
    assert corpus.surface.tokens.tolist()[:3] == ["Hà Nội's", "Hà Nội's", "_"]
    assert corpus.surface.joined.tolist()[:3] == [False, True, False]
    assert corpus.surface.space_after.tolist()[-3:] == [False, False, True]
    assert corpus.outline.document_ids == ("d1", "")
    assert [len(sentences) for sentences in corpus.documents()] == [2, 1]


def test_slices_sums_and_pickles_keep_every_line(saved, tmp_path):
    first, second = (part.strip() + "\n\n" for part in SAMPLE.split("\n\n"))
    corpus = pickle.loads(pickle.dumps(read_corpus(saved(SAMPLE))))
    write_corpus(corpus[1:] + Corpus.of([[("new", "X")]]) + corpus[:1], tmp_path / "a.conllu")
    assert (tmp_path / "a.conllu").read_text() == second + "# sent_id = 2\n" + conllu(
        "1 new X", ""
    ) + first


def test_no_value_goes_to_a_column_that_forbids_it(saved, tmp_path):
    table = saved("word,tag,feats,gloss\nna,PRO,1sg|nom,I myself\n", "a.csv")
    convert(table, tmp_path / "a.conllu")
    cells = (tmp_path / "a.conllu").read_text().rstrip().split("\t")
    assert cells[3:6] == ["_", "PRO", "_"]
    assert cells[9] == r"Feats=1sg\pnom|Gloss=I myself"
    with pytest.raises(OutputError, match="cannot hold the tag 'proper noun'"):
        write_corpus([[("Rome", "proper noun")]], tmp_path / "a.conllu")


def test_every_treebank_comes_back_byte_for_byte(shared, tmp_path):
    paths = sorted(shared.glob("corpora/ud/*/*.conllu"))
    assert paths
    for path in paths:
        write_corpus(read_corpus(path), tmp_path / "out.conllu")
        assert (tmp_path / "out.conllu").read_bytes() == path.read_bytes(), path


def test_raw_english_passes_the_validator(tmp_path, validate):
    text = Path(postag.__file__).parent.parent.joinpath("data/raw.txt").read_text("utf-8")
    (tmp_path / "my text.txt").write_text(text + "\nI cannot,\twon't\xa0go:  it's Jo's.\n", "utf-8")
    Tagging(postag.load("en")).files(tmp_path / "my text.txt", tmp_path / "out.conllu")
    assert validate(tmp_path / "out.conllu") == ""


@pytest.mark.parametrize(
    ("tagset", "column"),
    [
        ("NOUN VERB X", "upos"),
        ("NOUN VERB PERIOD", "xpos"),
        ("NN VBZ SYM", "xpos"),
        ("D N V", "xpos"),
        ("PUNCT NOUN|Number=Sing", "upos+feats"),
        ("_ Number=Sing Case=Nom|Number=Plur", "feats"),
    ],
)
def test_tags_go_to_a_column_that_allows_them(tagset, column):
    assert kind_of(tagset.split()) == column


def test_the_verdicts_on_the_validators_samples(shared):
    folder = shared / "conllu-cases"
    cases = csv.reader((folder / "expected.tsv").read_text().splitlines()[1:], delimiter="\t")
    for file, *expected, _ in cases:
        try:
            corpus = read_corpus(folder / file)
            verdict = ["accept", str(len(corpus)), str(corpus.n_tokens)]
        except InputError:
            verdict = ["reject", "-", "-"]
        assert expected[0] == "either" or verdict == expected, file


def test_a_range_has_at_least_two_words(read):
    with pytest.raises(InputError, match="the range 1-1 must"):
        read("".join(f"{number}\ta" + "\t_" * 8 + "\n" for number in ["1-1", "1"]), "a.conllu")
