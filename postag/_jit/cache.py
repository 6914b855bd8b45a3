"""The kernel cache, which takes the place of Numba's own.

Numba's trusts damaged files, misses edits to other modules, and ignores a read-only folder. In
this one, every fault is a miss: the kernel is compiled again, and its entry is replaced.
"""

import pickle
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from postag._jit.cache_files import read_entry, write_entry
from postag._jit.cache_key import cache_key
from postag._jit.versions import IS_TESTED
from postag.errors import OutputError

_caches: list[KernelCache] = []
_announcements: list[Callable[[], None]] = []


class KernelCache:
    """The compiled forms of one kernel. Numba calls `load_overload` and `save_overload`."""

    def __init__(self, dispatcher: Any) -> None:
        self.dispatcher = dispatcher
        self.folders: dict[str, Path] = {}  # Where each entry that was loaded or saved lies.
        self.problem = "this version of Numba does not use postag's cache"
        self._null_cache = getattr(dispatcher, "_cache", None)

    def __getattr__(self, name: str) -> Any:
        """Leave whatever else Numba asks of a cache to its own cache that stores nothing."""
        return getattr(self._null_cache, name)

    def load_overload(self, *arguments: Any, **_: Any) -> Any:
        with suppress(Exception):
            if (compiled := self._load(*arguments[:2])) is not None:
                return compiled
        while _announcements:
            with suppress(OSError):  # Standard error may be on the same full disk.
                _announcements.pop()()
        return None

    def save_overload(self, *arguments: Any, **_: Any) -> None:
        try:
            self._save(*arguments[:2])
        except Exception as error:
            self.problem = str(error)

    def _load(self, signature: Any, context: Any) -> Any:
        from numba.core.compiler import CompileResult

        name = self._name(signature, context)
        if (entry := read_entry(name)) is None:
            return None
        content, folder = entry
        _prepare_to_load(context)
        compiled = CompileResult._rebuild(context, *pickle.loads(content))  # type: ignore[no-untyped-call]
        self.folders[name] = folder
        return compiled

    def _save(self, signature: Any, compiled: Any) -> None:
        if compiled.lifted or compiled.library.has_dynamic_globals:
            raise OutputError("its code holds addresses that are valid in one process only")
        name = self._name(signature, compiled.target_context)
        self.folders[name] = write_entry(name, pickle.dumps(compiled._reduce()))

    def _name(self, signature: Any, context: Any) -> str:
        key = cache_key(self.dispatcher, tuple(signature), context.codegen().magic_tuple())
        return f"{self.dispatcher.__name__}-{key[:32]}.nbc"


def attach_cache(dispatcher: Any) -> None:
    _caches.append(KernelCache(dispatcher))
    with suppress(AttributeError):
        dispatcher._cache = _caches[-1]


def on_first_compilation(announce: Callable[[], None]) -> None:
    """Call `announce` once, when a kernel is first found missing from the cache."""
    _announcements.append(announce)


def cache_contents() -> Counter[Path]:
    """Count the entries that this process has used, by folder. Raise if one could not be saved."""
    for cache in _caches:
        if len(cache.folders) < len(cache.dispatcher.signatures):
            name = cache.dispatcher.__name__
            raise OutputError(f"cannot cache the kernel {name}: {cache.problem}")
    return Counter(folder for cache in _caches for folder in cache.folders.values())


def _prepare_to_load(context: Any) -> None:
    """Define the symbols that cached code links to.

    Numba does so by importing its whole compiler and SciPy, a third of a short run. Its runtime
    alone is enough, but only a tested release is trusted on that: a missing symbol is a crash.
    """
    if IS_TESTED:
        with suppress(Exception):
            from numba.core.runtime.nrt import rtsys

            rtsys.initialize(context)
            return
    context.refresh()
