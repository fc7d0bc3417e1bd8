"""How forecasts did in the test, beside the naive forecast and beside one another."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.backtest.targets import Target
from btcwolf.engine.bars import Scale
from btcwolf.engine.evaluate import significance, trading
from btcwolf.engine.evaluate.significance import Test
from btcwolf.engine.forecasts import Forecasts
from btcwolf.engine.methods import System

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
        mape = 100 * np.mean(size / np.abs(actual)) if actual.all() else math.nan
        return Errors(float(np.sqrt(np.mean(size**2))), float(size.mean()), float(mape))

    def over(self, naive: "Errors") -> float:
        """The ratio of RMSEs; NaN if the price never moved."""
        return self.rmse / naive.rmse if naive.rmse else math.nan


@dataclass(frozen=True)
class Scores(Errors):
    """Named as in JSON and CSV. Shares and returns are in percent; NaN or None is no figure."""

    rmse_ratio: float
    dm_p: float = math.nan  # Diebold-Mariano against naive, two-sided
    holm_p: float = math.nan  # the same, corrected for the number of systems tried
    beats_naive: bool | None = None
    mcs_p: float = math.nan  # above 0.1: in the 90% model confidence set
    direction: float = math.nan
    direction_p: float = math.nan
    strategy_return: float = math.nan  # long or flat, after fees
    coverage90: float = math.nan
    interval_score: float = math.nan  # on 100 x log price, or on price where it turns negative


@dataclass(frozen=True, eq=False)
class Scoreboard:
    """Claims are corrected for `tried` systems. `fee` is in percent a trade."""

    target: Target
    systems: Mapping[System, Forecasts]
    tried: int
    fee: float

    @cached_property
    def actual(self) -> Floats:
        return self.target.actual(self.target.tested(self.target.naive))

    @cached_property
    def previous(self) -> Floats:
        return self.target.tested(self.target.naive).points

    @cached_property
    def naive(self) -> Scores:
        return Scores(**vars(self._naive_errors), rmse_ratio=1.0, mcs_p=self._confidence[-1])

    @property
    def buy_and_hold(self) -> float:
        return trading.buy_and_hold(self.previous, self.actual, self.fee / 100)

    @cached_property
    def scores(self) -> dict[System, Scores]:
        tests = [self.compare(each, self.target.naive) for each in self.systems.values()]
        corrected = significance.holm(np.array([test.p for test in tests]), self.tried).tolist()
        figures = zip(self.systems.items(), corrected, self._confidence, strict=False)
        return {
            system: replace(self._score(forecasts, holm_p), mcs_p=mcs_p)
            for (system, forecasts), holm_p, mcs_p in figures
        }

    def score(self, forecasts: Forecasts, tries: int = 1) -> Scores:
        """Of one more forecaster, which is in no confidence set."""
        p = self.compare(forecasts, self.target.naive).p
        return self._score(forecasts, min(p * tries, 1.0))

    def ratio(self, forecasts: Forecasts) -> float:
        """RMSE over naive's, without the costly tests."""
        return self._errors(forecasts).over(self._naive_errors)

    def losses(self, forecasts: Forecasts) -> Floats:
        return self.target.losses(self.target.tested(forecasts))

    def compare(self, forecasts: Forecasts, rival: Forecasts) -> Test:
        """Diebold-Mariano on the target's loss: negative where `forecasts` are the better."""
        return significance.diebold_mariano(self.losses(forecasts), self.losses(rival))

    @cached_property
    def _naive_errors(self) -> Errors:
        return self._errors(self.target.naive)

    @cached_property
    def _confidence(self) -> list[float]:
        rivals = (*self.systems.values(), self.target.naive)
        losses = np.column_stack([self.losses(each) for each in rivals])
        return list(significance.confidence_set(losses).tolist())

    def _errors(self, forecasts: Forecasts) -> Errors:
        return Errors.of(self.actual, self.target.tested(forecasts).points)

    def _score(self, forecasts: Forecasts, holm_p: float) -> Scores:
        tested, test = self.target.tested(forecasts), self.compare(forecasts, self.target.naive)
        # A forecast of no change comes back from its logarithm off by rounding.
        still = np.isclose(tested.points, self.previous, 1e-13, 0)
        moves = np.where(still, 0, tested.points - self.previous)
        real = np.abs(moves).mean() > REAL_MOVE * self._naive_errors.mae and not self.target.coarse
        return Scores(
            **vars(self._errors(forecasts)),
            rmse_ratio=self.ratio(forecasts),
            dm_p=test.p,
            holm_p=holm_p,
            beats_naive=bool(real and test.statistic < 0 and holm_p < SIGNIFICANCE),
            **(self._trading(moves) if real else {}),
            **self._band(tested),
        )

    def _trading(self, moves: Floats) -> dict[str, float]:
        previous, actual = self.previous, self.actual
        signs = significance.direction(actual - previous, moves)
        earned = trading.long_or_flat(previous, actual, previous + moves, self.fee / 100)
        return {"direction": signs.accuracy, "direction_p": signs.p, "strategy_return": earned}

    def _band(self, tested: Forecasts) -> dict[str, float]:
        values = np.array([self.actual, *tested.band])
        if np.isnan(values).any():
            return {}
        scored = 100 * np.log(values) if Scale.of(values) is Scale.LOG else values
        return {"coverage90": coverage(*values), "interval_score": interval_score(*scored)}


def coverage(actual: Floats, lo: Floats, hi: Floats) -> float:
    """The percentage of outcomes within their bounds."""
    return float(100 * np.mean((lo <= actual) & (actual <= hi)))


def interval_score(actual: Floats, lo: Floats, hi: Floats, level: int = 90) -> float:
    """Winkler's score, lower is better: mean width, plus a multiple of each miss (20 at 90%)."""
    miss = np.maximum(lo - actual, 0) + np.maximum(actual - hi, 0)
    return float(np.mean(hi - lo + 200 / (100 - level) * miss))
