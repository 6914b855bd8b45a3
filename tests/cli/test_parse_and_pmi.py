import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import postag
from postag.cli import cli
from postag.parsing import Tree

DATA = Path(__file__).parents[2] / "data"
SHE_PAINTS = "(TOP (S (NP (Pronoun she)) (VP (Verb paints))))"


@pytest.fixture
def run(tmp_path, monkeypatch):
    shutil.copytree(DATA, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return lambda line, *more, input=None: CliRunner().invoke(cli, [*line.split(), *more], input)


@pytest.mark.filterwarnings("always")
def test_output_stays_aligned_with_input(run):
    text = f"she paints\n\nthe the\n{'time ' * 500}\nshe paints"
    result = run("parse -g grammar.pcfg --workers 2", input=text)
    lines = result.stdout.splitlines()
    assert lines[:3] + lines[4:] == [SHE_PAINTS, "", "(TOP-NO-PARSE (X the) (X the))", SHE_PAINTS]
    assert lines[3].startswith("(TOP-NO-PARSE (X time)")
    assert "the limit is 300" in result.stderr
    assert "no parse for 2 sentences" in result.stderr


def test_other_outputs(run):
    def shown(form):
        return run(f"parse -g grammar.pcfg --to {form} --text", "she paints").stdout

    assert shown("details").startswith("-6.1376")
    assert shown("details").endswith(f" | 1 | she paints | {SHE_PAINTS}\n")
    assert shown("drawing") == Tree.from_text(SHE_PAINTS).draw() + "\n"
    assert shown("svg") == Tree.from_text(SHE_PAINTS).svg() + "\n"


def test_from_trees_to_parses_of_raw_text(run):
    assert "from 24 trees" in run("grammar trees.mrg -o g.pcfg").stderr
    result = run("parse -g g.pcfg", input="The keeper's dog slept. She saw a walrus.")
    first, second = map(Tree.from_text, result.stdout.splitlines())
    assert first.tagged()[1:3] == [("keeper", "NN"), ("'s", "POS")]
    assert second.leaves() == ["She", "saw", "a", "walrus", "."]


def test_gold_trees_are_parsed_without_their_traces(run):
    run("grammar trees.mrg --plain --notation course -o g.pcfg")
    assert Path("g.pcfg").read_text().startswith("1.0 TOP -> S\n")
    assert "24 sentences, 0 not parsed" in run("parse trees.mrg -g g.pcfg --score").stdout
    trees = run("parse trees.mrg -g g.pcfg").stdout
    assert (trees.count("(TOP"), trees.count("*")) == (24, 0)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("grammar trees.mrg -o trees.mrg", "is also the input"),
        ("grammar trees.mrg -o g --tagger nope", "not among the taggers"),
        ("grammar trees.mrg -o g --tagger most-frequent", "without scores"),
        ("grammar raw.txt -o g", "raw.txt:1:"),
        ("parse raw.txt -g grammar.pcfg -o grammar.pcfg", "is also the input"),
        ("parse raw.txt -g raw.txt", "is not a rule"),
        ("parse raw.txt -g absent", "cannot read"),
        ("pmi raw.txt -o raw.txt", "is also the input"),
        ("pmi raw.txt --word zzz", "'zzz' is not among"),
    ],
)
def test_faults_are_one_line(run, line, message):
    result = run(line)
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr


def test_pmi(run, toy):
    text = "the dog runs\nthe dog\n\ncat sleeps\ncat\n"
    assert run("pmi", input=text).stdout == "1.000000\tdog\tthe\n"
    assert run("pmi --vocabulary", input=text).stdout == "cat\ndog\nthe\n"
    assert run("pmi --pair the cat --score npmi", input=text).stdout == "-1.000000\tthe\tcat\n"
    assert run("pmi --word the -k 1 -n 1", input=text).stdout == "1.000000\tthe\tdog\n"
    postag.train("most-frequent", toy).save("m")
    pairs = run("pmi --tags V N -m m -k 1", input=text).stdout
    assert pairs == "1.000000\truns\tdog\n1.000000\tsleeps\tcat\n"


def test_pmi_takes_a_files_own_tags_and_tags_no_other_language_as_english():
    def pmi(tags, text):
        return CliRunner().invoke(cli, ["pmi", "-k", "1", "--tags", *tags.split()], text)

    assert pmi("ADJ NOUN", "the/ADJ of/NOUN ./X\n").stdout.split()[1:] == ["the", "of"]
    assert "no word has the tag 'JJ'" in pmi("JJ NOUN", "the/ADJ of/NOUN ./X\n").stderr
    assert pmi("ADJ NOUN", "I saw a red boat.").stdout.split()[1:] == ["red", "boat"]
    assert "name a model with -m" in pmi("ADJ NOUN", "Ich sehe ein kleines rotes Boot.").stderr
