"""Tagging many files into a folder, in this process or as the tasks of a cluster."""

from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import attrs

from postag.errors import PostagError
from postag.files import FilePath
from postag.fingerprint import fingerprint
from postag.formats.base import formats
from postag.formats.folder import Folder, Item
from postag.formats.reading import Reader
from postag.formats.sources import Paths
from postag.pipeline.records import RecordTagging
from postag.progress import progress
from postag.taggers.base import Tagger
from postag.taggers.streaming import Tagging

type Outcomes = Iterable[tuple[Item, BaseException | None]]
"""Files as their work ends, each with its error if it failed."""


class FolderReport(NamedTuple):
    """How many files were tagged now, and how many had been finished before."""

    tagged: int
    skipped: int

    def __str__(self) -> str:
        return f"files tagged: {self.tagged:,}; finished before: {self.skipped:,}"


def _as_tagging(tagger: Tagger | Tagging | RecordTagging) -> Tagging | RecordTagging:
    return Tagging(tagger) if isinstance(tagger, Tagger) else tagger


@attrs.frozen
class FolderJob:
    """What is done to each file. `workers` is the number of threads for one file."""

    tagging: Tagging | RecordTagging = attrs.field(converter=_as_tagging)
    reader: Reader = attrs.Factory(Reader)
    to: str | None = None
    workers: int = 1

    def __attrs_post_init__(self) -> None:
        if self.to is not None:
            formats[self.to]  # An unknown name is refused once, and not for each file.

    def run(self, paths: Paths, folder: FilePath) -> FolderReport:
        """Tag each file into one of the same name in `folder`, unless that is already finished.

        A file that fails stops no other: its error is raised at the end.
        """
        return self.complete(self.results(paths, folder), self._one_by_one)

    def results(self, paths: Paths, folder: FilePath) -> Folder:
        """Where each result goes. One that would replace an input or another is refused."""
        return Folder(folder, paths, self.to, isinstance(self.tagging, RecordTagging))

    def complete(self, results: Folder, work: Callable[[list[Item]], Outcomes]) -> FolderReport:
        """`run`, for any `work` that calls `tag_file` on each file that is left."""
        left = results.start(fingerprint([version("postag"), self.tagging, self.reader, self.to]))
        failed = {}
        with progress("Tagging", len(left)) as advance:
            for item, error in work(left) if left else ():
                if error is None:
                    results.finish(item)
                else:
                    failed[item] = error
                advance(1)
        results.sweep()
        errors = [failed[item] for item in left if item in failed]
        if len(errors) > 1:
            counts = f"{len(errors):,} of {len(results):,} files failed"
            raise PostagError(f"{counts}, the first with: {errors[0]}") from errors[0]
        if errors:
            raise errors[0]
        return FolderReport(len(left), len(results) - len(left))

    def tag_file(self, source: Path, target: Path) -> None:
        self.tagging.files(source, target, reader=self.reader, to=self.to, workers=self.workers)

    def _one_by_one(self, items: list[Item]) -> Iterator[tuple[Item, PostagError | None]]:
        for item in items:
            try:
                self.tag_file(item.source, item.target)
            except PostagError as error:
                yield item, error.with_traceback(None)  # Its frames would keep the file's data.
            else:
                yield item, None
