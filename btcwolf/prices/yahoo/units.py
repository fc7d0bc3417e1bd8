"""Pence and pounds: Yahoo switches between the two, for a day or for good."""

from dataclasses import replace

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.bars import Bars

_SMALL = {"GBp": 100, "GBX": 100, "ZAc": 100, "ILA": 100, "USX": 100, "KWF": 1000}
_LARGE = {"GBP": 100, "ZAR": 100, "ILS": 100, "KWD": 1000}
_MARKET_MOVE = np.log(2)  # how far the price itself may move on the day of a switch


def in_one_unit(bars: Bars, adjusted: Floats, currency: str) -> tuple[Bars, Floats]:
    """All prices in `currency`. Its name, not the latest bar, tells which unit is the right one."""
    ratio = (_SMALL | _LARGE).get(currency)
    if ratio is None:
        return bars, adjusted
    powers = _powers(bars.close, ratio)
    right = powers.max() if currency in _SMALL else powers.min()
    close = bars.close * ratio ** (right - powers)
    high, low, opening = (_beside(close, p, ratio) for p in (bars.high, bars.low, bars.open))
    # Dividends carry old adjusted prices far from the close, so only the latest can be compared.
    powers = _powers(adjusted, ratio)
    adjusted = adjusted * ratio ** (powers[-1] - powers)
    for latest in np.flatnonzero((adjusted > 0) & (close > 0))[-1:]:
        adjusted = adjusted / ratio ** _switches(adjusted[latest] / close[latest], ratio)
    return replace(bars, close=close, high=high, low=low, open=opening), adjusted


def _powers(prices: Floats, ratio: int) -> Floats:
    """How many times each price has been multiplied by `ratio`, against the first."""
    rows, switches = np.flatnonzero(prices > 0), np.zeros(len(prices))
    switches[rows[1:]] = _switches(prices[rows[1:]] / prices[rows[:-1]], ratio)
    return np.cumsum(switches)


def _beside(close: Floats, prices: Floats, ratio: int) -> Floats:
    with np.errstate(all="ignore"):
        return np.asarray(prices / ratio ** _switches(prices / close, ratio))


def _switches(changes: Floats, ratio: int) -> Floats:
    """1 where a change is about `ratio`, -1 where it is about its inverse, and otherwise 0."""
    size = np.log(changes)
    return np.where(np.abs(np.abs(size) - np.log(ratio)) < _MARKET_MOVE, np.sign(size), 0.0)
