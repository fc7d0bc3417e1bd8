"""Ranking the systems of a run."""
