import runpy
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_parsing_example(capsys):
    runpy.run_path(str(EXAMPLES / "parse.py"), run_name="__main__")
    output = capsys.readouterr().out
    assert output.startswith("5 parses; the best has the log probability -18.3721")
    assert "NN walrus" in output


def test_the_cutoff_study(tmp_path, monkeypatch, capsys):
    (tmp_path / "text").write_text("rare find\n" * 2 + "ice cream\n" * 6)
    monkeypatch.setattr("sys.argv", ["pmi.py", str(tmp_path / "text")])
    runpy.run_path(str(EXAMPLES / "pmi.py"), run_name="__main__")
    studies = capsys.readouterr().out.split("Cutoff ")[1:]
    assert [study.partition(":")[0] for study in studies] == ["2", "5", "10", "50", "100", "200"]
    assert "find + rare, cream + ice" in studies[0]
    assert "rare" not in studies[1]
