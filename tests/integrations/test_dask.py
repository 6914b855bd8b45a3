import gzip
import os
import socket
import subprocess
import sys
from pathlib import Path

import attrs
import pytest
from click.testing import CliRunner

import postag
from postag.cli import cli
from postag.errors import InputError, OptionError, OutputError, PostagError
from postag.storage import saved_bytes
from postag.taggers.streaming import Tagging

distributed = pytest.importorskip("distributed")
dask = pytest.importorskip("dask")
bags = pytest.importorskip("dask.bag")
engine = postag.integrations.dask

DATA = Path(__file__).parents[2] / "data"
CORPUS = postag.read_corpus(DATA / "train.conllu")
WORDS = CORPUS.words()


@pytest.fixture(scope="module")
def client():
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},  # Its health check, at any port.
        "silence_logs": 50,
    }
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 10}),
        distributed.LocalCluster(n_workers=2, threads_per_worker=2, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def hmm():
    return postag.train("hmm", CORPUS)


def die_once(folder):
    """End this worker with no clean-up, as the system does when memory runs out."""
    try:
        Path(folder, "died").touch(exist_ok=False)
    except FileExistsError:
        return
    os._exit(1)


def deadly_bag(sentences, folder):
    def passed(sentence):
        if sentence == sentences[50]:
            die_once(folder)
        return sentence

    return bags.from_sequence(sentences, npartitions=20).map(passed)


@attrs.frozen(eq=False)
class Spy(postag.Tagger):
    """Notes each process that builds it, and dies at the first "poison"."""

    inner: postag.Tagger
    folder: str

    def __attrs_post_init__(self):
        with Path(self.folder, "builds").open("a") as file:
            print(os.getpid(), file=file)

    @classmethod
    def train(cls, corpus):
        raise NotImplementedError

    @property
    def tagset(self):
        return self.inner.tagset

    def predict(self, batch):
        if "poison" in batch.words():
            die_once(self.folder)
        return self.inner.predict(batch)


def test_each_worker_builds_the_model_once_and_a_killed_one_is_replaced(client, hmm, tmp_path):
    sentences = [*WORDS[:50], ["poison"], [], *WORDS[50:]]
    spy = Spy(hmm, str(tmp_path))
    tagged = engine.tag(spy, bags.from_sequence(sentences, npartitions=20))
    assert tagged.compute() == hmm.tag_many(sentences)
    assert (tmp_path / "died").exists()
    client.wait_for_workers(2)
    workers = client.run(os.getpid)
    for address in workers:  # A new bag each time, so that no result is at hand already.
        again = engine.tag(spy, bags.from_sequence([[address]] * 3))
        assert again.compute(workers=[address]) == hmm.tag_many([[address]] * 3)
    builds = list(map(int, (tmp_path / "builds").read_text().split()))
    assert len(builds) == len(set(builds)) == 4  # This process, two workers and the replacement.
    assert set(workers.values()) < set(builds)


def test_the_hmm_survives_a_killed_worker(client, hmm, tmp_path):
    assert saved_bytes(engine.train("hmm", deadly_bag(list(CORPUS), tmp_path))) == saved_bytes(hmm)
    assert (tmp_path / "died").exists()


def test_pmi_survives_a_killed_worker(client, tmp_path):
    pairs = engine.cooccurrences(deadly_bag(WORDS, tmp_path)).top_pairs(100)
    assert pairs == postag.collocations.top_pairs(WORDS, 100)
    assert len(pairs) == 100
    assert (tmp_path / "died").exists()


@pytest.mark.parametrize(
    ("name", "options"),
    [("most-frequent", {}), ("hmm-mle", {}), ("hmm-laplace", {"alpha": 0.1, "order": 2})],
)
def test_partitions_may_be_empty_untagged_or_corpora(client, name, options):
    parts = [[], [[("bare", None), ("words", None)]], [[]], CORPUS[:30], list(CORPUS[30:]), []]
    bag = bags.from_delayed([dask.delayed(part, traverse=False) for part in parts])
    whole = postag.train(name, [sentence for part in parts for sentence in part], **options)
    assert saved_bytes(engine.train(name, bag, **options)) == saved_bytes(whole)


def test_pairs_of_tags(client, hmm):
    options = {"tagger": hmm, "tags": ("DET", "NOUN")}
    counts = engine.cooccurrences(bags.from_sequence(WORDS, npartitions=9), **options)
    assert counts.top_pairs() == postag.collocations.top_pairs(WORDS, **options) != []


def test_an_empty_bag(client, hmm):
    empty = bags.from_sequence([])
    assert engine.tag(hmm, empty).compute() == []
    assert engine.cooccurrences(empty).top_pairs() == []
    with pytest.raises(InputError, match="no tagged words"):
        engine.train("hmm", empty)


def test_a_bag_needs_no_cluster(hmm):
    tagged = engine.tag(hmm, bags.from_sequence(WORDS, npartitions=3))
    assert tagged.compute(scheduler="threads") == hmm.tag_many(WORDS)


def test_a_data_frame_gains_the_words_of_its_texts(client, hmm):
    pandas, frames = pytest.importorskip("pandas"), pytest.importorskip("dask.dataframe")
    table = pandas.DataFrame({"text": ["The dog runs.", None, "", "Hi"], "n": 1.5}, [3, 5, 8, 9])
    frame = frames.from_pandas(table, npartitions=3)
    result = engine.annotate(frame, "text", hmm).compute()
    assert (result.index.tolist(), result["n"].tolist()) == ([3, 5, 8, 9], [1.5] * 4)
    assert result["words"].tolist() == [["The", "dog", "runs", "."], [], [], ["Hi"]]
    assert result["upos"].tolist() == hmm.tag_many(result["words"].tolist())
    with pytest.raises(OptionError, match="no column 'body'; choose from 'text', 'n'"):
        engine.annotate(frame, "body", hmm)
    with pytest.raises(OptionError, match="'words' already"):
        engine.annotate(frame.assign(words=0), "text", hmm)


def test_wrong_arguments(client, hmm):
    with pytest.raises(OptionError, match="crf is not made of counts"):
        engine.train("crf", bags.from_sequence(list(CORPUS)))
    with pytest.raises(OptionError, match="no option 'rate'"):
        engine.train("hmm", bags.from_sequence(list(CORPUS)), rate=1)
    with pytest.raises(TypeError, match="Dask bag"):
        engine.tag(hmm, WORDS)
    with pytest.raises(TypeError, match="pass a tagger first"):
        engine.tag("en", bags.from_sequence(WORDS))
    with pytest.raises(TypeError, match="list of strings"):
        engine.tag(hmm, bags.from_sequence(["a line of text"])).compute()


@pytest.fixture
def texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # Not the workers' working folder.
    Path("in/sub").mkdir(parents=True)
    Path("in/a.conllu").write_bytes((DATA / "test.conllu").read_bytes())
    Path("in/b.txt").write_bytes((DATA / "raw.txt").read_bytes())
    Path("in/empty.txt").touch()
    Path("in/sub/b.tokens.gz").write_bytes(gzip.compress(b"the dog runs .\n"))


def listing(folder):
    found = (path for path in Path(folder).rglob("*") if path.name != ".postag-finished")
    return sorted(path.relative_to(folder).as_posix() for path in found if path.is_file())


def test_files_equal_those_of_one_process(client, hmm, texts):
    assert engine.tag_files(hmm, "in", "out", client) == (4, 0)
    assert listing("out") == ["a.conllu", "b.txt", "empty.txt", "sub/b.txt.gz"]
    for source, result in zip(listing("in"), listing("out"), strict=True):
        Tagging(hmm).files(Path("in", source), Path(result).name)
        assert Path("out", result).read_bytes() == Path(Path(result).name).read_bytes()


def test_only_what_is_missing_or_stale_is_done_again(client, hmm, texts):
    engine.tag_files(hmm, "in", "out", client)
    assert engine.tag_files(hmm, "in", "out", client) == (0, 4)
    Path("out/a.conllu").unlink()
    Path("in/empty.txt").write_text("the dog\n")
    assert engine.tag_files(hmm, "in", "out", client) == (2, 2)
    assert Path("out/empty.txt").read_text() == "the/DET dog/NOUN\n"
    other = attrs.evolve(hmm, order=1)
    assert engine.tag_files(other, "in", "out", client) == (4, 0)
    assert engine.tag_files(Tagging(other, keep_tags=True), "in", "out", client) == (4, 0)


def test_files_survive_a_killed_worker(client, hmm, texts, tmp_path):
    Path("in/c.txt").write_text("the poison\n")
    assert engine.tag_files(Spy(hmm, str(tmp_path)), "in", "out", client) == (5, 0)
    assert (tmp_path / "died").exists()
    assert listing("out") == ["a.conllu", "b.txt", "c.txt", "empty.txt", "sub/b.txt.gz"]
    assert Path("out/c.txt").read_text().startswith("the/DET poison/")


def test_a_bad_file_stops_no_other(client, hmm, texts):
    Path("in/bad.txt").write_bytes(b"fine\ncaf\xe9\n")
    with pytest.raises(InputError, match=r"bad\.txt:2: this is not UTF-8"):
        engine.tag_files(hmm, "in", "out", client)
    assert len(listing("out")) == 4
    Path("in/worse.txt").write_bytes(b"\xe9\n")
    with pytest.raises(PostagError, match=r"2 of 6 files failed, the first with: .*bad\.txt"):
        engine.tag_files(hmm, "in", "out", client)


@pytest.mark.parametrize(
    ("paths", "folder", "to", "message"),
    [
        ("in/b.txt", "in", None, "also the input"),
        ("in", "in/tagged", None, "part of the input"),
        ("in/b.txt", "in/a.conllu", None, "cannot make this folder"),
        (["in/b.txt", "in/b.tsv"], "out", "conllu", "would both be written to b.conllu"),
        ("-", "out", None, "name the files"),
        ("in", "-", None, "-o FOLDER"),
    ],
)
def test_no_input_is_lost(client, hmm, texts, paths, folder, to, message):
    Path("in/b.tsv").touch()
    with pytest.raises(OutputError, match=message):
        engine.tag_files(hmm, paths, folder, client, to=to)
    assert Path("in/b.txt").read_bytes() == (DATA / "raw.txt").read_bytes()


def test_the_command(client, hmm, texts):
    hmm.save("m.postag")
    command = ["tag", "in", "-m", "m.postag", "-o", "out", "--to", "tsv", "--confidence"]
    command += ["--scheduler", client.scheduler.address]
    # In a process of its own, which has no default client and another seed for its hashes.
    first = subprocess.run([sys.executable, "-m", "postag", *command], capture_output=True)
    assert first.returncode == 0, first.stderr
    assert b"postag: files tagged: 4; finished before: 0" in first.stderr
    again = CliRunner().invoke(cli, command)
    assert (again.exit_code, again.stderr) == (0, "postag: files tagged: 0; finished before: 4\n")
    assert listing("out") == ["a.tsv", "b.tsv", "empty.tsv", "sub/b.tsv.gz"]
    assert "confidence" in Path("out/b.tsv").read_text("utf-8")


def test_a_scheduler_that_is_not_there(hmm, texts):
    with socket.socket() as closed, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(OptionError, match="cannot reach a Dask scheduler"):
            engine.tag_files(hmm, "in", "out", f"tcp://127.0.0.1:{closed.getsockname()[1]}")
    assert not Path("out").exists()
