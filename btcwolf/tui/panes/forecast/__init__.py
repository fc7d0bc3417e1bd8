"""How far the price may move, a trade's chances, and the record of earlier forecasts."""
