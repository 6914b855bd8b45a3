"""Tagging and counting on a Dask cluster, with the very results of one process."""

from importlib.util import find_spec

from postag.errors import MissingExtraError

if not (find_spec("dask") and find_spec("distributed")):
    raise MissingExtraError.of("dask")

from postag.integrations.dask.bags import cooccurrences, tag, train
from postag.integrations.dask.files import tag_files
from postag.integrations.dask.frames import annotate
from postag.pipeline.folder_job import FolderReport

__all__ = ["FolderReport", "annotate", "cooccurrences", "tag", "tag_files", "train"]
