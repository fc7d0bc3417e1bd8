"""Measuring and proving look-ahead."""
