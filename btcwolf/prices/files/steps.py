"""Whether times step like a calendar's, and not like counts, trades or a slip of the hand."""

import numpy as np

from btcwolf.engine.arrays import Floats, Ints, Times
from btcwolf.prices import cadence

_FEW = 10
_FAR = 300 * cadence.DAY


def is_in_order(numbers: Floats | Ints) -> bool:
    """Rising or falling, but for the odd row or the start of another asset."""
    steps = np.diff(numbers)
    rises, falls = (steps > 0).sum(), (steps < 0).sum()
    return bool(min(rises, falls) * 5 <= max(rises, falls))


def is_calendar(numbers: Floats) -> bool:
    """In order, or evenly spaced once sorted."""
    return is_in_order(numbers) or _is_even(np.diff(np.unique(numbers)))


def are_ticks(times: Times) -> bool:
    """Moments off any grid, mostly minutes apart or less, or seconds that trades crowd into."""
    moments, counts = np.unique(times.astype(np.int64), return_counts=True)
    gaps = np.diff(moments)
    if len(times) < _FEW or not (gaps % 5).any():
        return False
    usual = np.median(gaps)
    crowded = usual < 5 and np.bincount(counts).max() < 0.95 * len(counts)
    return bool(crowded or (usual <= 10 * cadence.MINUTE and not _is_even(gaps)))


def stray_time(times: Times) -> int | None:
    """A row that is most of a year from both its neighbours, in a file otherwise in order."""
    seconds = times.astype(np.int64)
    if len(times) < _FEW or not is_in_order(seconds):
        return None
    steps = np.diff(seconds)
    leaps = np.abs(steps) > _FAR
    across = np.abs(steps[:-1] + steps[1:])
    strays = leaps[:-1] & leaps[1:] & (across < _FAR / 3)
    return int(np.argmax(strays)) + 1 if strays.any() else None


def latest_rows(times: Times, count: int) -> Ints:
    """Oldest first. Rows that share a time keep the file's direction."""
    backwards = len(times) > 1 and times[0] > times[-1]
    rows = np.arange(len(times))[:: -1 if backwards else 1]
    return rows[np.argsort(times[rows], kind="stable")[-count:]]


def _is_even(gaps: Floats | Ints) -> bool:
    if not len(gaps):
        return True
    usual = np.quantile(gaps, 0.5, method="lower")
    return bool(np.mean(np.abs(gaps - usual) <= usual / 5) >= 0.5)
