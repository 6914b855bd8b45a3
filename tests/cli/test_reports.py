"""postag evaluate, compare, audit and explain."""

import json
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import postag
from postag.cli import cli

DATA = Path(__file__).parents[2] / "data"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "train", "test":
        Path(f"{name}.conllu").write_bytes((DATA / f"{name}.conllu").read_bytes())
    for column in "upos", "xpos":
        postag.train("hmm", postag.read_corpus("train.conllu", column=column)).save(column)


def run(line, **options):
    return CliRunner().invoke(cli, shlex.split(line), catch_exceptions=False, **options)


def report(line, **options):
    return json.loads(run(f"{line} --json", **options).stdout)


def accuracy(column):
    gold = postag.read_corpus("test.conllu", column=column)
    return postag.evaluate(postag.load(column), gold).accuracy


def test_evaluate_prints_tables_and_writes_a_page():
    output = run("evaluate test.conllu -m upos --html page.html").stdout
    assert f"{100 * accuracy('upos'):.2f}" in output
    assert "Unseen words" in output
    assert "test.conllu:" in Path("page.html").read_text(encoding="utf-8")


def test_evaluate_finds_the_column_of_the_models_tags():
    assert report("evaluate test.conllu -m xpos")["accuracy"] == accuracy("xpos")
    assert "right column" in run("evaluate test.conllu -m xpos --column upos").stderr


def test_evaluate_reads_standard_input():
    gold = Path("test.conllu").read_bytes()
    assert report("evaluate - -m upos", input=gold)["accuracy"] == accuracy("upos")


def test_another_tools_file_scores_as_the_model_that_tagged_it():
    words = postag.read_corpus("test.conllu").words()
    tagged = postag.Corpus.of_lists(words, postag.load("upos").tag_many(words))
    postag.write_corpus(tagged, "other.conllu")
    expected = report("evaluate test.conllu -m upos") | {"calibration_error": None}
    assert report("evaluate test.conllu --predicted other.conllu --train train.conllu") == expected


def test_gold_and_predicted_tags_in_one_table():
    Path("both.tsv").write_text("word\ttag\tguess\nthe\tD\tD\ndog\tN\tV\n")
    assert (
        report("evaluate both.tsv --predicted both.tsv --predicted-column guess")["accuracy"] == 0.5
    )


def test_files_out_of_step_name_both_lines():
    Path("gold.txt").write_text("a/X b/X\nc/X d/X\n")
    Path("guess.txt").write_text("a/X b/X\n\nc/X e/X\n")
    error = run("evaluate gold.txt --predicted guess.txt").stderr
    assert "guess.txt:3: out of step in sentence 2" in error
    assert "has 'e' where gold.txt:2 has 'd'" in error


def test_compare_searches_a_grid_for_the_taggers_that_have_the_option():
    data = report(
        "compare --train train.conllu --test test.conllu --tagger hmm --tagger hmm-laplace "
        "-m upos --set alpha=1e-5,0.1 --set hmm:order=2 --folds 2"
    )
    best = max(data["searches"], key=lambda row: row["accuracy"])
    assert [row["tagger"] for row in data["results"]] == ["upos", "hmm order=2", best["tagger"]]
    assert [row["accuracy"] for row in data["results"][:2]] == [accuracy("upos")] * 2
    assert {row["overall"]["total"] for row in data["searches"]} == {639}


def test_compare_pairs_up_its_files():
    line = "compare --tagger hmm --tagger most-frequent --train train.conllu --train test.conllu"
    assert "folds of test.conllu" in run(line).stdout
    assert "train.conllu → test.conllu" in run(f"{line} --test test.conllu").stdout


def test_audit_names_the_file_and_line_and_prints_words_as_text():
    clean = "the/D [red]\x1b[2J/N runs/V\n"
    Path("corpus.txt").write_text(clean * 12 + clean.replace("/N", "/V") + clean * 7)
    (suspect,) = report("audit corpus.txt --tagger hmm --set order=1")["suspects"]
    assert (suspect["path"], suspect["line"], suspect["suggestion"]) == ("corpus.txt", 13, "N")
    output = run("audit corpus.txt --tagger hmm").stdout
    assert "corpus.txt:13" in output
    assert r"the [[red]\x1b[2J] runs" in output


def test_explain_prints_and_draws_the_best_path():
    output = run("explain 'The dog runs.' -m upos --svg trellis.svg").stdout
    assert "Best path (*): DET NOUN VERB PUNCT" in output
    assert "runs" in ElementTree.parse("trellis.svg").getroot().itertext()
    assert report("explain 'a.  b\xa0c' --tokens -m upos")["words"] == ["a.", "b\xa0c"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("evaluate test.conllu -m upos --html test.conllu", "is also the input"),
        ("evaluate test.conllu -m upos --predicted test.conllu", "not both"),
        ("evaluate test.conllu -m upos --train train.conllu", "go with --predicted"),
        ("explain dog -m upos --svg upos", "is also the input"),
        ("explain 'It runs. It sleeps.' -m upos", "2 sentences"),
        ("explain '' -m upos", "no words"),
        ("compare --tagger hmm", "name the data"),
        ("compare --train train.conllu --tagger hmm --set alpha=1", "has no option 'alpha'"),
        ("compare --train train.conllu --tagger hmm --set crf:passes=1", "no --tagger takes"),
        ("compare --train train.conllu --tagger hmm --set order=1,x", "a whole number"),
        ("compare --tagger hmm --train a --train b --test a --test b --test c", "once or 3 times"),
        ("audit test.conllu --tagger hmm --folds 21", "there are 20"),
    ],
)
def test_mistakes_get_one_line(line, cause):
    result = run(line)
    assert result.exit_code != 0
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1
