"""The package in examples/plugin, installed by pip into a folder of its own."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import postag

ROOT = Path(__file__).parents[2]

USE = """
import sys
import postag
from postag.cli import cli

cli(["list", "taggers"], standalone_mode=False)
training = [sys.argv[1], "--tagger", "neighbours", "--set", "letters=3"]
cli(["train", *training, "-o", "m.postag"], standalone_mode=False)
tagger = postag.load("m.postag")
postag.testing.check_tagger(type(tagger))
print(type(tagger).__module__, tagger.letters, *tagger.tag(["the", "frog", "barks"]))
"""

# The types of these are no part of a plug-in's, and take a while to read.
MYPY = """
[mypy]
[mypy-dask.*,distributed.*,spacy.*,torch.*,transformers.*,numba.*,llvmlite.*,rich.*,pooch.*]
follow_imports = skip
follow_imports_for_stubs = true
"""


def python(*arguments, cwd, **variables):
    command, env = [sys.executable, *map(str, arguments)], {**os.environ, **variables}
    result = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def source(tmp_path):
    return shutil.copytree(ROOT / "examples" / "plugin", tmp_path / "source")


@pytest.mark.skipif(not (find_spec("pip") and find_spec("hatchling")), reason="needs hatchling")
def test_an_installed_package_adds_a_tagger(source, tmp_path):
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    python("-m", "pip", "install", *offline, "--no-cache-dir", "-t", "site", source, cwd=tmp_path)
    path = os.pathsep.join([str(tmp_path / "site"), str(ROOT)])
    output = python("-c", USE, ROOT / "data" / "tagged.txt", cwd=tmp_path, PYTHONPATH=path)
    assert "neighbours Tags a word like its neighbour" in " ".join(output.split())
    assert output.endswith("postag_neighbours 3 D N V\n")

    assert "neighbours" not in postag.registries.taggers
    with pytest.raises(postag.errors.ModelFileError, match="neighbours"):
        postag.load(tmp_path / "m.postag")


@pytest.mark.skipif(not find_spec("mypy"), reason="needs mypy")
def test_it_passes_strict_type_checks(source):
    (source / "mypy.ini").write_text(MYPY)
    command = ["-m", "mypy", "--strict", "--cache-dir", os.devnull, "postag_neighbours"]
    assert "no issues" in python(*command, cwd=source, PYTHONPATH=str(ROOT))
