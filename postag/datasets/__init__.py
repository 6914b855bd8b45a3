"""Public corpora by name, with fixed splits: found on this computer, or downloaded once."""

from postag.datasets.base import Dataset, Splits, datasets, find, load
from postag.datasets.source import Source, cache_folder
from postag.datasets.universal import UniversalDependencies

__all__ = [
    "Dataset",
    "Source",
    "Splits",
    "UniversalDependencies",
    "cache_folder",
    "datasets",
    "find",
    "load",
]
