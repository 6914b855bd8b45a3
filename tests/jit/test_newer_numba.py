"""A Numba whose private names have changed makes postag slower, and no more."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import postag
from postag._jit import Box, bind, instructions, intrinsics, kernel, portable, versions

PROGRAM = """
import numpy as np
from postag._jit import add_lanes, bind, eight_bytes, helper, kernel, max_of_lanes, prefetch

@helper
def highest(numbers, start):
    prefetch(numbers, start)
    add_lanes(numbers, start, numbers, 8)
    return max_of_lanes(numbers, start)

@kernel
def total(box, data):
    return highest(box.value, 0) + eight_bytes(data, 0)

data = np.eye(8, dtype=np.uint8)[1]
print(bind(total, np.arange(16, dtype=np.float32), data)(data), len(total.stats.cache_hits))
"""

# Each change leaves Numba working for those who use only its public names.
CHANGES = {
    "a new version alone": "numba.__version__ = '99.0.0'",
    "names removed": """
from numba.core import caching, compiler, cpu
del caching.Cache._load_overload, compiler.CompileResult._reduce
del cpu.CPUTargetOptions.__mro__[1].no_cfunc_wrapper
sys.modules["numba.experimental.structref"] = None
""",
    "behaviour changed": """
from numba.core import caching, dispatcher
numba.__version__ = "99.0.0"
import llvmlite.ir; del llvmlite.ir.IRBuilder.shuffle_vector
caching.NullCache.prepare = lambda self: None
compile = dispatcher.Dispatcher.compile
def compile_and_return_nothing(self, signature):
    self._cache.prepare()
    entry = compile(self, signature)
    return None if sys._getframe(2).f_code.co_name == "bind" else entry
dispatcher.Dispatcher.compile = compile_and_return_nothing
""",
}


def run(change, folder):
    code = f"import sys, numba\n{CHANGES[change]}\n{PROGRAM}"
    variables = {"NUMBA_CACHE_DIR": str(folder), "PYTHONPATH": str(Path(postag.__path__[0]).parent)}
    return subprocess.check_output([sys.executable, "-c", code], env=os.environ | variables).split()


@pytest.mark.parametrize("change", ["names removed", "behaviour changed"])
def test_kernels_still_run(change, tmp_path):
    assert run(change, tmp_path) == [b"278.0", b"0"]


def test_a_new_version_alone_keeps_the_cache(tmp_path):
    assert run("a new version alone", tmp_path) == [b"278.0", b"0"]
    assert run("a new version alone", tmp_path) == [b"278.0", b"1"]


def test_the_portable_instructions_are_sound():
    assert instructions.are_sound(portable)


@kernel
def unbox(box):
    return box.value


@pytest.mark.skipif(not versions.IS_TESTED, reason="a newer Numba may take the fallbacks")
def test_a_tested_numba_takes_no_fallback():
    assert instructions.are_sound(intrinsics)
    assert instructions.add_lanes is intrinsics.add_lanes
    bound = bind(unbox, 7)
    assert bound() == 7
    assert not isinstance(bound.args[0], Box)
