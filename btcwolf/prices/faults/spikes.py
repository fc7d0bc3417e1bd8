"""Closes that leave the level of their neighbours by a power of ten, or by their sign."""

from dataclasses import dataclass

import numpy as np

from btcwolf.engine.arrays import Floats, Ints, Mask
from btcwolf.engine.bars import Bars
from btcwolf.prices.faults.stretches import covered, middle, runs, window_totals, windows

_REACH = 10  # bars to each side, and so the longest spike
_LONGEST_SLIP = 3
_JUMP = 0.7  # fivefold. Like all sizes here, in powers of ten
_FIT = 0.11  # what the market may add to the fault: 29%
_CALM = 0.06  # the largest usual move at which a jump stands out: 15%
_STORMY = 0.18  # the same for a hundredfold jump: 50%
_FINE = 10  # ticks; nearer to zero, a rate really does change tenfold or change its sign


@dataclass(frozen=True)
class Spikes:
    wrong_unit: Mask
    wrong_sign: Mask
    unexplained: Mask  # as far out, and straight back, but by no power of ten


def find_spikes(bars: Bars) -> Spikes:
    """Spikes of a few bars, anywhere in the series."""
    close, count, size = bars.close, len(bars), _sizes(bars.close)
    starts, stops = runs(_outliers(close, size))
    if not len(starts):
        return Spikes(*np.zeros((3, count), dtype=bool))

    # Each run is compared with the bar on either side. At an end of the series one is NaN.
    padded = np.pad(size, 1, constant_values=np.nan)
    shifts = np.array([size[starts] - padded[starts], size[stops - 1] - padded[stops + 1]])
    least, most = np.fmin(*np.abs(shifts)), np.fmax(*np.abs(shifts))
    fits = np.fmin(*np.abs(shifts - shifts.round())) < _FIT
    enclosed = (starts > 0) & (stops < count)
    moves = np.abs(np.diff(close))
    smaller = 10 ** np.fmin(size[starts], np.fmin(padded[starts], padded[stops + 1]))
    fine = smaller > _FINE * moves[moves > 0].min()

    slips = fine & (least < _FIT) & (most < _JUMP) & (stops - starts <= _LONGEST_SLIP)
    slips &= _may_be_slips(bars, starts)
    wrong_sign = covered(starts[slips], stops[slips], count)

    # At an end, a tenfold move may be a split or a crash. A hundredfold one is neither.
    returns = enclosed & fine & (least > _JUMP) & (shifts[0] * shifts[1] > 0)
    by_design = (returns & fits).sum() > (returns & ~fits).sum()  # else the series is just spiky
    unit = fits & ((returns & by_design) | (least > 1 + _JUMP))
    if _reaches_zero(close[~wrong_sign]):
        unit[:] = returns[:] = False
    wrong_unit, unexplained = (covered(starts[k], stops[k], count) for k in (unit, returns & ~unit))
    return Spikes(wrong_unit, wrong_sign, unexplained)


def _reaches_zero(close: Floats) -> bool:
    """Then ratios mean nothing: a power price does go from 40 to 0.4 and back."""
    return bool((close == 0).any() or min((close < 0).sum(), (close > 0).sum()) > _LONGEST_SLIP)


def _outliers(close: Floats, size: Floats) -> Mask:
    """Bars far from the median of calm surroundings, or across zero from it."""
    outliers = np.zeros(len(close), dtype=bool)
    steps = np.abs(np.diff(size))
    jumps = np.flatnonzero((steps > _JUMP) | np.diff(close < 0))
    if len(close) <= _REACH or not len(jumps) or not middle(steps) < _CALM:
        return outliers
    near = np.flatnonzero(covered(jumps - _REACH, jumps + _REACH + 1, len(close)))
    near = near[_is_calm(steps, near, _CALM)]
    for rows in np.array_split(near, len(near) // 50_000 + 1):  # to bound the memory
        usual = middle(windows(close, rows - _REACH, 2 * _REACH + 1))
        with np.errstate(all="ignore"):
            ratio = close[rows] / usual
        outliers[rows] = (ratio < 10**-_JUMP) | (ratio > 10**_JUMP)
    return outliers


def _may_be_slips(bars: Bars, rows: Ints) -> Mask:
    """A minus is real where the series often has one, or where the bar's range crosses zero."""
    close, low, high = bars.close[rows], bars.low[rows], bars.high[rows]
    crossed = (low <= close) & (close <= high) & (low < 0) & (high > 0)
    negative = int((bars.close < 0).sum())
    rare = np.where(close < 0, negative, len(bars) - negative) <= max(3, len(bars) / 50)
    return np.asarray(rare & ~crossed)


def spells(close: Floats) -> Mask:
    """Pence among pounds, for any length of time: bars between others in the commonest unit."""
    steps = np.diff(_sizes(close))
    jumps = np.flatnonzero(np.abs(steps) > 1 + _JUMP)
    powers = steps[jumps].round().astype(np.int64)
    clean = len(close) > _REACH and (np.abs(steps[jumps] - powers) < _FIT).all()
    if not clean or _reaches_zero(close) or not _is_calm(np.abs(steps), jumps, _STORMY).all():
        return np.zeros(len(close), dtype=bool)
    units = np.repeat(np.append(0, powers.cumsum()), np.diff([-1, *jumps, len(steps)]))
    usual = units == np.bincount(units - units.min()).argmax() + units.min()
    between = np.logical_or.accumulate(usual) & np.logical_or.accumulate(usual[::-1])[::-1]
    return np.asarray(between & ~usual)


def _sizes(close: Floats) -> Floats:
    return np.log10(np.abs(np.where(close == 0, np.nan, close)))


def _is_calm(steps: Floats, rows: Ints, limit: float) -> Mask:
    """Whether most steps around each row, the hundredfold ones aside, are under the limit."""
    width = min(2 * _REACH, len(steps))
    busy = window_totals((steps >= limit) & (steps < 1 + _JUMP), width)
    calm: Mask = 2 * busy[(rows - _REACH).clip(0, len(busy) - 1)] <= width
    return calm
