import io
import threading
import time
import zipfile
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from postag import datasets
from postag.datasets import nltk_data, source, universal
from postag.errors import DatasetError, OptionError


def conllu(word):
    return f"1\t{word}\t_\tNOUN\tNN\t_\t_\t_\t_\t_\n\n"


BROWN = {f"brown/ca0{n}": f"\n\n\tw{n}/nn ./.\n\n" for n in range(10)} | {"brown/README": "Terms"}
EWT = {f"en_ewt-ud-{split}.conllu": conllu(split) for split in ("train", "dev", "test")}
EWT_URL = "/UD_English-EWT/archive/refs/tags/r2.16.zip"


def below(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def first_words(corpus):
    return " ".join(words[0] for words in corpus.words())


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.server.refusals:
            status, retry_after = self.server.refusals.pop(0)
            self.send_response(status)
            if retry_after is not None:
                self.send_header("Retry-After", retry_after)
            self.end_headers()
            return
        content = self.server.files.get(self.path)
        self.send_response(404 if content is None else 200)
        self.send_header("Content-Length", str(len(content or b"") + self.server.withheld))
        self.end_headers()
        self.wfile.write(content or b"")

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    """Both publishers on loopback, an empty cache, and no corpus but those that a test makes."""
    server = HTTPServer(("127.0.0.1", 0), Publisher)
    server.files, server.asked, server.withheld, server.refusals = {}, [], 0, []
    for module in nltk_data, universal:
        monkeypatch.setattr(module, "PUBLISHER", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("POSTAG_CACHE", str(tmp_path / "cache"))
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path / "home"))
    for name in "NLTK_DATA", "POSTAG_DATA":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(source, "_SYSTEM_FOLDERS", [])
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(
    "named", ["nltk_data", "nltk_data/corpora", "nltk_data/corpora/brown", "."]
)
def test_brown_in_a_named_folder(tmp_path, server, named):
    write(tmp_path / "nltk_data/corpora", BROWN)
    brown = datasets.load("brown", tmp_path / named)
    parts = [first_words(part) for part in (brown.train, brown.dev, brown.test)]
    assert parts == ["w0 w1 w2 w3 w4 w5", "w6 w7", "w8 w9"]
    assert brown.test[0] == [("w8", "nn"), (".", ".")]
    assert not server.asked


@pytest.mark.parametrize("variable", ["NLTK_DATA", "POSTAG_DATA", None])
def test_the_data_path(tmp_path, monkeypatch, variable):
    folder = tmp_path / ("elsewhere" if variable else "home/nltk_data")
    write(folder / "corpora", BROWN)
    if variable:
        monkeypatch.setenv(variable, str(folder))
    assert len(datasets.load("brown").train) == 6


def test_a_zip_is_read_as_it_is_now_and_nothing_is_written_beside_it(tmp_path):
    folder = write(tmp_path / "data", {"corpora/brown.zip": zipped(BROWN)})
    assert first_words(datasets.load("brown", folder).test) == "w8 w9"
    write(folder, {"corpora/brown.zip": zipped(BROWN | {"brown/ca09": "new/jj"})})
    assert first_words(datasets.load("brown", folder / "corpora/brown.zip").test) == "w8 new"
    assert [path.name for path in folder.rglob("*")] == ["corpora", "brown.zip"]


def test_a_broken_zip_is_named(tmp_path):
    write(tmp_path, {"brown.zip": zipped(BROWN)[:-30]})
    with pytest.raises(DatasetError, match=r"brown\.zip: cannot unpack"):
        datasets.load("brown", tmp_path)


def test_the_treebank_is_split_in_order(tmp_path):
    trees = {f"wsj_000{n}.mrg": f"( (S (NN w{n}) (-NONE- *)) )" for n in range(5)}
    write(tmp_path / "treebank/combined", trees | {"README": "Not ( a tree"})
    treebank = datasets.load("treebank", tmp_path)
    assert first_words(treebank.train) == "w0 w1 w2 w3"
    assert list(treebank.test) == [[("w4", "NN"), ("*", "-NONE-")]]
    assert treebank.dev is None


def test_conll2000(tmp_path):
    write(tmp_path, {"conll2000/train.txt": "He PRP B-NP\nran VBD B-VP\n\n"})
    with pytest.raises(DatasetError, match="needs both"):
        datasets.load("conll2000", tmp_path)
    write(tmp_path, {"conll2000/test.txt": "Go VB B-VP\n"})
    splits = datasets.load("conll2000", tmp_path)
    assert [*splits.train, *splits.test] == [[("He", "PRP"), ("ran", "VBD")], [("Go", "VB")]]


def test_masc_with_its_flaws(tmp_path):
    files = {f"written/{n}.txt": f"w{n}_NN \n\n" for n in range(9)}
    files |= {"written/9.txt": "_UH\na_b_NN _UH . ._... __SYM", "categories.txt": "x y"}
    write(tmp_path / "masc_tagged", files)
    masc = datasets.load("masc", tmp_path)
    assert (len(masc.train), first_words(masc.dev)) == (8, "w8")
    assert list(masc.test) == [[("a_b", "NN"), (".", None), (".", "..."), ("_", "SYM")]]


@pytest.mark.parametrize(
    "files",
    [
        below("UD_English-EWT", EWT),
        below("UD_English-EWT-master", EWT),
        below("ud-treebanks-v2.16/UD_English-EWT", EWT)
        | {"ud-treebanks-v2.9/UD_English-EWT/en_ewt-ud-test.conllu": conllu("old")},
        {f"corpora/ud/english_ewt/{name[10:]}": text for name, text in EWT.items()},
        {"UD_English-EWT-r2.16.zip": zipped(below("UD_English-EWT-r2.16", EWT))},
    ],
)
@pytest.mark.parametrize("name", ["ud:English-EWT", "ud:english_ewt", "ud:UD_English-EWT"])
def test_layouts_of_ud(tmp_path, files, name):
    ewt = datasets.load(name, write(tmp_path / "data", files), column="xpos")
    assert [*ewt.train, *ewt.dev, *ewt.test] == [[(s, "NN")] for s in ("train", "dev", "test")]


def test_a_treebank_in_parts_or_without_some(tmp_path):
    parts = {f"grc_big-ud-train-{part}.conllu": conllu(part) for part in ("b-1", "a-2", "a-1")}
    write(tmp_path / "UD_Ancient_Greek-Big", parts | {"not-to-release/test.conllu": "junk"})
    big = datasets.load("ud:ancient_greek_big", tmp_path)
    assert (first_words(big.train), big.dev, len(big.test)) == ("a-1 a-2 b-1", None, 0)


def test_another_treebank_is_never_taken_instead(tmp_path):
    write(tmp_path / "UD_English-EWT2", EWT)
    with pytest.raises(DatasetError, match="404"):
        datasets.load("ud:English-EWT", tmp_path / "UD_English-EWT2")


def test_a_download_happens_once(tmp_path, server):
    server.files = {
        "/brown.zip": zipped(BROWN),
        EWT_URL: zipped(below("UD_English-EWT-r2.16", EWT)),
    }
    for name in "ud:English-EWT", "ud:english_ewt":
        assert len(datasets.load("brown").train) == 6
        assert datasets.load(name).test[0] == [("test", "NOUN")]
    assert server.asked == ["/brown.zip", EWT_URL]
    assert (tmp_path / "cache/brown/README").read_text() == "Terms"


def test_a_cache_that_lost_its_files_is_filled_again(tmp_path, server):
    server.files = {"/brown.zip": zipped(BROWN)}
    write(tmp_path / "cache", {"brown/README": "Terms"})
    assert len(datasets.load("brown").train) == 6


@pytest.mark.parametrize(
    ("content", "withheld"),
    [(b"<html>Log in first</html>", 0), (zipped({"a/b": ""}), 0), (zipped(BROWN), 99)],
)
def test_a_failed_download_leaves_nothing(tmp_path, server, content, withheld):
    server.files, server.withheld = {"/brown.zip": content}, withheld
    with pytest.raises(DatasetError, match="download failed"):
        datasets.load("brown")
    assert not list((tmp_path / "cache").iterdir())
    server.files, server.withheld = {"/brown.zip": zipped(BROWN)}, 0
    assert len(datasets.load("brown").train) == 6


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    return waits


def test_a_busy_server_is_asked_again_when_it_says(server, waits):
    server.files = {"/brown.zip": zipped(BROWN)}
    date = formatdate(time.time() + 100, usegmt=True)
    server.refusals = [(429, "7"), (503, None), (503, "soon"), (429, date)]
    assert len(datasets.load("brown").train) == 6
    assert waits == [7, 2, 4, pytest.approx(70, abs=31)]


@pytest.mark.parametrize(
    ("refusal", "requests", "message"),
    [
        ((503, "Sun, 06 Nov 1994 08:49:37 -0000"), 5, "busy.*503.*5 tries"),
        ((429, "3600"), 1, "busy.*429.*wait of 3,600 seconds"),
        ((403, "1"), 1, "403"),
    ],
)
def test_retries_end(tmp_path, server, waits, refusal, requests, message):
    server.refusals = [refusal] * 10
    with pytest.raises(DatasetError, match=message):
        datasets.load("brown")
    assert (len(server.asked), waits) == (requests, [0] * (requests - 1))
    assert not list((tmp_path / "cache").iterdir())


def test_a_404_blames_the_name(tmp_path, server):
    with pytest.raises(DatasetError, match=r"404.*network is fine.*name is wrong.*release 2\.16"):
        datasets.load("ud:Englsh-EWT")
    with pytest.raises(DatasetError, match=r"404.*network is fine.*moved.*brown\.zip in"):
        datasets.load("brown")
    assert len(server.asked) == 2
    assert not list((tmp_path / "cache").iterdir())


def test_each_release_is_downloaded_and_kept_apart(tmp_path, server):
    for release in "2.15", "2.16":
        files = {f"UD_English-EWT-r{release}/en_ewt-ud-test.conllu": conllu(release)}
        server.files[EWT_URL.replace("2.16", release)] = zipped(files)
    releases = {"@2.15": "2.15", "": "2.16", "@r2.15": "2.15", "@v2.16": "2.16"}
    for suffix, release in releases.items():
        assert first_words(datasets.load(f"ud:English-EWT{suffix}").test) == release
    assert len(server.asked) == 2


@pytest.mark.parametrize("place", ["UD_English-EWT-r2.1", "ud-treebanks-v2.1/UD_English-EWT"])
def test_a_named_release_is_never_taken_from_another(tmp_path, server, place):
    for other in "UD_English-EWT", "UD_English-EWT-r2.15", "ud-treebanks-v2.16/UD_English-EWT":
        write(tmp_path / "data" / other, EWT)
    with pytest.raises(DatasetError, match="404"):
        datasets.load("ud:English-EWT@2.1", tmp_path / "data")
    write(tmp_path / "data" / place, {"test.conllu": conllu("right")})
    assert first_words(datasets.load("ud:English-EWT@2.1", tmp_path / "data").test) == "right"


METADATA = "License: see below\n=== Machine-readable metadata ===\r\nLicense: CC BY-NC 4.0\r\n"


@pytest.mark.parametrize(
    ("files", "licence"),
    [
        ({"README.md": METADATA, "LICENSE.txt": "Creative Commons BY-SA 3.0"}, "CC BY-NC 4.0"),
        ({"README.txt": b"\xff\nLicense: GNU GPL 3.0\n"}, "GNU GPL 3.0"),
        ({"README.md": "License:\nA", "LICENSE.txt": "CreativeCommons BY-SA 3.0"}, "CC BY-SA 3.0"),
        ({"LICENSE.txt": "Attribution-NonCommercial-\nShareAlike 2.5 Generic"}, "CC BY-NC-SA 2.5"),
        ({"LICENSE.txt": "Attribution 4.0 International"}, "CC BY 4.0"),
        ({"LICENSE.txt": "http://creativecommons.org/licenses/by-nc-nd/4.0/"}, "CC BY-NC-ND 4.0"),
        ({"LICENSE.txt": "Lesser General Public License For Linguistic Resources"}, "LGPL-LR"),
        ({"LICENSE.txt": "Tags: CC BY 4.0. Texts: CC BY-NC 4.0."}, "see {cache}/LICENSE.txt"),
        ({"LICENSE.txt": "Ask the authors."}, "see {cache}/LICENSE.txt"),
        ({}, "see {publisher}/UD_English-EWT"),
    ],
)
def test_a_download_knows_its_licence(tmp_path, server, files, licence):
    server.files = {EWT_URL: zipped(below("UD_English-EWT-r2.16", EWT | files))}
    assert datasets.cache_folder() == tmp_path / "cache"
    cache = (tmp_path / "cache" / "ud_english-ewt-r2.16").as_posix()
    expected = licence.format(cache=cache, publisher=universal.PUBLISHER)
    assert datasets.find("ud:English-EWT").licence().replace("\\", "/") == expected


@pytest.mark.parametrize(
    ("name", "licence"),
    [
        ("English-EWT", "CC BY-SA 4.0"),
        ("Korean-GSD", "CC BY-SA 4.0"),
        ("French-Sequoia", "LGPL-LR"),
        *((name, "CC BY-NC-SA 3.0") for name in ("Hungarian-Szeged", "Tamil-TTB", "Turkish-IMST")),
    ],
)
def test_the_real_licences(shared, name, licence):
    assert datasets.find(f"ud:{name}").licence(shared) == licence


def test_an_archive_cannot_write_outside_the_cache(tmp_path, server):
    server.files = {"/brown.zip": zipped(BROWN | {"../README": "x", "brown/../../ca01": "x"})}
    datasets.load("brown")
    assert {path.name for path in tmp_path.iterdir()} == {"cache"}
    assert {path.name for path in (tmp_path / "cache").iterdir()} == {"brown"}


def test_with_no_network_the_advice_works(tmp_path, server):
    server.shutdown()
    server.server_close()
    with pytest.raises(DatasetError, match=f"refused.*Fetch http.*{EWT_URL}") as caught:
        datasets.load("ud:English-EWT")
    name, folder = str(caught.value).split(" put it as ")[1].split(", ")[0].split(" in ")
    assert Path(folder).is_relative_to(tmp_path)
    write(Path(folder), {name: zipped(below("UD_English-EWT-r2.16", EWT))})
    assert len(datasets.load("ud:English-EWT").train) == 1


def test_a_cache_that_cannot_be_made(tmp_path):
    (tmp_path / "cache").write_text("a file")
    with pytest.raises(DatasetError, match="set POSTAG_CACHE"):
        datasets.load("brown")


def test_wrong_names_are_refused_before_any_download(tmp_path, server):
    for name, advice in {
        "browne": "choose from brown, conll2000",
        "brown:news": "does not have the variant",
        "ud": "as in ud:English-EWT",
        "ud:English-EWT@latest": "as in ud:English-EWT@2.15",
        "ud:../English-EWT": "as in ud:English-EWT",
    }.items():
        with pytest.raises(OptionError, match=advice):
            datasets.load(name)
    with pytest.raises(OptionError, match="tag column"):
        datasets.load("brown", column="upos")
    with pytest.raises(DatasetError, match="no such folder"):
        datasets.load("brown", tmp_path / "typo")
    assert not server.asked


def test_a_plug_in(server, monkeypatch):
    monkeypatch.setattr(datasets.datasets, "_classes", {})
    server.files = {"/fables.zip": zipped({"fables/all.txt": "fox crow"})}

    @datasets.datasets.register("fables")
    class Fables(datasets.Dataset):
        source = datasets.Source("fables", f"{nltk_data.PUBLISHER}/fables.zip", r"all\.txt")

        def read(self, files):
            train, test = ([[(word, "N")]] for word in files[0].read_text().split())
            return datasets.Splits(train, test)

    assert first_words(datasets.load("fables").test) == "crow"


@pytest.mark.parametrize(
    ("name", "sentences"),
    [
        ("brown", [35660, 11768, 9912]),
        ("treebank", [3131, 0, 783]),
        ("conll2000", [8936, 0, 2012]),
        ("ud:English-EWT", [12544, 2001, 2077]),
    ],
)
def test_the_real_splits(shared, name, sentences):
    splits = datasets.load(name, shared)
    assert [len(part or []) for part in (splits.train, splits.dev, splits.test)] == sentences


def test_the_real_masc(shared):
    masc = datasets.load("masc", shared)
    assert 592_500 < (masc.train + masc.dev + masc.test).n_tokens <= 592_535
