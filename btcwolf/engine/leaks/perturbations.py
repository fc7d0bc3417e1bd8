"""Price series that share a past with the real one, and then differ or stop."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from btcwolf.engine.arrays import Floats

WEEK = 7
CUTS = 22
SCATTERED = 4  # at least
SUSPECTS = 5  # of each kind


class Perturbation(NamedTuple):
    """`prices` are the real ones before row `cut`."""

    cut: int
    prices: Floats


def nudged(prices: Floats, rng: np.random.Generator) -> Perturbation:
    """A change too small to matter, but large enough to stir single-precision rounding."""
    cut = len(prices) * 3 // 4
    stirred = prices[cut:] * (1 + rng.normal(0, 1e-6, len(prices) - cut))
    return Perturbation(cut, np.append(prices[:cut], stirred))


def stopped(prices: Floats) -> Iterator[Perturbation]:
    """Only late stops: a function may fairly want a long series."""
    rows = len(prices)
    return (Perturbation(cut, prices[:cut]) for cut in (rows * 3 // 4, rows * 7 // 8, rows - 1))


def changed(
    prices: Floats, features: Iterable[Floats], rng: np.random.Generator
) -> list[Perturbation]:
    """Leaps at both ends, on each day of a week, at suspect rows and at random."""
    rows = len(prices)
    week = rng.integers(rows // 2, rows - WEEK) + np.arange(WEEK)
    aimed = {*week.tolist(), *_suspects(prices, features)} - {rows}
    scattered = rng.integers(1, rows, max(CUTS - len(aimed), SCATTERED))
    cuts = sorted({*aimed, *scattered.tolist()})
    plan = [(cut, turn % 2 == 0) for turn, cut in enumerate(cuts)]
    plan += [(cut, rise) for cut in (1, rows // 2, rows - 1) for rise in (True, False)]
    return [leap(prices, cut, rise, rng) for cut, rise in dict.fromkeys(plan)]


def leap(prices: Floats, cut: int, rise: bool, rng: np.random.Generator) -> Perturbation:
    """A future above or below every real price, which even a maximum or a rank must notice."""
    low, high = np.nanmin(prices), np.nanmax(prices)
    size = np.nanmax(np.abs(prices))
    distance = rng.uniform(0.5, 1.0, len(prices) - cut)
    if rise:
        future = high + size * distance
    else:
        future = low * distance / 2 if low > 0 else low - size * distance
    return Perturbation(
        cut, np.append(prices[:cut], np.where(np.isnan(prices[cut:]), np.nan, future))
    )


def _suspects(prices: Floats, features: Iterable[Floats]) -> set[int]:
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
    after_gaps = np.flatnonzero(np.isnan(prices[:-1]) & ~np.isnan(prices[1:]))[-SUSPECTS:] + 1
    # Cutting one row after an opening run shows that its reach ends there.
    return {*opening, *(row + 1 for row in opening), *longest, *after_gaps.tolist()}
