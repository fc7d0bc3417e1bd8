"""What acting on the forecasts would have earned: long when a rise is forecast, otherwise cash."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from btcwolf.engine.arrays import Floats, Ints, Mask
from btcwolf.engine.bars import Bars
from btcwolf.engine.evaluate.significance import mean_test

YEAR = np.timedelta64(31_557_600, "s")  # 365.25 days


@dataclass(frozen=True, eq=False)
class Market:
    """The bars from the first position's opening to the last one's end.

    A position may open at the close of each bar in `openings`, and lasts `horizon` bars.
    `fee` is the share of the holding lost on each entry and each exit (0.001 is 0.1%).
    """

    bars: Bars
    openings: Ints
    horizon: int
    fee: float
    bars_a_year: float

    @classmethod
    def of(cls, series: Bars, origins: Ints, horizon: int, fee: float) -> "Market | None":
        """None where a price is not positive, as it then has no return."""
        bars = series[origins[0] : origins[-1] + horizon + 1]
        if (bars.close <= 0).any():
            return None
        years = float((series.times[-1] - series.times[0]) / YEAR)
        return cls(bars, origins - origins[0], horizon, fee, (len(series) - 1) / years)

    def follow(self, calls: Mask) -> "Account":
        """Take each position that is called for."""
        held = np.zeros(len(self.bars) - 1, dtype=bool)
        held[self.openings[calls, None] + np.arange(self.horizon)] = True
        return Account(self, held)

    def hold(self) -> "Account":
        return Account(self, np.ones(len(self.bars) - 1, dtype=bool))

    def luck(self, calls: Mask) -> float:
        """The one-sided p value of calls that pick the better stretches, before fees.

        Each call counts against the mean of the calls so far, and each return against the mean
        of those from then on, so neither drift nor being mostly long earns anything. Plain means
        would flatter any bet on a return to the mean: they know where the price ended.
        """
        closes, counts = self.bars.close, np.arange(1, len(calls) + 1)
        returns = np.log(closes[self.openings + self.horizon] / closes[self.openings])
        so_far, from_then_on = calls.cumsum() / counts, (returns[::-1].cumsum() / counts)[::-1]
        test = mean_test((calls - so_far) * (returns - from_then_on))
        return test.p_above if test.statistic else 1.0


@dataclass(frozen=True, eq=False)
class Account:
    """`held` has an entry for each step from one close to the next. Shares are in percent."""

    market: Market
    held: Mask

    @property
    def equity(self) -> Floats:
        """The worth of 1 at each close, after fees."""
        return np.append(1, self._growth.cumprod())

    @property
    def drawdown(self) -> Floats:
        """How far the equity is below its highest so far."""
        level = np.append(0, np.log(self._growth).cumsum())  # look-ahead can overflow the equity
        return np.asarray(100 * (1 - np.exp(level - np.maximum.accumulate(level))))

    @property
    def total_return(self) -> float:
        return float(100 * (self.equity[-1] - 1))

    @property
    def max_drawdown(self) -> float:
        return float(self.drawdown.max())

    @property
    def sharpe(self) -> float:
        """A year's mean return over its deviation. Cash earns nothing."""
        returns = self._growth - 1
        if not np.ptp(returns):
            return math.nan
        return float(returns.mean() / returns.std(ddof=1) * math.sqrt(self.market.bars_a_year))

    @property
    def trades(self) -> int:
        """Entries and exits: each pays the fee."""
        return int(self._fees_paid.sum())

    @property
    def exposure(self) -> float:
        return float(100 * self.held.mean())

    @property
    def break_even_fee(self) -> float:
        """The fee that would leave no return. Negative if the rule loses even without one."""
        if not self.trades:
            return math.nan
        return float(-100 * np.expm1(-np.log(self._gross).sum() / self.trades))

    @cached_property
    def _gross(self) -> Floats:
        closes = self.market.bars.close
        return np.where(self.held, closes[1:] / closes[:-1], 1)

    @cached_property
    def _fees_paid(self) -> Ints:
        """An entry is charged to the first step held, and an exit to the last."""
        changes = np.diff(self.held.astype(np.int64), prepend=0, append=0)
        return np.asarray(np.maximum(changes[:-1], 0) - np.minimum(changes[1:], 0))

    @cached_property
    def _growth(self) -> Floats:
        return np.asarray(self._gross * (1 - self.market.fee) ** self._fees_paid)
