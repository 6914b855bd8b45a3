# mypy: disable-error-code="import-not-found, import-untyped"
"""How a model reaches the workers.

It travels as bytes, in one task on which all others depend. So Dask copies it to each worker once,
the scheduler never builds it, and unlike scattered data it outlives the workers that hold it.
"""

import hashlib
import pickle
import threading
from functools import lru_cache
from typing import Any

import cloudpickle
from dask.delayed import Delayed, delayed

MODELS_KEPT = 4  # By each worker: enough for the models of one graph, without hoarding old ones.

_building = threading.Lock()


def packed(model: object) -> Delayed:
    data = cloudpickle.dumps(model)  # Unlike pickle, it can send a class defined in a notebook.
    task: Delayed = delayed(data, name=f"postag-model-{hashlib.sha256(data).hexdigest()}")
    return task


def unpacked(data: bytes) -> Any:
    """The model, built once for all the tasks and threads of this process."""
    with _building:
        return _built(data)


@lru_cache(MODELS_KEPT)
def _built(data: bytes) -> Any:
    return pickle.loads(data)
