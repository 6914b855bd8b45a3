import runpy
from pathlib import Path

import postag

ROOT = Path(__file__).parents[2]


def study(monkeypatch, capsys, *arguments):
    monkeypatch.setattr("sys.argv", ["study.py", *map(str, arguments)])
    runpy.run_path(str(ROOT / "examples/study.py"), run_name="__main__")
    return capsys.readouterr().out


def test_the_study_of_a_folder(tmp_path, monkeypatch, capsys):
    for name in "brown", "masc":
        (tmp_path / f"{name}-training.txt").write_text("The=D dog=N runs=V\nthe=D cat=N\n")
        (tmp_path / f"{name}-dev.txt").write_text("the=D fox=N runs=V\n")
    output = study(monkeypatch, capsys, tmp_path)
    assert "| Brown | MASC dev | Baseline | 66.67 | - | 0.00 | 66.67 | - |" in output
    assert "| MASC | Suffix and shape | 100.00 |" in output


def test_the_datasets_are_brought_to_one_tagset(monkeypatch, capsys):
    words = ["His", "dog", "is", "not", "here", "."]
    tags = {"brown": "pp$ nn-tl bez * rn .", "masc": "PRP$ NN VBZ RB RB ."}

    def load(name):
        corpus = postag.Corpus.of_lists([words], [tags[name].split()])
        return postag.datasets.Splits(corpus, corpus, corpus)

    monkeypatch.setattr(postag.datasets, "load", load)
    assert "| Brown | MASC dev | Viterbi | 100.00 |" in study(monkeypatch, capsys)


def test_the_manual_has_the_real_tables(shared, monkeypatch, capsys, recwarn):
    manual = (ROOT / "docs/study.md").read_text(encoding="utf-8").splitlines()
    printed = study(monkeypatch, capsys, shared / "corpora/course").splitlines()
    assert [line for line in manual if line.startswith(("|", "## "))] == list(filter(None, printed))
