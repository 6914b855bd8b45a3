"""postag inside other systems. Each module needs the extra of its name, and loads on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from postag.integrations import dask as dask
    from postag.integrations import nltk as nltk
    from postag.integrations import spacy as spacy
else:

    def __getattr__(name):
        if name not in ("dask", "nltk", "spacy"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module(f"{__name__}.{name}")
