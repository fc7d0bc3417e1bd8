"""One horizon's distribution of prices, at each origin from the test's first to the last bar."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from btcwolf.engine.arrays import Floats, Mask
from btcwolf.engine.backtest.targets import Target
from btcwolf.engine.bars import Scale
from btcwolf.engine.forecasts import Forecasts
from btcwolf.engine.methods import System
from btcwolf.engine.risk.averages import average, before
from btcwolf.engine.risk.distribution import LEAST_CHANCE, ErrorDistribution
from btcwolf.engine.risk.touch import ABOVE, BELOW, extremes, reach, touch_chance

SLIDE = 0.2  # lows go deeper after falls; rises say nothing of highs
TAIL_SLICES = 40  # equally likely, of which a tail's mean is taken


@dataclass(frozen=True, eq=False)
class Prediction:
    """Methods take and give an entry for each origin. `side` is BELOW or ABOVE.

    What `weights` leave of 1 goes to the naive forecast.
    """

    target: Target
    centres: Forecasts
    weights: Mapping[System, float] = field(default_factory=dict)

    @property
    def points(self) -> Floats:
        return self.centres.points[-len(self.closes) :]

    @property
    def closes(self) -> Floats:
        return self.target.values[self.target.test - 1 :]

    @property
    def volatility(self) -> Floats:
        """Expected, for each bar: in percent, or in price if that has no logarithm."""
        return self._joined(lambda part: part.volatility)

    def quantile(self, chance: float) -> Floats:
        return self._joined(lambda part: part.target.quantile(part.centres, part.errors, chance))

    def interval(self, level: int) -> tuple[Floats, Floats]:
        return self.quantile((100 - level) / 200), self.quantile((100 + level) / 200)

    def loss(self, level: int, side: int) -> Floats:
        """The value at risk of one unit that loses on that side."""
        return self._loss((100 - level) / 100, side)

    def shortfall(self, level: int, side: int) -> Floats:
        """The mean of the losses beyond the value at risk."""
        chances = (np.arange(TAIL_SLICES) + 0.5) / TAIL_SLICES * (100 - level) / 100
        return np.asarray(np.mean([self._loss(chance, side) for chance in chances], axis=0))

    def percent(self, amounts: Floats) -> Floats:
        """Of each origin's close; NaN where that is zero."""
        return np.asarray(100 * amounts / np.where(self.closes, np.abs(self.closes), np.nan))

    def close_chance(self, prices: Floats, side: int) -> Floats:
        return self._joined(lambda part: part.close_chance(prices[part.rows], side))

    def touch_chance(self, prices: Floats, side: int) -> Floats:
        """Of prices that lie on that side of their origins' closes."""
        return self._joined(lambda part: part.touch_chance(prices[part.rows], side))

    def _loss(self, chance: float, side: int) -> Floats:
        return side * (self.quantile(chance if side == BELOW else 1 - chance) - self.closes)

    def _joined(self, figure: Callable[["_Part"], Floats]) -> Floats:
        return np.concatenate([figure(part) for part in self._parts])

    @cached_property
    def _parts(self) -> list["_Part"]:
        first = self.target.test - 1
        return [
            _Part(
                part,
                self.centres.between(0, len(part.bars)),
                slice(part.test - 1 - first, len(part.bars) - first),
            )
            for part in self.target.parts
        ]


@dataclass(frozen=True, eq=False)
class _Part:
    """The origins that share a scale: all of them, unless the price first turns negative."""

    target: Target
    centres: Forecasts
    rows: slice

    @cached_property
    def errors(self) -> ErrorDistribution:
        return self.target.distribution(self.centres)

    @property
    def volatility(self) -> Floats:
        return self.target.as_volatility(self.target.expected_variance[self.target.test - 1 :])

    def close_chance(self, prices: Floats, side: int) -> Floats:
        levels = _levels(self.target, prices)
        return self.errors.chance_beyond(side * (levels - self.errors.forecasts))

    def touch_chance(self, prices: Floats, side: int) -> Floats:
        """Closing beyond, or else having been there, as often as a walk from the last close has."""
        walk, close = self._walk, self.close_chance(prices, side)
        distances = (side * (_levels(self.target, prices) - walk.forecasts)).clip(0)
        touched = touch_chance(walk, distances / self._swings[side], self._reach)
        beyond = walk.chance_beyond(distances)
        returned = ((touched - beyond) / (1 - beyond)).clip(0) * self._has_path
        return np.asarray(np.minimum(close + (1 - close) * returned, 1 - LEAST_CHANCE))

    @cached_property
    def _has_path(self) -> Mask:
        """One bar without a low or a high has only its close."""
        target = self.target
        ranged = np.logical_or.accumulate(target.bars.high > target.bars.low)
        return np.asarray(ranged[target.test - 1 :] | (target.horizon > 1))

    @cached_property
    def _walk(self) -> ErrorDistribution:
        return self.target.distribution(self.target.naive)

    @cached_property
    def _reach(self) -> Floats:
        one = self.target.one_bar
        farthest = one.past(_excursions(one, BELOW) + _excursions(one, ABOVE)).mean / 2
        return reach(farthest / one.base_errors.mean, self.target.horizon)

    @cached_property
    def _swings(self) -> dict[int, Floats]:
        """By side: how much farther than a walk the series strays, as it does in a cycle."""
        target = self.target
        walked = target.base_errors.drawn_to(target.walk_error) * self._reach
        down, up = (
            target.past(_excursions(target, side)).drawn_to(walked) / walked
            for side in (BELOW, ABOVE)
        )
        return {BELOW: down * np.exp(-SLIDE * _trend(target.one_bar)), ABOVE: up}


def _trend(target: Target) -> Floats:
    """The mean of the latest steps, in sigmas."""
    steps = (target.signal - before(target.signal)) / before(target.sigma)
    return average(steps.clip(-4, 4), 7)[target.test - 1 :].clip(-1, 1)


def _excursions(target: Target, side: int) -> Floats:
    farthest = _levels(target, extremes(target.bars, target.horizon, side))
    return np.asarray((side * (farthest - target.signal[: -target.horizon])).clip(0))


def _levels(target: Target, prices: Floats) -> Floats:
    """Where a price has no logarithm, the lowest level that there is."""
    least = np.finfo(float).tiny if target.scale is Scale.LOG else -np.inf
    return target.scale.level(np.maximum(prices, least))
