"""Next-bar price forecasts from signal decomposition and grey wolf tuning, without look-ahead."""

__version__ = "0.1.0"
