"""The examples, run on the samples in data/ laid out as the real corpora are."""

import re
import runpy
import shutil
import sys
from pathlib import Path

import pytest

import postag
from postag.datasets import source
from postag.registry import Registry

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpora")
    sentences = list(postag.read_corpus(ROOT / "data/train.conllu", column="xpos"))
    layouts = {
        "brown/ca0{}": ("{}", "{0}/{1}"),
        "masc_tagged/written/{}.txt": ("{}", "{0}_{1}"),
        "treebank/combined/wsj_000{}.mrg": ("( (S {}) )", "({1} {0})"),
    }
    plain = [s for s in sentences if ("(", "-LRB-") not in s]
    for name, (line, token) in layouts.items():
        (folder / name).parent.mkdir(parents=True)
        for n in range(10):
            lines = [line.format(" ".join(token.format(*p) for p in s)) for s in plain[n::10]]
            (folder / name.format(n)).write_text("\n".join(lines), "utf-8")
    shutil.copytree(ROOT / "data", folder / "english_sample")
    return str(folder)


@pytest.fixture
def run(monkeypatch, capsys):
    """Run an example, and return the percentages that it printed."""
    monkeypatch.setattr(source, "download", lambda *_: pytest.fail("an example tried to download"))
    for registry in Registry.by_kind.values():
        monkeypatch.setattr(registry, "_classes", dict(registry._classes))

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *arguments])
        runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
        return [float(share) for share in re.findall(r"([\d.]+)%", capsys.readouterr().out)]

    return run


def test_brown(run, corpora):
    baseline, _, _, _, best, _ = run("brown.py", corpora)
    assert 50 < baseline < best


def test_masc(run, corpora):
    scores = run("masc.py", corpora)
    assert len(scores) == 5
    assert min(scores) > 40


def test_treebank(run, corpora):
    bare, _, _, best = run("treebank.py", corpora)
    assert 50 < bare < best


def test_ud(run, corpora):
    assert run("ud.py", "English-Sample", corpora)[0] > 80


def test_subclassing(run):
    endings, *hmms = run("subclassing.py")
    assert len(hmms) == 3
    assert 50 < endings < min(hmms)


def test_pipeline(run, corpora):
    tokens, _, words, upos, *others = run("pipeline.py", "English-Sample", corpora)
    assert 80 < upos < words <= 100
    assert (tokens > 90, len(others)) == (True, 4)
