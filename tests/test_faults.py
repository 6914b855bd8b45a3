"""Heavy load, a hostile file system, and a process that dies."""

import os
import shutil
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

import postag


@pytest.mark.parametrize("name", ["hmm", "crf"])
def test_a_million_unseen_tokens_stream_in_flat_memory(name, toy):
    tagger = postag.train(name, toy)
    stream = tagger.tag_stream(
        [f"w{start + n}" for n in range(500)] for start in range(0, 10**6, 500)
    )
    next(stream)
    tracemalloc.start()
    count = sum(map(len, stream))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 10**6 - 500
    assert peak < 2_000_000


def test_a_kill_during_a_save_leaves_the_old_model(toy, tmp_path):
    path = tmp_path / "m.postag"
    postag.train("most-frequent", toy).save(path)
    old = path.read_bytes()
    code = (
        "import os, sys, postag; os.fsync = lambda file: os._exit(9);"
        "postag.train('most-frequent', [[('new', 'X')]]).save(sys.argv[1])"
    )
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == 9
    assert path.read_bytes() == old


def test_it_runs_with_no_writable_cache(tmp_path):
    """Files stand where the caches' folders would be made, which stops even root."""
    copy, blocked = tmp_path / "postag", tmp_path / "blocked"
    skipped = shutil.ignore_patterns("__pycache__", "models")
    shutil.copytree(Path(postag.__file__).parent, copy, ignore=skipped)
    for path in [blocked, *(file.with_name("__pycache__") for file in copy.rglob("*.py"))]:
        path.touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    code = "import postag; print(postag.train('most-frequent', [[('a', 'X')]]).tag(['a']))"
    command = [sys.executable, "-c", code]
    assert subprocess.check_output(command, cwd=tmp_path, env=os.environ | homes) == b"['X']\n"
    assert not list(tmp_path.rglob("*.nbc"))
