"""How each system did on the test bars, beside the naive forecast and beside the others."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.bars import Scale
from btcwolf.engine.intervals import coverage, interval_score
from btcwolf.engine.results import Forecasts, SystemResult
from btcwolf.engine.significance import Test, confidence_set, diebold_mariano, direction, holm
from btcwolf.engine.trading import buy_and_hold, long_or_flat

SIGNIFICANCE = 0.05
REAL_MOVE = 0.01  # of the usual move; below it a model is switched off, and its signs are accidents


@dataclass(frozen=True)
class Errors:
    rmse: float
    mae: float
    mape: float  # percent

    @classmethod
    def of(cls, actual: Floats, forecast: Floats) -> "Errors":
        size = np.abs(forecast - actual)
        rmse = np.sqrt(np.mean(size**2))
        mape = 100 * np.mean(size / np.abs(actual)) if actual.all() else math.nan
        return cls(float(rmse), float(size.mean()), float(mape))

    def over(self, naive: "Errors") -> float:
        """The ratio of RMSEs; NaN if the price never moved."""
        return self.rmse / naive.rmse if naive.rmse else math.nan


@dataclass(frozen=True, eq=False)
class Scores:
    """Shares and returns are in percent. NaN marks a figure that does not exist."""

    errors: Errors
    rmse_ratio: float
    dm_p: float  # Diebold-Mariano against naive, two-sided
    holm_p: float  # the same, corrected for the number of systems tried
    beats_naive: bool
    mcs_p: float  # above 0.1: in the 90% model confidence set
    direction: float
    direction_p: float
    strategy_return: float  # long or flat, after fees
    coverage90: float
    interval_score: float  # on 100 x log price, or on price where it turns negative


@dataclass(frozen=True, eq=False)
class Standing(Scores):
    result: SystemResult


@dataclass(frozen=True, eq=False)
class Scoreboard:
    """`close` runs from the last training bar; `fee` is in percent a trade.

    Where prices are `coarse`, their rounding can be forecast but not traded.
    """

    close: Floats
    results: Sequence[SystemResult]
    tried: int
    fee: float
    coarse: bool = False

    @property
    def previous(self) -> Floats:
        return self.close[:-1]

    @property
    def actual(self) -> Floats:
        return self.close[1:]

    @cached_property
    def naive(self) -> Errors:
        return Errors.of(self.actual, self.previous)

    @property
    def buy_and_hold(self) -> float:
        return buy_and_hold(self.previous, self.actual, self.fee / 100)

    @property
    def naive_mcs_p(self) -> float:
        return float(self._confidence[-1])

    @cached_property
    def standings(self) -> tuple[Standing, ...]:
        """In the order of `results`."""
        tests = [self.compare(result.forecast, self.previous) for result in self.results]
        adjusted = holm(np.array([test.p for test in tests]), self.tried)
        figures = zip(self.results, adjusted.tolist(), self._confidence.tolist(), strict=False)
        return tuple(Standing(**vars(self._scores(*row)), result=row[0]) for row in figures)

    def scores(self, forecasts: Forecasts, runs: int) -> Scores:
        """Of one more forecaster, tried once in each of `runs`, and in no confidence set."""
        p = self.compare(forecasts.forecast, self.previous).p
        return self._scores(forecasts, min(p * runs, 1.0), math.nan)

    def ratio(self, forecast: Floats) -> float:
        return Errors.of(self.actual, forecast).over(self.naive)

    def compare(self, forecast: Floats, rival: Floats) -> Test:
        """Diebold-Mariano on squared error: negative where `forecast` is the better."""
        return diebold_mariano(forecast - self.actual, rival - self.actual)

    @cached_property
    def _confidence(self) -> Floats:
        forecasts = np.column_stack([*(r.forecast for r in self.results), self.previous])
        return confidence_set((forecasts - self.actual[:, None]) ** 2)

    def _scores(self, result: Forecasts, holm_p: float, mcs_p: float) -> Scores:
        previous, actual, forecast = self.previous, self.actual, result.forecast
        errors, test = Errors.of(actual, forecast), self.compare(forecast, previous)
        # A forecast of no change comes back from its logarithm off by rounding.
        moves = np.where(np.isclose(forecast, previous, 1e-13, 0), 0, forecast - previous)
        real = bool(np.abs(moves).mean() > REAL_MOVE * self.naive.mae)
        tradable = real and not self.coarse
        signs = direction(actual - previous, moves * tradable)
        earned = long_or_flat(previous, actual, previous + moves, self.fee / 100)
        return Scores(
            errors=errors,
            rmse_ratio=errors.over(self.naive),
            dm_p=test.p,
            holm_p=holm_p,
            beats_naive=bool(real and test.statistic < 0 and holm_p < SIGNIFICANCE),
            mcs_p=mcs_p,
            direction=signs.accuracy,
            direction_p=signs.p,
            strategy_return=earned if tradable else math.nan,
            coverage90=coverage(actual, result.lo90, result.hi90)
            if _has_band(result)
            else math.nan,
            interval_score=self._interval_score(result),
        )

    def _interval_score(self, result: Forecasts) -> float:
        prices = np.array([self.actual, result.lo90, result.hi90])
        if _has_band(result) and Scale.of(prices) is Scale.LOG:
            prices = 100 * np.log(prices)
        return interval_score(prices[0], prices[1], prices[2])


def _has_band(result: Forecasts) -> bool:
    return not np.isnan(result.lo90).any()
