"""Knowing a series again by its history, whatever it is called and however it was rescaled."""

from dataclasses import dataclass

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.bars import Bars

LENGTH = 32
FEWEST_SHARED = 3
LATEST = 5  # bars that set the units
NOISE = 1e-5  # relative: sources keep prices in single precision


@dataclass(frozen=True)
class Excerpt:
    """A series' last close, and the latest before it that moved. Times are epoch seconds."""

    times: tuple[int, ...]
    close: tuple[float, ...]

    @classmethod
    def of(cls, bars: Bars) -> "Excerpt":
        moved = np.flatnonzero(np.diff(bars.close[:-1], prepend=np.nan) != 0)
        kept = bars[np.append(moved, len(bars) - 1)[-LENGTH:]]
        return cls(tuple(kept.times.astype(np.int64).tolist()), tuple(kept.close.tolist()))

    def scale_of(self, bars: Bars) -> float | None:
        """What turns the closes of `bars` into these, or None if they are another series.

        A split rescales the whole history, and a correction changes a few bars of it.
        """
        times = np.array(self.times).astype("datetime64[s]")
        rows = np.searchsorted(bars.times, times).clip(max=len(bars) - 1)
        shared = bars.times[rows] == times
        then, now = np.array(self.close)[shared], bars.close[rows[shared]]
        if len(then) < min(FEWEST_SHARED, len(times)):
            return None
        if _mostly(then == now) and _mostly((then == now)[-LATEST:]):
            return 1.0
        priced = then * now > 0
        if priced.sum() < FEWEST_SHARED:
            return None
        scale = float(np.median((then[priced] / now[priced])[-LATEST:]))
        rounding = _tick(then) + scale * _tick(now) + NOISE * np.abs(then)
        # Rounding that is as large as the moves would make any two series agree.
        slack = np.minimum(rounding, np.median(np.abs(np.diff(then))) / 4)
        if not _mostly(np.abs(then - scale * now) <= slack):
            return None
        unscaled = np.abs(then - now) <= slack
        return 1.0 if unscaled[-1] or _mostly(unscaled[-LATEST:]) else scale


def _mostly(agree: np.ndarray) -> bool:
    return bool(agree.mean() > 0.5)


def _tick(prices: Floats) -> float:
    """The last decimal place that the prices were rounded to, or 0."""
    places = (n for n in range(13) if np.allclose(prices.round(n), prices, rtol=1e-13, atol=0))
    return 10.0 ** -next(places, np.inf)
