import os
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
