"""Writing a file so that a failure leaves the old one whole."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

from postag.errors import OutputError

FilePath: TypeAlias = str | os.PathLike[str]

_DRAFT_STEM = 50  # Characters of a file's name, so that its draft's name is never too long.


def check_writable(path: FilePath, inputs: Iterable[FilePath] = ()) -> None:
    """Refuse an output path before the work starts: one that cannot be written, or an input."""
    if path == "-":
        raise OutputError("this cannot go to standard output; name a file")
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise OutputError(f"{path}: is a folder; name a file")
    if target.is_file() and any(Path(p).exists() and target.samefile(p) for p in inputs):
        raise OutputError(f"{path}: is also the input; name another file")
    if target.exists() and not os.access(target, os.W_OK):
        raise OutputError(f"{path}: cannot write: the file is read-only")
    if not _is_stream(path):
        with _blaming(path):
            probe = _beside(target)
            probe.touch(exist_ok=False)
            probe.unlink()


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """Open a new file that takes the place of `path` once the block has ended well."""
    with _blaming(path):
        if _is_stream(path):
            fd = _descriptor_of(path)
            with Path(path).open("wb") if fd is None else os.fdopen(os.dup(fd), "wb") as file:
                yield file
            return
        target = Path(os.path.realpath(path))
        draft = _beside(target)
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def remove_drafts(folder: Path, names: Iterable[str]) -> None:
    """Remove what killed processes have left of their attempts to replace these files."""
    stems = {name[:_DRAFT_STEM] for name in names}
    for path in folder.iterdir():
        if (draft := re.fullmatch(r"\.(.+)\.[0-9a-f]{8}\.part", path.name)) and draft[1] in stems:
            path.unlink(missing_ok=True)


def _is_stream(path: FilePath) -> bool:
    """Whether this is a device or a pipe, which can be written but not replaced."""
    target = Path(path)
    is_device = target.exists() and not (target.is_file() or target.is_dir())
    return is_device or _descriptor_of(path) is not None


def _descriptor_of(path: FilePath) -> int | None:
    """The open file that a name such as /dev/stdout stands for. Opening it anew would empty it."""
    name = os.path.normpath(path)
    numbered = re.fullmatch(r"/(?:dev|proc/self)/fd/(\d{1,9})", name)
    return int(numbered[1]) if numbered else {"/dev/stdout": 1, "/dev/stderr": 2}.get(name)


def _beside(target: Path) -> Path:
    return target.with_name(f".{target.name[:_DRAFT_STEM]}.{os.urandom(4).hex()}.part")


@contextmanager
def _blaming(path: FilePath) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"{path}: cannot write: {error.strerror or error}") from error
