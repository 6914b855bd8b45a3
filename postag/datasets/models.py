"""Pipelines that are trained on a treebank when they are first asked for, and then cached."""

import warnings
from contextlib import suppress

import attrs

from postag import storage
from postag.datasets.base import find, load
from postag.datasets.source import cache_folder
from postag.datasets.universal import UniversalDependencies
from postag.errors import ModelFileError, OutputError
from postag.pipeline.pipeline import Pipeline


def treebank_model(name: str) -> Pipeline:
    """The pipeline for a name such as "ud:Hungarian-Szeged". A warning names its licence, once."""
    treebank = find(name)
    assert isinstance(treebank, UniversalDependencies)
    # Without a release in its name, a copy of any release may be the one that is read.
    path = (
        cache_folder()
        / "models"
        / f"{treebank.source.name}{'' if treebank.release else '-or-any'}.postag"
    )
    with suppress(ModelFileError):  # One that is missing or damaged is trained again.
        return storage.load(path, Pipeline)
    splits = load(name)
    # Small treebanks are published with no training file, and the smallest with only a test file.
    parts = {"train": splits.train, "dev": splits.dev, "test": splits.test}
    part, corpus = next((pair for pair in parts.items() if pair[1]), ("train", splits.train))
    credit = f"the {part} file of {name}; licence: {treebank.licence()}"
    warnings.warn(f"training a model on {credit}", stacklevel=2)
    pipeline = attrs.evolve(Pipeline.train(corpus or []), credit=credit)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        pipeline.save(path)
    except (OSError, OutputError) as error:
        warnings.warn(f"the model will be trained again next time: {error}", stacklevel=2)
    return pipeline
