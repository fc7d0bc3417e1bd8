"""Runs and windows of neighbouring bars."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from btcwolf.engine.arrays import Floats, Ints, Mask


def runs(flags: Mask) -> tuple[Ints, Ints]:
    """Where each run of true flags starts, and where it stops (one past its end)."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return edges[::2], edges[1::2]


def covered(starts: Ints, stops: Ints, length: int) -> Mask:
    """True in every stretch from a start to its stop. Stretches may overlap or overhang."""
    opened = np.bincount(starts.clip(0, length), minlength=length + 1)
    closed = np.bincount(stops.clip(0, length), minlength=length + 1)
    return np.cumsum(opened - closed)[:-1] > 0


def totals(values: Mask | Ints, starts: Ints, stops: Ints) -> Ints:
    """The sum of the values from each start to its stop."""
    sums: Ints = np.append(0, np.cumsum(values))
    return sums[stops] - sums[starts]


def window_totals(values: Mask | Ints, width: int) -> Ints:
    """The sum of each `width` values in a row, by the place of the first."""
    sums: Ints = np.append(0, np.cumsum(values))
    return sums[width:] - sums[:-width]


def windows(values: Floats, starts: Ints, width: int) -> Floats:
    """A row of `width` values from each start, moved inwards where it would overhang."""
    width = min(width, len(values))
    rows: Floats = sliding_window_view(values, width)[starts.clip(0, len(values) - width)]
    return rows


def middle(values: Floats) -> Floats:
    """The lower median along the last axis. It is always one of the values."""
    rank = (values.shape[-1] - 1) // 2
    return np.partition(values, rank)[..., rank]


def repeats(values: Floats) -> Mask:
    """Which values equal the one before."""
    return np.append(False, values[1:] == values[:-1])
