"""Models that score or choose tags."""
