"""Choosing between Close and Adj Close, so that no split or payout is read as a fall."""

import numpy as np

from btcwolf.engine.arrays import Floats, Times
from btcwolf.engine.bars import Bars
from btcwolf.prices.cadence import day_of, weekday
from btcwolf.prices.faults.stretches import middle, windows
from btcwolf.prices.span import Span

_SMALLEST_SPLIT = np.log(1.15)  # under a 6-for-5 split, over an ordinary dividend
_PAYOUT_SHARE = 0.02  # of the squared moves: foreseeing the drops would beat naive by 1%
_THREE_FOR_TWO, _LEAP, _NEW_UNIT = np.log([1.5, 1.9, 8])
_USUAL_MOVES = 20  # a leap is larger than this many
_REACH = 10  # bars to each side


def adjust(bars: Bars, adjusted: Floats) -> Bars:
    """The bars with `adjusted` as their close, and the other prices scaled along."""
    with np.errstate(all="ignore"):
        factor = adjusted / bars.close
        high, low, opening = bars.high * factor, bars.low * factor, bars.open * factor
    return Bars(bars.times, adjusted, high, low, opening, bars.volume)


def choose_close(
    bars: Bars, adjusted: Floats, names: tuple[str, str], span: Span | None = None
) -> tuple[Bars, str, tuple[str, ...]]:
    """The bars to use, their column out of `names` (plain, adjusted), and notes saying why.

    With `span`, only splits and payouts inside it count.
    """
    plain, other = names
    if np.isnan(adjusted).all() or np.array_equal(bars.close, adjusted, equal_nan=True):
        return bars, plain, ()
    if np.isnan(bars.close).all():
        return adjust(bars, adjusted), other, (f"Used {other}: {plain} is empty.",)
    priced = (bars.close > 0) & (adjusted > 0) & np.isfinite(bars.close) & np.isfinite(adjusted)
    rows = np.flatnonzero(priced & (span or Span()).holds(bars.times))
    rows = rows[np.argsort(bars.times[rows], kind="stable")]
    steps, smooth = np.diff(np.log(bars.close[rows])), np.diff(np.log(adjusted[rows]))
    splits = rows[1:][(np.abs(steps - smooth) > _SMALLEST_SPLIT) & (np.abs(steps) > np.abs(smooth))]
    if len(splits):
        why = f"jumps on {day_of(bars.times[splits[0]])}, as at a split"
    elif _payouts_matter(steps, smooth):
        why = "drops at payouts, by much for its usual move"
    else:
        return bars, plain, (f"Used {plain}, not {other}: it shows no split.",)
    return adjust(bars, adjusted), other, (f"Used {other}: {plain} {why}.",)


def _payouts_matter(steps: Floats, smooth: Floats) -> bool:
    if not len(steps):
        return False
    drops = smooth - steps
    rounding = max(-np.quantile(drops, 0.02), 0)  # which, unlike a payout, goes both ways
    paid = drops > 3 * rounding + 1e-6
    large = np.sum(drops[paid] ** 2) > _PAYOUT_SHARE * np.sum(smooth**2)
    return bool(large and steps[paid].sum() < 0)


def suspected_splits(bars: Bars) -> Times:
    """When positive closes leap to a new level as at a split, and not as in a storm."""
    steps = np.diff(np.log(bars.close))
    sizes = np.abs(steps)
    rows = np.flatnonzero(sizes > 0.8 * _THREE_FOR_TWO)
    if not len(rows):
        return bars.times[:0]
    size, usual = sizes[rows], middle(windows(sizes, rows - _REACH, 2 * _REACH + 1))
    if (weekday(bars.times) >= 5).mean() > 0.25:  # what trades every day has no shares to split
        likely = size > _NEW_UNIT
    else:
        likely = (size > _LEAP) | (np.abs(size - _THREE_FOR_TWO) < np.clip(4 * usual, 0.02, 0.05))
    with np.errstate(all="ignore"):
        traded_through = np.log(bars.high[rows + 1] / bars.low[rows + 1]) > size / 2
    padded = np.pad(steps, 1)
    undone = np.minimum(*(np.abs(steps[rows] + padded[rows + side]) for side in (0, 2))) < size / 2
    sudden = (usual > 0) & (size > _USUAL_MOVES * usual)
    times: Times = bars.times[rows + 1][likely & sudden & ~traded_through & ~undone]
    return times
