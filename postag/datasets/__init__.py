"""Public corpora by name, with fixed splits: found on this computer, or downloaded once."""

from postag.datasets.base import Dataset, Splits, datasets, load
from postag.datasets.source import Source

__all__ = ["Dataset", "Source", "Splits", "datasets", "load"]
