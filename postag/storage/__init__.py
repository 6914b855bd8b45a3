"""Model files: a ZIP of versioned JSON and arrays, safe to take from a stranger.

docs/model-files.md describes the format.
"""

import io
from typing import BinaryIO, TypeVar

from postag.errors import MissingExtraError, ModelFileError
from postag.files import FilePath, replacing
from postag.storage.archive import FORMAT_VERSION, open_archive, write_archive
from postag.storage.values import Reader, Writer

__all__ = ["FORMAT_VERSION", "load", "save", "saved_bytes"]

Model = TypeVar("Model")


def save(model: object, path: FilePath) -> None:
    """Write a registered attrs object. The same object always gives the same bytes."""
    with replacing(path) as file:
        _write(model, file)


def saved_bytes(model: object) -> bytes:
    """What `save` would write."""
    file = io.BytesIO()
    _write(model, file)
    return file.getvalue()


def load(path: FilePath, expected: type[Model]) -> Model:
    """Read an object of this class. Building it again runs all of its own checks."""
    try:
        with open_archive(path) as (description, read_member):
            model = Reader(read_member).build(description)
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
    writer = Writer()
    write_archive(file, writer.describe(model), writer.members)
