import json
import pickle
import re
import shutil
import threading
import warnings
from pathlib import Path

import attrs
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import postag
from postag import api
from postag.cli import cli
from postag.cli.aligned import AlignedFormat
from postag.errors import InputError, InputTypeError, OptionError
from postag.taggers.layered import tokenizer_of
from postag.testing import check_tagger

DATA = Path(__file__).parents[2] / "data"
TEXT = "Je parle du chat. Il dort.\n\nLe chat dort."
pytestmark = pytest.mark.filterwarnings("ignore:left out of the model")


@pytest.fixture(scope="module")
def treebank():
    return postag.read_corpus(DATA / "french.conllu")


@pytest.fixture(scope="module")
def pipeline(treebank):
    return postag.Pipeline.train(treebank)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, pipeline):
    monkeypatch.chdir(tmp_path)
    pipeline.save("m")
    shutil.copy(DATA / "french.conllu", "gold.conllu")


def run(command, *more, input=None):
    result = CliRunner().invoke(cli, [*command.split(), *more], input, catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result


def rows(text):
    return [line.split("\t") for line in text.split("\n") if re.match(r"\d+\t", line)]


def test_raw_text_gets_words_offsets_and_every_layer(pipeline):
    corpus = postag.annotate(TEXT, pipeline)
    assert corpus.layers == pipeline.layers == ("upos", "xpos", "feats", "lemma")
    [[first, second, _]] = corpus.documents()
    assert [word[:3] for word in first[2:5]] == [("de", 9, 11), ("le", 9, 11), ("chat", 12, 16)]
    assert second[1].layers == {
        "upos": "VERB",
        "xpos": "V",
        "feats": "Number=Sing|Person=3",
        "lemma": "dormir",
    }


def test_a_token_of_several_words_is_one_substring_with_all_their_tags(pipeline):
    assert (
        postag.tag(TEXT, pipeline)[0][2] == postag.tag(TEXT, "m")[0][2] == ("du", "ADP+DET", 9, 11)
    )


texts = st.none() | st.text("du chat.\n\r\u0301é!", max_size=12) | st.lists(st.just("chat"))


@given(st.lists(texts, max_size=5), st.integers(1, 2))
def test_many_texts_give_what_each_gives_alone(pipeline, texts, workers):
    alone = [postag.annotate([text], pipeline).documents()[0] for text in texts]
    assert postag.annotate(iter(texts), pipeline, workers=workers).documents() == alone


def test_a_layer_does_not_depend_on_which_others_are_asked_for(pipeline):
    whole = postag.annotate(TEXT, pipeline)
    for name in pipeline.layers:
        one = postag.annotate(TEXT, pipeline, [name])
        assert (one.layers, one.layer(name).tolist()) == ((name,), whole.layer(name).tolist())
    with pytest.raises(OptionError, match="no layer 'ner'; choose from upos, xpos"):
        postag.annotate(TEXT, pipeline, ["ner"])
    with pytest.raises(InputTypeError, match="text 2 is 7"):
        postag.annotate(["a", 7], pipeline)
    assert postag.annotate("Time flies.", postag.load("en").tagger).layers == ("upos",)


def test_a_pipeline_is_a_tagger_of_its_main_layer(pipeline, treebank):
    check_tagger(pipeline)
    words, crf = ["le", "chien", "dort"], postag.train("crf", treebank)
    for model in (pipeline, postag.load("m"), pickle.loads(pickle.dumps(pipeline))):
        assert model.marginals(words) == crf.marginals(words)
        assert model.n_best(words, 2) == crf.n_best(words, 2)
        assert model.tag(words, fixed={1: "VERB"})[1] == "VERB"
    hmm = postag.Pipeline.train(treebank, tagger="hmm", options={"order": 1})
    assert hmm.log_likelihood(words) == postag.train("hmm", treebank, order=1).log_likelihood(words)


def test_the_command_line_trains_tags_and_passes_the_validator(validate):
    assert "for upos, xpos, feats, lemma" in run("train gold.conllu -o new").stderr
    assert Path("new").read_bytes() == Path("m").read_bytes()
    run("tag -m new -o out.conllu", input=TEXT)
    assert rows(Path("out.conllu").read_text())[1][1:5] == ["parle", "parler", "VERB", "V"]
    assert validate(Path("out.conllu")) == ""


def test_only_a_sentence_without_annotation_gets_every_layer():
    line = "1\tdort\t{}\t{}\t_\t_\t0\troot\t_\t_\n\n"
    Path("a.conllu").write_text(line.format("mine", "X") + line.format("_", "_"))
    annotated, bare = rows(run("tag -m m a.conllu").stdout)
    assert (annotated[2:5], bare[2:5]) == (["mine", "VERB", "_"], ["dormir", "VERB", "V"])
    assert rows(run("tag -m m a.conllu --layers upos,lemma").stdout)[0][2:5] == [
        "dormir",
        "VERB",
        "_",
    ]
    assert rows(run("tag -m m a.conllu --layers xpos").stdout)[0][2:4] == ["mine", "X"]


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        ("", "dort", "dort/VERB\n"),
        ("--layers lemma", "dort", "dort/dormir\n"),
        ("--layers upos,lemma", "dort", "word\ttag\tlemma\ndort\tVERB\tdormir\n\n"),
        ("--layers upos --to jsonl", "dort", '{"words": ["dort"], "tags": ["VERB"]}\n'),
        ("--format csv", "word,tag\ndort,X\n", "word,tag\ndort,VERB\n"),
        ("--format csv", "word\nle\n", "word,tag,lemma,xpos,feats\nle,DET,le,D,Number=Sing\n"),
    ],
)
def test_the_output_gets_the_layers_that_it_can_hold(options, text, expected):
    assert run(f"tag -m m {options}", input=text).stdout == expected


@pytest.mark.parametrize(
    ("options", "layers"),
    [
        ("--layers upos,lemma", ("upos", "lemma")),
        ("--layers xpos", ("xpos",)),
        ("--column xpos --tagger hmm", ("xpos", "upos", "feats", "lemma")),
        ("--column xpos --layers lemma", ("xpos", "lemma")),
        ("--column upos+feats", ("upos+feats", "xpos", "lemma")),
        ("--dev gold.conllu --tokenizer universal", ("upos", "xpos", "feats", "lemma")),
    ],
)
def test_options_choose_the_layers(options, layers):
    run(f"train gold.conllu -o new {options}")
    assert postag.load("new").layers == layers
    cells = rows(run("tag -m new --to conllu", input="Il dort.").stdout)[1]
    filled = {
        name
        for name, cell in zip(("lemma", "upos", "xpos", "feats"), cells[2:], strict=False)
        if cell != "_"
    }
    assert filled == set("+".join(layers).split("+"))


def test_a_table_trains_its_lemmas_and_says_what_is_left_out():
    Path("a.csv").write_text("word,POS,lemma,gloss\nwatu,N,mtu,people\nna,C,,and\n")
    with warnings.catch_warnings(action="always"):
        said = run("train a.csv -o new").stderr
    assert "xpos, feats (no values); gloss (not named by --layers" in said
    assert "a tokenizer (no spacing, so the universal rules" in said
    assert postag.annotate("watu", "new").documents()[0][0][0].layers == {
        "tag": "N",
        "lemma": "mtu",
    }
    with pytest.raises(InputError, match="no word has a value for 'xpos'"):
        postag.Pipeline.train(
            postag.read_corpus("a.csv").with_layer("xpos", [None] * 2), layers=["xpos"]
        )


def test_one_sentence_and_a_partly_empty_column_train(treebank):
    lemmas = treebank[:1].layer("lemma").tolist()
    model = postag.Pipeline.train(treebank[:1].with_layer("lemma", [None, *lemmas[1:]]))
    assert postag.annotate(treebank[:1].words(), model).layer("lemma").tolist()[1:] == lemmas[1:]


def test_every_part_goes_on_learning():
    text = (
        "# text = Il sut.\n1\tIl\til\tPRON\tP" + "\t_" * 5 + "\n2\tsut\tsavoir\tAUX\tVs" + "\t_" * 5
    )
    Path("more.conllu").write_text(f"{text}\n\n" * 20)
    run("train more.conllu --from m -o new")
    layers = postag.annotate("Il sut", "new").documents()[0][0][1].layers
    assert (layers["upos"], layers["xpos"], layers["lemma"]) == ("AUX", "Vs", "savoir")
    assert postag.annotate(TEXT, "new").words()[0][2:4] == ["de", "le"]


def test_every_route_takes_the_models_tokenizer():
    Path("raw.txt").write_text(TEXT)
    assert "de/ADP le/DET" in run("tag -m m raw.txt").stdout
    assert "du/" in run("tag -m m raw.txt --tokenizer universal").stdout
    assert "de" in run("pmi raw.txt -m m -k 1 --vocabulary").stdout.split()
    assert json.loads(run("explain -m m --json", "Je parle du chat.").stdout)["words"][2] == "de"
    run("distill gold.conllu -m m --untagged raw.txt -o student")
    assert "du" not in postag.load("student").word_counts.vocabulary.words()
    assert "de/ADP le/DET" in run("tag -m student raw.txt").stdout


def test_untagged_raw_text_is_split_by_the_new_tokenizer(treebank):
    Path("raw.txt").write_text(2 * f"{TEXT}\n\n")
    run(f"train gold.conllu {2 * '--untagged gold.conllu '}--untagged raw.txt -o from-raw")
    words = 2 * treebank.words() + 2 * postag.annotate(TEXT, "from-raw").words()
    expected = postag.train("crf", treebank, untagged=words).clusters
    assert postag.load("from-raw").tagger.clusters.keys.tolist() == expected.keys.tolist()


def test_a_column_that_is_one_of_the_models_layers_means_that_layer():
    line = "1\tdort\t_\tX\told" + "\t_" * 5
    assert rows(run("tag -m m --column xpos", input=line).stdout)[0][3:5] == ["X", "V"]
    assert json.loads(run("evaluate gold.conllu -m m --column xpos --json").stdout)["accuracy"] == 1


def test_other_layers_cost_a_file_none_of_its_tags_and_obey_a_lexicon():
    result = CliRunner().invoke(cli, ["tag", "-m", "m", "--layers", "lemma"], "dort/VERB")
    assert "would be lost in word/TAG; use --to tsv" in result.stderr
    Path("words").write_text("dort NOUN\n")
    assert run("tag -m m --layers xpos --lexicon words", input="dort").stdout == "dort/N\n"


def test_a_terminal_shows_every_layer(monkeypatch, pipeline):
    monkeypatch.setenv("NO_COLOR", "1")
    shown = AlignedFormat().write(postag.annotate("dort", pipeline, ["upos", "lemma"]))
    assert shown == "dort\nVERB\ndormir\n"


def test_calls_that_give_a_new_model_keep_the_rest_of_the_pipeline(treebank):
    hmm = postag.Pipeline.train(treebank, tagger="hmm")
    words = treebank.words()
    for model in (hmm.reestimated(words), postag.distill(hmm, words, treebank)):
        assert (model.tokenizer, model.layers) == (hmm.tokenizer, hmm.layers)
        assert model.tagger is not hmm.tagger
    baseline = postag.Pipeline.train(treebank, tagger="most-frequent")
    assert postag.evaluate(baseline, treebank).calibration_error is None


def test_files_of_several_kinds_each_teach_what_they_have(pipeline):
    Path("a.conllu").write_text("1\tle\t_\t_\tD" + "\t_" * 5 + "\n")
    Path("b.txt").write_text("Il/PRON parle/VERB de/ADP le/DET chat/NOUN ./PUNCT\n" * 200)
    run("train gold.conllu a.conllu b.txt -o new")
    model = postag.load("new")
    assert set(model.tagset) == set(pipeline.tagset)
    assert postag.storage.saved_bytes(model.tokenizer) == postag.storage.saved_bytes(
        pipeline.tokenizer
    )


def test_text_without_punctuation_still_reaches_a_learned_tokenizer():
    assert "du/" not in run("tag -m m", input="Il parle du chat\n" * 30).stdout


def test_a_pandas_column_may_have_missing_texts(pipeline):
    pandas = pytest.importorskip("pandas")
    for kind in ("string", object):
        column = pandas.Series(["Il dort.", None], dtype=kind)
        assert list(map(len, postag.annotate(column, pipeline).documents())) == [1, 0]


def test_a_model_without_raw_text_gets_the_rules_that_fit_its_words(treebank, sample):
    for corpus, words in [(treebank, ["don't"]), (sample, ["do", "n't"])]:
        assert tokenizer_of(postag.train("hmm", list(corpus))).tokenize("don't") == [words]


def test_a_treebanks_model_is_trained_once_and_names_its_licence(tmp_path, monkeypatch):
    Path("UD_French-Sample").mkdir()
    shutil.copy("gold.conllu", "UD_French-Sample/fr_sample-ud-dev.conllu")
    Path("UD_French-Sample/README.md").write_text("License: CC BY 4.0\n")
    monkeypatch.setenv("POSTAG_DATA", str(tmp_path))
    monkeypatch.setattr("postag.datasets.models.cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(api, "_slots", {})
    with pytest.warns(UserWarning, match="the dev file of ud:French-Sample; licence: CC BY 4.0"):
        assert postag.load("ud:French-Sample").layers[-1] == "lemma"
    shutil.rmtree("UD_French-Sample")
    monkeypatch.setattr(api, "_slots", {})
    assert "de/ADP" in run("tag -m ud:French-Sample", input=TEXT).stdout
    assert "CC BY 4.0" in run("info ud:French-Sample").stdout


def test_a_model_is_opened_once_for_all_threads_and_again_when_its_file_changes(
    monkeypatch, pipeline
):
    opened, load = [], postag.storage.load
    monkeypatch.setattr(postag.storage, "load", lambda *both: opened.append(both) or load(*both))
    monkeypatch.setattr(api, "_slots", {})
    threads = [threading.Thread(target=postag.tag, args=("a", model)) for model in ["en", "m"] * 8]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert len(opened) == 2
    attrs.evolve(pipeline, lemmatizer=None).save("m")
    assert postag.annotate("a", "m").layers == ("upos", "xpos", "feats")
