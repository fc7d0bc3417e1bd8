"""How far each bar moved."""

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.bars import Bars, Scale
from btcwolf.engine.risk.averages import before, window_means

FLOOR = 0.01  # of the median variance


def bar_variance(bars: Bars, scale: Scale, known: int) -> Floats:
    """Garman and Klass's estimate plus the squared gap, on `scale`.

    A bar without an open starts at the close before it, and one without a range moves straight
    to its close. The floor, which lets a logarithm be taken, comes from the first `known` bars.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        close, *others = (scale.level(p) for p in (bars.close, bars.open, bars.high, bars.low))
    opening, high, low = (np.where(np.isfinite(each), each, np.nan) for each in others)
    previous = before(close)
    previous[0] = np.nan_to_num(opening[0], nan=close[0])
    opening = np.where(np.isnan(opening), np.where(np.isnan(high + low), close, previous), opening)
    span = np.fmax(high, np.maximum(opening, close)) - np.fmin(low, np.minimum(opening, close))
    within = 0.5 * span**2 - (2 * np.log(2) - 1) * (close - opening) ** 2
    variance = within + (opening - previous) ** 2
    moved = variance[:known][variance[:known] > 0]
    return np.asarray(np.maximum(variance, FLOOR * (np.median(moved) if len(moved) else 1e-8)))


def mean_variance(variance: Floats, bars: int) -> Floats:
    """Of the `bars` up to each one. A running total can round a tiny one away after a huge one."""
    return np.asarray(np.maximum(window_means(variance, bars), np.minimum.accumulate(variance)))
