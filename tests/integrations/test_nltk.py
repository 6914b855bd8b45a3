import pickle

import pytest

import postag
from postag.storage import saved_bytes

nltk = pytest.importorskip("nltk")


@pytest.fixture
def adapter(toy):
    return postag.integrations.nltk.NLTKTagger(postag.train("hmm", toy))


def test_it_is_an_nltk_tagger(adapter, toy):
    assert isinstance(adapter, nltk.TaggerI)
    assert adapter.tag(["the", "fox", "runs"]) == [("the", "D"), ("fox", "N"), ("runs", "V")]
    assert adapter.tag([]) == []
    assert adapter.tag_sents(iter([[], ["the", "cat", "sleeps"]])) == [[], toy[1]]
    assert pickle.loads(pickle.dumps(adapter)).tag(["the", "dog", "runs"]) == toy[0]


def test_nltk_scores_it_as_postag_does(adapter, toy):
    gold = [*toy, [("the", "D"), ("dog", "V"), ("runs", "V")]]
    assert adapter.accuracy(gold) == postag.evaluate(adapter.tagger, gold).accuracy == 8 / 9
    assert adapter.confusion(gold)["V", "N"] == 1


def test_a_string_is_refused(adapter):
    with pytest.raises(TypeError, match="list of strings"):
        adapter.tag("the dog")
    with pytest.raises(TypeError, match="list of strings"):
        adapter.tag_sents(["the", "dog"])


def test_a_model_file(adapter, toy, tmp_path):
    adapter.tagger.save(tmp_path / "m.postag")
    assert type(adapter)(tmp_path / "m.postag").tag(["the", "dog", "runs"]) == toy[0]


@pytest.fixture
def reader(tmp_path, monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    (tmp_path / "a.pos").write_text("the/D dog/N runs/V\nthe/D cat/N sleeps/V\n")
    (tmp_path / "b.pos").write_text("a/D fox/N unannotated\n")
    return nltk.corpus.TaggedCorpusReader(str(tmp_path), r".*\.pos")


@pytest.mark.parametrize("name", ["most-frequent", "hmm", "crf"])
def test_corpus_views_are_training_data(reader, name):
    whole = reader.tagged_sents()
    for view in (whole, whole[1:], reader.tagged_sents("a.pos"), whole + whole):
        assert not isinstance(view, list) or len(view) < len(whole)  # NLTK lists a short slice.
        tagger = postag.train(name, view)
        assert saved_bytes(tagger) == saved_bytes(postag.train(name, list(view)))
    assert tagger.tag_many(reader.sents())[0] == ["D", "N", "V"]
    assert postag.evaluate(tagger, whole).overall.total == 8


def test_words_without_sentences_are_refused(reader):
    with pytest.raises(TypeError, match="sentences of"):
        postag.train("hmm", reader.tagged_words())


def test_it_is_a_backoff_for_nltks_taggers(adapter, toy):
    unigrams = nltk.UnigramTagger([[*toy[0], ("wow", "I")]], backoff=adapter)
    chain = nltk.RegexpTagger([(r"\d+", "NUM")], backoff=pickle.loads(pickle.dumps(unigrams)))
    words = ["the", "fox", "runs", "wow", "42"]
    assert [tag for _, tag in chain.tag(words)] == ["D", "N", "V", "I", "NUM"]
    words[:3] = ["cat", "sleeps", "the"]
    assert [tag for _, tag in chain.tag(words)] == ["N", "V", "D", "I", "NUM"]


def test_as_a_backoff_it_tags_each_sentence_once(adapter, monkeypatch):
    calls, tag = [], postag.Tagger.tag
    monkeypatch.setattr(postag.Tagger, "tag", lambda *given: calls.append(1) or tag(*given))
    assert len(nltk.RegexpTagger([], backoff=adapter).tag(["the", "dog"] * 50)) == 100
    assert len(calls) == 1
