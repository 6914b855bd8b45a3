"""Whether the installed Numba and llvmlite are releases that postag was tested with."""

import re

import llvmlite
import numba

_NEWEST_TESTED = {numba: (0, 68), llvmlite: (0, 50)}

IS_TESTED = all(
    tuple(map(int, re.findall(r"\d+", library.__version__)[:2])) <= newest
    for library, newest in _NEWEST_TESTED.items()
)
