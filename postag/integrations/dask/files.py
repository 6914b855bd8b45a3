# mypy: disable-error-code="import-not-found, no-untyped-call"
"""Tagging many files into a folder, one task a file. Text never passes through the scheduler."""

import os
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any, NamedTuple

import dask.config
from dask.base import tokenize
from distributed import Client, KilledWorker, as_completed

from postag.errors import ModelFileError, OptionError, PostagError
from postag.files import FilePath
from postag.formats.base import formats
from postag.formats.reading import Reader
from postag.formats.sources import Paths
from postag.frozen import arguments_of
from postag.integrations.dask.folder import Folder, Item
from postag.integrations.dask.shipping import packed, unpacked
from postag.progress import progress
from postag.storage import saved_bytes
from postag.taggers.base import Tagger
from postag.taggers.streaming import Tagging


class FolderReport(NamedTuple):
    """How many files were tagged now, and how many had been finished before."""

    tagged: int
    skipped: int

    def __str__(self) -> str:
        return f"files tagged: {self.tagged:,}; finished before: {self.skipped:,}"


def tag_files(
    tagger: Tagger | Tagging,
    paths: Paths,
    folder: FilePath,
    scheduler: Client | str,
    *,
    reader: Reader | None = None,
    to: str | None = None,
    workers: int = 1,
) -> FolderReport:
    """Tag each file into one of the same name in `folder`, unless that is already finished.

    The cluster must see the files and the folder at the same paths. A file that fails stops no
    other: its error is raised at the end. `workers` is the number of threads for one file.
    """
    tagging = tagger if isinstance(tagger, Tagging) else Tagging(tagger)
    options = {"reader": reader or Reader(), "to": to}
    if to is not None:
        formats[to]  # An unknown name is refused once, and not for each file.
    results = Folder(folder, [paths] if isinstance(paths, str | os.PathLike) else list(paths), to)
    with _connected(scheduler) as client:
        left = results.start(_fingerprint(tagging, options))
        errors = _run(client, (tagging, {**options, "workers": workers}), left, results)
    results.sweep()
    if len(errors) > 1:
        counts = f"{len(errors):,} of {len(results):,} files failed"
        raise PostagError(f"{counts}, the first with: {errors[0]}") from errors[0]
    if errors:
        raise errors[0]
    return FolderReport(len(left), len(results) - len(left))


def _run(client: Any, job: object, items: list[Item], results: Folder) -> list[BaseException]:
    """Note each file as it is finished, and return the errors in the order of the files."""
    if not items:
        return []
    # Dask would advise scattering the model, which would then be lost with a worker.
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
        shipped = client.compute(packed(job))
    sources, targets = [item.source for item in items], [item.target for item in items]
    futures = client.map(_tag_file, sources, targets, job=shipped, pure=False)
    item_of, errors = dict(zip(futures, items, strict=True)), {}
    with progress("Tagging", len(items)) as advance:
        for future in as_completed(futures, loop=client.loop):
            item = item_of.pop(future)
            if future.cancelled():
                raise PostagError("the cluster dropped the job; run it again to tag the rest")
            if (error := future.exception()) is None:
                results.finish(item)
            elif isinstance(error, KilledWorker):
                errors[item] = PostagError(f"{item.source}: each worker that took this file died")
            else:
                errors[item] = error
            future.release()  # Or Dask would tag the file again if its worker died later.
            advance(1)
    return [errors[item] for item in items if item in errors]


def _tag_file(source: Path, target: Path, job: bytes) -> None:
    tagging, options = unpacked(job)
    tagging.files(source, target, **options)


def _connected(scheduler: Client | str) -> Any:
    """A context that gives a client, and closes it only if it was opened here."""
    if not isinstance(scheduler, str):
        return nullcontext(scheduler)
    try:
        return Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OptionError(f"cannot reach a Dask scheduler at {scheduler!r}: {error}") from error


def _fingerprint(tagging: Tagging, options: object) -> str:
    """The same in every process, as long as the model and the options are."""
    arguments = arguments_of(tagging)
    with suppress(ModelFileError):  # A model file has one spelling, which a pickle may not.
        arguments["tagger"] = saved_bytes(tagging.tagger)
    return str(tokenize(arguments, options))
