"""The sample, files and Yahoo: each gives one `PriceSeries`."""
