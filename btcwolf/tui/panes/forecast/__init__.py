"""The next bar, and the record of earlier forecasts."""
