"""The files of the kernel cache: one an entry, with a checksum, and replaced in one step.

There is no index and no lock. Processes that race for an entry write equivalent files.
"""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numba

from postag.errors import OutputError
from postag.files import replacing

_CHECKSUM_SIZE = hashlib.sha256().digest_size


def read_entry(name: str) -> tuple[bytes, Path] | None:
    """Return an entry and its folder, or None if it is missing, unreadable or damaged."""
    for folder in _folders():
        with suppress(OSError):
            stored = (folder / name).read_bytes()
            content = stored[_CHECKSUM_SIZE:]
            if stored[:_CHECKSUM_SIZE] == _checksum(name, content):
                return content, folder
        if _is_writable(folder):
            break  # The entry belongs here, so that this folder alone can be shipped.
    return None


def write_entry(name: str, content: bytes) -> Path:
    """Store an entry in the first writable folder, and return that folder."""
    folder = next(filter(_is_writable, _folders()), None)
    if folder is None:
        raise OutputError("no folder is writable; set NUMBA_CACHE_DIR to one")
    with replacing(folder / name) as file:
        file.write(_checksum(name, content) + content)
    return folder


def _checksum(name: str, content: bytes) -> bytes:
    """The name is included, so that a sound file under another entry's name is refused."""
    return hashlib.sha256(name.encode() + content).digest()


def _folders() -> Iterator[Path]:
    if chosen := cast(Any, numba.config).CACHE_DIR:
        yield Path(chosen, "postag").absolute()
    yield Path(__file__).with_name("__pycache__")
    with suppress(RuntimeError):  # A user in a container may have no home folder.
        yield _user_cache() / "numba" / "postag"


def _user_cache() -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local")
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Caches"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")


def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK | os.X_OK)
