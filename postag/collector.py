"""Building many small objects without the cycle collector walking them again and again."""

import gc


class collector_paused:
    """A context for a short while only, in which lists and tuples pile up.

    It is a class because a generator would cost more than a short sentence takes to tag.
    """

    __slots__ = ("_was_enabled",)

    def __enter__(self) -> None:
        self._was_enabled = gc.isenabled()
        if self._was_enabled:
            gc.disable()

    def __exit__(self, *_: object) -> None:
        if self._was_enabled:  # If another thread turned it off, that one turns it on.
            gc.enable()
