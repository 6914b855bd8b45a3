"""What the conformance checks share: naming a broken rule, and the rules about copies."""

import copy
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from postag import storage
from postag.arrays import require
from postag.errors import PluginError
from postag.registry import Registry


class ConformanceError(PluginError, AssertionError):
    """A failed check. The message names the plug-in and the rule that it broke."""

    __module__ = "postag.testing"  # A traceback shows the name that users import.


def check_copies[Plugin](
    plugin: Plugin, registry: Registry[Any], results: Callable[[Plugin], object]
) -> None:
    """A copy must act like the original: by pickle, and by a model file if it is registered."""
    cls, expected = type(plugin), results(plugin)
    with checking(plugin, "survive pickling, as process pools need"):
        # Pickle cannot name a class that was defined in a function; deepcopy takes the same steps.
        named = getattr(sys.modules.get(cls.__module__), cls.__qualname__, None) is cls
        twin = pickle.loads(pickle.dumps(plugin)) if named else copy.deepcopy(plugin)
        same(results(twin), expected)
    if registry.name_of(cls) is not None:
        with checking(plugin, "survive a model file"), TemporaryDirectory() as folder:
            storage.save(plugin, Path(folder, "model.postag"))
            same(results(storage.load(Path(folder, "model.postag"), cls)), expected)


def same(found: object, expected: object) -> None:
    while found != expected and isinstance(found, list) and isinstance(expected, list):
        differences = (pair for pair in zip(found, expected, strict=False) if pair[0] != pair[1])
        if (first := next(differences, None)) is None:
            break
        found, expected = first
    require(found == expected, f"it gave {found!r:.80} in place of {expected!r:.80}")


@contextmanager
def checking(plugin: object, rule: str) -> Iterator[None]:
    """Turn whatever goes wrong in the block into a breach of this rule."""
    try:
        yield
    except Exception as error:
        name = (plugin if isinstance(plugin, type) else type(plugin)).__name__
        plain = type(error) in (ValueError, PluginError)
        raise ConformanceError(f"{name} must {rule}: {error if plain else repr(error)}") from error
