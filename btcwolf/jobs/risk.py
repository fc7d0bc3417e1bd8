"""How far a price may move, straight from the volatility model: no search, and no store."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from btcwolf.engine.backtest.targets import Target
from btcwolf.engine.bars import Scale
from btcwolf.engine.risk.distribution import LEVELS, ErrorDistribution
from btcwolf.errors import InputError, named
from btcwolf.prices.series import PriceSeries

FEWEST_BARS = 60


@dataclass(frozen=True, eq=False)
class Risk:
    """The figures for one horizon. Each is computed when it is first asked for."""

    series: PriceSeries
    target: Target

    @property
    def horizon(self) -> int:
        return self.target.horizon

    @property
    def date(self) -> str:
        """Of the last bar forecast."""
        return self.series.iso(self.target.coming)[self.horizon - 1]

    @property
    def last_close(self) -> float:
        return float(self.series.bars.close[-1])

    @property
    def forecast(self) -> float:
        return self.last_close

    @cached_property
    def intervals(self) -> dict[int, tuple[float, float]]:
        return {level: self._interval(level) for level in LEVELS}

    @cached_property
    def var(self) -> dict[int, float]:
        """A holder's value at risk at 95 and 99, in percent of the last close."""
        last, size = self.last_close, abs(self.last_close) or np.nan
        return {n: 100 * (last - self._interval(2 * n - 100)[0]) / size for n in (95, 99)}

    @property
    def volatility(self) -> float:
        """Expected, for each bar: in percent, or in price if that has no logarithm."""
        unit = 100 if self.target.scale is Scale.LOG else 1
        return unit * float(np.sqrt(self.target.expected_variance[-1]))

    @property
    def percentile(self) -> float:
        """The percentage of earlier bars at which less volatility was expected."""
        expected = self.target.expected_variance
        return 100 * float(np.mean(expected[:-1] < expected[-1]))

    @property
    def broke_range(self) -> int:
        """1 if the last bar closed above the 90% interval made for it, -1 if below, or else 0."""
        bounds = self.target.bounds(self.target.naive, self._distribution, 90)
        low, high = bounds[:, -1 - self.horizon].tolist()
        return (self.last_close > high) - (self.last_close < low)

    @cached_property
    def _distribution(self) -> ErrorDistribution:
        return self.target.distribution(self.target.naive)

    def _interval(self, level: int) -> tuple[float, float]:
        low, high = self.target.bounds(self.target.naive, self._distribution, level)[:, -1]
        return float(low), float(high)


def assess(series: PriceSeries, horizons: Sequence[int] = (1,)) -> list[Risk]:
    """One for each horizon, centred on the last close. A stale series is the caller's to refuse."""
    bars = series.bars
    if len(bars) < FEWEST_BARS:
        message = f"Too few prices: there are {len(bars):,} and a range needs {FEWEST_BARS}."
        raise InputError(message, "data")
    if max(horizons) > len(bars) // 10:
        message = f"takes at most a tenth of the series, {len(bars) // 10:,} here"
        raise InputError(f"{named('horizon')} {message}, not {max(horizons):,}.", "horizon")
    coming, test = series.next_times(max(horizons)), 4 * len(bars) // 5
    return [Risk(series, Target(bars, coming[:h], test, h, series.coarse)) for h in horizons]
