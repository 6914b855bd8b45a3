"""A part of a model that is not built until it is needed."""

import threading
from collections.abc import Callable


class Deferred[Part]:
    """Calls `build` once, on first use. `layers` names what the part predicts."""

    def __init__(self, build: Callable[[], Part], layers: tuple[str, ...]) -> None:
        self.layers, self._build = layers, build
        self._part: Part | None = None
        self._lock = threading.Lock()

    def get(self) -> Part:
        with self._lock:
            if self._part is None:
                self._part = self._build()
            return self._part


def built[Part](value: Part | Deferred[Part]) -> Part:
    """The value itself, or the part that it stands for."""
    return value.get() if isinstance(value, Deferred) else value
