import io
import json
import os
import zipfile
from pathlib import Path

import attrs
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import postag
from postag import storage
from postag.errors import ModelFileError, OutputError, PostagError
from postag.registry import parts

STORED = Path(__file__).parent / "models" / "1"
KINDS = ["most-frequent", "hmm", "hmm-laplace", "hmm-mle", "hmm-by-hand", "crf"]
WORDS = ["the", "fox", "runs"]


def members_of(kind):
    with zipfile.ZipFile(STORED / f"{kind}.postag") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write(path, members, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def works_or_is_refused(path):
    try:
        tagger = postag.load(path)
    except PostagError as error:
        return str(path) in str(error)
    if isinstance(tagger, postag.LatticeTagger):
        assert tagger.n_best(WORDS, 2)
    return len(tagger.tag(WORDS)) == len(tagger.tag_many([WORDS])[0]) == 3


@pytest.mark.parametrize("version", "12")
@pytest.mark.parametrize("kind", KINDS)
def test_stored_models_open_and_score_as_they_did(kind, version):
    """Never make these files again: they stand for the ones that users have."""
    tagger = postag.load(STORED.parent / version / f"{kind}.postag")
    expected = json.loads((STORED / "expected.json").read_text())[kind]
    assert tagger.tag(WORDS) == expected["tags"]
    if "marginals" in expected:
        assert tagger.marginals(WORDS)[1] == pytest.approx(expected["marginals"], abs=1e-5)


def test_a_model_of_format_1_gets_a_tokenizer_and_is_saved_as_format_2(tmp_path):
    tagger = postag.load(STORED / "crf.postag")
    assert [token.text for token in postag.tag("don't", tagger)[0]] == ["don't"]
    assert [token.text for token in postag.tag("don't", "en")[0]] == ["do", "n't"]
    tagger.save(tmp_path / "m")
    assert json.loads(zipfile.ZipFile(tmp_path / "m").read("postag.json"))["version"] == 2
    assert postag.load(tmp_path / "m").marginals(WORDS) == tagger.marginals(WORDS)


def test_a_stored_crf_with_titles_clusters_and_a_cascade_opens_with_its_english_tokenizer():
    model = postag.load(STORED.parent / "2" / "english.postag")
    assert model.tokenizer.tokenize("Hi Ann dont go") == [["Hi"], ["Ann", "do", "nt", "go"]]
    assert model.marginals(WORDS)[1]["N"] == pytest.approx(0.992660, abs=1e-5)
    assert model.marginals(["The", "Fox", "Runs"])[1]["N"] == pytest.approx(0.977939, abs=1e-5)


def test_a_stored_pipeline_and_grammar_of_format_2_open():
    corpus = postag.annotate("Je parle du chat.", STORED.parent / "2" / "pipeline.postag")
    assert corpus.words() == [["Je", "parle", "de", "le", "chat", "."]]
    assert [corpus.layer(name).tolist()[1] for name in corpus.layers] == [
        *("VERB", "V", "Number=Sing|Person=1", "parler")
    ]
    old = postag.parsing.Grammar.read(STORED.parents[2] / "parsing" / "grammar-v1.postag")
    assert postag.parsing.Grammar.read(STORED.parent / "2" / "grammar.postag").rules == old.rules


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@settings(max_examples=200)
@given(st.data())
def test_an_edited_pipeline_works_or_is_refused(tmp_path, data):
    members = members_of("../2/pipeline")
    name = data.draw(st.sampled_from([name for name in members if name.endswith(".npy")]))
    array = np.load(io.BytesIO(members[name])).copy()
    value = np.int64(data.draw(st.sampled_from([-2, -1, 0, 1, 100, 2**31 - 1])))
    array.reshape(-1)[data.draw(st.integers(0, array.size)) :][:1] = value.astype(array.dtype)
    try:
        model = postag.load(write(tmp_path / "m", members | {name: npy(array)}))
    except ModelFileError:
        return
    corpus = postag.annotate("Je parlais du chat aux zèbres.", model)
    assert len(corpus.layer("lemma")) == corpus.n_tokens > 0


@pytest.mark.parametrize("name", ["most-frequent", "hmm", "hmm-laplace", "hmm-mle", "crf"])
def test_round_trip(name, sample, held_out, tmp_path):
    tagger = postag.train(name, sample)
    tagger.save(tmp_path / "m.postag")
    loaded = postag.load(tmp_path / "m.postag")
    assert type(loaded) is type(tagger)
    assert loaded.tag_many(held_out.words()) == tagger.tag_many(held_out.words())
    assert storage.saved_bytes(loaded) == (tmp_path / "m.postag").read_bytes()


@attrs.frozen
class Holder:
    _value: object


@pytest.fixture
def registered(monkeypatch):
    monkeypatch.setitem(parts._classes, "holder", Holder)


def test_every_kind_of_value(registered, tmp_path):
    value = [None, True, 2**70, -float("inf"), "\ud800", b"\0", {("a", 1): {2}}, frozenset("ab")]
    storage.save(Holder([value, Holder(np.zeros((900, 900)))]), tmp_path / "m")
    loaded, inner = storage.load(tmp_path / "m", Holder)._value
    assert loaded == value
    assert inner._value.shape == (900, 900)
    assert not inner._value.flags.writeable


def test_what_cannot_be_saved_leaves_the_old_file(registered, toy, tmp_path, monkeypatch):
    class Nameless(postag.LaplaceSmoother):
        pass

    path = write(tmp_path / "m", {})
    old = path.read_bytes()
    with pytest.raises(ModelFileError, match=r"Nameless.*smoothers.register"):
        postag.HMMTagger.train(toy, smoother=Nameless()).save(path)
    with pytest.raises(ModelFileError, match="cannot save a ndarray"):
        storage.save(Holder(np.array([object()])), path)

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OutputError, match="No space left"):
        postag.train("hmm", toy).save(path)
    assert path.read_bytes() == old
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: {"other.txt": b""}, "not a postag model"),
        (lambda m: m | {"postag.json": b'{"version": 3}'}, "newer postag"),
        (lambda m: m | {"postag.json": b"[" * 100_000}, "damaged"),
        (lambda m: m | {"postag.json": m["postag.json"].replace(b'"hmm"', b'"os:system"')}, "plug"),
        (lambda m: m | {"0.npy": npy(np.array([print]))}, "unknown type"),
        (
            lambda m: m | {"0.npy": npy(np.zeros(1)).replace(b"(1,), }   ", b"(9999,), }")},
            "damaged",
        ),
    ],
)
def test_foreign_edited_and_newer_files(change, message, tmp_path):
    with pytest.raises(ModelFileError, match=message):
        postag.load(write(tmp_path / "m", change(members_of("hmm"))))


def test_sizes_are_checked_before_unpacking(tmp_path):
    members = members_of("hmm") | {"0.npy": bytes(20_000_000)}
    with pytest.raises(ModelFileError, match="would unpack to"):
        postag.load(write(tmp_path / "m", members, zipfile.ZIP_DEFLATED))


def test_missing_and_truncated_files(tmp_path):
    with pytest.raises(ModelFileError, match="no such file; the built-in models are en"):
        postag.load("english")
    with pytest.raises(ModelFileError, match="cannot read"):
        postag.load(tmp_path)
    (tmp_path / "m").write_bytes((STORED / "crf.postag").read_bytes()[:-30])
    with pytest.raises(ModelFileError, match="cut short"):
        postag.load(tmp_path / "m")


@given(st.sampled_from(KINDS), st.data())
def test_changed_bytes(tmp_path, kind, data):
    content = bytearray((STORED / f"{kind}.postag").read_bytes())
    content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    (tmp_path / "m").write_bytes(content)
    assert works_or_is_refused(tmp_path / "m")


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@settings(max_examples=400)
@given(st.sampled_from(KINDS), st.data())
def test_changed_arrays(tmp_path, kind, data):
    members = members_of(kind)
    name = data.draw(st.sampled_from([name for name in members if name.endswith(".npy")]))
    array = np.load(io.BytesIO(members[name]))
    edited, value = array.copy(), data.draw(st.sampled_from([-3, -2, -1, 0, 1, 3, 4, 2**31 - 1]))
    edited.flat[data.draw(st.integers(0, array.size - 1))] = np.int64(value).astype(array.dtype)
    others = [
        array[1:],
        array[:0],
        array[None],
        array[::-1],
        array * np.nan,
        array * 1e50,
        array * 1e-60,
        array * 1e16,
        array.flat[0],
    ]
    members[name] = npy(data.draw(st.just(edited) | st.sampled_from(others)))
    assert works_or_is_refused(write(tmp_path / "m", members))


def places_in(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(child, dict | list):
            yield from places_in(child)


@settings(max_examples=400)
@given(st.sampled_from(KINDS), st.data())
def test_changed_descriptions(tmp_path, kind, data):
    members = members_of(kind)
    index = json.loads(members["postag.json"])
    places = list(places_in(index))
    node, key = places[data.draw(st.integers(0, len(places) - 1))]
    values = [None, True, -1, 0, 1e308, "", "hmm", {"tuple": []}, {"float": "nan"}, {"dict": []}]
    parts_of_it = [parent[name] for parent, name in places]
    node[key] = json.loads(json.dumps(data.draw(st.sampled_from(values + parts_of_it))))
    assert works_or_is_refused(write(tmp_path / "m", members | {"postag.json": json.dumps(index)}))


def test_a_class_without_attrs_is_saved_only_if_nothing_is_lost(toy, tmp_path, monkeypatch):
    class Stateless(postag.Decoder):
        def decode(self, lattice):
            return lattice.best_path()

    class Stateful(postag.LaplaceSmoother):
        def __init__(self, extra=1):
            super().__init__()
            object.__setattr__(self, "extra", extra)

    monkeypatch.setitem(postag.registries.decoders._classes, "stateless", Stateless)
    monkeypatch.setitem(postag.registries.smoothers._classes, "stateful", Stateful)
    postag.train("hmm", toy, decoder=Stateless()).save(tmp_path / "m")
    assert type(postag.load(tmp_path / "m").decoder) is Stateless
    with pytest.raises(ModelFileError, match=r"Stateful.*@attrs.frozen"):
        postag.train("hmm", toy, smoother=Stateful(5)).save(tmp_path / "m")
