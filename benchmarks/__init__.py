"""Accuracy, speed and memory, measured beside other taggers. See docs/performance.md."""
