"""The interface of a decoder."""

from abc import ABC, abstractmethod

from postag.arrays import Ids
from postag.lattice import Lattice
from postag.registry import Registry


class Decoder(ABC):
    """Chooses one path through each sentence of a lattice."""

    __slots__ = ()

    @abstractmethod
    def decode(self, lattice: Lattice) -> Ids:
        """One tag id for each token of the whole batch."""


decoders: Registry[Decoder] = Registry(
    "decoders",
    Decoder,
    {
        "viterbi": "postag.decoders.viterbi:ViterbiDecoder",
        "posterior": "postag.decoders.posterior:PosteriorDecoder",
    },
)


def as_decoder(given: Decoder | str) -> Decoder:
    return decoders.instance(given)
