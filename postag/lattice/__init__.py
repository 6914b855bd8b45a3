"""What passes from a model that scores to a decoder that searches, and every query on it."""

from postag.lattice.allowed import Allowed, Lexicon
from postag.lattice.candidates import Candidates
from postag.lattice.lattice import Lattice, Paths
from postag.lattice.transitions import Transitions

__all__ = ["Allowed", "Candidates", "Lattice", "Lexicon", "Paths", "Transitions"]
