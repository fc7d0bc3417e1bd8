"""Saved runs and forecasts."""
