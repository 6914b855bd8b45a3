"""The built-in models. A language model wrote the files beside this one; none was trained on."""

import pickle
import subprocess
import sys
from pathlib import Path
from statistics import fmean

import pytest

import postag
from postag.evaluation import evaluate_raw
from postag.pipeline.built_in import FOLDER

MAIN_LAYERS = {"en": "upos", "en-penn": "xpos"}


def tags_of(text, model="en"):
    return [token.tag for sentence in postag.tag(text, model) for token in sentence]


def tag_at_mark(line, model):
    tokens = (token for sentence in postag.tag(line.replace("*", ""), model) for token in sentence)
    return next(token.tag for token in tokens if token.end > line.index("*"))


def share_of_verbs(name, model):
    lines = Path(__file__).with_name(f"{name}.txt").read_text("utf-8").splitlines()
    return fmean(tag_at_mark(line, model).startswith("V") for line in lines)


@pytest.mark.parametrize("model", MAIN_LAYERS)
@pytest.mark.parametrize("name", ["imperatives", "headlines"])
def test_nine_marked_verbs_in_ten_are_found(model, name):
    assert share_of_verbs(name, model) >= 0.9


@pytest.mark.parametrize("model", MAIN_LAYERS)
def test_nouns_that_look_like_those_verbs_are_seldom_taken_for_them(model):
    """These lines are made to mislead, as "Winter Walks By The Sea" does."""
    assert share_of_verbs("nouns", model) <= 0.15


@pytest.mark.parametrize(
    ("line", "tag"),
    [
        ("*Heat oil in a pan.", "VERB"),
        ("*Water the plants daily.", "VERB"),
        ("*Label each jar.", "VERB"),
        ("Council *Backs Plan for New Bridge", "VERB"),
        ("Storm *Delays Flights Across Region", "VERB"),
        ("Tea *w/ milk.", "ADP"),
        ("We left *w/o them.", "ADP"),
        ("Great job *😀 thanks 👍", "SYM"),
        ("Great job 😀 thanks *👍", "SYM"),
        ("*🇫🇷 here we come!", "SYM"),
        ("I *❤️ this town.", "SYM"),
        ("Our new pilot *👩🏽‍✈️ starts today.", "SYM"),
    ],
)
def test_the_english_that_people_write(line, tag):
    assert tag_at_mark(line, "en") == tag


@pytest.mark.parametrize("model", MAIN_LAYERS)
@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("It fell to −5 today.", "It fell to -5 today."),
        ("I can`t come, and it´s late.", "I can't come, and it's late."),
        ("We’re in Anneʼs well\u2011kept gar\xadden.", "We're in Anne's well-kept garden."),
    ],
)
def test_equivalent_characters_get_the_same_tags(model, typed, plain):
    found, expected = (postag.annotate(text, model) for text in (typed, plain))
    for layer in "upos", "xpos", "feats":
        assert found.layer(layer).tolist() == expected.layer(layer).tolist()


@pytest.mark.parametrize(
    ("words", "tags"),
    [
        ("-LRB- well-known -RRB-", "-LRB- JJ -RRB-"),
        ("`` It is a long-term plan , '' he said .", "`` PRP VBZ DT JJ NN , '' PRP VBD ."),
        ("A well - known -LCB- fact -RCB-", "DT RB HYPH VBN -LRB- NN -RRB-"),
    ],
)
def test_penn_tokens(words, tags):
    assert postag.load("en-penn").tag(words.split()) == tags.split()


@pytest.mark.parametrize("model", MAIN_LAYERS)
def test_every_layer_is_there_and_survives_saving(model, tmp_path):
    pipeline = postag.load(model)
    assert pipeline.layers[0] == MAIN_LAYERS[model]
    pipeline.save(tmp_path / "whole.postag")
    for copy in (
        pipeline,
        postag.load(tmp_path / "whole.postag"),
        pickle.loads(pickle.dumps(pipeline)),
    ):
        assert copy.layers == pipeline.layers
        [[words]] = postag.annotate("The mice didn`t run.", copy).documents()
        expected = {"upos": "NOUN", "xpos": "NNS", "feats": "Number=Plur", "lemma": "mouse"}
        assert (words[1].layers, words[3].layers["lemma"]) == (expected, "not")


def test_tags_alone_do_not_open_the_other_parts():
    code = (
        "import postag, sys; postag.tag('Hi.'); print('postag.pipeline.morphology' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_all_files_together_fit_in_25_megabytes():
    assert sum(path.stat().st_size for path in FOLDER.glob("*.postag")) <= 25e6


@pytest.mark.parametrize(("model", "floor"), [("en", 96.9), ("en-penn", 96.4)])
def test_ewt_with_gold_tokens(shared, model, floor):
    test = postag.datasets.load("ud:English-EWT", shared, column=MAIN_LAYERS[model]).test
    assert 100 * postag.evaluate(postag.load(model), test).accuracy >= floor


def test_ewt_from_raw_text(shared):
    test = postag.datasets.load("ud:English-EWT", shared).test
    scores = evaluate_raw(postag.load("en"), test).scores
    floors = {"Words": 99.1, "Sentences": 88, "UPOS": 96, "UFeats": 96, "Lemmas": 96.6}
    assert {name for name, floor in floors.items() if 100 * scores[name].f1 < floor} == set()


def test_the_penn_treebank_which_it_has_not_seen(shared):
    treebank = postag.datasets.load("treebank", shared)
    gold = [
        [pair for pair in tree if pair[1] != "-NONE-"] for tree in treebank.train + treebank.test
    ]
    assert 100 * postag.evaluate(postag.load("en-penn"), gold).accuracy >= 95
