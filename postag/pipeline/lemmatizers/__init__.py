"""Lemmatizers: the interface, its conformance check, and the learned default."""
