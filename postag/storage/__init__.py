"""Model files: a ZIP of versioned JSON and arrays, safe to take from a stranger.

docs/model-files.md describes the format.
"""

import io
from pathlib import Path
from typing import BinaryIO

from postag.errors import MissingExtraError, ModelFileError
from postag.files import FilePath, replacing
from postag.storage.archive import FORMAT_VERSION, open_archive, write_archive
from postag.storage.values import Builder, Describer

__all__ = ["FORMAT_VERSION", "load", "load_bytes", "save", "saved_bytes"]


def save(model: object, path: FilePath) -> None:
    """Write a registered attrs object. The same object always gives the same bytes."""
    with replacing(path) as file:
        _write(model, file)


def saved_bytes(model: object) -> bytes:
    """What `save` would write."""
    file = io.BytesIO()
    _write(model, file)
    return file.getvalue()


def load[Model](path: FilePath, expected: type[Model]) -> Model:
    """Read an object of this class. Building it again runs all of its own checks."""
    try:
        with Path(path).open("rb") as file:
            return _read(file, expected, path)
    except OSError as error:
        raise ModelFileError(f"{path}: cannot read: {error.strerror}") from error


def load_bytes[Model](data: bytes, expected: type[Model], name: str) -> Model:
    """The same from `saved_bytes`. Errors start with `name`."""
    return _read(io.BytesIO(data), expected, name)


def _read[Model](file: BinaryIO, expected: type[Model], path: FilePath) -> Model:
    try:
        with open_archive(file) as (description, read_member):
            model = Builder(read_member).build(description)
    except MissingExtraError:
        raise
    except ModelFileError as error:
        raise ModelFileError(f"{path}: {error}") from error
    except Exception as error:  # An edited file can make any library or constructor fail.
        raise ModelFileError(f"{path}: damaged model file: {error}") from error
    if not isinstance(model, expected):
        raise ModelFileError(f"{path}: holds a {type(model).__name__}, not a {expected.__name__}")
    return model


def _write(model: object, file: BinaryIO) -> None:
    describer = Describer()
    write_archive(file, describer.describe(model), describer.members)
