"""From a series and its settings to each system's forecasts."""
