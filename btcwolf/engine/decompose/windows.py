"""Decomposing a series: all at once, or a window at a time as it could have been in life."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from btcwolf.engine.arrays import Floats
from btcwolf.engine.decompose import decompose, splitter
from btcwolf.engine.methods import Method
from btcwolf.engine.settings import Settings
from btcwolf.engine.workers import Workers

BATCH = 64 * 256  # samples decomposed at once, which bounds the wait for a cancel


def hindsight(series: Floats, method: Method, settings: Settings) -> Floats:
    """One decomposition of the whole series: (modes + 1, bars)."""
    split = splitter(method, settings.backend)
    return np.asarray(decompose(series[None], split, settings.modes)[0])


def rolling(
    series: Floats, method: Method, settings: Settings, workers: Workers, last: int = 1
) -> Floats:
    """The newest samples of each full window's components: (windows, modes + 1, last)."""
    split = splitter(method, settings.backend)
    windows, batch = sliding_window_view(series, settings.window), min(BATCH // settings.window, 64)

    def ends(start: int) -> Floats:
        return decompose(whole_batch(windows, start, batch), split, settings.modes, last=last)

    return np.concatenate(workers.map(ends, range(0, len(windows), batch)))[: len(windows)]


def whole_batch(rows: Floats, start: int, size: int) -> Floats:
    """`size` rows from `start`, the last repeated if need be.

    Rounding can depend on a batch's shape, and must not reveal where the series ends.
    """
    return rows[np.minimum(np.arange(start, start + size), len(rows) - 1)]
