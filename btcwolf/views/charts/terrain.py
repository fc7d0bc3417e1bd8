"""The ground that a pack hunts on, as far as its own trials reveal it."""

from typing import NamedTuple

import numpy as np

from btcwolf.engine.arrays import Floats, Ints
from btcwolf.views.charts.raster import bins

LEVELS = 9
REACH = 0.11  # of a trial's influence, as a share of an axis
DOUBT = 0.25  # the weight of trials at which ground is shaded half as brightly as they suggest


class Trials(NamedTuple):
    places: Floats  # (trials, 2), in the unit square
    errors: Floats


def terrain(trials: Trials, rows: int, columns: int) -> Ints:
    """Each cell's level, top row first: 0 where errors are high or unknown, up to LEVELS."""
    ranks = np.searchsorted(np.sort(trials.errors), trials.errors)
    merit = 1 - 0.85 * ranks / max(len(ranks), 1)
    x, y = trials.places.T
    cells = bins(1 - y, rows) * columns + bins(x, columns)
    down, across = _blur(rows), _blur(columns)
    total, weight = (
        down @ np.bincount(cells, each, rows * columns).reshape(rows, columns) @ across
        for each in (merit, np.ones(len(cells)))
    )
    height = total / (weight + DOUBT)
    return bins(height / (height.max() or 1), LEVELS + 1)


def _blur(size: int) -> Floats:
    places = (np.arange(size) + 0.5) / size
    return np.asarray(np.exp(-0.5 * ((places[:, None] - places) / REACH) ** 2))
