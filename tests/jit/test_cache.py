"""The kernel cache, tried on kernels that compile in a moment."""

import os
import shutil
import subprocess
import sys
import tempfile
from importlib import import_module, invalidate_caches
from pathlib import Path

import llvmlite
import numba
import numpy as np
import pytest

import postag
from postag._jit import cache
from postag.errors import OutputError

SOURCES = {
    "tiny_constants": "SCALE = 10\nSHIFT = 0\nUNUSED = 1\n",
    "tiny_types": """
from typing import NamedTuple
class Pair(NamedTuple):
    first: int
    second: int
""",
    "tiny_helpers": """
import tiny_constants
from postag._jit import helper
@helper
def shifted(number):
    return number + tiny_constants.SHIFT
""",
    "tiny": """
from postag._jit import kernel
from tiny_constants import SCALE
from tiny_helpers import shifted
@kernel
def combine(pair):
    return shifted(SCALE * pair.first + pair.second)
@kernel
def negate(number):
    return -number
""",
}
COMBINE = "import tiny, tiny_types; print(tiny.combine(tiny_types.Pair(4, 2)))"


class Project:
    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"
        for name, source in SOURCES.items():
            (folder / f"{name}.py").write_text(source)

    def edit(self, name, old, new):
        (self.folder / f"{name}.py").write_text(SOURCES[name].replace(old, new))

    def files(self):
        return sorted(path for path in self.cache.rglob("*") if path.is_file())

    def run(self):
        """Import the kernels anew. Return their result, and whether it took a compilation."""
        invalidate_caches()
        try:
            combine, pair = import_module("tiny").combine, import_module("tiny_types").Pair(4, 2)
            return combine(pair), bool(combine.stats.cache_misses)
        finally:
            for name in SOURCES:
                sys.modules.pop(name, None)

    def start(self, code=COMBINE, **variables):
        path = os.pathsep.join([str(self.folder), str(Path(postag.__file__).parent.parent)])
        variables |= {"PYTHONPATH": path, "NUMBA_CACHE_DIR": str(self.cache)}
        return subprocess.Popen(
            [sys.executable, "-c", code], env=os.environ | variables, stdout=subprocess.PIPE
        )


@pytest.fixture
def project(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:  # Other users cannot enter pytest's `tmp_path`.
        project = Project(Path(folder))
        project.folder.chmod(0o755)
        monkeypatch.syspath_prepend(folder)
        monkeypatch.setattr(sys, "dont_write_bytecode", True)
        monkeypatch.setattr(cache, "_caches", [])
        monkeypatch.setenv("NUMBA_CACHE_DIR", str(project.cache))
        numba.config.reload_config()
        yield project
        monkeypatch.undo()
        numba.config.reload_config()


def zeroed(data, start):
    return data[:start] + bytes(64) + data[start + 64 :]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: zeroed(data, 0),
        lambda data: zeroed(data, data.find(b"ELF") + 200),
        lambda data: data + b"\0",
    ],
    ids=["emptied", "cut", "zeroed at the start", "zeroed in the code", "extended"],
)
def test_a_damaged_entry_is_replaced(project, damage):
    assert project.run() == (42, True)
    for path in project.files():
        path.write_bytes(damage(path.read_bytes()))
    assert project.run() == (42, True)
    assert project.run() == (42, False)


def test_a_sound_entry_under_the_wrong_name_is_replaced(project):
    project.run()
    [first] = project.files()
    project.edit("tiny_constants", "SCALE = 10", "SCALE = 100")
    project.run()
    [second] = set(project.files()) - {first}
    shutil.copy(first, second)
    assert project.run() == (402, True)


@pytest.mark.parametrize(
    ("module", "old", "new", "result"),
    [
        ("tiny", "+ pair.second", "- pair.second", 38),
        ("tiny_helpers", "number + ", "2 * number + ", 84),
        ("tiny_constants", "SCALE = 10", "SCALE = 20", 82),
        ("tiny_constants", "SHIFT = 0", "SHIFT = 1", 43),
        ("tiny_types", "first: int\n    second: int", "second: int\n    first: int", 24),
    ],
)
def test_an_edit_that_a_kernel_can_reach_compiles_it_again(project, module, old, new, result):
    project.run()
    project.edit(module, old, new)
    assert project.run() == (result, True)


def test_other_edits_and_new_dates_compile_nothing(project):
    project.run()
    project.edit("tiny", "return -number", "return 0 - number  # Another kernel.")
    project.edit("tiny_helpers", "@helper", "# A comment.\n@helper")
    project.edit("tiny_constants", "UNUSED = 1", "UNUSED = 2")
    for path in project.folder.rglob("*"):
        os.utime(path, (0, 0))
    assert project.run() == (42, False)


def test_an_older_version_that_lacks_a_class_shares_the_folder(project):
    project.edit("tiny_types", "class Pair(NamedTuple):", "class Old(NamedTuple):")
    with (project.folder / "tiny_types.py").open("a") as file:
        file.write("Pair = Old\n")
    assert project.run() == (42, True)
    project.edit("tiny_types", "", "")
    assert project.run() == (42, True)


@pytest.mark.parametrize(
    ("owner", "name", "value"),
    [
        (numba, "__version__", "0.0.1"),
        (llvmlite, "__version__", "0.0.1"),
        (np, "__version__", "2.0.0.other"),
        (sys, "hexversion", sys.hexversion + 1),
        (numba.config, "CPU_NAME", "another"),
        (numba.config, "BOUNDSCHECK", 1),
    ],
)
def test_another_version_or_processor_has_its_own_entry(project, monkeypatch, owner, name, value):
    project.run()
    monkeypatch.setattr(owner, name, value)
    assert project.run() == (42, True)


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_full_disk_costs_only_time(project):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        outcome = project.run()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert outcome == (42, True)
    assert project.files() == []
    with pytest.raises(OutputError, match=r"cannot cache the kernel combine: .*too large"):
        cache.cache_contents()


def test_processes_fill_one_cache_at_once(project):
    processes = [project.start(PYTHONHASHSEED=str(seed)) for seed in range(3)]
    assert [int(process.communicate()[0]) for process in processes] == [42, 42, 42]
    assert len(project.files()) == 1
    assert project.run() == (42, False)


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_a_read_only_cache_serves_an_ordinary_user(project):
    project.run()
    for path in [project.cache, *project.cache.rglob("*")]:
        path.chmod(0o555 if path.is_dir() else 0o444)
    # Root ignores file modes, so it becomes nobody, once it has imported what nobody may not read.
    code = f"""
import os, postag.text.strings, tiny, tiny_types
tiny.combine(tiny_types.Pair(0, 0))
if os.getuid() == 0:
    os.setuid(65534)
import importlib; importlib.reload(tiny)
{COMBINE}
print(len(tiny.combine.stats.cache_hits), len(tiny.combine.stats.cache_misses))
"""
    assert project.start(code).communicate()[0].split() == [b"42", b"1", b"0"]


def test_a_model_file_is_not_blamed_for_a_damaged_cache(project, toy):
    postag.train("most-frequent", toy).save(project.folder / "m.postag")
    code = f"import postag; print(*postag.load({str(project.folder / 'm.postag')!r}).tagset)"
    assert project.start(code).communicate()[0].split() == [b"D", b"N", b"V"]
    assert project.files()
    for path in project.files():
        path.write_bytes(b"")
    assert project.start(code).communicate()[0].split() == [b"D", b"N", b"V"]
