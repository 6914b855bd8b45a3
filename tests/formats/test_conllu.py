import csv

import pytest

from postag.errors import InputError, OptionError
from postag.formats import convert, read_corpus
from postag.formats.tagsets import column_for
from postag.taggers.most_frequent import MostFrequentTagger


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
    with pytest.raises(OptionError, match=r"choose from upos, xpos, feats, upos\+feats"):
        read(SAMPLE, column="lemma")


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


def test_raw_text_notes_where_it_had_no_space(saved, tmp_path):
    convert(saved("Go, now."), tmp_path / "a.conllu")
    notes = [line.split("\t")[-1] for line in (tmp_path / "a.conllu").read_text().split("\n")]
    assert notes == ["SpaceAfter=No", "_", "SpaceAfter=No", "_", "", ""]


@pytest.mark.parametrize(
    ("tagset", "present", "column"),
    [
        ("NOUN VERB X", "", "upos"),
        ("NOUN VERB PERIOD", "NOUN", "upos"),
        ("NN VBZ SYM", "", "xpos"),
        ("NN VBZ SYM", "NOUN VERB SYM", "xpos"),
        ("NN VBZ", "NN", "upos"),
        ("D N V", "", "upos"),
        ("D N V", "DET NOUN", "xpos"),
        ("PUNCT NOUN|Number=Sing", "", "upos+feats"),
        ("_ Number=Sing Case=Nom|Number=Plur", "NOUN", "feats"),
    ],
)
def test_a_models_tags_go_where_they_belong(tagset, present, column):
    assert column_for(tagset.split(), present.split()) == column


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
