"""Files that linguists and engineers bring, through the command line with no options."""

import gzip
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import postag
from postag.cli import cli
from postag.formats import Reader

VERTICAL = """<text id="t&amp;1">
<p>
<s>
Bells\tNNS\tbell
<hi rend="i">
rang\tVVD\tring
</hi>
<g/>
!\tSENT\t!
</s>
<s>
Nobody\tNN\tnobody
came\tVVD\tcome
</s>
</p>
</text>
"""
CONLL_X = "1\tBells\tbell\tN\tNNS\t_\t2\tSBJ\n2\trang\tring\tV\tVBD\t_\t0\tROOT\n\n"
CONLL_2009 = (
    "1\tBells\tbell\tbell\tNNS\tNN\t_\t_\t2\t2\tSBJ\tSBJ\t_\t_\tA0\n"
    "2\trang\tring\tring\tVBD\tVBD\t_\t_\t0\t0\tROOT\tROOT\tY\tring.01\t_\n\n"
    "1\tNo\tno\tno\tUH\tUH\t_\t_\t0\t0\tROOT\tROOT\t_\t_\n\n"
)
TREES = "(S (np (nc Perros perro))\n  (vp (vm ladran ladrar)) (F . .))\n(S (np *0*) (vm Van ir))\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def tagger(tmp_path_factory):
    """The path of a model that gives UPOS and no other layer."""
    path = tmp_path_factory.mktemp("model") / "upos.postag"
    postag.load("en").tagger.save(path)
    return path


def run(command, **files):
    """Save the files, whose names have `_` for their dot, and give them to a command."""
    names = [name.replace("_", ".") for name in files]
    for name, text in zip(names, files.values(), strict=True):
        Path(name).write_text(text, "utf-8")
    return CliRunner().invoke(cli, [*command.split(), *names], catch_exceptions=False)


def asks(result, option):
    return (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1) and (
        option in result.stderr
    )


@pytest.mark.parametrize(
    "text",
    [
        "job=backup state=done host=db1\njob=restore state=done host=db2\n",
        "level=INFO code=OK\nlevel=WARN code=SLOW\n",
        "Rome/B-LOC is/O old/O ./O\n",
        "dogs/dog ran/run away/away ./.\n",
        "The/DT dog/NN ran/VBD\n",
    ],
)
def test_what_follows_a_separator_is_not_replaced_unless_it_is_the_models_kind(text):
    assert asks(run("tag", a_txt=text), "--format text")


def test_an_option_replaces_other_tags_or_keeps_them_beside(tagger):
    text = "The/DT dog/NN\n"
    assert run("tag --column tag", a_txt=text).stdout == "The/DET dog/NOUN\n"
    assert run("tag --format word/TAG", a_txt=text).stdout == "The/DET dog/NOUN\n"
    assert run(f"tag --to tsv -m {tagger}", a_txt=text).stdout.split("\n")[2] == "dog\tNOUN\tNN"
    assert run("tag --to conllu", a_txt="dog/NN").stdout.split("\t")[3:5] == ["NOUN", "NN"]


@pytest.mark.parametrize(
    "text",
    [
        "we won. they lost. nobody cares\n",
        "Send a word, text, note, or comment to us.\nThanks.\nBye, now, all.\n",
        "Name, text, comment\nare all that we ask for\nwhen you write to us\n",
        "it doesn't matter\nwho knows\n",
        "Austin, TX\nBoston, MA\n",
        "Nice staff , don't miss it .\n",
        "i don't know ... maybe\nit's fine ...\n" * 3,
        "<laughs>\nOh no.\nReally?\nYes.\n",
        "<i>Last week</i>\nIt rained.\nWe stayed in.\n",
        "\tIt was a dark night.\n\tThe rain fell.\n",
        "Ann\tHello there, Bob.\nBob\tHello to you, Ann.\n",
        "10:01\tINFO\tIt has started\n10:02\tWARN\tIt is slow\n10:03\tINFO\tIt has ended\n",
        "Words, notes, and music\nby Smith, Jones, and Lee\n",
        "Malcolm X\nGeneration X\nModel S\n",
        "(Applause (loud and long)) Thank you all.\n",
        '["Hello"]\nis a list.\nSo they say.\n',
        "(Reuters (UK)) Prices rose.\n",
    ],
)
def test_prose_is_text(text):
    assert run("tag", a_txt=text).stdout == run("tag --format text", a_txt=text).stdout != ""


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a_tsv", "Bells\tbell\tNOUN\nrang\tring\tVERB\nloud\tloud\tADV\n", "NOUN VERB ADV"),
        ("a_txt", "Bells\tNNS\tbell\nrang\tVVD\tring\n.\tSENT\t.\nGo\tVV\tgo\n", "NNS VVD SENT|VV"),
        ("a_txt", "-DOCSTART- -X- O\nHet Art O\nGent N B-LOC\n\nJa Int O\n", "Art N|Int"),
        ("a_txt", "Het Art O\nschip N O\n. Punc O\n\nJa Int O\n. Punc O\n", "Art N Punc|Int Punc"),
        ("a_vrt", VERTICAL, "NNS VVD SENT|NN VVD"),
        ("a_txt", VERTICAL, "NNS VVD SENT|NN VVD"),
        ("a_vrt", "<s>\nBells\tbell\tNNS\tbell-n\nwalked\twalk\tVVD\twalk-v\n</s>\n", "NNS VVD"),
        (
            "a_pos",
            "<C l='x'>\n<S id=1>\nघर_NN गया_VFM ।_PUNC\n</S>\n<S id=2>\n\n</S>\n</C>\n",
            "NN VFM PUNC",
        ),
        ("a_mrg", TREES, "nc vm F|np vm"),
        ("a_txt", "Um_ART\ncão_N\nveio_V\n._.\nE_KC\nfoi_V\n!_!\n", "ART N V .|KC V !"),
        ("a_txt", "Um/ART\ncão/N\n\nE/KC\nfoi/V\n", "ART N|KC V"),
        ("a_conll", CONLL_X, "N V"),
        ("a_conll", "1\tHe\the\tP\tPRP\t_\n2\twas\tbe\tV\tVBD\t_\n", "P V"),
        ("a_conll", "# sent_id = 1\nNew York\tNNP\nis\tVBZ\n", "NNP VBZ"),
        ("a_txt", "John B-PER\nleft O\n\nHe O\nran O\n", "B-PER O|O O"),
        ("a_tsv", "<user>\tX\n<url>\tSYM\n", "X SYM"),
        ("a_vrt", '<text title="A > B">\n<s>\nGo\tVV\n</s>\n</text>\n', "VV"),
        (
            "a_vrt",
            "<!-- #vrt positional-attributes: word msd pos -->\n<s>\nGo\tIMP\tV\n</s>\n",
            "V",
        ),
        ("a_txt", CONLL_X.replace("SBJ", "SBJ\t_\t_").replace("ROOT", "ROOT\t_\t_"), "N V"),
        ("a_txt", CONLL_2009, "NNS VBD|UH"),
        ("a_conllup", "# global.columns = FORM UPOS X:Y\n#\tSYM\t*\ngo\tVERB\t1\n", "SYM VERB"),
    ],
)
def test_the_tags_and_sentences_of_a_corpus_are_found(name, text, expected):
    records = map(json.loads, run("convert --to jsonl", **{name: text}).stdout.splitlines())
    assert "|".join(" ".join(record["tags"]) for record in records) == expected
    corpus = postag.read_corpus(name.replace("_", "."))
    assert "|".join(" ".join(tag for _, tag in pairs) for pairs in corpus) == expected
    postag.write_corpus(corpus, "again", next(Reader().pieces(corpus.source)).format.name)
    assert Path("again").read_text("utf-8").rstrip("\n") == text.rstrip("\n")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a_tsv", "The\tDET\tDT\ndog\tNOUN\tNN\n", "column 2 or column 3; say which with --column"),
        ("a_vrt", "<s>\nwas\tbe\tVERB\nus\twe\tPRON\n</s>\n", "column 2 or column 3"),
        ("a_tsv", "John\tNNP\ntext\tPOS\nran\tVBD\n", "could be a header below a title"),
        ("a_csv", "Item,POS\nna,PRO\n", "looks like a header"),
        ("a_jsonl", '{"words":["a"],"pos":["D"]}\n{"words":["b"],"upos":["X"]}', "--column"),
    ],
)
def test_two_readings_are_both_named(name, text, message):
    assert asks(run("convert --to jsonl", **{name: text}), message)


def test_a_relative_of_conllu_keeps_its_comments_and_nodes_or_says_what_is_lost():
    text = "# global.columns = ID UPOS FORM\n# note = hi\n1\tX\ta\n1.1\tX\tb\n\n"
    lines = run("convert --to conllu", a_conllup=text).stdout.split("\n")
    assert (lines[0], lines[2]) == ("# note = hi", "1.1\tb\t_\tX" + "\t_" * 6)
    assert "FILLPRED, PRED" in run("convert --to conllu", a_txt=CONLL_2009).stderr


def test_confidences_replace_no_other_data():
    assert asks(run("tag --confidence", a_csv="word,confidence\nthe,high\n"), "rename")
    assert (
        "other data" in run("tag --confidence", a_jsonl='{"words":["a"],"confidences":[5]}').stderr
    )


def test_a_blank_line_inside_a_cell_ends_no_sentence():
    rows = "".join(f'{n},a,X,\n{n},b,X,"c\n\nd"\n{n},e,X,\n' for n in range(20_000))
    result = run("convert --to tokens", a_csv=f"sentence,word,tag,note\n{rows}")
    assert result.stdout == "a b e\n" * 20_000


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a_tsv", "Dogs\tdog\tX\nbarked\tbark\tX\n", "Dogs\tdog\tNOUN\nbarked\tbark\tVERB\n"),
        ("a_csv", "word,label\nnice,positive\n", "word,label,upos\nnice,positive,ADJ\n"),
        ("a_csv", "word,pos,gold\nThe,,ADJ\n", "word,pos,gold\nThe,DET,ADJ\n"),
        ("a_csv", "word,checked\nThe,X\n", "word,checked,tag\nThe,X,DET\n"),
        ("a_csv", "word,tag\nRome,B-LOC\n", "word,tag,upos\nRome,B-LOC,PROPN\n"),
        (
            "a_vrt",
            "<s n='1'>\nthe\nferry\n<g/>\n.\n</s>\n",
            "<s n='1'>\nthe\tDET\nferry\tNOUN\n<g/>\n.\tPUNCT\n</s>\n",
        ),
        ("a_pos", "<p>\n  the/X  dog/X\n</p>\n", "<p>\n  the/DET  dog/NOUN\n</p>\n"),
        (
            "a_mrg",
            "(NP (X Dogs dog)\n (X barked bark))\n",
            "(NP (NOUN Dogs dog)\n (VERB barked bark))\n",
        ),
        (
            "a_jsonl",
            '{"tokens":["Rome"],"tags":["B-LOC"]}\n',
            '{"tokens":["Rome"],"tags":["B-LOC"], "upos": ["PROPN"]}\n',
        ),
        (
            "a_jsonl",
            '{"words":["the"],"tags":[4]}\n',
            '{"words":["the"],"tags":[4], "upos": ["DET"]}\n',
        ),
        (
            "a_jsonl",
            '{"n":1.10000000000000000001e9,"tags":["X"],"words":["the"]}\n',
            '{"n":1.10000000000000000001e9,"tags":["DET"],"words":["the"]}\n',
        ),
        (
            "a_conllup",
            "# global.columns = ID XPOS FORM UPOS\n1\tDT\tthe\t_\n",
            "# global.columns = ID XPOS FORM UPOS\n1\tDT\tthe\tDET\n",
        ),
        (
            "a_conllup",
            "# global.columns = ID FORM\n1-2\tab\n1\tthe\n2\tdog\n",
            "# global.columns = ID FORM UPOS\n1-2\tab\t_\n1\tthe\tDET\n2\tdog\tNOUN\n",
        ),
    ],
)
def test_tagging_adds(name, text, expected, tagger):
    assert run(f"tag -m {tagger}", **{name: text}).stdout == expected


def test_a_pipeline_adds_its_other_layers_after_the_main_one():
    table = run("tag", a_csv="word,label\nnice,positive\n").stdout
    assert table == "word,label,upos,lemma,xpos,feats\nnice,positive,ADJ,nice,JJ,Degree=Pos\n"
    declared = run("tag", a_conllup="# global.columns = ID FORM\n1\tthe\n").stdout
    assert declared.startswith("# global.columns = ID FORM UPOS XPOS FEATS LEMMA\n")


def test_a_format_without_room_asks_and_another_takes_everything():
    assert asks(run("tag", a_conll=CONLL_X), "--column cpos")
    line = run("tag --to conllu", a_conll=CONLL_X).stdout.split("\n")[0]
    assert line == "1\tBells\tbell\tNOUN\tNNS\t_\t2\tSBJ\t_\tCpos=N"


@pytest.mark.parametrize(
    "text",
    [
        "sentence\nDogs bark.\nI agree.\n",
        "id,review\n1,So good!\n",
        "user,tweet\nbob,I love this old film\n",
    ],
)
def test_cells_that_are_texts_are_no_words(text):
    assert asks(run("tag", a_csv=text), "--format text")


def test_every_file_of_a_run_keeps_its_columns():
    files = {"a_csv": "word,tag\nthe,X\n", "b_csv": "tag;word;lemma\nB-LOC;Rome;rome\n"}
    expected = "word,tag,lemma,other tag\nthe,DET,_,_\n\nRome,PROPN,rome,B-LOC\n\n"
    assert run("tag", **files).stdout == expected
    records = {"a_jsonl": '{"words":["a"],"tags":["X"]}', "b_jsonl": '{"words":["a"],"tags":["O"]}'}
    assert json.loads(run("tag", **records).stdout.split("\n")[1])["tags"] == ["O"]
    assert "--to" in run("tag -o out", a_txt="Hi.", b_csv="word,lemma\ndogs,dog\n").stderr


@pytest.mark.parametrize("tag", ["", "X"])
def test_entities_far_down_a_column_are_not_replaced(tag):
    text = "word,tag\n" + f"the,{tag}\ndog,{tag}\n\n" * 40_000 + "Rome,B-LOC\n"
    assert "a.csv:120002: values such as 'B-LOC'" in run("tag -o out.csv", a_csv=text).stderr


def test_keys_that_come_late_are_layers_or_ride_along():
    text = '{"words":["a"],"k":["x"]}\n' * 20_000 + '{"words":["b"],"k":[],"lemma":["c"]}\n'
    assert run("tag", a_jsonl=text).stdout.count('"tags"') == 20_001
    assert postag.read_corpus("a.jsonl").layer("lemma").tolist()[-2:] == [None, "c"]


def test_vertical_text_has_lemmas_spaces_and_documents():
    lines = run("convert --to conllu", a_vrt=VERTICAL).stdout.split("\n")
    assert lines[:4] == ["# newdoc id = t&1", "# newpar", "# sent_id = 1", "# text = Bells rang!"]
    assert lines[5] == "2\trang\tring\t_\tVVD\t_\t_\t_\t_\tSpaceAfter=No"


def test_raw_text_becomes_vertical_text_with_its_structure():
    lines = run("tag --to vertical", a_txt="Go!\n\nYes", b_txt="No").stdout.split("\n")
    assert " ".join(line.split("\t")[0] for line in lines) == (
        '<doc id="a.txt"> <p> <s> Go <g/> ! </s> </p> <p> <s> Yes </s> </p> </doc> '
        '<doc id="b.txt"> <p> <s> No </s> </p> </doc> '
    )


def test_a_grammar_is_learned_from_words_and_not_from_their_lemmas():
    Path("a.mrg").write_text(TREES)
    assert postag.parsing.read_trees("a.mrg")[0].leaves() == ["Perros", "ladran", "."]


def test_a_treebank_without_its_words_is_refused_for_that():
    text = "".join(f"{n}\t_\t_\tNOUN" + "\t_" * 6 + "\n" for n in (1, 2, 3))
    assert asks(run("train -o m", a_conllu=text), "blanked out")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")
@pytest.mark.parametrize("ending", ["> z.txt", ">> old.txt", "| gzip > z.txt.gz"])
def test_a_folder_is_tagged_whole_but_not_its_own_output(ending):
    files = {
        "cats.txt": "Cats purr.",
        "dogs.txt": "Dogs bark.",
        "old.txt": "Old" * (">>" in ending),
    }
    for name, text in files.items():
        Path(name).write_text(text)
    subprocess.run(["sh", "-c", f'"$0" -m postag tag . {ending}', sys.executable], check=True)
    data = Path(ending.split()[-1]).read_bytes()
    text = (gzip.decompress(data) if "gzip" in ending else data).decode().removeprefix("Old")
    assert re.sub(r"/\w+", "", text) == "Cats purr .\nDogs bark .\n"


def test_web_documents_are_text_and_film_reviews_are_tokens(shared):
    def format_of(path):
        return next(Reader(tagset=postag.load("en").tagset).pieces(path)).format.name

    assert format_of(shared / "corpora" / "movies.txt") == "tokens"
    treebank = "".join(p.read_text("utf-8") for p in shared.glob("corpora/ud/english_ewt/*.conllu"))
    documents = treebank.split("# newdoc")[1:]
    assert len(documents) == 1174
    for document in documents:
        paragraphs = [re.findall("# text = (.*)", part) for part in document.split("# newpar")[1:]]
        for inside, between in [(" ", "\n\n"), ("\n", "\n\n"), ("\n", "\n"), (" ", "\n")]:
            Path("a.txt").write_text(between.join(map(inside.join, paragraphs)) + "\n", "utf-8")
            assert format_of("a.txt") == "text", document[:80]
