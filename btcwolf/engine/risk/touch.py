"""The chance of touching a level, from that of closing beyond it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from btcwolf.engine.arrays import Floats
from btcwolf.engine.bars import Bars
from btcwolf.engine.risk.distribution import ErrorDistribution

BELOW, ABOVE = -1, 1
CLOSES_ONLY = 0.5  # the reach of one bar without a low or a high


def extremes(bars: Bars, horizon: int, side: int) -> Floats:
    """The lowest or highest price in the bars after each origin. Failing those, the close."""
    prices = side * np.array([bars.close, bars.open, bars.high, bars.low])
    return np.asarray(side * sliding_window_view(np.fmax.reduce(prices)[1:], horizon).max(axis=1))


def reach(one_bar: Floats, horizon: int) -> Floats:
    """How far a walk gets on one side, as a share of its absolute move, both on average.

    By reflection that is 1 for a continuous path. One that jumps from close to close starts at a
    half and catches up as √horizon. Gaps between sessions put `one_bar` in between.
    """
    return np.asarray(1 - (1 - one_bar.clip(CLOSES_ONLY, 1)) / horizon**0.5)


def touch_chance(walk: ErrorDistribution, distances: Floats, reached: Floats) -> Floats:
    """Twice the chance of closing beyond, less what jumps take from it.

    They make a touch rarer and the farthest point nearer, here in equal parts.
    """
    return np.asarray(2 * np.sqrt(reached) * walk.chance_beyond(distances / np.sqrt(reached)))
