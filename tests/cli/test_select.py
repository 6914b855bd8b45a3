"""postag select, and training on what it writes."""

import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import postag
from postag.cli import cli

DATA = Path(__file__).parents[2] / "data"
STORY = "Elle parle au voisin. Les chiens dorment.\n\n* * *\n\nLe chat du voisin mange!\n"


@pytest.fixture(scope="module")
def french():
    return postag.Pipeline.train(postag.read_corpus(DATA / "french.conllu"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, french):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(DATA, ".", dirs_exist_ok=True)
    Path("story.txt").write_text(STORY, "utf-8")
    french.save("french.postag")


def run(line, **options):
    return CliRunner().invoke(cli, shlex.split(line), catch_exceptions=False, **options)


def test_raw_text_keeps_its_spacing_tokens_and_lines(validate):
    result = run("select story.txt -m french.postag")
    assert "picked 3 sentences and 17 words" in result.stderr
    assert "# text = Le chat du voisin mange!\n" in result.stdout
    assert "3-4\tau\t" in result.stdout
    assert "Source=story.txt:5" in result.stdout
    Path("next.conllu").write_text(result.stdout, "utf-8")
    assert validate(Path("next.conllu")) == ""


@pytest.mark.parametrize("extension", ["conllu", "tsv", "csv", "xlsx", "jsonl", "txt"])
def test_the_output_trains_and_excludes_with_no_options(extension, french):
    if extension == "xlsx":
        pytest.importorskip("openpyxl")
    name = f"next.{extension}"
    assert run(f"select story.txt -m french.postag --words 12 -o {name}").exit_code == 0
    expected = postag.select("story.txt", french, 12).corpus
    assert list(postag.read_corpus(name)) == list(expected)
    trained = run(f"train french.conllu {name} -o new.postag")
    assert (trained.exit_code, "source" in trained.stderr.lower()) == (0, False)
    assert run(f"train {name} -o new.postag").exit_code == 0
    if extension != "txt":
        assert postag.load("new.postag").layers == french.layers
    assert "picked 1 sentence " in run(f"select story.txt -m french.postag --exclude {name}").stderr


def test_a_treebank_keeps_its_comments_beside_files_of_other_kinds():
    Path("one.conllu").write_text("# text_en = Hi\n1\tSalut" + "\t_" * 8 + "\n\n", "utf-8")
    Path("glossed.csv").write_text("sentence,word,pos,gloss\n1,chien,N,dog\n2,dort,V,sleeps\n")
    files = "story.txt one.conllu glossed.csv -m french.postag"
    output = run(f"select {files}").stdout
    assert "# text_en = Hi\n1\tSalut\t" in output
    assert "Gloss=dog" in output
    assert run(f"select {files} -o next.csv").exit_code == 0
    assert list(map(len, postag.read_corpus("next.csv").words())) == [6, 4, 7, 1, 1, 1]


def test_without_a_model_the_sheet_has_an_empty_column_for_the_tags():
    result = run("select - --format text --to csv", input="Dogs don't bark.")
    assert result.stdout.splitlines()[:3] == [
        "word,tag,source",
        "Dogs,_,standard input:1",
        "don't,_,_",
    ]
    assert "no model" in result.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("story.txt -o story.txt", "is also the input"),
        ("story.txt --exclude tagged.txt -o tagged.txt", "is also the input"),
        ("story.txt -m french.postag -o french.postag", "is also the input"),
        ("story.txt --words 0", "--words"),
        ("story.txt --words 1", "no sentence fits"),
        ("story.txt --to nothing", "nothing"),
        ("story.txt --exclude missing.csv", "missing.csv"),
        ("empty.txt", "empty.txt: the pool has no words"),
    ],
)
def test_errors_are_one_line_and_change_no_file(line, message):
    Path("empty.txt").touch()
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(f"select {line}")
    assert result.exit_code
    assert message in result.stderr
    assert result.stderr.count("\n") == 1
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
