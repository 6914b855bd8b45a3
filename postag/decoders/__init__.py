"""Searches for the tags of a lattice."""
