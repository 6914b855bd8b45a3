"""Lemmatizers: the interface, and the learned default."""
