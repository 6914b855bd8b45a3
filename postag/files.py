"""Writing a file so that a failure leaves the old one whole."""

import os
import re
import shutil
import signal
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NoReturn

from postag.errors import OutputError

type FilePath = str | os.PathLike[str]

_DRAFT_STEM = 50  # Characters of a file's name, so that its draft's name is never too long.

_temporary_paths: set[Path] = set()
if hasattr(os, "register_at_fork"):  # A child that is terminated must spare its parent's files.
    os.register_at_fork(after_in_child=_temporary_paths.clear)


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
        with _blaming(path), temporary(_beside(target)) as probe:
            probe.touch(exist_ok=False)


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
        with temporary(_beside(target)) as draft:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)


@contextmanager
def temporary(path: Path) -> Iterator[Path]:
    """Remove this file or folder when the block ends, or if SIGTERM ends the process first."""
    with ExitStack() as stack:
        # By default SIGTERM runs no `finally`. A program's own handler is left in charge.
        if signal.getsignal(signal.SIGTERM) is signal.SIG_DFL:
            with suppress(ValueError):  # Only the main thread can set a handler.
                signal.signal(signal.SIGTERM, _terminate)
                stack.callback(_restore_sigterm)
        stack.callback(_temporary_paths.discard, path)
        stack.callback(_remove, path)
        _temporary_paths.add(path)
        yield path


def remove_temporary_paths() -> None:
    """Clean up for every open `temporary` block, in a process that is about to end abruptly."""
    for path in _temporary_paths.copy():
        _remove(path)


def remove_drafts(folder: Path, names: Iterable[str]) -> None:
    """Remove what killed processes have left of their attempts to replace these files."""
    stems = {name[:_DRAFT_STEM] for name in names}
    for path in folder.iterdir():
        if (draft := re.fullmatch(r"\.(.+)\.[0-9a-f]{8}\.part", path.name)) and draft[1] in stems:
            path.unlink(missing_ok=True)


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()


def _terminate(number: int, frame: object) -> NoReturn:
    remove_temporary_paths()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # The first process of a container is immune to the default action.


def _restore_sigterm() -> None:
    if signal.getsignal(signal.SIGTERM) is _terminate:
        with suppress(ValueError):  # A generator may be closed by another thread.
            signal.signal(signal.SIGTERM, signal.SIG_DFL)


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
