"""Where to change the prices: often for features, sparingly for forecasters, which are slow."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from btcwolf.engine.arrays import Floats, Ints
from btcwolf.engine.leaks.column_watch import ColumnWatch
from btcwolf.engine.leaks.perturbations import Perturbation, Perturber

WEEK = 7
CUTS = 22
SCATTERED = 4  # at least
SUSPECTS = 5  # of each kind
FOLLOW_UPS = 10
VAST = 1e6


def for_features(change: Perturber, watches: Sequence[ColumnWatch]) -> Iterator[Perturbation]:
    """Leaps at both ends, on each day of a week, at suspect rows and at random; then stops.

    The last trials depend on what the watches made of the earlier ones.
    """
    rows, rng = len(change.prices), change.rng
    week = rng.integers(rows // 2, rows - WEEK) + np.arange(WEEK)
    suspects = _suspects(watch.real for watch in watches)
    aimed = {*week.tolist(), *suspects, *_after_gaps(change.prices)} - {rows}
    scattered = rng.integers(1, rows, max(CUTS - len(aimed), SCATTERED))
    yield from _leaps(change, {*aimed, *scattered.tolist()}, (1, rows // 2, rows - 1))
    # Only late stops: a function may fairly want a long series.
    yield from map(change.stop, (rows * 3 // 4, rows * 7 // 8, rows - 1))
    for _ in range(FOLLOW_UPS):
        if cut := next(filter(None, (watch.next_cut() for watch in watches)), None):
            yield change.leap(cut, True)


def for_forecasts(
    change: Perturber, watches: Sequence[ColumnWatch], forecast: Ints
) -> Iterator[Perturbation]:
    """Leaps at rows that were `forecast`. No stops: they would move an honest 80/20 split."""
    first, last = int(forecast[0]), int(forecast[-1])
    late = max(last - 1, first)  # among the last inputs, yet hardly among honest training rows
    parts = np.array_split(forecast, min(SCATTERED - 1, len(forecast)))
    scattered = {int(change.rng.choice(part)) for part in parts}
    gaps = {row for row in _after_gaps(change.prices) if row >= first}
    yield from _leaps(change, {*scattered, *gaps, late}, (first, last))
    if not all(watch.verdict().reach for watch in watches):
        # A scaler all but cancels out before trees or a light penalty, until it crushes the past.
        yield change.leap(late, True, VAST)
    if not any(watch.responds for watch in watches):
        yield change.leap(0, True)  # it may forecast every date from the training rows alone


def _leaps(change: Perturber, once: set[int], twice: Iterable[int]) -> Iterator[Perturbation]:
    """Up and down in turn at the cuts in `once`, and both ways at those in `twice`."""
    plan = [(cut, turn % 2 == 0) for turn, cut in enumerate(sorted(once))]
    plan += [(cut, rise) for cut in twice for rise in (True, False)]
    return (change.leap(cut, rise) for cut, rise in dict.fromkeys(plan))


def _after_gaps(prices: Floats) -> list[int]:
    filled = (np.isnan(prices[:-1]) & ~np.isnan(prices[1:])).any(axis=1)
    return [int(row) + 1 for row in np.flatnonzero(filled)[-SUSPECTS:]]


def _suspects(features: Iterable[Floats]) -> set[int]:
    """Rows that may have been copied backwards, which cuts at random would seldom hit.

    A backfill leaves a run of equal values that ends at the row it copied; an interpolation
    leaves a run of equal slopes.
    """
    opening: list[int] = []
    longest: list[int] = []
    # Flags and counts repeat by nature, so the columns with the most distinct values come first.
    columns = sorted(features, key=lambda values: -len(np.unique(values)))
    with np.errstate(invalid="ignore", over="ignore"):
        slopes = [np.diff(column, prepend=np.nan).astype(np.float32) for column in columns]
    for column in (*columns, *(slope.astype(float) for slope in slopes)):
        rows = np.flatnonzero(~np.isnan(column))
        ends = np.flatnonzero(column[rows[1:]] != column[rows[:-1]])
        lengths = np.diff(ends, prepend=-1)
        if len(ends) and lengths[0] > 1:
            opening.append(int(rows[ends[0]]))
        if len(ends) > 1 and lengths[1:].max() > 1:
            longest.append(int(rows[ends[1 + lengths[1:].argmax()]]))
    opening, longest = (list(dict.fromkeys(found))[:SUSPECTS] for found in (opening, longest))
    # Cutting one row after an opening run shows that its reach ends there.
    return {*opening, *(row + 1 for row in opening), *longest}
