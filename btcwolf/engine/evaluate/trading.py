"""What acting on the forecasts would have earned: total returns in percent, after fees.

`fee` is the share of the holding lost on each entry and each exit (0.001 is 0.1%).
"""

import math

import numpy as np

from btcwolf.engine.arrays import Floats, Mask


def long_or_flat(previous: Floats, actual: Floats, forecast: Floats, fee: float) -> float:
    """Hold the asset through each bar that is forecast to rise, and cash otherwise."""
    return _total_return(previous, actual, forecast > previous, fee)


def buy_and_hold(previous: Floats, actual: Floats, fee: float) -> float:
    return _total_return(previous, actual, np.ones(len(actual), dtype=bool), fee)


def _total_return(previous: Floats, actual: Floats, held: Mask, fee: float) -> float:
    if (previous <= 0).any() or (actual <= 0).any():
        return math.nan
    trades = np.count_nonzero(np.diff(held, prepend=False, append=False))
    return float(100 * (np.prod(actual[held] / previous[held]) * (1 - fee) ** trades - 1))
