import runpy
import subprocess
import sys
from pathlib import Path

import pytest


def modules_after(code):
    script = f"{code}\nimport sys; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_postag_loads_no_extra():
    loaded = modules_after(
        "import postag; postag.integrations; postag.HMMTagger; import postag.cli"
    )
    assert not loaded & {"dask", "distributed", "spacy", "nltk", "pandas", "pyarrow"}


def test_a_spacy_pipeline_without_the_component_loads_no_numba():
    pytest.importorskip("spacy")
    loaded = modules_after("import spacy; assert spacy.blank('en').has_factory('postag')")
    assert "postag.integrations.spacy" in loaded
    assert "numba" not in loaded


@pytest.mark.parametrize("extra", ["dask", "spacy", "nltk"])
def test_a_missing_extra_is_named(extra):
    code = f"import sys, postag; sys.modules[{extra!r}] = None; postag.integrations.{extra}"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    last_line = result.stderr.splitlines()[-1]
    assert "MissingExtraError" in last_line
    assert f"[{extra}]" in last_line


def test_the_pandas_example(capsys):
    pytest.importorskip("pandas")
    pytest.importorskip("pyarrow")
    example = Path(__file__).parents[2] / "examples" / "pandas_column.py"
    reviews = runpy.run_path(str(example))["reviews"]
    assert reviews["adjectives"].fillna("").tolist() == ["Great", "", "warm, funny", ""]
    assert "warm, funny" in capsys.readouterr().out
