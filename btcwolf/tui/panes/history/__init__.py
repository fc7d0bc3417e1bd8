"""The saved runs."""
