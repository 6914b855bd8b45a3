import json
import os
import threading
import time
from queue import Queue

import pytest

import postag
from postag.errors import InputError, OptionError, OutputError
from postag.formats import Reader, read_corpus
from postag.formats.sources import PAUSE_SECONDS, read_blocks
from postag.taggers.streaming import Tagging

WORD = "{}\t{}\tlemma\t{}\t{}\t_\t0\troot\t_\t{}\n"


@pytest.fixture(scope="module")
def tagger():
    lines = ["the/DET dog/NOUN runs/VERB", "the/DET runs/NOUN end/VERB", "a/DET dog/NOUN runs/VERB"]
    return postag.train("hmm", [[tuple(item.split("/")) for item in s.split()] for s in lines])


@pytest.fixture
def tagged(tagger, tmp_path):
    def tag(*texts, name="in", to=None, column=None, model=tagger, workers=1, **options):
        paths = [tmp_path / f"{number}{name}" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode())
        reader = Reader(column=column)
        Tagging(model, **options).files(
            paths, tmp_path / "out", reader=reader, to=to, workers=workers
        )
        return (tmp_path / "out").read_bytes().decode()

    return tag


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        ("\n\n", "\n\n"),
        ("the dog\n\nthe dog", "the/DET dog/NOUN\n\nthe/DET dog/NOUN\n"),
        ("the=X dog=X\r\n", "the=DET dog=NOUN\n"),
        ("the X B-NP\ndog X I-NP\n", "the DET B-NP\ndog NOUN I-NP\n"),
        (
            'Title\nPOS;Word;Note\n;the;"a;b"\n;dog\n',
            'Title\nPOS;Word;Note\nDET;the;"a;b"\nNOUN;dog;\n',
        ),
        ("id\tword\n1\tthe\n2\tdog\n", "id\tword\ttag\n1\tthe\tDET\n2\tdog\tNOUN\n"),
        ('{"id": 1, "tokens": ["the"]}\n\n', '{"id": 1, "tokens": ["the"], "tags": ["DET"]}\n\n'),
        ("( (NP (X the)\n  (X dog)) )\n", "( (NP (DET the)\n  (NOUN dog)) )\n"),
    ],
)
def test_the_output_is_the_input_with_new_tags(tagged, text, expected):
    assert tagged(text) == expected


def sentence(upos="_", xpos="_", misc="_"):
    lines = [
        ("1-2", "thea", "_", "_", "_"),
        (1, "the", upos, xpos, misc),
        ("1.1", "x", "X", "_", "_"),
        (2, "a", upos, xpos, misc),
    ]
    return "# text = thea\n" + "".join(WORD.format(*line) for line in lines)


def test_conllu_changes_in_one_column_only(tagged):
    assert tagged(sentence("X", "Y") + "\n\n") == sentence("DET", "Y") + "\n\n"
    assert tagged(sentence("X", "Y"), column="xpos") == sentence("X", "DET")


def test_the_inputs_extension_on_the_output_keeps_the_format(tagger, tmp_path):
    (tmp_path / "a.conll").write_text(sentence())
    Tagging(tagger).files(tmp_path / "a.conll", tmp_path / "b.conll")
    assert (tmp_path / "b.conll").read_text() == sentence("DET")


def test_penn_tags_and_other_tagsets_go_to_xpos(tagged):
    penn, own = (postag.train("most-frequent", [[("a", tag)]]) for tag in ("DT", "D"))
    assert tagged(sentence(), model=penn) == sentence(xpos="DT")
    assert tagged("a", model=penn, to="conllu").split("\t")[3:5] == ["_", "DT"]
    assert tagged("word,upos\na,DET\n", model=penn) == "word,upos,xpos\na,DET,DT\n"
    assert tagged(sentence(), model=own) == sentence(xpos="D")
    assert tagged(sentence("D"), model=own) == sentence("D")
    with pytest.raises(InputError, match="'Dfs' are not this model's kind of tag; --column xpos"):
        tagged(sentence(xpos="Dfs"), model=penn)


def test_upos_with_features_fills_two_columns(tagged):
    model = postag.train("most-frequent", [[("the", "DET|Definite=Def"), ("a", "DET")]])
    rows = [line.split("\t")[3:6] for line in tagged(sentence(xpos="Y"), model=model).split("\n")]
    assert (rows[2], rows[4]) == (["DET", "Y", "Definite=Def"], ["DET", "Y", "_"])


def test_several_files_do_not_run_together(tagged):
    assert tagged(sentence().rstrip(), sentence()) == sentence("DET") + "\n" + sentence("DET")
    tables = tagged("word,tag\nthe,X", "tag;word\nX;the", name=".csv")
    assert tables == "word,tag\nthe,DET\n\nthe,DET\n\n"


def test_workers_change_nothing(tagged, tagger):
    sentences = [["the", f"w{n}", "runs", "."][n % 5 :] for n in range(90_000)]
    text = "".join(" ".join(words) + "\n" for words in sentences)
    pairs = map(zip, sentences, tagger.tag_many(sentences), strict=True)
    expected = [" ".join(map("/".join, line)) for line in pairs]
    assert tagged(text).splitlines() == tagged(text, workers=3).splitlines() == expected


def test_a_very_long_sentence_and_a_very_long_word(tagged):
    assert tagged("the dog " * 500_000).count("/") == 1_000_000
    assert tagged("the " + "é" * 500_000).startswith("the/DET " + "é" * 500_000 + "/")


def test_kept_tags_and_a_lexicon_limit_the_choice(tagged):
    assert tagged("the/_ dog/VERB", keep_tags=True) == "the/DET dog/VERB\n"
    assert tagged("the dog", lexicon={"dog": ["VERB"]}) == "the/DET dog/VERB\n"
    with pytest.raises(InputError, match="0in:2: the model has no tag 'N'"):
        tagged("the/_\ndog/N", keep_tags=True)
    with pytest.raises(OptionError, match="for 'cat': the model has no tag 'N'"):
        tagged("the dog", lexicon={"cat": "N"})


def test_confidences_and_n_best_lists_are_the_taggers(tagged, tagger):
    words = ["the", "runs"]
    record = json.loads(tagged("the runs", confidence=True, n_best=2))
    sure = [odds[tag] for odds, tag in zip(tagger.marginals(words), record["tags"], strict=True)]
    paths = tagger.n_best(words, 2)
    assert record["confidences"] == pytest.approx(sure, abs=1e-4)
    assert [(path["tags"], path["probability"]) for path in record["n_best"]] == paths
    table, last = tagged("the runs", confidence=True).splitlines(), tagger.tag(words)[1]
    assert (table[0], table[2]) == ("word\ttag\tconfidence", f"runs\t{last}\t{sure[1]:.4f}")
    listed = [f"{p:.4g}\tthe/{tags[0]} runs/{tags[1]}" for tags, p in paths]
    assert tagged("the runs\n\n", n_best=2).splitlines() == [*listed, "", ""]


def test_confidences_join_the_misc_column_once(tagged):
    once = tagged(sentence(misc="SpaceAfter=No"), confidence=True)
    assert once.count("\tSpaceAfter=No|Confidence=") == 2
    assert tagged(once, confidence=True) == once


def test_a_format_that_cannot_hold_the_result_is_refused(tagged):
    with pytest.raises(OptionError, match="tokens cannot hold tags"):
        tagged("the dog", to="tokens")
    with pytest.raises(OptionError, match="csv cannot hold n-best lists"):
        tagged("the dog", to="csv", n_best=2)


def test_neither_the_input_nor_the_old_output_is_lost(tagger, tmp_path):
    source, target = tmp_path / "in", tmp_path / "out"
    source.write_text("the/X\n" * 100_000 + "dog\n")
    target.write_text("old")
    with pytest.raises(OutputError, match="is also the input"):
        Tagging(tagger).files(tmp_path, source)
    with pytest.raises(InputError, match="in:100001: 'dog' has no tag"):
        Tagging(tagger).files(source, target, workers=2)
    assert (target.read_text(), len(list(tmp_path.iterdir()))) == ("old", 2)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(
    ("format", "talk"),
    [
        ("tokens", [("the dog", ["the dog"]), ("", [""]), ("a dog, runs", ["a dog, runs"])]),
        (None, [("the dog .", ["the dog ."]), ("a dog runs .", ["a dog runs ."])]),
        (
            None,
            [
                ("I saw a dog.", ["I saw a dog ."]),
                ("It runs. So does", ["It runs ."]),
                ("Dr.", []),
                ("Lee.", ["So does Dr. Lee ."]),
            ],
        ),
    ],
)
def test_a_pause_gets_the_sentences_that_are_complete(tagger, tmp_path, workers, format, talk):
    source, target, answers = tmp_path / "in", tmp_path / "out", Queue()
    os.mkfifo(source)
    os.mkfifo(target)

    def listen():
        with target.open() as lines:
            for line in lines:
                answers.put([item.rpartition("/")[0] for item in line.split()])

    threading.Thread(target=listen, daemon=True).start()
    tag = threading.Thread(
        target=Tagging(tagger).files,
        args=(source, target),
        kwargs={"reader": Reader(format=format), "workers": workers},
        daemon=True,
    )
    tag.start()
    with source.open("w", buffering=1) as pipe:
        for line, sentences in talk:
            print(line, file=pipe)
            assert [answers.get(timeout=30) for _ in sentences] == list(map(str.split, sentences))
            time.sleep(3 * PAUSE_SECONDS)
    tag.join()
    assert answers.empty()


def test_each_ud_test_file_changes_in_its_tag_column_only(shared, tmp_path):
    def split(path):
        rows = [line.split(b"\t") for line in path.read_bytes().split(b"\n")]
        return [row[:3] + row[4:] if row[0].isdigit() else row for row in rows]

    for path in sorted(shared.glob("corpora/ud/*/test.conllu")):
        model = postag.train("most-frequent", read_corpus(path.with_name("dev.conllu")))
        Tagging(model).files(path, tmp_path / "out.conllu")
        assert split(tmp_path / "out.conllu") == split(path)
        result = read_corpus(tmp_path / "out.conllu")
        assert [[tag for _, tag in s] for s in result] == model.tag_many(result.words())


@pytest.mark.parametrize("line_end", ["\n", " "])
def test_a_long_paragraph_is_cut_between_sentences_only(tagged, tagger, line_end):
    words = "the dog, which Mr.\nLee saw in the\nU.S. last year, runs. a dog\nruns. Yes" + line_end
    text = "Hello, you. " + words * 12_000
    expected = [" ".join(f"{t.text}/{t.tag}" for t in s) for s in postag.tag(text, tagger)]
    assert tagged(text).splitlines() == expected


def test_a_pipe_is_awaited_without_select(tagger, tmp_path, monkeypatch):
    monkeypatch.delattr("select.select")  # On Windows it takes no pipes.
    reading, writing = os.pipe()
    os.write(writing, b"a b\n")
    with os.fdopen(reading) as pipe:
        monkeypatch.setattr("sys.stdin", pipe)
        blocks = read_blocks("-")
        assert [next(blocks), next(blocks)] == [b"a b\n", b""]
        os.close(writing)
        assert not any(blocks)
