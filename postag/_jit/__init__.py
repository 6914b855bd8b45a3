"""The only importer of Numba.

A `kernel` is called from Python. It may allocate, holds no GIL, and is cached on disk. A `helper`
is called from compiled code alone. It is inlined and may not allocate or return an array, which
spares it all reference counting. Neither checks bounds: validate what comes from outside first.

Numba's private names buy speed and nothing else. Each use has a fallback that needs none of them.
"""

from postag._jit.boxes import Box, bind
from postag._jit.cache import cache_contents, on_first_compilation
from postag._jit.decorators import helper, kernel
from postag._jit.instructions import (
    LANES,
    MOST_LANES,
    add_lanes,
    eight_bytes,
    expect_short_loops,
    keys_equal,
    lanes_at_least,
    lanes_of,
    lowest_bit,
    max_of_lanes,
    prefetch,
    select,
)

__all__ = [
    "LANES",
    "MOST_LANES",
    "Box",
    "add_lanes",
    "bind",
    "cache_contents",
    "eight_bytes",
    "expect_short_loops",
    "helper",
    "kernel",
    "keys_equal",
    "lanes_at_least",
    "lanes_of",
    "lowest_bit",
    "max_of_lanes",
    "on_first_compilation",
    "prefetch",
    "select",
]
