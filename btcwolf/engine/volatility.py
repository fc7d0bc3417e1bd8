"""The expected size of each bar's step, from earlier bars only."""

from itertools import accumulate

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.bars import Bars, Scale


def volatility(bars: Bars, next_time: np.datetime64, scale: Scale) -> Floats:
    """Entry t is for the step into bar t, on `scale`; the last is for the bar at `next_time`."""
    levels = scale.level(bars.close)
    floor = 1e-6 * (1.0 if scale is Scale.LOG else abs(levels[0]))
    sizes = np.abs(np.diff(levels, prepend=levels[0])).tolist()
    means = accumulate(sizes, lambda mean, size: mean + 0.06 * (size - mean), initial=0.0)
    return np.maximum(np.fromiter(means, float), floor)
