"""Every `python` and `console` block of the manual runs, and prints what it shows."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from postag.registry import Registry

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEEDS = {
    "from-nltk.md": ["nltk"],
    "integrations.md": ["distributed", "pandas", "pyarrow", "spacy"],
    "records.md": ["pyarrow"],
}
"""The optional modules that a page's examples import."""


def blocks_of(page):
    return re.findall(r"^```(python|console)\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)


def run_python(code, names, page):
    if ">>>" not in code:
        exec(compile(code, page.name, "exec"), names)
        return
    test = doctest.DocTestParser().get_doctest(code, names, page.name, page.name, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert not runner.run(test, clear_globs=False).failed
    names.update(test.globs)


def run_console(code):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for example in re.split(r"^\$ ", code.replace("\\\n", " "), flags=re.M)[1:]:
        command, *expected = example.splitlines()
        result = subprocess.run(
            ["bash", "-c", command],
            env={**os.environ, "PATH": path},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        output = " ".join((result.stdout + result.stderr).split())
        assert bool(result.returncode) == any("error:" in line for line in expected), output
        for piece in (piece for line in expected for piece in line.split("...")):
            assert " ".join(piece.split()) in output, command


@pytest.mark.parametrize("page", [*filter(blocks_of, PAGES)], ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    for module in NEEDS.get(page.name, ()):
        pytest.importorskip(module)
    for folder in ("data", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    import postag.registries  # noqa: F401

    for registry in Registry.by_kind.values():  # What a page registers lasts only for that page.
        monkeypatch.setattr(registry, "_classes", dict(registry._classes))
    names = {"__name__": "__main__"}
    for language, code in blocks_of(page):
        run_python(code, names, page) if language == "python" else run_console(code)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]+)[^)]*\)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
