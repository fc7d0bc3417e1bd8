"""Measurements, printed as Markdown tables. See docs/benchmarks.md."""
