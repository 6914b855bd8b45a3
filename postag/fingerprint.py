"""A digest of a model or of options, which is the same in every process if they are."""

import hashlib
import os
import pickle
from collections.abc import Iterator, Mapping, Set

import attrs
import numpy as np

from postag.frozen import arguments_of


def fingerprint(value: object) -> str:
    """Values that differ never have the same one. A few that are equal have different ones."""
    digest = hashlib.sha256()
    for part in _parts_of(value):
        digest.update(len(part).to_bytes(8) + part)
    return digest.hexdigest()[:32]


def _parts_of(value: object) -> Iterator[bytes]:
    kind = type(value)
    yield f"{kind.__module__}.{kind.__qualname__}".encode()
    if value is None or kind in (str, bytes, int, float, bool):
        yield ascii(value).encode()
    elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
        yield f"{value.dtype} {value.shape}".encode()
        yield value.tobytes()
    elif isinstance(value, Set):
        yield from _parts_of(sorted(map(fingerprint, value)))
    elif isinstance(value, Mapping):
        yield from _parts_of(list(value.items()))
    elif isinstance(value, list | tuple):
        yield str(len(value)).encode()
        for item in value:
            yield from _parts_of(item)
    elif attrs.has(kind):
        yield from _parts_of(arguments_of(value))
    else:
        try:
            yield pickle.dumps(value)
        except pickle.PicklingError, TypeError, AttributeError:
            yield os.urandom(16)  # Nothing is known of it, so it must equal nothing.
