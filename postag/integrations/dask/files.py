# mypy: disable-error-code="import-not-found, no-untyped-call"
"""Tagging many files into a folder, one task a file. Text never passes through the scheduler."""

from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import dask.config
from distributed import Client, KilledWorker, as_completed

from postag.errors import OptionError, PostagError
from postag.files import FilePath
from postag.formats.folder import Item
from postag.formats.reading import Reader
from postag.formats.sources import Paths
from postag.integrations.dask.shipping import packed, unpacked
from postag.pipeline.folder_job import FolderJob, FolderReport
from postag.pipeline.records import RecordTagging
from postag.taggers.base import Tagger
from postag.taggers.streaming import Tagging


def tag_files(
    tagger: Tagger | Tagging | RecordTagging,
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
    job = FolderJob(tagger, reader or Reader(), to, workers)
    results = job.results(paths, folder)
    with _connected(scheduler) as client:
        return job.complete(results, partial(_run, client, job))


def _run(
    client: Any, job: FolderJob, items: list[Item]
) -> Iterator[tuple[Item, BaseException | None]]:
    """Each file as it is finished, with its error if it failed."""
    # Dask would advise scattering the model, which would then be lost with a worker.
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
        shipped = client.compute(packed(job))
    sources, targets = [item.source for item in items], [item.target for item in items]
    futures = client.map(_tag_file, sources, targets, job=shipped, pure=False)
    item_of = dict(zip(futures, items, strict=True))
    for future in as_completed(futures, loop=client.loop):
        item = item_of.pop(future)
        if future.cancelled():
            raise PostagError("the cluster dropped the job; run it again to tag the rest")
        error = future.exception()
        if isinstance(error, KilledWorker):
            error = PostagError(f"{item.source}: each worker that took this file died")
        future.release()  # Or Dask would tag the file again if its worker died later.
        yield item, error


def _tag_file(source: Path, target: Path, job: bytes) -> None:
    unpacked(job).tag_file(source, target)


def _connected(scheduler: Client | str) -> Any:
    """A context that gives a client, and closes it only if it was opened here."""
    if not isinstance(scheduler, str):
        return nullcontext(scheduler)
    try:
        return Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OptionError(f"cannot reach a Dask scheduler at {scheduler!r}: {error}") from error
