"""Daily prices from Yahoo Finance, through yfinance and a cache."""
