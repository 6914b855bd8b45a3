import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import postag
from postag.cli import COMMANDS, cli
from postag.cli.aligned import AlignedFormat
from postag.cli.printing import print_table
from postag.text.corpus import Corpus

POSTAG = [sys.executable, "-m", "postag"]


def run(command, *more, input=None):
    return CliRunner().invoke(cli, [*command.split(), *more], input, catch_exceptions=False)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, toy):
    monkeypatch.chdir(tmp_path)
    postag.write_corpus(toy, "toy.txt")
    postag.train("hmm", toy).save("m")


def test_train_then_tag():
    trained = run("train toy.txt -o new --tagger hmm --set order=1 --set decoder=posterior")
    assert "trained hmm on 2 sentences, 6 words and 3 tags" in trained.stderr
    assert run("tag -m new", input="the fox runs\n\n").stdout == "the/D fox/N runs/V\n\n"
    shown = [line.split() for line in run("info new").stdout.splitlines()]
    for row in ["tagger hmm (HMMTagger)", "order 1", "decoder posterior", "3 tags D N V"]:
        assert row.split() in shown
    assert ["trained", "on", "6", "words,", "5", "different"] in shown


def test_the_default_tagger_takes_partial_tags_development_data_and_a_lexicon():
    Path("partial.txt").write_text("the/_ bird/N runs/V\n")
    Path("words.txt").write_text("fox N\n")
    assert not run("train toy.txt partial.txt -o crf --dev toy.txt --lexicon words.txt").exit_code
    assert isinstance(postag.load("crf"), postag.CRFTagger)
    assert run("tag -m crf --text", "the fox runs").stdout == "the/D fox/N runs/V\n"


def test_training_goes_on_from_a_model_and_learns_from_untagged_text():
    Path("more.txt").write_text("a/D big/A dog/N\n")
    Path("plain.txt").write_text("the cow runs\n\nthe cow sleeps\n")
    run("train more.txt --from m -o more")
    assert postag.load("more").word_counts.total == 9
    run("train toy.txt --tagger hmm --untagged plain.txt -o wider")
    assert "cow" in postag.load("wider").word_counts.vocabulary.words()
    run("train toy.txt --untagged plain.txt --untagged toy.txt -o clustered")
    assert len(postag.load("clustered").clusters.keys) == 4  # the, cow, runs and sleeps


def test_train_reports_slips_in_the_tags():
    Path("a.csv").write_text("word,tag\na,NN\nb,NN\nc,nn\n")
    warning = "a.csv:4: the tags 'NN' (2) and 'nn' (1) differ only by case or space"
    assert warning in run("train a.csv -o new --tagger most-frequent").stderr


def test_tag_passes_its_options_on():
    Path("words.txt").write_text("dog V\n")
    assert run("tag -m m --lexicon words.txt", input="the dog").stdout == "the/D dog/V\n"
    assert run("tag -m m --keep-tags", input="the/_ dog/V").stdout == "the/D dog/V\n"
    assert run("tag -m m --confidence", input="the").stdout.startswith("word\ttag\tconfidence\n")
    assert "\tthe/D\n" in run("tag -m m --n-best 2 --workers 2", input="the").stdout
    assert "don't/" in run("tag -m m --tokenizer universal", input="don't").stdout
    assert "n't/" in run("tag -m m --text don't").stdout
    run("tag -m m --format tokens --encoding cp1252 -o out.csv", input=b"the caf\xe9")
    assert Path("out.csv").read_text("utf-8") == "\ufeffword,tag\nthe,D\ncafé,N\n\n"


def test_convert_there_and_back(toy):
    assert run("convert toy.txt -o toy.conllu.gz").stderr == ""
    assert list(postag.read_corpus("toy.conllu.gz")) == toy
    assert run("convert toy.conllu.gz --to word/TAG").stdout == Path("toy.txt").read_text()
    assert run("convert toy.txt --to tokens").stdout == "the dog runs\nthe cat sleeps\n"


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("word,frequency\ndog,12\n", "", "word,frequency,tag\ndog,12,N\n"),
        ("word,translation\ndog,Hund\n", "", "word,translation,tag\ndog,Hund,N\n"),
        ("Word,POS,Tag\ndog,V,B-geo\n", "", "Word,POS,Tag\ndog,N,B-geo\n"),
        ("Word,POS,Tag\ndog,NN,B-geo\n", "", "Word,POS,Tag,xpos\ndog,NN,B-geo,N\n"),
        ("dog,Hund\ncat,Katze\n", "", "dog,Hund,N\ncat,Katze,N\n"),
        ("word,lemma,n\n-,-,-5\n", "", "word,lemma,n,tag\n'-,-,-5,V\n"),
        ("word,tag\ndog,X\n", "--column mine", "word,tag,mine\ndog,X,N\n"),
        ("dog,Hund\n", "--column 3", "dog,Hund,N\n"),
        ('word,gloss\ndog,"a,b"\n', "--to tsv", "word\tgloss\ttag\ndog\ta,b\tN\n"),
        ("\ufeffword\ndog\n", "", "\ufeffword,tag\ndog,N\n"),
    ],
)
def test_tagging_a_table_loses_nothing(text, options, expected):
    Path("a.csv").write_text(text, "utf-8")
    assert run(f"tag -m m a.csv {options}").stdout == expected


@pytest.mark.parametrize(
    ("text", "command", "message"),
    [
        ('word,note\ndog,"a\tb"\n', "tag -m m --to tsv -o b", "a.csv:2: the format tsv cannot"),
        ("Word,Gloss,Category\nna,1SG,PRO\n", "convert --to conllu", "--column"),
    ],
)
def test_a_table_that_would_lose_data_is_refused(text, command, message):
    Path("a.csv").write_text(text)
    result = run(f"{command} a.csv")
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_convert_keeps_other_columns_or_names_them():
    Path("a.csv").write_text("word,tag,gloss\nna,PRO,1SG\n")
    assert run("convert a.csv --to tsv").stdout == "word\ttag\tgloss\nna\tPRO\t1SG\n"
    assert "has no place for its gloss" in run("convert a.csv --to word/TAG").stderr


def test_train_replaces_a_model_and_reports_a_lexicons_strange_tags():
    Path("words.txt").write_text("duck n V\n")
    said = run("train - -o m --lexicon words.txt", input="the/D dog/N runs/V").stderr
    assert "words.txt: the corpus lacks 1 tag: 'n'" in said
    assert "trained crf on 1 sentence, 3 words" in said


@pytest.mark.skipif(not Path("/dev/fd").exists(), reason="needs /dev/fd")
def test_an_open_file_is_written_where_it_stands():
    Path("log").write_text("old\n")
    with Path("log").open("a") as log:
        run(f"tag -m m --text dog -o /dev/fd/{log.fileno()}")
    assert Path("log").read_text() == "old\ndog/N\n"


@pytest.mark.skipif(os.name != "posix", reason="needs a shell")
@pytest.mark.parametrize("rest", ["<&-", "--text dog >&-"])
def test_a_closed_stream_is_an_error_of_one_line(rest):
    command = ["sh", "-c", f'"$@" tag -m m {rest}', "sh", *POSTAG]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr.endswith(" is closed\n")) == (1, True)
    assert "Traceback" not in result.stderr


def test_list_shows_every_kind_or_one():
    everything, some = run("list").stdout, run("list formats").stdout
    assert all(name in everything for name in ["crf", "laplace", "viterbi", "brown", "en-penn"])
    assert "conllu" in some
    assert "viterbi" not in some
    assert all("\n" in kind.strip() for kind in everything.strip().split("\n\n"))


@pytest.mark.parametrize(
    ("command", "code", "message"),
    [
        ("tga", 2, "there is no command 'tga'; choose from tag, train"),
        ("tag --workers 0", 2, "(see postag tag --help)"),
        ("tag toy.txt --text a", 2, "not both"),
        ("tag -m m absent.txt", 1, "absent.txt: cannot read"),
        ("tag -m toy.txt toy.txt", 1, "toy.txt: "),
        ("tag -m m toy.txt --to xml", 1, "'xml' is not among the formats"),
        ("tag -m m toy.txt -o toy.txt", 1, "is also the input"),
        ("tag -m m toy.txt -o m", 1, "is also the input"),
        ("tag -m m toy.txt -o no/such/folder", 1, "cannot write"),
        ("train toy.txt -o toy.txt", 1, "is also the input"),
        ("train toy.txt -o new --set order", 1, "--set takes OPTION=VALUE"),
        ("train toy.txt -o new --tagger hmm --dev toy.txt", 1, "has no option 'dev'"),
        ("train toy.txt -o new --tagger most-frequent --untagged toy.txt", 1, "crf and hmm can"),
        ("train toy.txt -o new --untagged absent.txt", 1, "absent.txt: cannot read"),
        ("train toy.txt -o new --from m --tagger crf", 2, "--from keeps"),
        ("train toy.txt -o -", 1, "cannot go to standard output"),
        ("train m -o toy.txt", 1, "toy.txt: exists and is not a model"),
        ("distill m -m m --untagged m -o toy.txt", 1, "toy.txt: exists and is not a model"),
        ("grammar m -o toy.txt", 1, "toy.txt: exists and is not a grammar"),
        ("tag -m m toy.txt -o out.ods", 1, "writes no .ods files"),
        ("tag -m m toy.txt -o out.json", 1, ".jsonl for JSON"),
        ("tag -m m Time flies.", 1, "use --text"),
        ("convert toy.txt", 1, "--to"),
        ("convert toy.txt --to text", 1, "for reading only"),
        ("info \x1b[31m", 1, "\\x1b[31m: no such file"),
    ],
)
def test_an_error_is_one_line(command, code, message):
    result = run(command)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (code, "", 1)
    assert message in result.stderr


def test_tables_show_text_as_text(capsys):
    print_table(["[b]word", "n"], [["[red]x :dog:", 5], ["\x1b[2J", 100]])
    rows = [line.split("  ")[0] for line in capsys.readouterr().out.splitlines()]
    assert [rows[0], *rows[2:4]] == ["[b]word", "[red]x :dog:", "\\x1b[2J"]


def test_a_terminal_gets_tags_under_their_words(monkeypatch):
    corpus = Corpus.of([[("a", "DET"), ("語\x1b", "N"), ("sleeps", "V")]])
    monkeypatch.setenv("COLUMNS", "14")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", "")
    assert "mDET\x1b[0m" in AlignedFormat().write(corpus)
    monkeypatch.setenv("NO_COLOR", "1")
    assert AlignedFormat().write(corpus) == "a    語\\x1b\nDET  N\n\nsleeps\nV\n"


def test_a_file_cannot_send_escape_codes_to_a_terminal(capsys, monkeypatch):
    Path("codes.txt").write_text("\x1b[2J/X\n")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    postag.formats.convert("codes.txt", "-", "tokens")
    assert capsys.readouterr().out == "\\x1b[2J\n"


def test_help_imports_no_numba():
    program = (
        "import sys; from postag.cli import COMMANDS, cli\n"
        "for name in ['-h', *COMMANDS]: cli.main([name, '--help'], standalone_mode=False)\n"
        "sys.exit('numba' in sys.modules or 'numpy' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output.count("Usage:") == len(COMMANDS) + 1


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(("ending", "code"), [("closed pipe", 141), ("ctrl-c", 130)])
def test_a_program_writes_utf8_and_stops_without_a_traceback(ending, code):
    run("tag -m m", input="é")  # Compiles what the program needs.
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(
        [*POSTAG, "tag", "-m", "m", "--workers", "2", "--format", "tokens"],
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        bufsize=0,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    ) as program:
        program.stdin.write("the café\n".encode())
        assert program.stdout.readline() == "the/D café/N\n".encode()
        if ending == "ctrl-c":
            program.send_signal(signal.SIGINT)
        else:
            program.stdout.close()
            program.stdin.write(b"the dog\n")
        assert program.wait(60) == code
        assert b"Error" not in program.stderr.read()
