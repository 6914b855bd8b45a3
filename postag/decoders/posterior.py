"""The decoder of each token's best tag."""

import attrs

from postag.arrays import Ids
from postag.decoders.base import Decoder
from postag.lattice import Lattice


@attrs.frozen
class PosteriorDecoder(Decoder):
    """Each word's most probable tag, summed over all paths.

    This gets the most words right on average, though the tags together may be an unlikely path.
    """

    def decode(self, lattice: Lattice) -> Ids:
        return lattice.candidates.tags[lattice.candidates.best(lattice.marginals())]
