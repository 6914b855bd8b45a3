import csv
import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import postag
from postag.cli import cli
from postag.errors import InputError
from postag.evaluation import evaluate_predictions, evaluate_raw, raw_text

FRENCH = Path(__file__).parents[2] / "data" / "french.conllu"
NAMES = ["Tokens", "Sentences", "Words", "UPOS", "XPOS", "UFeats", "AllTags", "Lemmas"]
pytestmark = pytest.mark.filterwarnings("ignore:left out of the model")


def official(gold, predicted):
    """UD's scorer wants trees, so each word hangs from the first."""
    udeval = pytest.importorskip("udtools.udeval")
    loaded = []
    for path in (gold, predicted):
        rows = [line.split("\t") for line in path.read_text("utf-8").split("\n")]
        for row in (row for row in rows if row[0].isdigit()):
            row[6:9] = "0" if row[0] == "1" else "1", "dep", "_"
        path = predicted.with_name("trees.conllu")
        path.write_text("\n".join(map("\t".join, rows)), "utf-8")
        loaded.append(udeval.load_conllu_file(str(path)))
    scores = udeval.evaluate(*loaded)
    return [scores[name].f1 for name in NAMES]


@st.composite
def treebanks(draw, text="abAbaabbab"):
    """Some way to cut the text into sentences, tokens and words, with values for them."""
    cuts = sorted(draw(st.sets(st.integers(1, len(text) - 1))))
    lines, number = [], 0
    for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
        words = draw(st.lists(st.sampled_from(["a", "A", "b", "ab"]), max_size=3))
        if len(words) > 1:
            lines.append(f"{number + 1}-{number + len(words)}\t{text[start:end]}" + "\t_" * 8)
        for word in words if len(words) > 1 else [text[start:end]]:
            number += 1
            choices = ["_", "a"], ["X", "SYM"], ["_", "x"], ["_", "Case=A", "Case=A|Typo=Yes"]
            values = [draw(st.sampled_from(options)) for options in choices]
            lines.append("\t".join([str(number), word, *values]) + "\t_" * 4)
        if end == len(text) or draw(st.booleans()):
            lines, number = [*lines, ""], 0
    return "\n".join(lines) + "\n"


@given(treebanks(), treebanks())
def test_raw_scores_are_those_of_conll_2018(tmp_path, gold, predicted):
    paths = tmp_path / "gold.conllu", tmp_path / "predicted.conllu"
    for path, text in zip(paths, (gold, predicted), strict=True):
        path.write_text(text)
    scores = evaluate_raw(*map(postag.read_corpus, paths[::-1])).scores
    assert [scores[name].f1 for name in NAMES] == pytest.approx(official(*paths))


@pytest.mark.parametrize("treebank", ["tamil_ttb", "vietnamese_vtb"])
def test_a_real_pipeline_is_scored_as_ud_scores_it_and_is_valid(
    shared, tmp_path, validate, treebank
):
    folder = shared / "corpora" / "ud" / treebank
    pipeline = postag.Pipeline.train(postag.read_corpus(folder / "train.conllu"))
    gold = postag.read_corpus(folder / "test.conllu")
    postag.write_corpus(postag.annotate(raw_text(gold), pipeline), tmp_path / "out.conllu")
    scores = [score.f1 for score in evaluate_raw(pipeline, gold).scores.values()]
    assert scores == pytest.approx(official(folder / "test.conllu", tmp_path / "out.conllu"))
    assert scores[3] > 0.78  # UDPipe's UPOS is 0.76 on both.
    assert validate(tmp_path / "out.conllu") == ""


def test_each_layer_and_feature_is_scored_where_gold_has_it():
    words = postag.Corpus.of([[("a", "X"), ("b", "X"), ("c", "X")]])
    gold = words.with_layer("feats", ["A=1|B=1", None, "A=1"]).with_layer("lemma", ["a", None, "c"])
    found = words.with_layer("feats", ["A=1", "B=1", "A=2"]).with_layer("lemma", ["a", "b", "x"])
    layers = evaluate_predictions(found, gold).layers
    assert {n: s[1:] for n, s in layers.scores.items()} == {
        "tag": (3, 3, 3),
        "feats": (3, 3, 0),
        "lemma": (2, 2, 1),
    }
    assert {n: s[1:] for n, s in layers.features.items()} == {"A": (2, 2, 1), "B": (1, 1, 0)}
    assert list(layers.mistakes())[-1][2:] == ("c", "lemma", "c", "x", "a b [c]")


def test_raw_scores_need_the_same_text_and_its_spacing(toy):
    gold = postag.Corpus.of(toy)
    with pytest.raises(InputError, match="prediction has 'catsleeps' where gold has 'dogruns"):
        evaluate_raw(gold[1:], gold)
    with pytest.raises(InputError, match="its raw text is not known"):
        evaluate_raw(postag.train("hmm", toy), gold)


def test_the_command_reports_layers_and_writes_the_mistakes(tmp_path):
    gold = postag.read_corpus(FRENCH)
    postag.Pipeline.train(gold.take(np.arange(3))).save(tmp_path / "m")
    command = ["evaluate", str(FRENCH), "-m", str(tmp_path / "m"), "--json"]
    report = json.loads(CliRunner().invoke(cli, command).stdout)
    assert list(report["layers"]) == ["upos", "xpos", "feats", "lemma"]
    assert report["layers"]["upos"]["recall"] == report["accuracy"] < 1
    result = CliRunner().invoke(cli, [*command, "--raw", "--errors", str(tmp_path / "e.csv")])
    upos = json.loads(result.stdout)["scores"]["UPOS"]
    rows = list(csv.DictReader((tmp_path / "e.csv").read_text("utf-8-sig").splitlines()))
    assert sum(row["layer"] in ("word", "upos") for row in rows) == upos["gold"] - upos["correct"]
