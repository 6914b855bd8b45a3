"""What every built-in tagger does, with usual input and with awkward input."""

import itertools
import os
import pickle
import re
import subprocess
import sys
import threading
import unicodedata
from pathlib import Path

import attrs
import numpy as np
import pytest

import postag
from postag.errors import InputError, LimitError, OptionError, PluginError
from postag.storage import saved_bytes

NAMES = ["most-frequent", "hmm", "hmm-laplace", "hmm-mle", "crf"]
every_tagger = pytest.mark.parametrize("name", NAMES)
lattice_taggers = pytest.mark.parametrize("name", NAMES[1:])
best_taggers = pytest.mark.parametrize("name", ["hmm", "crf"])


@lattice_taggers
def test_context_tags_an_unseen_word(name, toy):
    assert postag.train(name, toy).tag(["the", "fox", "runs"]) == ["D", "N", "V"]


def test_the_baseline_takes_the_first_of_equals():
    tagger = postag.train("most-frequent", [[("x", "B"), ("a", "A"), ("a", "B"), ("y", "B")]])
    assert tagger.tag(["a", "x", "new"]) == ["A", "B", "B"]


@every_tagger
def test_empty_input(name, toy):
    tagger = postag.train(name, toy)
    assert tagger.tag([]) == []
    assert tagger.tag_many([]) == []
    assert [len(tags) for tags in tagger.tag_many([[], ["dog"], []])] == [0, 1, 0]
    assert len(tagger.tag(["", "dog"])) == 2


@every_tagger
def test_wrong_types_say_what_to_pass(name, toy):
    tagger = postag.train(name, toy)
    for call, argument in [
        (tagger.tag, "dog"),
        (tagger.tag, [1, None]),
        (tagger.tag, {"dog"}),
        (tagger.tag, None),
        (tagger.tag_many, ["the", "dog"]),
        (tagger.tag_many, "dog"),
        (lambda sentences: list(tagger.tag_stream(sentences)), ["the", "dog"]),
    ]:
        with pytest.raises(TypeError, match="list of strings"):
            call(argument)


@every_tagger
def test_bad_training_data(name):
    with pytest.raises(InputError, match="no words"):
        postag.train(name, [[], []])
    with pytest.raises(InputError, match="no word has a tag"):
        postag.train(name, [[("a", None)]])
    for sentences in ([["ab", "cd"]], [("dog", "N")], [[("dog", 1)]], [[("a", "b", "c")]], "f.txt"):
        with pytest.raises(TypeError, match=r"\(word, tag\)"):
            postag.train(name, sentences)


def test_lists_of_unequal_length():
    with pytest.raises(InputError, match="sentence 2 has 2 words, 1 tags"):
        postag.Corpus.of_lists([["a"], ["b", "c"]], [["X"], ["Y"]])


def test_the_wrong_column_is_noticed(sample):
    with pytest.raises(InputError, match=r"different tags.*swapped"):
        postag.train("crf", [[(tag, word) for word, tag in sentence] for sentence in sample])
    with pytest.raises(InputError, match=r"different tags.*sentence ids"):
        postag.train("crf", [[(word, str(n)) for word, _ in s] for n, s in enumerate(sample)])
    with pytest.raises(LimitError, match="5,001 different tags"):
        postag.train("hmm", [[(str(n), str(n)) for n in range(5001)]])


@every_tagger
def test_every_way_to_call_gives_the_same_tags(name, sample, held_out):
    tagger = postag.train(name, sample)
    awkward = [["a\0b", "the"], ["\ud800", "cafe\u0301", "😀"], ["x" * 1_000_000, "runs"], [""]]
    sentences = held_out.words() + awkward
    expected = [tagger.tag(words) for words in sentences]
    assert list(map(len, expected)) == list(map(len, sentences))
    assert pickle.loads(pickle.dumps(tagger)).tag_many(iter(sentences)) == expected
    many = held_out.words() * 400
    assert tagger.tag_many(many, workers=3) == expected[: len(held_out)] * 400
    assert list(tagger.tag_stream(iter(many), workers=2)) == expected[: len(held_out)] * 400


@pytest.mark.parametrize("workers", [1, 2])
def test_a_stream_answers_each_sentence_before_the_next(toy, workers):
    answered = threading.Semaphore(0)

    def source():
        for _ in range(5):
            yield ["the", "dog"]
            assert answered.acquire(timeout=60)

    for tags in postag.train("hmm", toy).tag_stream(source(), workers):
        assert tags == ["D", "N"]
        answered.release()


def test_a_stream_is_lazy_and_gives_its_results_before_an_error(toy):
    tagger = postag.train("hmm", toy)
    assert next(tagger.tag_stream(itertools.repeat(["the"]))) == ["D"]
    stream = tagger.tag_stream(["the"] * (1 // n) for n in (1, 0))
    assert next(stream) == ["D"]
    with pytest.raises(ZeroDivisionError):
        next(stream)


@every_tagger
def test_nfc_and_nfd_are_one_word_and_one_tag(name):
    def nfd(text):
        return unicodedata.normalize("NFD", text)

    corpus = [[("café", "É")], [(nfd("café"), nfd("É"))]] + [[("tea", "T")]] * 3
    tagger = postag.train(name, corpus)
    assert tagger.tagset == ("É", "T")
    assert tagger.tag([nfd("café")]) == tagger.tag_many([[nfd("café")]])[0] == ["É"]


@lattice_taggers
@pytest.mark.parametrize(
    "corpus", [[[("a", "X")]], [[("a", "X"), ("b", "Y")]] * 100], ids=["one token", "no rare word"]
)
def test_degenerate_corpora(name, corpus):
    marginals = postag.train(name, corpus).marginals(["never", "seen"])
    assert [sum(token.values()) for token in marginals] == pytest.approx([1, 1])


@best_taggers
def test_a_thousand_tags(name):
    corpus = [[(f"w{n}", f"T{n}") for n in range(start, start + 4)] for start in range(1064)]
    tagger = postag.train(name, corpus * 2)
    assert tagger.tag(["w1000", "w1001", "w1002"]) == ["T1000", "T1001", "T1002"]
    assert len(tagger.tag([f"zq{n}x" for n in range(100)])) == 100


@best_taggers
def test_a_sentence_of_a_million_tokens(name, toy):
    assert postag.train(name, toy).tag(["the", "dog", "runs"] * 333_334)[-3:] == ["D", "N", "V"]


@best_taggers
def test_a_model_file_does_not_depend_on_the_process(name, sample, tmp_path):
    data, path = Path(__file__).parents[2] / "data" / "train.conllu", tmp_path / "m.postag"
    code = (
        f"import postag as p; p.train({name!r}, p.read_corpus({str(data)!r})).save({str(path)!r})"
    )
    subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "7"}, check=True
    )
    assert path.read_bytes() == saved_bytes(postag.train(name, sample))


@lattice_taggers
def test_queries_agree_with_one_another(name, toy):
    tagger, words = postag.train(name, toy), ["the", "fox", "dog", "barks"]
    paths = tagger.n_best(words, 100)
    assert paths[0][0] == tagger.tag(words)
    assert sum(probability for _, probability in paths) == pytest.approx(1)
    for position, token in enumerate(tagger.marginals(words)):
        sums = {tag: sum(p for tags, p in paths if tags[position] == tag) for tag in token}
        assert token == pytest.approx(sums, abs=1e-6)
    assert tagger.n_best([], 3) == [([], 1.0)]
    assert tagger.marginals([]) == []


@pytest.mark.parametrize("name", ["hmm-laplace", "crf"])
def test_fixed_tags_give_the_best_path_that_has_them(name, toy):
    tagger, words = postag.train(name, toy), ["the", "fox", "runs"]
    paths = [tags for tags, _ in tagger.n_best(words, 27)]
    for position, tags in itertools.product(range(3), [{"D"}, {"V"}, {"D", "V"}]):
        expected = next(path for path in paths if path[position] in tags)
        assert tagger.tag(words, fixed={position: tags}) == expected


@lattice_taggers
def test_any_tag_can_be_fixed_or_listed(name, sample):
    tagger, words = postag.train(name, sample), ["The", "dog", "runs", "."]
    assert tagger.tag(words, fixed={-1: "VERB"})[3] == "VERB"
    assert tagger.marginals(words, fixed={3: "VERB"})[3] == {"VERB": pytest.approx(1)}
    lexicon = {".": ["NOUN", "ADJ"], "The": "NUM"}
    [tags] = tagger.tag_many([words], lexicon=lexicon)
    assert tags[0] == "NUM"
    assert tags[3] in lexicon["."]
    assert tagger.tag(words, fixed={0: "DET"}, lexicon=lexicon)[0] == "DET"


@pytest.mark.parametrize(
    ("fixed", "message"),
    [({0: "Q"}, "no tag 'Q'; its tags are D, N, V"), ({5: "N"}, "position 5"), ({0: []}, "no tag")],
)
def test_bad_fixed_tags(toy, fixed, message):
    with pytest.raises(OptionError, match=message):
        postag.train("hmm", toy).tag(["dog"], fixed=fixed)


def test_queries_need_scores(toy):
    with pytest.raises(OptionError, match="LatticeTagger"):
        postag.train("most-frequent", toy).marginals(["dog"])


@every_tagger
def test_partly_tagged_sentences_and_continuing(name, toy):
    old = postag.train(name, [*toy, [("a", "D"), ("bird", None), ("sings", "V")]])
    new = old.continued([[("the", "D"), ("big", "A"), ("dog", "N"), ("runs", "V")]] * 3)
    assert new.tag(["the", "big", "cat", "sings"]) == ["D", "A", "N", "V"]
    assert old.tagset == ("D", "N", "V")


@pytest.mark.parametrize("ids", [[0], [0, 3], [0, -1], [0.0, 1.0], None])
def test_a_decoder_that_breaks_its_contract_is_named(toy, ids):
    class Careless(postag.Decoder):
        def decode(self, lattice):
            return ids

    with pytest.raises(PluginError, match="Careless"):
        postag.HMMTagger.train(toy, decoder=Careless()).tag(["the", "dog"])


@pytest.mark.parametrize("scores", [np.zeros((1, 3)), np.zeros((2, 4)), np.full((2, 3), np.nan)])
def test_a_subclass_is_not_skipped_and_its_lattice_is_checked(toy, scores):
    @attrs.frozen(eq=False)
    class Careless(postag.HMMTagger):
        def lattice(self, batch):
            return postag.Lattice.of_table(batch, scores)

    with pytest.raises(PluginError, match="Careless"):
        Careless.train(toy).tag(["the", "dog"])


def test_no_tag_name_occurs_in_the_taggers():
    names = {*postag.load("en").tagset, *postag.load("en-penn").tagset} - {"X"}
    for path in (Path(postag.__file__).parent / "taggers").rglob("*.py"):
        assert not names & set(re.findall(r"\b[A-Z]+\b", path.read_text("utf-8"))), path


def test_a_stream_may_share_its_source(toy):
    words, again = itertools.tee(["the", str(number)] for number in range(50))
    tags = postag.train("hmm", toy).tag_stream(again)
    assert next(tags)[0] == "D"
    assert [len(pair) for pair in zip(itertools.islice(words, 1, None), tags, strict=True)] == [
        2
    ] * 49


def test_a_table_is_no_sentence(toy):
    class Liar(list):
        def __len__(self):
            return 2000

    class Frame(list):
        columns = ()

    for sentence in Liar(["word"]), Frame(["word"]):
        with pytest.raises(TypeError, match="list of strings"):
            postag.train("crf", toy).tag_many([sentence])


def test_parts_may_go_by_name(toy):
    tagger = postag.train("hmm", toy, smoother="laplace", unseen="shared", decoder="posterior")
    assert tagger.emission_smoother == postag.LaplaceSmoother()
    assert [token.text for token in postag.tag("it's", tagger, "universal")[0]] == ["it's"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: t.tag(["dog"], lexicon="lexicon.txt"), "read_lexicon"),
        (lambda t: t.tag(["dog"], fixed={0: None}), "a tag or a set of tags"),
        (lambda t: t.n_best(["dog"], 2.0), "whole number"),
        (lambda t: t.tag_many([["dog"]], workers=None), "workers"),
        (lambda t: t.continued("train.conllu"), "read_corpus"),
        (lambda t: attrs.evolve(t, emission_smoother=postag.LaplaceSmoother), "an instance"),
        (lambda t: postag.train([[("a", "X")]], "hmm"), "with a string"),
    ],
)
def test_likely_slips_in_arguments(toy, call, message):
    with pytest.raises(postag.PostagError, match=message):
        call(postag.train("hmm", toy))
