"""Which highs, lows, opens and volumes can be trusted. The others become NaN."""

import numpy as np

from btcwolf.engine.arrays import Ints, Mask
from btcwolf.engine.bars import Bars
from btcwolf.prices.faults.stretches import covered, window_totals

_ROUNDING = 1e-6
_BODY = 0.1  # of the range: a close this near to the open may be a copy of it
_COPIES = 10, 0.8  # a window's width in bars, and the mean in it that shows the fault
_LEADS = (16, 0.45), (32, 0.3), (64, 0.2)  # their mean is near 0.45 with the fault, -0.4 without
_FEWEST_COPIES, _FEWEST_LEADS = 3, 8  # in a series that is shorter than a window


def with_sound_ranges(bars: Bars) -> tuple[Bars, bool]:
    """The bars, and whether some had a range that spanned the move after their close."""
    volume = np.where(np.isfinite(bars.volume) & (bars.volume >= 0), bars.volume, np.nan)
    given = np.isfinite(bars.high) & np.isfinite(bars.low) & (bars.high != 0) & (bars.low != 0)
    if not given.any():
        return Bars(bars.times, bars.close, volume=volume), False

    ranged = np.flatnonzero(given & (bars.high > bars.low))
    leads, ahead = _leads(bars)[ranged], np.zeros(len(bars), dtype=bool)
    copied = _spells(_closes_at_open(bars)[ranged], *_COPIES, _FEWEST_COPIES)
    briefly, *for_long = (_spells(leads, *window, _FEWEST_LEADS) for window in _LEADS)
    ahead[ranged] = np.any([copied, briefly, *for_long], axis=0)
    # Suspicion is enough to do without a range, but not to tell the user of a fault.
    proven = np.any(for_long)

    slack = _ROUNDING * np.abs(bars.close)
    sound = _encloses_close(bars, given & ~ahead)
    high = np.where(sound, np.maximum(bars.high, bars.close), np.nan)
    low = np.where(sound, np.minimum(bars.low, bars.close), np.nan)
    opened = (low - slack <= bars.open) & (bars.open <= high + slack) & (low < high)
    opening = np.where(opened, np.clip(bars.open, low, high), np.nan)
    return Bars(bars.times, bars.close, high, low, opening, volume), bool(proven)


def _encloses_close(bars: Bars, given: Mask) -> Mask:
    """A range counts only where it holds the close, and only while most so far have."""
    slack = _ROUNDING * np.abs(bars.close)
    sound = given & (bars.low <= bars.close + slack) & (bars.close - slack <= bars.high)
    sound &= (bars.low > 0) | np.logical_or.accumulate(bars.close < 0)
    return sound & (np.cumsum(sound) >= 0.8 * np.cumsum(given))


def _leads(bars: Bars) -> Ints:
    """1 where a range holds the next close but not the previous one, and -1 for the reverse.

    A true range starts near the previous close, and knows nothing of the next.
    """
    low, high = bars.low[1:-1], bars.high[1:-1]
    previous, following = ((low <= c) & (c <= high) for c in (bars.close[:-2], bars.close[2:]))
    leads = np.zeros(len(bars), dtype=np.int64)
    leads[1:-1] = following.astype(np.int64) - previous
    return leads


def _closes_at_open(bars: Bars) -> Mask:
    """Bars whose whole move lies between the previous close and their open."""
    with np.errstate(invalid="ignore"):
        body = np.abs(bars.close - bars.open)
        gap = np.append(np.inf, np.abs(bars.open[1:] - bars.close[:-1]))
        return (body <= _BODY * (bars.high - bars.low)) & (body <= gap) & (gap > 0)


def _spells(signs: Mask | Ints, width: int, share: float, fewest: int) -> Mask:
    """Every window in which the signs reach this mean, and a margin for its uncertain ends."""
    if len(signs) < fewest:
        return np.zeros(len(signs), dtype=bool)
    width = min(width, len(signs))
    starts = np.flatnonzero(window_totals(signs, width) >= max(share * width, fewest))
    return covered(starts - width // 2, starts + width + width // 2, len(signs))
