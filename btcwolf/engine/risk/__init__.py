"""Volatility, and how far outcomes fall from forecasts."""
