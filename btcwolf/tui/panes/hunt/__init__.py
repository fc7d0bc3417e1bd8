"""Watching the wolves tune a system."""
