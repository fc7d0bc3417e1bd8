"""How far a price may move, straight from the volatility model: no search, and no store."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.backtest.prediction import Prediction
from btcwolf.engine.backtest.risk_record import RiskRecord
from btcwolf.engine.backtest.split import check_horizon
from btcwolf.engine.backtest.targets import Target
from btcwolf.engine.bars import Scale
from btcwolf.engine.risk.distribution import LEVELS
from btcwolf.engine.risk.touch import ABOVE, BELOW
from btcwolf.errors import InputError
from btcwolf.jobs.trade import Trade
from btcwolf.prices.series import PriceSeries

FEWEST_BARS, FEWEST_MOVES = 60, 30
TAILS = 95, 99


@dataclass(frozen=True)
class Chances:
    """From 0 to 1: of touching a price within the horizon, and of closing beyond it at the end."""

    price: float
    touch: float
    close: float


@dataclass(frozen=True)
class Position:
    """`value` is money, and `share` its percentage of the capital. NaN if nothing is at risk."""

    value: float
    units: float
    share: float
    loss: float


@dataclass(frozen=True, eq=False)
class Risk:
    """The figures for one horizon, from the last bar. Percentages are of the last close.

    The costly work is done once, by the prediction, so `replace(risk, trade=...)` answers at once.
    """

    series: PriceSeries
    prediction: Prediction
    trade: Trade = field(default_factory=Trade)

    @property
    def target(self) -> Target:
        return self.prediction.target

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
        return float(self.prediction.points[-1])

    @property
    def intervals(self) -> dict[int, tuple[float, float]]:
        found = {level: self.prediction.interval(level) for level in LEVELS}
        return {level: (float(low[-1]), float(high[-1])) for level, (low, high) in found.items()}

    @property
    def var(self) -> dict[int, float]:
        """The value at risk in percent: a holder's, unless the trade is short."""
        side = self.trade.losing_side
        return {n: self._percent(self.prediction.loss(n, side)[-1]) for n in TAILS}

    @property
    def shortfall(self) -> dict[int, float]:
        side = self.trade.losing_side
        return {n: self._percent(self.prediction.shortfall(n, side)[-1]) for n in TAILS}

    @property
    def volatility(self) -> float:
        """Expected, for each bar: in percent, or in price if that has no logarithm."""
        return float(self.prediction.volatility[-1])

    @property
    def percentile(self) -> float:
        """The percentage of earlier bars at which less volatility was expected."""
        expected = self.target.parts[-1].expected_variance
        return 100 * float(np.mean(expected[:-1] < expected[-1]))

    @property
    def broke_range(self) -> int:
        """1 if the last bar closed above the 90% interval made for it, -1 if below, or else 0."""
        low, high = (float(end[-1 - self.horizon]) for end in self.prediction.interval(90))
        return int(self.last_close > high) - int(self.last_close < low)

    @property
    def exits(self) -> dict[str, Chances]:
        """For "stop" and "take_profit", where the trade has them."""
        prices = {"stop": self.trade.stop, "take_profit": self.trade.take_profit}
        return {name: self.chances(price) for name, price in prices.items() if price is not None}

    @property
    def position(self) -> Position | None:
        loss, capital = self.trade.loss, self.trade.capital
        if loss is None:
            return None
        unit_loss = float(self.prediction.loss(99, self.trade.losing_side)[-1])
        units = loss / unit_loss if unit_loss > 0 else math.nan
        value = units * abs(self.last_close)
        return Position(value, units, 100 * value / (capital or math.nan), loss)

    @property
    def record(self) -> RiskRecord:
        return RiskRecord(self.prediction)

    def further(self, horizon: int) -> "Risk":
        """The volatility model's figures for another horizon, sharing the one-bar work."""
        check_horizon(self.series.bars, horizon)
        if horizon == self.horizon:
            return self
        target = self.target.further(self.series.next_times(horizon))
        return Risk(self.series, Prediction(target, target.naive))

    def change(self, price: float) -> float:
        return self._percent(price - self.last_close)

    def chance_above(self, price: float) -> float:
        prices = np.full(len(self.prediction.closes), price)
        return float(self.prediction.close_chance(prices, ABOVE)[-1])

    def chances(self, price: float) -> Chances:
        asked, prediction = self.as_far_as(price), self.prediction
        touch, close = prediction.touch_chance(*asked), prediction.close_chance(*asked)
        return Chances(price, float(touch[-1]), float(close[-1]))

    def as_far_as(self, price: float) -> tuple[Floats, int]:
        """The prices that stood to each close as this one does to the last; and their side."""
        closes, last = self.prediction.closes, self.last_close
        side = ABOVE if price > last else BELOW
        if self.target.scale is Scale.LOG:
            return closes * (price / last), side
        return closes + (price - last), side

    def _percent(self, amount: float) -> float:
        return 100 * float(amount) / (abs(self.last_close) or math.nan)


def assess(series: PriceSeries, horizons: Sequence[int] = (1,)) -> list[Risk]:
    """One for each horizon, centred on the last close. A stale series is the caller's to refuse."""
    bars = series.bars
    if len(bars) < FEWEST_BARS:
        message = f"Too few prices: there are {len(bars):,} and a range needs {FEWEST_BARS}."
        raise InputError(message, "data")
    if (moves := np.count_nonzero(np.diff(bars.close))) < FEWEST_MOVES:
        message = f"The price has changed {moves} times, and a range needs {FEWEST_MOVES}."
        raise InputError(message, "data")
    target = Target(bars, series.next_times(1), 4 * len(bars) // 5, 1, series.coarse)
    one_bar = Risk(series, Prediction(target, target.naive))
    return [one_bar.further(horizon) for horizon in horizons]
