"""Prediction intervals: the expected step size times quantiles of earlier scaled errors."""

from dataclasses import dataclass

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.volatility import volatility

__all__ = ["LEVELS", "Spread", "coverage", "interval_score", "spread", "volatility"]

LEVELS = (50, 80, 90, 95)


@dataclass(frozen=True, eq=False)
class Spread:
    forecasts: Floats
    sigma: Floats
    errors: Floats
    start: int

    def bounds(self, level: int) -> tuple[Floats, Floats]:
        rows = range(self.start, len(self.sigma))
        sizes = [np.quantile(np.abs(self.errors[max(t - 250, 20) : t]), level / 100) for t in rows]
        half = self.sigma[self.start :] * np.array(sizes)
        return self.forecasts[self.start :] - half, self.forecasts[self.start :] + half

    def chance_above(self, level_value: float) -> float:
        past = np.abs(self.errors[20:][-250:])
        needed = (level_value - self.forecasts[-1]) / self.sigma[-1]
        return float((np.sum(np.r_[past, -past] > needed) + 1) / (2 * len(past) + 2))


def spread(levels: Floats, forecasts: Floats, sigma: Floats, start: int) -> Spread:
    return Spread(forecasts, sigma, (levels - forecasts[:-1]) / sigma[:-1], start)


def coverage(actual: Floats, lo: Floats, hi: Floats) -> float:
    """The percentage of outcomes within their bounds."""
    return float(100 * np.mean((lo <= actual) & (actual <= hi)))


def interval_score(actual: Floats, lo: Floats, hi: Floats, level: int = 90) -> float:
    """Winkler's score, lower is better: the mean width, plus a penalty on each miss (20 x at 90)."""
    miss = np.maximum(lo - actual, 0) + np.maximum(actual - hi, 0)
    return float(np.mean(hi - lo + 200 / (100 - level) * miss))
