"""Judging forecasts, whoever made them."""
