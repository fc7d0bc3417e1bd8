"""Zero is a hole in a price, but a value in rainfall or in a rate that passes through it."""

import numpy as np

from btcwolf.engine.arrays import Floats, Ints, Mask
from btcwolf.engine.bars import Bars
from btcwolf.prices.faults.steadiness import is_stepwise
from btcwolf.prices.faults.stretches import covered, middle, runs, windows

_NEAR, _FAR = 4, 20  # distances from zero, in usual moves
_NEARBY_MOVES = 10
_WILD = 0.3  # a usual move of this share of the level is no price's
_HELD = 5  # bars
_NEGATIVE_SHARE = 0.01  # more than slips of the sign would explain


def is_price(values: Floats) -> Mask:
    """Sources write a missing price as nothing, or as zero."""
    return np.asarray(np.isfinite(values) & (values != 0))


def holes(bars: Bars) -> Mask:
    """The zero closes that stand for a missing price."""
    zero: Mask = bars.close == 0
    values = bars.close[~zero]
    if not zero.any() or not len(values):
        return zero
    starts, stops = runs(zero)
    if _is_wild(values, len(starts)):
        return np.zeros_like(zero)
    before, after = _distances(values, np.searchsorted(np.flatnonzero(~zero), starts))
    # Zeros before the first price prove nothing: a coin may start below its last decimal.
    reached = (np.fmax(before, after) <= _NEAR) & (starts > 0)
    traded = bars.has_ranges and not (bars.low < 0).any()
    held = is_stepwise(bars.close) and (stops - starts).max() >= _HELD
    signed = (values < 0).sum() > max(2, _NEGATIVE_SHARE * len(values))
    if not (signed or held or (reached.any() and not traded and len(values) > _NEARBY_MOVES)):
        return zero
    far = np.fmin(before, after) > _FAR
    return covered(starts[far], stops[far], len(zero))


def _is_wild(values: Floats, dry_spells: int) -> bool:
    """Whether the series leaps about like rainfall. One lone zero takes more values to tell."""
    if len(values) < _NEARBY_MOVES or len(values) * dry_spells < 3 * _NEARBY_MOVES:
        return False
    larger = np.maximum(np.abs(values[1:]), np.abs(values[:-1]))
    return bool(np.mean(np.abs(np.diff(values)) > _WILD * larger) > 0.4)


def _distances(values: Floats, places: Ints) -> tuple[Floats, Floats]:
    """How many of its side's usual moves the value before, and after, each place is from zero."""
    steps = np.abs(np.diff(values))
    moved = np.flatnonzero(steps)
    if not len(moved):
        return np.full(len(places), np.nan), np.full(len(places), np.nan)
    nearest = np.searchsorted(moved, places)
    earlier = middle(windows(steps[moved], nearest - _NEARBY_MOVES, _NEARBY_MOVES))
    later = middle(windows(steps[moved], nearest, _NEARBY_MOVES))
    levels = np.pad(np.abs(values), 1, constant_values=np.nan)
    return levels[places] / earlier, levels[places + 1] / later
