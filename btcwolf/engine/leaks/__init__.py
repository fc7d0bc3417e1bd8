"""Probing code for look-ahead."""
