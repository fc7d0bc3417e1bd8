"""What the numbers say of a reading, whatever the names say. Columns are oldest first.

Each test is a vote of the rows, so that a few stray ones decide nothing.
"""

import numpy as np

from btcwolf.engine.arrays import Floats, Mask
from btcwolf.engine.bars import Bars
from btcwolf.prices.faults.zeros import is_price

_ROUNDING = 1e-6
_FEW = 8
_LEAP = 0.15


def filled(*columns: Floats) -> Mask:
    """The rows that have every one of these prices."""
    return np.asarray(np.all([is_price(column) for column in columns], axis=0))


def beyond_range(price: Floats, high: Floats, low: Floats) -> Floats:
    """How far each price lies outside its range, be that upside down or not. NaN without one."""
    with np.errstate(all="ignore"):
        beyond = np.maximum(price - np.maximum(high, low), np.minimum(high, low) - price)
        beyond = np.where(beyond > _ROUNDING * np.abs(price), beyond, 0)
    return np.where(filled(price, high, low), beyond, np.nan)


def share_outside(price: Floats, high: Floats, low: Floats) -> float:
    """NaN if too few rows have all three to tell."""
    beyond = beyond_range(price, high, low)
    beyond = beyond[~np.isnan(beyond)]
    return float(np.mean(beyond > 0)) if len(beyond) > 2 else np.nan


def fits_its_range(bars: Bars) -> bool:
    """A close may leave its range only as an adjusted or settled price does: by moving with it."""
    if not share_outside(bars.close, bars.high, bars.low) > 0.5:
        return True
    bars = bars[filled(bars.close, bars.high, bars.low)]
    if np.mean(bars.high < bars.low) > 0.5 or not moves_with(
        bars.close, bars.high / 2 + bars.low / 2
    ):
        return False
    rescaled = np.median(beyond_range(bars.close, bars.high, bars.low)) > 2 * np.median(
        bars.high - bars.low
    )
    return bool(rescaled or share_outside(bars.open, bars.high, bars.low) < 0.1)


def moves_with(one: Floats, other: Floats) -> bool:
    """Whether two columns rise and fall together, as a flag, a factor or a volume does not."""
    both = filled(one, other)
    with np.errstate(all="ignore"):
        steps = np.diff([one[both], other[both]])
        moving = steps != 0
        if not moving[1].any():
            return True
        if moving[0].sum() * 4 < moving[1].sum():
            return False
        steps = steps[:, moving.all(axis=0)]
        if steps.shape[1] < _FEW:
            return True
        # Payouts make one column drift against the other.
        signs = np.sign(steps), np.sign(steps - np.median(steps, axis=1, keepdims=True))
    return any(np.mean(mine == theirs) > 0.65 for mine, theirs in signs)


def lone_quarrels(bars: Bars, adjusted: Floats) -> Mask:
    """Rows in which alone the two closes part ways. After a split or a payout, they stay apart."""
    rows = np.flatnonzero(filled(bars.close, adjusted))
    rows = rows[np.argsort(bars.times[rows], kind="stable")]
    plain, smooth = np.diff(np.log(np.abs([bars.close[rows], adjusted[rows]])))
    apart = smooth - plain
    lone = np.zeros(len(bars), dtype=bool)
    lone[rows[1:-1]] = np.abs(apart[:-1] + apart[1:]) < np.abs(apart[1:]) / 10
    lone[rows[1:][-1:]] = np.abs(smooth[-1:]) > np.abs(plain[-1:]) + _LEAP
    if share_outside(bars.close, bars.high, bars.low) < 0.2:
        lone |= (beyond_range(bars.close, bars.high, bars.low) > 0) & (bars.close != adjusted)
    return lone


def follows(opening: Floats, close: Floats) -> bool:
    """Whether bars open nearer to the close before them than they close to the open before."""
    wins, losses = _votes(opening, close)
    return wins > 1 and (wins >= 3 * losses or wins - losses > 3 * np.sqrt(wins + losses))


def usual_gap(opening: Floats, close: Floats) -> float:
    """How far a bar opens from the close before it."""
    both = filled(opening, close)
    return float(np.median(np.abs(opening[both][1:] - close[both][:-1])))


def is_backwards(bars: Bars) -> bool:
    """Whether the open and the close have surely changed places."""
    bars = bars[filled(bars.open, bars.close)]
    wins, losses = _votes(bars.close, bars.open)
    both_ways = min((bars.close > bars.open).sum(), (bars.close < bars.open).sum()) * 5 > len(bars)
    return bool(both_ways and wins >= 3 * losses and wins - losses > 4 * np.sqrt(wins + losses))


def _votes(opening: Floats, close: Floats) -> tuple[int, int]:
    with np.errstate(all="ignore"):
        forwards, backwards = np.abs(opening[1:] - close[:-1]), np.abs(close[1:] - opening[:-1])
    return int((forwards < backwards).sum()), int((forwards > backwards).sum())
