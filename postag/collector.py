"""Building many small objects without the cycle collector walking them again and again."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For a short while only, in which lists and tuples pile up."""
    if not gc.isenabled():  # If another thread turned it off, that one turns it on.
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
