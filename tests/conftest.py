import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import postag

settings.register_profile(
    "postag",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("postag")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora. Tests that need it skip without it."""
    folder = Path(os.environ.get("POSTAG_CORPORA", ROOT.parent / "shared"))
    if not (folder / "corpora").is_dir():
        pytest.skip("the real corpora are absent")
    return folder


@pytest.fixture
def toy():
    return [
        [("the", "D"), ("dog", "N"), ("runs", "V")],
        [("the", "D"), ("cat", "N"), ("sleeps", "V")],
    ]


@pytest.fixture(scope="session")
def sample():
    """The English sample, for training."""
    return postag.read_corpus(ROOT / "data" / "train.conllu")


@pytest.fixture(scope="session")
def held_out():
    return postag.read_corpus(ROOT / "data" / "test.conllu")


@pytest.fixture
def validate(tmp_path):
    """What level 2 of UD's validator says against a file, once each sentence has some tree."""
    pytest.importorskip("udtools")

    def with_tree(line):
        cells = line.split("\t")
        if cells[0].isdigit():
            cells[6:8] = ("0", "root") if cells[0] == "1" else ("1", "dep")
        return "\t".join(cells)

    def run(path):
        lines = map(with_tree, path.read_text("utf-8").split("\n"))
        (tmp_path / "trees.conllu").write_text("\n".join(lines), "utf-8")
        program = "import sys; from udtools.cli import main; sys.exit(main())"
        options = ["--lang", "ud", "--level", "2", str(tmp_path / "trees.conllu")]
        done = subprocess.run(
            [sys.executable, "-c", program, *options], capture_output=True, text=True, check=False
        )
        return "" if "PASSED" in done.stderr and not done.returncode else done.stderr or "failed"

    return run
