"""The saved watchlist: every asset's range and risk at a glance."""
