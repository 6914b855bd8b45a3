"""The English pipelines that come with postag.

Each is stored in parts, so that a program that only wants tags does not wait for the other layers.
"""

from functools import partial
from pathlib import Path

import attrs

from postag import storage
from postag.deferred import Deferred
from postag.pipeline.lemmatizers.base import Lemmatizer
from postag.pipeline.pipeline import Pipeline
from postag.text.corpus import FEATS, LEMMA, UPOS, XPOS
lazy from postag.pipeline.morphology import Morphology

FOLDER = Path(__file__).parent.parent / "models"
LEMMATIZER = "en-lemmatizer"  # Both pipelines have the same one.


def load_built_in(name: str) -> Pipeline:
    pipeline = storage.load(_path(name), Pipeline)
    others = tuple(layer for layer in (UPOS, XPOS, FEATS) if layer != pipeline.main)
    return attrs.evolve(
        pipeline,
        morphology=Deferred(partial(_load_morphology, name), others),
        lemmatizer=Deferred(_load_lemmatizer, (LEMMA,)),
    )


def save_built_in(pipeline: Pipeline, name: str) -> None:
    attrs.evolve(pipeline, morphology=None, lemmatizer=None).save(_path(name))
    storage.save(pipeline.morphology, _path(f"{name}-morphology"))
    storage.save(pipeline.lemmatizer, _path(LEMMATIZER))


def _load_morphology(name: str) -> Morphology:

    return storage.load(_path(f"{name}-morphology"), Morphology)


def _load_lemmatizer() -> Lemmatizer:
    return storage.load(_path(LEMMATIZER), Lemmatizer)  # type: ignore[type-abstract]


def _path(name: str) -> Path:
    return FOLDER / f"{name}.postag"
