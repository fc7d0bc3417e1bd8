"""Choosing the prices and the study."""
