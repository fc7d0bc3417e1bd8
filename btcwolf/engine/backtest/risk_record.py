"""A prediction's figures against what followed, at the test's origins."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from btcwolf.engine.arrays import Floats, Ints, Mask
from btcwolf.engine.backtest.prediction import Prediction
from btcwolf.engine.evaluate.scores import Errors, coverage
from btcwolf.engine.evaluate.significance import diebold_mariano
from btcwolf.engine.risk.frequency import Frequency, kupiec
from btcwolf.engine.risk.touch import extremes
from btcwolf.engine.risk.variance import mean_variance


@dataclass(frozen=True)
class Misses:
    """Where outcomes fell about an interval, in percent, and the p value of that coverage."""

    inside: float
    below: float
    above: float
    p: float


@dataclass(frozen=True)
class Size:
    """The mean of a figure, and of what it forecast."""

    expected: float
    actual: float


@dataclass(frozen=True, eq=False)
class RiskRecord:
    """Arguments are those of `Prediction`'s methods."""

    prediction: Prediction

    @property
    def origins(self) -> Ints:
        return self.prediction.target.origins

    @property
    def horizon(self) -> int:
        return self.prediction.target.horizon

    @property
    def independent(self) -> int:
        """How many outcomes there are that share no bar."""
        return math.ceil(len(self.origins) / self.horizon)

    @cached_property
    def actual(self) -> Floats:
        return self.prediction.target.values[self.origins + self.horizon]

    @property
    def rmse_ratio(self) -> float:
        made, naive = self.tested(self.prediction.points), self.tested(self.prediction.closes)
        return Errors.of(self.actual, made).over(Errors.of(self.actual, naive))

    @property
    def dm_p(self) -> float:
        made, naive = self.tested(self.prediction.points), self.tested(self.prediction.closes)
        losses = (made - self.actual) ** 2, (naive - self.actual) ** 2
        return diebold_mariano(*losses, self.horizon).p

    @property
    def volatility(self) -> Size:
        target = self.prediction.target.parts[-1]
        came = mean_variance(target.variance, self.horizon)[self.origins + self.horizon]
        variances = target.expected_variance[self.origins], came
        return Size(*(float(target.as_volatility(np.array(each.mean()))) for each in variances))

    def tested(self, figures: Floats) -> Floats:
        return figures[self.origins - (self.prediction.target.test - 1)]

    def misses(self, level: int) -> Misses:
        low, high = map(self.tested, self.prediction.interval(level))
        inside = coverage(self.actual, low, high)
        below, above = (
            100 * float(np.mean(out)) for out in (self.actual < low, self.actual > high)
        )
        p = kupiec(level / 100, inside / 100, len(self.origins) / self.horizon)
        return Misses(inside, below, above, p)

    def breaches(self, level: int, side: int) -> Frequency:
        return Frequency.of(1 - level / 100, self._breached(level, side), self.horizon)

    def shortfall(self, level: int, side: int) -> Size:
        """In percent, at the origins whose value at risk was exceeded."""
        breached, closes = self._breached(level, side), np.abs(self.tested(self.prediction.closes))
        counted = breached & (closes > 0)
        if not counted.any():
            return Size(math.nan, math.nan)
        losses = self.tested(self.prediction.shortfall(level, side)), self._losses(side)
        return Size(*(100 * float(np.mean(each[counted] / closes[counted])) for each in losses))

    def touches(self, prices: Floats, side: int) -> Frequency:
        farthest = extremes(self.prediction.target.bars, self.horizon, side)[self.origins]
        return self._frequency(self.prediction.touch_chance(prices, side), farthest, prices, side)

    def closes_beyond(self, prices: Floats, side: int) -> Frequency:
        return self._frequency(
            self.prediction.close_chance(prices, side), self.actual, prices, side
        )

    def _frequency(self, chances: Floats, came: Floats, prices: Floats, side: int) -> Frequency:
        passed = side * (came - self.tested(prices)) >= 0
        return Frequency.of(self.tested(chances), passed, self.horizon)

    def _losses(self, side: int) -> Floats:
        return side * (self.actual - self.tested(self.prediction.closes))

    def _breached(self, level: int, side: int) -> Mask:
        return self._losses(side) > self.tested(self.prediction.loss(level, side))
