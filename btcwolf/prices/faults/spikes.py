"""Closes that leave the level of their neighbours by a power of ten, or by their sign."""

from dataclasses import dataclass

import numpy as np

from btcwolf.engine.arrays import Flags, Floats, Ints
from btcwolf.engine.bars import Bars
from btcwolf.prices.faults.stretches import covered, middle, runs, windows

_REACH = 10  # bars to each side, and so the longest spike
_LONGEST_SLIP = 3
_JUMP = 0.7  # fivefold. Like all sizes here, in powers of ten
_FIT = 0.11  # what the market may add to the fault: 29%
_CALM = 0.06  # the largest usual move at which a jump stands out: 15%
_FINE = 10  # ticks; nearer to zero, a rate really does change tenfold or change its sign


@dataclass(frozen=True)
class Spikes:
    wrong_unit: Flags
    wrong_sign: Flags
    unexplained: Flags  # as far out, and straight back, but by no power of ten


def find_spikes(bars: Bars) -> Spikes:
    close, count = bars.close, len(bars)
    with np.errstate(divide="ignore"):
        size = np.where(close == 0, np.nan, np.log10(np.abs(close)))
    starts, stops = runs(_outliers(close, size))
    if not len(starts):
        return Spikes(_long_spells(size), np.zeros(count, bool), np.zeros(count, bool))

    # Each run is compared with the bar on either side. At an end of the series one is NaN.
    padded = np.pad(size, 1, constant_values=np.nan)
    shifts = np.array([size[starts] - padded[starts], size[stops - 1] - padded[stops + 1]])
    least, most = np.fmin(*np.abs(shifts)), np.fmax(*np.abs(shifts))
    fits = np.fmin(*np.abs(shifts - shifts.round())) < _FIT
    enclosed = (starts > 0) & (stops < count)
    moves = np.abs(np.diff(close))
    smaller = 10 ** np.fmin(size[starts], np.fmin(padded[starts], padded[stops + 1]))
    fine = smaller > _FINE * moves[moves > 0].min()

    # At an end, a tenfold move may be a split or a crash. A hundredfold one is neither.
    returns = enclosed & fine & (least > _JUMP) & (shifts[0] * shifts[1] > 0)
    unit = fits & (returns | (least > 1 + _JUMP))
    sign = fine & (least < _FIT) & (most < _JUMP) & (stops - starts <= _LONGEST_SLIP)
    sign &= _may_be_slips(bars, starts)
    wrong_unit, wrong_sign, unexplained = (
        covered(starts[kind], stops[kind], count) for kind in (unit, sign, returns & ~unit)
    )
    wrong_unit[~wrong_unit] = _long_spells(size[~wrong_unit])
    return Spikes(wrong_unit, wrong_sign & ~wrong_unit, unexplained & ~wrong_unit)


def _outliers(close: Floats, size: Floats) -> Flags:
    """Bars far from the median of calm surroundings, or across zero from it."""
    outliers = np.zeros(len(close), dtype=bool)
    steps = np.abs(np.diff(size))
    jumps = np.flatnonzero((steps > _JUMP) | np.diff(close < 0))
    if len(close) <= _REACH or not len(jumps) or not middle(steps) < _CALM:
        return outliers
    near = np.flatnonzero(covered(jumps - _REACH, jumps + _REACH + 1, len(close)))
    for rows in np.array_split(near, len(near) // 50_000 + 1):  # to bound the memory
        usual = middle(windows(close, rows - _REACH, 2 * _REACH + 1))
        around = windows(steps, rows - _REACH, 2 * _REACH)
        calm = (middle(around) < _CALM) & ~np.isnan(around).any(axis=1)
        with np.errstate(all="ignore"):
            ratio = close[rows] / usual
        outliers[rows] = calm & ((ratio < 10**-_JUMP) | (ratio > 10**_JUMP))
    return outliers


def _may_be_slips(bars: Bars, rows: Ints) -> Flags:
    """A minus is real where the series often has one, or where the bar's range crosses zero."""
    close, low, high = bars.close[rows], bars.low[rows], bars.high[rows]
    crossed = (low <= close) & (close <= high) & (low < 0) & (high > 0)
    negative = int((bars.close < 0).sum())
    rare = np.where(close < 0, negative, len(bars) - negative) <= max(3, len(bars) / 50)
    return np.asarray(rare & ~crossed)


def _long_spells(size: Floats) -> Flags:
    """Weeks in pence among pounds: a jump of a hundredfold or more that the next one undoes."""
    steps = np.diff(size)
    jumps = np.flatnonzero(np.abs(steps) > 1 + _JUMP)
    spells = np.zeros(len(size), dtype=bool)
    if len(jumps) < 2 or not middle(np.abs(steps)) < _CALM:
        return spells
    powers = steps[jumps].round()
    if (np.abs(steps[jumps] - powers) > _FIT).any():
        return spells
    # The unit of the latest bars stays, back to the first bar that is in it.
    units = np.repeat(np.append(0, powers.cumsum()), np.diff([-1, *jumps, len(steps)]))
    latest = units == units[-1]
    return np.asarray(~latest & np.logical_or.accumulate(latest))
