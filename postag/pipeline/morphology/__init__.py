"""The layers that refine a main tag, such as XPOS and features, predicted together."""

from postag.pipeline.morphology.model import Morphology

__all__ = ["Morphology"]
