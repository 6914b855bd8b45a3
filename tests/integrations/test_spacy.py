import pickle
from pathlib import Path

import pytest

import postag

spacy = pytest.importorskip("spacy")

DATA = Path(__file__).parents[2] / "data"
TEXT = "The dog runs. Time flies like an arrow."


@pytest.fixture
def models(tmp_path):
    for column in ("upos", "xpos"):
        corpus = postag.read_corpus(DATA / "train.conllu", column=column)
        postag.train("hmm", corpus).save(tmp_path / column)
    return tmp_path


def pipeline(*paths):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    for path in paths:
        nlp.add_pipe("postag", name=path.name, config={"model": str(path)})
    return nlp


def tags_of(doc):
    return [(token.pos_, token.tag_) for token in doc]


def test_each_sentence_gets_the_taggers_tags(models):
    doc, tagger = pipeline(models / "upos")(TEXT), postag.load(models / "upos")
    assert len(list(doc.sents)) == 2
    for sentence in doc.sents:
        assert tags_of(sentence) == [(t, t) for t in tagger.tag([w.text for w in sentence])]


def test_other_tags_leave_pos_alone(models):
    assert tags_of(pipeline(models / "xpos")("The dog")) == [("", "DT"), ("", "NN")]


@pytest.mark.parametrize("order", [("upos", "xpos"), ("xpos", "upos")])
def test_two_models_fill_both_attributes(models, order):
    nlp = pipeline(*(models / name for name in order))
    assert tags_of(nlp("The dog")) == [("DET", "DT"), ("NOUN", "NN")]


def test_white_space_is_no_word(models):
    nlp = pipeline(models / "upos")
    nlp.remove_pipe("sentencizer")
    spaced = tags_of(nlp("The \n dog runs."))
    assert spaced.pop(1) == ("SPACE", "_SP")
    assert spaced == tags_of(nlp("The dog runs."))


def test_a_stream_equals_single_calls(models):
    nlp, texts = pipeline(models / "upos"), [TEXT, "", " ", "Flies bite."] * 3
    assert list(map(tags_of, nlp.pipe(texts, batch_size=5))) == [tags_of(nlp(t)) for t in texts]


def test_a_saved_pipeline_needs_no_other_file(models, tmp_path):
    nlp = pipeline(models / "upos", models / "xpos")
    nlp.to_disk(tmp_path / "pipeline")
    nlp.to_disk(tmp_path / "pipeline")
    data, pickled, expected = nlp.to_bytes(), pickle.dumps(nlp), tags_of(nlp(TEXT))
    (models / "upos").unlink()
    (models / "xpos").unlink()
    rebuilt = type(nlp).from_config(nlp.config).from_bytes(data)
    for copy in (spacy.load(tmp_path / "pipeline"), rebuilt, pickle.loads(pickled)):
        assert tags_of(copy(TEXT)) == expected


def test_a_tagger_from_memory(toy, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("postag").tagger = postag.train("hmm", toy)
    nlp.to_disk(tmp_path)
    assert [token.tag_ for token in spacy.load(tmp_path)("the fox runs")] == ["D", "N", "V"]


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(postag.PostagError, match="absent: no such file"):
        pipeline(tmp_path / "absent")(TEXT)


@pytest.fixture
def french():
    nlp = spacy.blank("fr")
    treebank = postag.read_corpus(Path(__file__).parents[2] / "data" / "french.conllu")
    nlp.add_pipe("postag").tagger = postag.Pipeline.train(treebank)
    return nlp


def test_a_pipeline_sets_every_attribute_and_has_labels_and_scores(french):
    token = french("Le chat  dort.")[3]
    assert (token.pos_, token.tag_, token.lemma_) == ("VERB", "V", "dormir")
    assert token.morph.to_dict() == {"Number": "Sing", "Person": "3"}
    assert "VERB" in french.pipe_labels["postag"]
    gold = {"pos": ["PRON", "NOUN"], "lemmas": ["il", "dormir"], "morphs": ["Person=3"] * 2}
    scores = french.evaluate([spacy.training.Example.from_dict(french.make_doc("Il dort"), gold)])
    assert (scores["pos_acc"], scores["lemma_acc"]) == (0.5, 1.0)
    assert scores["morph_per_feat"]["Person"]["f"] == 1.0


def test_a_document_that_fails_goes_to_the_error_handler_alone(french):
    class Fussy(postag.Tagger):
        tagset = ("X",)

        @classmethod
        def train(cls, corpus):
            return cls()

        def predict(self, batch):
            return [0 // (word != "bad") for word in batch.words()]

    failed, french.get_pipe("postag").tagger = [], Fussy()
    with pytest.raises(ZeroDivisionError):
        list(french.pipe(["good", "bad"]))
    french.set_error_handler(lambda name, _, docs, error: failed.append((name, docs[0].text)))
    assert [doc.text for doc in french.pipe(["good", "bad", "fine"])] == ["good", "fine"]
    assert failed == [("postag", "bad")]
