"""The decoder of the best path."""

import math

import attrs

from postag.arrays import Ids
from postag.decoders.base import Decoder
from postag.errors import OptionError
from postag.lattice import Lattice


@attrs.frozen
class ViterbiDecoder(Decoder):
    """The most probable sequence of tags.

    The search is exact unless `beam` is set: then a partial path is dropped when it falls that many
    nats behind the best one. The recurrence is in `postag.lattice.viterbi`.
    """

    beam: float | None = None

    def __attrs_post_init__(self) -> None:
        if not self.width >= 0:
            raise OptionError(f"beam must be 0 or more, not {self.beam}")

    @property
    def width(self) -> float:
        return math.inf if self.beam is None else float(self.beam)

    def decode(self, lattice: Lattice) -> Ids:
        return lattice.best_path(self.width)
