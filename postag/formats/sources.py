"""Where text comes from: files, compressed files, folders and standard input."""

import codecs
import io
import os
import re
import sys
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO, Any, BinaryIO

import numpy as np

from postag.errors import InputError, InputTypeError, OptionError
from postag.files import FilePath
from postag.threads import arrivals

type Paths = FilePath | Iterable[FilePath]
"""A file, a folder, "-" for standard input, or several of these."""

STANDARD_STREAM = "-"
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
BLOCK_SIZE = 1 << 18  # With its words and their scores, a block stays in the processor's cache.
PAUSE_SECONDS = 0.05  # Longer than a busy program leaves between two writes.
TRICKLE_SECONDS = 1.0  # A pipe that never pauses is still answered this often.

_HIDDEN_OR_ABOUT = re.compile(
    r"(\.|~\$).*|(README|LICEN[CS]E|COPYING|CONTENTS|CONTRIBUTING)(\.\w+)?"
    r"|_SUCCESS|_(common_)?metadata"  # Spark and Dask leave these beside the parts of a table.
)
_NOT_TEXT = {
    b"PK\x03\x04": "a ZIP archive, a document, or a spreadsheet that is not called .xlsx",
    b"\xd0\xcf\x11\xe0": "an older Word or Excel file",
    b"{\\rtf": "an RTF document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"%PDF-": "a PDF document",
    b"PAR1\x15": "a Parquet file",
    b"\x1f\x8b": "compressed with gzip, but not called .gz",
}
_ENCODING_ADVICE = "name its encoding with --encoding or encoding=, such as cp1252 or utf-16"


def expand(paths: Paths) -> list[str]:
    """The files meant. A folder gives all below it by name, and a warning names what it skips."""
    if isinstance(paths, io.IOBase):
        raise InputTypeError('pass a path or "-", not an open file')
    files = []
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        if not isinstance(path, str | os.PathLike):
            raise InputTypeError(f"pass a path or a list of paths, not {path!r:.40}")
        name = os.fspath(path)
        with _blaming(name):
            if name == STANDARD_STREAM:
                files.append(name)
            elif Path(name).is_dir():
                skipped: list[str] = []
                found = list(_files_below(Path(name), skipped))
                if skipped:
                    warnings.warn(f"skipped, as no input: {', '.join(skipped)}", stacklevel=1)
                if not found:
                    raise InputError("this folder has no files to read", name)
                files += found
            else:
                Path(name).stat()  # A missing file is named before any work starts.
                files.append(name)
    return files


def read_text(path: FilePath, encoding: str | None = None) -> str:
    """All of a file, with no BOM and with "\\n" for every line end."""
    return b"".join(read_blocks(path, encoding)).decode()


def read_bytes(path: FilePath) -> bytes:
    with _blaming(shown(path)), _open_bytes(path) as file:
        return file.read()


def read_blocks(
    path: FilePath,
    encoding: str | None = None,
    size: int = BLOCK_SIZE,
    shows_bom: bool = False,
    keeps_line_ends: bool = False,
) -> Iterator[bytes]:
    """`read_text` piece by piece, in UTF-8. An empty block says that a pipe has fallen silent.

    With `shows_bom`, a BOM comes as a block of its own: the very object `codecs.BOM_UTF8`.
    With `keeps_line_ends`, CR and CRLF stay as they are, and no block ends inside a CRLF.
    """
    name, encoding = shown(path), encoding or "UTF-8"
    try:
        "".encode(encoding)  # Refuses codecs that are not for text, too.
        characters = codecs.getincrementaldecoder(encoding)()
        decoder = io.IncrementalNewlineDecoder(characters, translate=not keeps_line_ends)
    except LookupError, ValueError:
        raise OptionError(f"there is no encoding {encoding!r}; try utf-8 or cp1252") from None
    line, at_start, is_utf8 = 1, True, codecs.lookup(encoding).name == "utf-8"
    misread = f"this is not {encoding}; {_ENCODING_ADVICE}"
    with _blaming(name), _open_bytes(path) as file:
        for raw in _arrivals(file, size):
            if raw is None:
                yield b""
                continue
            for start in filter(raw.startswith, _NOT_TEXT if at_start else ()):
                raise InputError(f"this is {_NOT_TEXT[start]}; save it as CSV or text", name)
            try:
                block = _recoded(raw, decoder, is_utf8)
            except UnicodeError as error:
                if isinstance(error, UnicodeDecodeError):
                    line += error.object.count(b"\n", 0, error.start)
                raise InputError(misread, name, line) from None
            if block and at_start and needs_bom(block):
                if not block.startswith(codecs.BOM_UTF8):
                    raise InputError(misread, name, line)
                block, at_start = block.removeprefix(codecs.BOM_UTF8), False
                if shows_bom:
                    yield codecs.BOM_UTF8
            if block:
                line, at_start = line + count_lines(block), False
                yield block


def needs_bom(start: bytes) -> bool:
    """Whether UTF-8 that starts so would pass for a BOM, or for UTF-16 with its many NULs."""
    return start.startswith(codecs.BOM_UTF8) or b"\0" in start[:4]


def count_lines(data: bytes) -> int:
    """`data.count(b"\\n")`, several times faster."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


def shown(path: FilePath) -> str:
    """What messages call a source."""
    return "standard input" if path == STANDARD_STREAM else os.fspath(path)


def extension_of(path: FilePath) -> str:
    """The extension before any compression's, in lower case and without its dot."""
    file = Path(os.fspath(path).lower())
    return Path(file.stem if file.suffix in COMPRESSIONS else file).suffix[1:]


def total_size(files: Iterable[str]) -> int | None:
    """How many bytes there are to read, if that can be known."""
    paths = [Path(file) for file in files]
    known = all(path.is_file() and path.suffix.lower() not in COMPRESSIONS for path in paths)
    return sum(path.stat().st_size for path in paths) if known else None


@contextmanager
def through_compression(file: BinaryIO, path: FilePath, mode: str) -> Iterator[BinaryIO]:
    """`file`, behind the compression that the extension of `path` names."""
    module = COMPRESSIONS.get(Path(path).suffix.lower())
    if module is None:
        yield file
    elif module == "gzip":  # Its header would hold the time and the name of the draft file.
        with import_module(module).GzipFile("", mode, 6, file, mtime=0) as compressed:
            yield compressed
    else:
        with import_module(module).open(file, mode) as compressed:
            yield compressed


@contextmanager
def _open_bytes(path: FilePath) -> Iterator[BinaryIO]:
    # Without a buffer, a read does not wait for a pipe to fill it.
    if path == STANDARD_STREAM:
        if sys.stdin is None:
            raise OSError("it is closed")
        yield getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
        return
    import lzma
    import zlib

    with Path(path).open("rb", buffering=0) as file, through_compression(file, path, "rb") as plain:
        try:
            yield plain
        except (EOFError, zlib.error, lzma.LZMAError) as error:
            raise OSError(str(error)) from error


def _recoded(raw: bytes, decoder: io.IncrementalNewlineDecoder, is_utf8: bool) -> bytes:
    before = decoder.getstate()
    text = decoder.decode(raw, final=not raw)
    is_unchanged = is_utf8 and b"\r" not in raw and before == decoder.getstate() == (b"", 0)
    return raw if is_unchanged else text.encode()


def _arrivals(file: BinaryIO, size: int) -> Iterator[bytes | None]:
    """Blocks, with `None` for each pause of a pipe and an empty block at the end."""
    if file.seekable():
        yield from iter(partial(file.read, size), b"")
    else:
        last_pause = time.monotonic()
        for blocks in arrivals(_blocks_of_pipe(file, size), size, len, PAUSE_SECONDS):
            if blocks:
                yield b"".join(blocks)
            if not blocks or time.monotonic() > last_pause + TRICKLE_SECONDS:
                last_pause = time.monotonic()
                yield None
    yield b""


def _blocks_of_pipe(file: BinaryIO, size: int) -> Iterator[bytes]:
    while (raw := file.read(size)) != b"":
        if raw is None:  # A pipe that does not block is empty for now.
            time.sleep(PAUSE_SECONDS / 10)
        else:
            yield raw


def is_redirected_to(path: FilePath, streams: Iterable[IO[Any]]) -> bool:
    """Whether the shell has sent one of these streams, such as `sys.stdout`, to this file."""
    for stream in streams:
        with suppress(OSError, ValueError, AttributeError):  # It is closed, or is no file.
            if Path(path).is_file() and os.path.samestat(
                os.fstat(stream.fileno()), Path(path).stat()
            ):
                return True
    return False


def _files_below(folder: Path, skipped: list[str]) -> Iterator[str]:
    for path in sorted(folder.iterdir()):
        is_output = is_redirected_to(path, [sys.stdout, sys.stderr])
        if is_output or _HIDDEN_OR_ABOUT.fullmatch(path.name) or _lists_files(path):
            skipped.append(str(path))
        else:
            yield from _files_below(path, skipped) if path.is_dir() else [str(path)]


def _lists_files(path: Path) -> bool:
    """Whether this is the index in which one of NLTK's corpora gives each file's category."""
    if path.name not in ("cats.txt", "categories.txt"):
        return False
    with path.open(errors="replace") as file:
        first = file.readline(200).split()
    return len(first) > 1 and (path.parent / first[0]).is_file()


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror or error}", name) from error
