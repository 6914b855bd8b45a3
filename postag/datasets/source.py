"""Finding a corpus on this computer, or fetching it into the cache."""

import os
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import attrs

from postag.datasets.download import NotPublishedError, download
from postag.errors import DatasetError
from postag.files import FilePath

# Where corpora lie within a data folder: NLTK's layout, and that of a whole UD release.
_SHELVES = ("corpora", "nltk_data/corpora", "ud", "corpora/ud", "ud-treebanks-v*")
_SYSTEM_FOLDERS = [sys.prefix, f"{sys.prefix}/share", f"{sys.prefix}/lib"] + (
    [os.environ.get("APPDATA", "C:"), "C:", "D:", "E:"]
    if os.name == "nt"
    else ["/usr/share", "/usr/local/share", "/usr/lib", "/usr/local/lib"]
)
_BROKEN_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)


@attrs.frozen
class Source:
    """A corpus published at `url` as a ZIP of one folder.

    `pattern` is a regular expression for the paths of its data files within that folder. A copy on
    this computer is a folder or a ZIP called `name`, or whatever the expression `aliases` matches:
    its name alone, or `parent/name`. `if_missing` is the advice for a `url` that leads nowhere.
    """

    name: str
    url: str
    pattern: str
    aliases: str | None = None
    if_missing: str | None = None

    def files(self, folder: FilePath | None = None) -> list[Path]:
        """The data files of the first copy that is found, in sorted order."""
        places = data_path(folder)
        readable = (place for place in places if os.access(place, os.R_OK))
        for copy in (copy for place in readable for copy in self._copies_in(place)):
            if files := self._files_in(copy if copy.is_dir() else self._unpacked(copy)):
                return files
        cached = cache_folder() / self.name
        return self._files_in(cached) or self._download(cached, places)

    def _copies_in(self, place: Path) -> Iterator[Path]:
        named = re.compile(f"({self.aliases or re.escape(self.name)})(\\.zip)?", re.IGNORECASE)
        shelves = [place, *(shelf for pattern in _SHELVES for shelf in _newest(place, pattern))]
        # In sorted order a folder comes before the ZIP that NLTK leaves beside it.
        entries = [place, *(entry for shelf in shelves for entry in sorted(shelf.glob("*")))]
        for entry in entries:
            is_named = any(map(named.fullmatch, (entry.name, f"{entry.parent.name}/{entry.name}")))
            if is_named and (entry.is_dir() or entry.suffix.lower() == ".zip"):
                yield entry

    def _files_in(self, folder: Path) -> list[Path]:
        paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
        return [paths[name] for name in sorted(paths) if re.fullmatch(self.pattern, name)]

    def _unpacked(self, archive: Path) -> Path:
        try:
            # A changed archive gets a new folder, so that no stale copy is ever read.
            target = cache_folder() / f"{self.name}-{zlib.crc32(archive.read_bytes()):08x}"
            if not self._files_in(target):
                with _scratch_beside(target) as scratch:
                    self._unpack(archive, scratch, target)
        except (*_BROKEN_ARCHIVE, OSError) as error:
            raise DatasetError(f"{archive}: cannot unpack: {error}") from error
        return target

    def _unpack(self, archive: Path, scratch: Path, target: Path) -> None:
        """Move the archive's data files, and its terms of use, to `target`: all or none."""
        wanted = re.compile(f"[^/]+/(({self.pattern})|README[^/]*|LICENSE[^/]*)")
        with zipfile.ZipFile(archive) as opened:
            members = [member for member in opened.namelist() if wanted.fullmatch(member)]
            opened.extractall(scratch / "unpacked", members)
        found = next(filter(self._files_in, sorted(scratch.glob("unpacked/*"))), None)
        if found is None:
            raise zipfile.BadZipFile(f"it holds none of the files of {self.name}")
        try:
            if target.exists() and not self._files_in(target):
                target.rename(scratch / "emptied")
            found.rename(target)
        except OSError:
            if not self._files_in(target):  # Otherwise another process was quicker.
                raise

    def _download(self, target: Path, places: list[Path]) -> list[Path]:
        by_hand = (
            f"put it as {self.name}.zip in {places[0]}, or in a folder that you name with folder= "
            "or POSTAG_DATA"
        )
        with _scratch_beside(target) as scratch:
            try:
                download(self.url, scratch / "download.zip", f"Downloading {self.name}")
                self._unpack(scratch / "download.zip", scratch, target)
            except NotPublishedError as error:
                advice = self.if_missing or f"the corpus has moved; find it, and {by_hand}"
                raise DatasetError(
                    f"there is nothing at {self.url} (HTTP 404). The network is fine, but {advice}"
                ) from error
            except (*_BROKEN_ARCHIVE, OSError) as error:
                raise DatasetError(
                    f"{self.name} was not found, and its download failed: {_cause(error)}. Fetch "
                    f"{self.url} some other way, and {by_hand}"
                ) from error
        return self._files_in(target)


def data_path(folder: FilePath | None = None) -> list[Path]:
    """The folders to search: the user's, then those that NLTK searches."""
    named = [] if folder is None else [os.fspath(folder)]
    if named and not Path(named[0]).expanduser().exists():
        raise DatasetError(f"{folder}: no such folder")
    variables = (os.environ.get(name, "") for name in ("POSTAG_DATA", "NLTK_DATA"))
    listed = [entry for value in variables for entry in value.split(os.pathsep) if entry]
    listed += [f"{parent}/nltk_data" for parent in ("~", *_SYSTEM_FOLDERS)]
    # Unlike Path.expanduser, this does not raise where there is no home folder.
    return [Path(path).absolute() for path in map(os.path.expanduser, [*named, *listed])]


def cache_folder() -> Path:
    """`$POSTAG_CACHE`, or postag's folder in the system's usual place for caches."""
    if chosen := os.environ.get("POSTAG_CACHE"):
        return Path(chosen).expanduser()
    return Path(import_module("pooch").os_cache("postag"))


def _newest(place: Path, pattern: str) -> list[Path]:
    """The matches of a glob, with v2.16 before v2.9."""
    return sorted(place.glob(pattern), key=lambda path: (len(path.name), path.name), reverse=True)


@contextmanager
def _scratch_beside(target: Path) -> Iterator[Path]:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch = TemporaryDirectory(prefix=".partial-", dir=target.parent)
    except OSError as error:
        raise DatasetError(
            f"{target.parent}: cannot write: {error.strerror}; set POSTAG_CACHE to another folder"
        ) from error
    with scratch as folder:
        yield Path(folder)


def _cause(error: BaseException) -> str:
    """The innermost error: "Connection refused" rather than the three layers around it."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return str(getattr(error, "strerror", None) or error)
