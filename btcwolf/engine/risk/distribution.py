"""Prediction intervals: the expected step size times quantiles of earlier scaled errors."""

from bisect import bisect_left, insort
from dataclasses import dataclass, replace

import numpy as np

from btcwolf.engine.arrays import Floats, Ints
from btcwolf.engine.forecasts import unknown_from

LEVELS = (50, 80, 90, 95)
REMEMBERED = 750  # errors
WARM_UP = 10
CHANCE_STRETCH = 6  # the squared log stretch that one independent error can show by chance
STALE = 5  # unchanged closes in a row, after which the market counts as shut
TAIL_INDEX = 3  # beyond the largest error seen, chances fall as the cube, like those of returns
LEAST_CHANCE = 1e-6


@dataclass(frozen=True, eq=False)
class ErrorDistribution:
    """How far the outcome may lie from each forecast, equally on either side.

    Entry i of the other arrays is for one bar, which draws on `errors[first[i] : stop[i]]`:
    absolute errors of earlier bars, in units of their own sigma.
    """

    forecasts: Floats
    sigma: Floats
    errors: list[float]
    first: Ints
    stop: Ints

    def bounds(self, level: int) -> tuple[Floats, Floats]:
        """Lower and upper levels that should hold `level` percent of the outcomes."""
        dropped = added = int(self.first[0])
        ranked: list[float] = []
        quantiles = []
        for first, stop in zip(self.first.tolist(), self.stop.tolist(), strict=True):
            for error in self.errors[added:stop]:
                insort(ranked, error)
            for error in self.errors[dropped:first]:
                del ranked[bisect_left(ranked, error)]
            dropped, added = first, stop
            quantiles.append(_quantile(ranked or [1.0], level / 100))
        half_width = self.sigma * np.array(quantiles)
        return self.forecasts - half_width, self.forecasts + half_width

    def shaped_like(self, one_bar: "ErrorDistribution", horizon: int) -> "ErrorDistribution":
        """A long horizon has too few independent errors to rank.

        They only rescale the one-bar errors, and only as far as they differ beyond chance.
        """
        independent = (self.stop - self.first) / horizon
        stretch = np.log(self._mean_errors() / one_bar._mean_errors())
        evidence = np.maximum(independent * stretch**2 / CHANCE_STRETCH, 1)
        sigma = self.sigma * np.exp(stretch * (1 - 1 / evidence))
        return replace(one_bar, forecasts=self.forecasts, sigma=sigma)

    def _mean_errors(self) -> Floats:
        totals = np.append(0, np.cumsum(self.errors))
        return np.asarray(
            (totals[self.stop] - totals[self.first] + 0.01) / (self.stop - self.first + 0.01)
        )

    def chance_above(self, level_value: float) -> float:
        """The probability that the last bar closes above `level_value`."""
        ranked = sorted(self.errors[self.first[-1] : self.stop[-1]])
        distance = float((level_value - self.forecasts[-1]) / self.sigma[-1])
        beyond = max(_share_beyond(ranked or [1.0], abs(distance)) / 2, LEAST_CHANCE)
        return beyond if distance > 0 else 1 - beyond


def error_distribution(
    levels: Floats, centres: Floats, base: Floats, sigma: Floats, horizon: int, start: int
) -> ErrorDistribution:
    """For the origins from `start`. Each array has an entry for every bar.

    Where a system has no forecast of its own yet, `centres` holds the `base` forecast.
    """
    origins = _telling_rows(np.diff(levels, prepend=levels[0])) - horizon
    origins = origins[origins >= 0]
    errors, base_errors = (
        np.abs(levels[origins + horizon] - each[origins]) / sigma[origins]
        for each in (centres, base)
    )
    stop = np.searchsorted(origins, unknown_from(np.arange(start, len(levels)), horizon))
    own_from, evident_at = _departure(errors, base_errors)
    first = np.maximum(stop - REMEMBERED, np.where(stop >= evident_at, own_from, 0))
    return ErrorDistribution(centres[start:], sigma[start:], errors.tolist(), first, stop)


def _telling_rows(steps: Floats) -> Ints:
    """Bars whose errors say something of the next: past the warm-up, and not in a flat stretch."""
    rows = np.arange(len(steps))
    last_move = np.maximum.accumulate(np.where(steps != 0, rows, 0))
    return rows[(np.cumsum(steps != 0) > WARM_UP) & (rows - last_move < STALE)]


def _departure(errors: Floats, naive_errors: Floats) -> tuple[int, int]:
    """Where a system's own errors begin, and after how many they are plainly not naive ones.

    Until then the naive forecast's longer record stands in for the system's.
    """
    own = np.logical_or.accumulate(errors != naive_errors)
    gap = np.abs(np.cumsum(errors - naive_errors))
    evident = (np.cumsum(own) >= WARM_UP) & (gap > 0.1 * np.cumsum(naive_errors * own))
    return (int(own.argmax()), int(evident.argmax()) + 1) if evident.any() else (0, 0)


def _quantile(ranked: list[float], share: float) -> float:
    """A new error is as likely to fall in any of the gaps that the ranked ones leave."""
    position = share * (len(ranked) + 1)
    if position >= len(ranked):
        return float(ranked[-1] * (len(ranked) + 1 - position) ** (-1 / TAIL_INDEX))
    gap = int(position)
    below = ranked[gap - 1] if gap else 0.0
    return below + (position - gap) * (ranked[gap] - below)


def _share_beyond(ranked: list[float], error: float) -> float:
    """The inverse of `_quantile`, counted from the top."""
    gaps = len(ranked) + 1
    if error == 0:
        return 1.0
    if error > ranked[-1]:
        return (ranked[-1] / error) ** TAIL_INDEX / gaps
    return 1 - float(np.interp(error, [0.0, *ranked], np.arange(gaps))) / gaps
