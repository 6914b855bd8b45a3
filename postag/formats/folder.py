"""A folder of results: where each goes, and which are finished."""

import os
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from postag.errors import InputError, OutputError
from postag.files import FilePath, check_writable, remove_drafts, replacing
from postag.fingerprint import fingerprint
from postag.formats.base import formats
from postag.formats.detection import named_by_extension, records_named_by_extension
from postag.formats.sources import COMPRESSIONS, STANDARD_STREAM, Paths, expand

JOURNAL = ".postag-finished"
"""A line for each finished file: a digest of its name, then one of all that it was made from."""


class Item(NamedTuple):
    source: Path
    target: Path
    key: str
    stamp: str


class Folder:
    """A result is finished if the same job wrote it, and neither it nor its input has changed.

    `to` is the results' format, and `has_records` says that the files are read as records.
    """

    def __init__(self, path: FilePath, paths: Paths, to: str | None, has_records: bool) -> None:
        inputs = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        if path == STANDARD_STREAM or not inputs or STANDARD_STREAM in inputs:
            raise OutputError("to tag files into a folder, name the files, and -o FOLDER")
        self.path = _absolute(path)
        self._journal = self.path / JOURNAL
        sources = list(dict.fromkeys(map(_absolute, expand(inputs))))
        named = list(map(_absolute, inputs))
        if any(self.path.resolve().is_relative_to(one.resolve()) for one in named):
            raise OutputError(f"{path}: is part of the input; name a folder outside it")
        root = os.path.commonpath([one if one.is_dir() else one.parent for one in named])
        originals = {source.resolve() for source in sources}
        self._sources: dict[Path, Path] = {}
        for source in sources:
            if not source.is_file():
                raise InputError("only an ordinary file can be tagged into a folder", source)
            name = source.relative_to(root).with_name(_result_name(source, to, has_records))
            if (self.path / name).resolve() in originals:
                raise OutputError(f"{self.path / name}: is also the input; name another folder")
            if (other := self._sources.setdefault(name, source)) != source:
                raise OutputError(f"{other} and {source} would both be written to {name}")

    def __len__(self) -> int:
        return len(self._sources)

    def start(self, job: str) -> list[Item]:
        """Make the folders, and list what is left to do for the job with this fingerprint."""
        for folder in self._folders():
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise OutputError(f"{folder}: cannot make this folder: {error.strerror}") from error
        lines = self._journal.read_text("ascii", "replace") if self._journal.exists() else ""
        stamps = dict(re.findall(r"(\w+) (\w+)\n", lines, re.ASCII))
        left = []
        for name, source in self._sources.items():
            status, target = source.stat(), self.path / name
            state = status.st_size, status.st_mtime_ns, status.st_ctime_ns
            item = Item(
                source, target, fingerprint(str(name)), fingerprint([job, str(source), state])
            )
            if stamps.get(item.key) != _stamp_with_result(item):
                check_writable(target)
                stamps.pop(item.key, None)  # The run may die between a new result and its line.
                left.append(item)
        with replacing(self._journal) as file:
            file.write("".join(f"{key} {stamp}\n" for key, stamp in stamps.items()).encode())
        return left

    def finish(self, item: Item) -> None:
        with self._journal.open("a", encoding="ascii") as file:
            file.write(f"{item.key} {_stamp_with_result(item)}\n")

    def sweep(self) -> None:
        """Remove the drafts of these results that killed processes have left."""
        names = defaultdict(list)
        for name in self._sources:
            names[self.path / name.parent].append(name.name)
        for folder, files in names.items():
            remove_drafts(folder, files)

    def _folders(self) -> list[Path]:
        return sorted({self.path / name.parent for name in self._sources})


def _stamp_with_result(item: Item) -> str:
    """What the journal says of a result that is as it was written."""
    try:
        status = item.target.stat()
    except OSError:
        return os.urandom(16).hex()  # A result that is missing matches no line.
    return fingerprint([item.stamp, status.st_size, status.st_mtime_ns])


def _result_name(source: Path, to: str | None, has_records: bool) -> str:
    """The file's own name, unless its extension would name the wrong format."""
    own = (records_named_by_extension if has_records else named_by_extension)(source)
    if to is None and (has_records or (own is not None and "tags" in formats[own].holds)):
        to = own
    if to == named_by_extension(source):
        return source.name
    compression = source.suffix if source.suffix.lower() in COMPRESSIONS else ""
    plain = Path(source.name.removesuffix(compression))
    stem = plain.stem if own or plain.suffix.lower() == ".txt" else plain.name
    if to == "parquet":  # It has its own compression, and other programs read it behind no other.
        compression = ""
    return f"{stem}.{to if to and to.isalnum() else 'txt'}{compression}"


def _absolute(path: FilePath) -> Path:
    """Workers have their own working folder. A link to a file keeps the name that it was given."""
    given = Path(path)
    return given.resolve() if given.is_dir() else given.parent.resolve() / given.name
