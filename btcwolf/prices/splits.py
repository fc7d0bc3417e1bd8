"""Choosing between Close and Adj Close, so that a split is never read as a crash."""

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.bars import Bars
from btcwolf.prices.cadence import day_of, weekday

_SMALLEST_SPLIT = np.log(1.15)  # under a 6-for-5 split, over an ordinary dividend
_LEAP = np.log(1.9)


def adjust(bars: Bars, adjusted: Floats) -> Bars:
    """The bars with `adjusted` as their close, and the other prices scaled along."""
    with np.errstate(all="ignore"):
        factor = adjusted / bars.close
        high, low, opening = bars.high * factor, bars.low * factor, bars.open * factor
    return Bars(bars.times, adjusted, high, low, opening, bars.volume)


def choose_close(
    bars: Bars, adjusted: Floats, names: tuple[str, str]
) -> tuple[Bars, str, tuple[str, ...]]:
    """The bars to use, their column out of `names` (plain, adjusted), and notes saying why."""
    plain, other = names
    if np.isnan(adjusted).all() or np.array_equal(bars.close, adjusted, equal_nan=True):
        return bars, plain, ()
    if np.isnan(bars.close).all():
        return adjust(bars, adjusted), other, (f"Used {other}: {plain} is empty.",)
    split = _first_split(bars, adjusted)
    if split is None:
        return bars, plain, (f"Used {plain}, not {other}: it shows no split.",)
    note = f"Used {other}: {plain} jumps on {split}, as at a split."
    return adjust(bars, adjusted), other, (note,)


def suspected_split(bars: Bars) -> np.datetime64 | None:
    """The first day on which a weekday series about halves, doubles or moves by more."""
    if bars.close.min() <= 0 or (weekday(bars.times) >= 5).any():
        return None
    leaps = np.abs(np.diff(np.log(bars.close))) > _LEAP
    return day_of(bars.times[1:][leaps][0]) if leaps.any() else None


def _first_split(bars: Bars, adjusted: Floats) -> np.datetime64 | None:
    rows = np.flatnonzero((bars.close > 0) & (adjusted > 0))
    rows = rows[np.argsort(bars.times[rows], kind="stable")]
    plain, smooth = np.diff(np.log(bars.close[rows])), np.diff(np.log(adjusted[rows]))
    splits = rows[1:][(np.abs(plain - smooth) > _SMALLEST_SPLIT) & (np.abs(plain) > np.abs(smooth))]
    return day_of(bars.times[splits[0]]) if len(splits) else None
